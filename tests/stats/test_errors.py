"""How raters' errors go together."""

import numpy as np
import pytest
from pytest import approx

from benchmarks import effective
from judgecheck_core.stats.errors import ErrorPairs


def test_imagined_errors_touch_only_the_pairs_that_are_defined():
    errors = np.array([[1, 1, 0], [0, 1, 0], [0, 0, 0], [1, 0, 0], [-1, 0, 0], [-1, -1, -1]])
    statistic = ErrorPairs(errors, np.array([0, 1]), np.array([1, 2]), np.array([4, 5])).statistic()
    assert statistic.sums().tolist() == [[1, 1, 1, 1, 3, 0, 2, 0]]
    assert statistic.pseudo_counts @ statistic.pseudo_terms == approx(
        [0.5, 0.1, 0.1, 0.5, 0, 0, 0, 0]
    )
    assert statistic.estimate() == approx([2, 0])


@pytest.mark.parametrize("kind", effective.KINDS)
def test_the_studys_true_correlations_are_those_of_its_panels(kind):
    wrong = np.array([0.1, 0.3, 0.2, 0.4, 0.25])
    errors = effective.errors_of(kind, wrong, 200_000, np.random.default_rng(0))
    assert effective.correlations(kind, wrong) == approx(np.corrcoef(errors.T), abs=0.01)


@pytest.mark.parametrize(
    ("kind", "items", "widest"),
    [("independent", 50, 0.6), ("linked", 200, 0.2), ("twinned", 50, 0.3), ("twinned", 200, 0.1)],
)
def test_the_interval_of_effective_judges_covers(kind, items, widest):
    held, width = effective.cell(kind, items, 6, (0.75, 0.75), panels=150)
    assert held >= 0.92
    assert width < widest


def test_twins_that_happen_never_to_differ_are_not_taken_for_exact_copies():
    assert effective.cell("twinned", 50, 2, (0.8, 0.8), 0.8, panels=150)[0] >= 0.92


def test_the_plain_bootstrap_of_effective_judges_is_not_corrected():
    assert (
        effective.cell("independent", 50, 6, (0.75, 0.75), panels=20, method="percentile")[0] == 0
    )
