"""Pass rates corrected with a gold set."""

import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.proportion import proportion_confint

from judgecheck_core.stats import pass_rate
from judgecheck_core.stats.pass_rate import ppi, wilson
from tests.helpers.panels import codes, report_of


def test_rogan_gladen_matches_lee_et_al():
    gold = np.repeat([1.0, 0], 200)
    judged = np.repeat([1.0, 0, 0, 1], [180, 20, 140, 60])
    found = pass_rate.rogan_gladen(gold, judged, np.repeat([1.0, 0], [400, 600]))
    assert (found.point, found.low, found.high) == approx(
        (1 / 6, 0.05635072484160894, 0.2627330257859588)
    )
    assert pass_rate.rogan_gladen(gold, 1 - judged, judged) is None
    assert pass_rate.rogan_gladen(gold[:200], judged[:200], judged) is None


def test_a_small_gold_class_gets_wilsons_interval():
    found = pass_rate.ppi(np.ones(20), np.ones(20), np.repeat([1.0, 0], [90, 10]))
    assert (found.low, found.high) == approx(proportion_confint(20, 20, method="wilson"))
    assert pass_rate.wilson(0.3, 40) == approx(proportion_confint(12, 40, method="wilson"))
    assert "small-gold-class" in codes(report_of({"a": "PF" * 40}, truth="PF" * 9).warnings)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_corrected_pass_rate_covers(weighted):
    rng, held, points = np.random.default_rng(0), 0, []
    for _ in range(500):
        truth = (rng.random(1500) < 0.85).astype(float)
        judged = np.where(rng.random(1500) < 0.9, truth, 1 - truth)
        chance = np.where(judged == 1, 0.03, 0.15) if weighted else np.full(1500, 0.04)
        known = rng.random(1500) < chance
        found = pass_rate.ppi(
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


def test_weighted_ppi_by_hand():
    truth, judged, weights = (
        np.array([1.0, 1, 0, 0]),
        np.array([1.0, 0, 0, 0]),
        np.array([2.0, 1, 1, 1]),
    )
    others = np.array([1.0, 1, 1, 0, 0, 0])
    power = (0.4 - 0.6 * 0.4) / ((1 + 4 / 6) * (0.24 * 10 / 9))
    residuals = truth - power * judged
    variance = power**2 * 0.24 / 10 + (weights / 5) ** 2 @ (residuals - (0.6 - 0.4 * power)) ** 2
    variance += 2 * power**2 / (25 / 7 + 2) ** 2
    found = ppi(truth, judged, others, weights)
    assert (found.point, found.low, found.high) == approx((0.6, *wilson(0.6, 0.24 / variance)))
    useless = ppi(np.tile([1.0, 0], 20), np.ones(40), np.ones(9))
    assert (useless.method, useless.point, useless.high) == (
        "ppi++",
        approx(0.5),
        approx(0.5 + 1.959964 * 0.5 / 40**0.5),
    )
