"""Intervals, against the textbook ones that they should match."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from benchmarks import coverage
from judgecheck_core.stats.agreement import Tallies, fleiss
from judgecheck_core.stats.alpha import nominal_alpha
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.sums import mean, share
from tests.helpers.statistics import MANY, hits


@pytest.mark.parametrize(("right", "n"), [(3, 10), (19, 20), (40, 200)])
def test_a_share_gets_jeffreys_interval(right, n):
    found = MANY.interval(hits(right, n))
    assert (found.low, found.high) == approx(
        proportion_confint(right, n, method="jeffreys"), abs=0.006
    )
    assert (found.point, found.n, found.defined_in_draws) == (approx(right / n), n, 40_000)


def test_equal_weights_of_any_size_change_no_interval():
    plain, weighted = (MANY.interval(hits(3, 10), weights) for weights in (None, np.full(10, 7.0)))
    assert (weighted.low, weighted.high) == approx((plain.low, plain.high))


def test_the_percentile_method_is_efrons():
    found = Resampler("percentile", 40_000).interval(hits(30, 100))
    assert (found.low, found.high) == approx(
        stats.binom.ppf([0.025, 0.975], 100, 0.3) / 100, abs=0.005
    )


@pytest.mark.parametrize("items", [500, 30_000])
def test_a_mean_gets_the_normal_interval_with_or_without_buckets(items):
    values = np.random.default_rng(0).random(items)
    found = Resampler(draws=5000).interval(mean(values, (0, 1)))
    assert found.high - found.low == approx(2 * 1.96 * stats.sem(values), rel=0.07)
    assert (found.high + found.low) / 2 == approx(values.mean(), abs=0.2 * stats.sem(values))


def test_clusters_get_students_interval_for_their_means():
    means = np.random.default_rng(1).uniform(0.3, 0.7, 12)
    resampler = Resampler(draws=40_000, clusters=np.repeat(np.arange(12), 200))
    found = resampler.interval(mean(np.repeat(means, 200), (0, 1)))
    assert (found.low, found.high) == approx(
        stats.t.interval(0.95, 11, means.mean(), stats.sem(means)), abs=0.005
    )


def test_few_clusters_keep_a_share_in_its_range_and_one_gives_no_interval():
    found = Resampler(clusters=np.repeat([0, 1], 10)).interval(hits(10, 20))
    assert (found.low, found.high) == (0, 1)
    alone = Resampler(clusters=np.zeros(20, dtype=int)).interval(hits(10, 20))
    assert (alone.point, alone.low, alone.reason) == (0.5, None, "fewer than two clusters")
    assert Resampler().interval(hits(1, 1)).reason == "fewer than two items"


def test_calibrated_intervals_cover_where_the_percentile_does_not():
    shape = (23, 3, 0.9, 1, 0.5, 400)
    assert all(0.925 <= each <= 0.995 for each in coverage.interval_cell(*shape))
    assert coverage.interval_cell(*shape, "percentile")[0] < 0.9


def test_weighted_intervals_are_those_of_the_weighted_mean():
    rng = np.random.default_rng(0)
    hits, among = rng.random(3000) < 0.3, np.arange(3000) >= 500
    for weights in (rng.choice([1.0, 9], 3000), rng.uniform(1, 9, 3000)):
        shares = weights[among] / weights[among].sum()
        point = shares @ hits[among]
        reach = 1.96 * np.sqrt(shares**2 @ (hits[among] - point) ** 2)
        found = Resampler(draws=8000).interval(share(hits, among), weights)
        assert (found.low, found.high) == approx((point - reach, point + reach), abs=0.1 * reach)


@pytest.mark.parametrize(
    ("means", "span", "want"),
    [
        ((0.1, 0.9), (0, 1), (0, 1)),
        ((-0.1, 0.9), (-1, 1), (-1, 1)),
        ((-0.9, 0.1), (-1, 1), (-1, 1)),
    ],
)
def test_two_clusters_widen_an_interval_only_to_the_ends_of_its_range(means, span, want):
    resampler = Resampler(clusters=np.repeat([0, 1], 50))
    found = resampler.interval(mean(np.repeat(means, 50), span))
    assert (found.low, found.high) == want


def test_clusters_without_a_hit_never_give_a_negative_share():
    found = Resampler(clusters=np.repeat([0, 1], 10)).interval(hits(0, 20))
    assert found.point == found.low == 0 < found.high <= 1


def test_five_clusters_get_students_interval_for_a_figure_above_one():
    means = np.array([2.0, 2.8, 3, 3.2, 4])
    resampler = Resampler(draws=40_000, clusters=np.repeat(np.arange(5), 1000))
    found = resampler.interval(mean(np.repeat(means, 1000), (1, 5)))
    # 2.10 to 3.90, where the normal interval would be 2.37 to 3.63.
    want = stats.t.interval(0.95, 4, means.mean(), stats.sem(means))
    assert (found.low, found.high) == approx(want, abs=0.04)


def test_draws_keep_the_samples_size():
    """Alpha's small-sample term would otherwise move with the total weight."""
    tallies = Tallies(np.array([[2, 0]] * 4 + [[0, 2]] * 3 + [[1, 1]] * 3))
    alphas, kappas = (Resampler().interval(each(tallies)).draws for each in (nominal_alpha, fleiss))
    assert 1 - alphas == approx((1 - kappas) * (1 - 1 / (2 * 11.8)))


def test_a_plain_bootstrap_without_width_gives_way_to_the_calibrated_one():
    found = Resampler("percentile", 40_000).interval(hits(23, 23))
    assert (found.low, found.high) == approx((stats.beta.ppf(0.025, 23.5, 0.5), 1), abs=0.005)
    assert "calibrated" in found.reason


@pytest.mark.parametrize("method", ["calibrated", "percentile"])
def test_a_figure_that_no_draw_moves_has_no_interval(method):
    found = Resampler(method).interval(mean(np.ones(9), (1, 1)))
    assert (found.point, found.low, found.high) == (1, None, None)
    assert "same figure" in found.reason
