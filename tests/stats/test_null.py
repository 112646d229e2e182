"""What independent raters would show."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from benchmarks import coverage
from judgecheck_core.stats.errors import ErrorPairs
from judgecheck_core.stats.null import draw_null, p_value


@pytest.mark.parametrize("shuffle", [True, False])
def test_the_null_of_one_pair_is_hypergeometric(shuffle):
    errors = np.array([[1, 1]] * 5 + [[1, 0]] * 3 + [[0, 1]] * 5 + [[0, 0]] * 17 + [[-1, -1]] * 9)
    pairs = ErrorPairs(errors, np.array([0]), np.array([1]), np.array([30]))
    null = draw_null(pairs, np.random.default_rng(0), shuffle)
    assert (len(null.worst_excess), len(null.efficiency), null.method) == (
        2000,
        500,
        "shuffle" if shuffle else "large-sample",
    )
    assert p_value(5 - 8 * 10 / 30, null.worst_excess) == approx(
        stats.hypergeom.sf(4, 30, 8, 10), abs=0.015
    )
    assert null.worst_excess.mean() == approx(0, abs=0.08)


@pytest.mark.parametrize("covered", [1, 0.5])
def test_the_large_sample_null_agrees_with_shuffling(covered):
    rng = np.random.default_rng(0)
    errors = np.where(
        rng.random((300, 6)) < covered, rng.random((300, 6)) < np.linspace(0.1, 0.5, 6), -1
    )
    first, second = np.array(list(combinations(range(6), 2))).T
    pairs = ErrorPairs(
        errors, first, second, ((errors[:, first] >= 0) & (errors[:, second] >= 0)).sum(axis=0)
    )
    exact, quick = (draw_null(pairs, rng, shuffle) for shuffle in (True, False))
    for name in ("efficiency", "worst_excess"):
        assert np.quantile(getattr(quick, name), [0.1, 0.5, 0.9]) == approx(
            np.quantile(getattr(exact, name), [0.1, 0.5, 0.9]), rel=0.06
        )


def test_independent_raters_at_half_coverage_are_rarely_rejected():
    assert max(coverage.null_cell(40, 4, 0.5, True, 200)) <= 0.08


def test_p_counts_the_observation_and_drops_undefined_draws():
    assert p_value(2, np.array([1, 2, 3, np.nan])) == 3 / 4


def test_the_large_sample_null_is_not_too_hopeful_about_many_raters():
    """Correlations drawn pair by pair understate the largest eigenvalue, unless they are tied."""
    rng = np.random.default_rng(0)
    errors = (rng.random((200, 14)) < 0.3).astype(int)
    # The last rater never errs, so its correlations are undefined and must stay so.
    errors[:, -1] = 0
    first, second = np.triu_indices(14, 1)
    pairs = ErrorPairs(errors, first, second, np.full(len(first), 200))
    exact, quick = (draw_null(pairs, rng, shuffle).efficiency for shuffle in (True, False))
    assert quick.mean() == approx(exact.mean(), abs=0.006)


@pytest.mark.parametrize(
    ("raters", "crowd_size", "draws"),
    [(100, None, (2000, 500)), (101, None, (200, 200)), (101, 5.0, (2000, 500))],
)
def test_only_a_full_panel_of_very_many_raters_gets_fewer_draws(raters, crowd_size, draws):
    errors = (np.random.default_rng(0).random((300, raters)) < 0.3).astype(int)
    pairs = ErrorPairs(errors, np.array([0]), np.array([1]), np.array([300]), crowd_size)
    null = draw_null(pairs, np.random.default_rng(0))
    assert (len(null.worst_excess), len(null.efficiency)) == draws
