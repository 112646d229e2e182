"""Whether the items with truth stand for the rest."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from judgecheck_core.stats.sampling import effective_size, misrepresented


def test_representativeness():
    classes, known = np.repeat([0, 1, 2], [600, 300, 100]), np.zeros(1000, dtype=bool)
    known[[*range(20), *range(600, 620), *range(900, 940)]] = True
    weights = np.array([30, 15, 2.5])[classes]
    assert misrepresented(classes, known, None, False)
    assert not misrepresented(classes, known, weights, True)
    known[900:] = False
    assert misrepresented(classes, known, weights, True)
    assert not misrepresented(classes, known, weights, False)
    rng = np.random.default_rng(0)
    assert (
        np.mean([misrepresented(classes, rng.random(1000) < 0.05, None, False) for _ in range(500)])
        < 0.01
    )
    assert effective_size(np.array([1.0, 1, 2])) == approx(16 / 6)


@pytest.mark.parametrize(("in_class", "want"), [(66, False), (67, True), (34, False), (33, True)])
def test_a_skewed_sample_is_noticed_where_the_g_test_says(in_class, want):
    classes, known = np.repeat([0, 1], 500), np.zeros(1000, dtype=bool)
    known[500 - in_class : 600 - in_class] = True
    assert (
        stats.power_divergence([in_class, 100 - in_class], lambda_=0).statistic > 3.3**2
    ) == want
    assert misrepresented(classes, known, None, False) == want
    assert not misrepresented(classes, known & False, None, True)


@pytest.mark.parametrize(("size", "want"), [(5, True), (4, False)])
def test_a_review_must_reach_classes_of_five_per_cent(size, want):
    classes = (np.arange(100) < size).astype(int)
    assert misrepresented(classes, np.arange(100) >= 90, None, True) == want
