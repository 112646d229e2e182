"""The alternative annotator test."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from judgecheck_core.stats import alt_test


@pytest.mark.parametrize("seed", range(5))
def test_the_alt_tests_parts_against_scipy_and_statsmodels(seed):
    rng = np.random.default_rng(seed)
    advantage, p_values = rng.integers(-1, 2, 40).astype(float), rng.random(9) ** 4 / 8
    assert alt_test.p_value(advantage, 0.15) == approx(
        stats.ttest_1samp(-advantage, 0.15, alternative="less").pvalue
    )
    assert list(alt_test.benjamini_yekutieli(p_values)) == list(
        multipletests(p_values, method="fdr_by")[0]
    )
    assert (alt_test.p_value(np.zeros(30), 0.1), alt_test.p_value(-np.ones(30), 0.1)) == (0, 1)


def test_the_alt_test_uses_items_with_the_judge_and_two_people_and_exact_draws():
    values = np.array([0.1, 0.2, 0.3, 0.3 + 1e-9])
    people = np.array([[0, 1], [0, 1], [0, -1], [0, 1], [0, 1]])
    first, _ = alt_test.advantages(people, np.array([2, -1, 0, 3, 1]), values)
    assert first.tolist() == [0, -1, 1]
    assert alt_test.p_value(np.zeros(30), 0) == 1
