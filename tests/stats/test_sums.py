"""Statistics as formulas over weighted sums."""

import numpy as np
from pytest import approx

from judgecheck_core.stats.cohen import Crosstab
from judgecheck_core.stats.sums import difference, mean, share, table_totals
from tests.helpers.statistics import MANY, hits


def test_large_and_small_tables_sum_alike():
    rng = np.random.default_rng(0)
    terms, patterns, weights = rng.random((5000, 2)), rng.integers(5000, size=300), rng.random(300)
    for n_groups in (3, 1000):
        groups = rng.integers(n_groups - 1, size=300)
        want = np.zeros((n_groups, 2))
        np.add.at(want, groups, terms[patterns] * weights[:, None])
        assert table_totals(terms)(patterns, weights, groups, n_groups) == approx(want)


def test_a_mean_and_a_difference_leave_out_what_is_missing():
    after, before = (
        mean(np.array([1, 0.5, np.nan, np.nan]), (0, 1)),
        mean(np.array([np.nan, 0, 0.2, np.nan]), (-1, 1)),
    )
    change = difference(after, before)
    assert (after.n, change.n, change.estimate()) == (2, 3, approx(0.65))
    assert change.pseudo_terms.tolist() == [[0, 1, 0, 0], [1, 1, 0, 0], [0, 0, -1, 1], [0, 0, 1, 1]]
    assert change.pseudo_counts.tolist() == [0.25] * 4


def test_a_difference_of_statistics_of_different_widths():
    table = Crosstab(np.array([0, 0, 1, 1]), np.array([0, 1, 1, 1]), 2)
    change = difference(
        table.kappa(), share(np.array([True, False, False, False]), np.ones(4, dtype=bool))
    )
    assert (change.estimate(), change.pseudo_terms.shape) == (approx(0.5 - 0.25), (6, 7))
    empty = mean(np.full(4, np.nan), (0, 1))
    assert np.isnan(difference(table.kappa(), empty).estimate())


def test_paired_differences_use_the_pairing():
    change = MANY.interval(difference(hits(220, 400), hits(200, 400)))
    assert (change.point, change.low, change.high) == approx(
        (0.05, 0.05 - 0.0214, 0.05 + 0.0214), abs=0.004
    )
