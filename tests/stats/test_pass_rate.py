"""Pass rates corrected with a gold set."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from benchmarks import coverage
from judgecheck_core.stats.pass_rate import ppi, rogan_gladen, wilson
from tests.helpers.panels import codes, report_of


def test_rogan_gladen_matches_lee_et_al():
    gold = np.repeat([1.0, 0], 200)
    judged = np.repeat([1.0, 0, 0, 1], [180, 20, 140, 60])
    found = rogan_gladen(gold, judged, np.repeat([1.0, 0], [400, 600]))
    assert (found.point, found.low, found.high) == approx(
        (1 / 6, 0.05635072484160894, 0.2627330257859588)
    )
    assert rogan_gladen(gold, 1 - judged, judged) is None
    assert rogan_gladen(gold[:200], judged[:200], judged) is None


def test_a_small_gold_class_gets_wilsons_interval():
    found = ppi(np.ones(20), np.ones(20), np.repeat([1.0, 0], [90, 10]))
    assert (found.low, found.high) == approx(proportion_confint(20, 20, method="wilson"))
    assert wilson(0.3, 40) == approx(proportion_confint(12, 40, method="wilson"))
    assert "small-gold-class" in codes(report_of({"a": "PF" * 40}, truth="PF" * 9).warnings)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_corrected_pass_rate_covers(weighted):
    rng, held, points = np.random.default_rng(0), 0, []
    for _ in range(500):
        truth = (rng.random(1500) < 0.85).astype(float)
        judged = np.where(rng.random(1500) < 0.9, truth, 1 - truth)
        chance = np.where(judged == 1, 0.03, 0.15) if weighted else np.full(1500, 0.04)
        known = rng.random(1500) < chance
        found = ppi(
            truth[known], judged[known], judged[~known], 1 / chance[known] if weighted else None
        )
        held += found.low <= 0.85 <= found.high
        points.append(found.point)
    assert 0.92 <= held / 500 <= 0.995
    assert np.mean(points) == approx(0.85, abs=0.008)


@pytest.mark.parametrize(
    ("passes", "errors", "method"),
    [
        (10, 5, "ppi++"),
        (9, 5, "ppi++ (Wilson)"),
        (31, 5, "ppi++ (Wilson)"),
        (20, 4, "ppi++ (Wilson)"),
    ],
)
def test_when_the_pass_rate_gets_wilsons_interval(passes, errors, method):
    truth = (np.arange(40) < passes).astype(float)
    judged = np.where(np.arange(40) < errors, 0.0, truth)
    assert ppi(truth, judged, np.tile(judged, 5)).method == method


def test_weighted_ppi_on_four_gold_items():
    # The power is 0.16 / (5/3 × 4/15) = 0.36, which leaves residuals of 0.64, 1, 0 and 0.
    # The variance is 0.003110 (judge) + 0.033889 (residuals) + 0.008350 (unseen errors) = 0.045350,
    # which is that of a plain share of 0.6 among 5.29217 items.
    found = ppi(
        gold=np.array([1.0, 1, 0, 0]),
        judged=np.array([1.0, 0, 0, 0]),
        others=np.array([1.0, 1, 1, 0, 0, 0]),
        weights=np.array([2.0, 1, 1, 1]),
    )
    want = proportion_confint(0.6 * 5.29217, 5.29217, method="wilson")
    assert (found.point, found.low, found.high) == approx((0.6, *want), abs=1e-6)


def test_a_weighted_interval_is_as_wide_as_its_estimates_vary():
    rng, points, reaches = np.random.default_rng(0), [], []
    for _ in range(1000):
        truth = (rng.random(3000) < 0.6).astype(float)
        judged = np.where(rng.random(3000) < 0.85, truth, 1 - truth)
        chance = np.where(judged == 1, 0.04, 0.2)
        known = rng.random(3000) < chance
        found = ppi(truth[known], judged[known], judged[~known], 1 / chance[known])
        points.append(found.point)
        reaches.append((found.high - found.low) / 2)
    assert np.mean(points) == approx(0.6, abs=0.003)
    assert np.mean(reaches) == approx(1.96 * np.std(points), rel=0.07)


def test_a_judge_that_passes_everything_leaves_the_interval_of_the_gold_alone():
    found = ppi(np.tile([1.0, 0], 20), np.ones(40), np.ones(9))
    assert (found.method, found.point) == ("ppi++", approx(0.5))
    assert (found.low, found.high) == approx(proportion_confint(20, 40, method="normal"))


@pytest.mark.parametrize("others", [0, 200])
@pytest.mark.parametrize("passes", [0, 23])
def test_gold_of_one_class_gets_wilsons_interval_whatever_the_rounding(passes, others):
    found = ppi(np.full(23, passes / 23), np.arange(23) % 2.0, np.arange(others) % 2.0)
    assert found.point == passes / 23
    assert (found.low, found.high) == approx(proportion_confint(passes, 23, method="wilson"))


def test_a_correction_past_the_end_of_the_range_keeps_its_doubt():
    gold = np.repeat([1.0, 0], [900, 100])
    judged = np.repeat([1.0, 0], [500, 500])
    judged[:50] = 0
    found = ppi(gold, judged, np.repeat([1.0, 0], [99_000, 1000]))
    assert (found.point, found.low) == (
        1,
        approx(proportion_confint(1000, 1000, method="wilson")[0]),
    )


def test_a_pass_rate_that_the_judges_errors_cannot_explain_is_not_corrected():
    # It passes 30% of the fails, so it cannot pass none of the items.
    judged = np.repeat([1.0, 0, 0, 1], [180, 20, 140, 60])
    assert rogan_gladen(np.repeat([1.0, 0], 200), judged, np.zeros(1000)) is None


def test_clusters_of_copies_are_worth_one_item_each():
    gold, clusters = np.repeat([1.0, 0], [180, 120]), np.arange(300) // 10
    found = ppi(gold, gold, np.empty(0), clusters=clusters)
    # Korn and Graubard's size, from the variance of 30 clusters' means.
    size = 29 * (stats.norm.ppf(0.975) / stats.t.ppf(0.975, 29)) ** 2
    assert (found.low, found.high) == approx(proportion_confint(0.6 * size, size, method="wilson"))
    passes = ppi(np.ones(300), gold, np.empty(0), clusters=clusters)
    assert passes.low == approx(proportion_confint(30, 30, method="wilson")[0])


@pytest.mark.parametrize("gold", ["scattered", "whole", "weighted", "by-class"])
def test_with_clusters_the_pass_rate_covers(gold):
    ignored, allowed = coverage.pass_rate_cell(100, 0.6, gold, 600)
    assert ignored < 0.92 <= allowed <= 0.985
