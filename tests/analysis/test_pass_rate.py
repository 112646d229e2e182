"""The pass rates in a report."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchmarks import coverage
from judgecheck_core import build_report, load_panel, simulate_panel
from judgecheck_core.analysis.sections.pass_rate import true_pass_rate
from judgecheck_core.analysis.state import analyse
from judgecheck_core.model.ratings import Truth
from tests.helpers.panels import codes, report_of


def test_gold_sampled_by_class_is_noticed():
    assert "truth-not-representative" in codes(
        report_of({"a": "PF" * 50 + "P" * 900}, truth="PF" * 50).warnings
    )


def clustered(topic_of):
    rows = [
        (
            n,
            topic_of(n),
            "pass" if n // 10 % 3 else "fail",
            "" if n >= 300 else "pass" if n // 10 % 3 else "fail",
        )
        for n in range(600)
    ]
    frame = pd.DataFrame(rows, columns=["item", "topic", "label", "gold"]).assign(rater="a")
    return [build_report(load_panel(frame), cluster=by) for by in (None, "topic")]


def test_the_cluster_flag_widens_the_pass_rate():
    reports = clustered(lambda n: f"t{n // 10}")
    plain, wide = (each.pass_rates.raters["a"].corrected for each in reports)
    assert (wide.point, wide.clusters) == (plain.point, 30)
    assert (wide.high - wide.low) / (plain.high - plain.low) == approx(10**0.5, rel=0.1)


def test_gold_from_one_cluster_corrects_nothing():
    rate = clustered(lambda n: f"t{n // 300}")[1].pass_rates.raters["a"]
    assert (rate.corrected.low, rate.reason) == (None, "fewer than two clusters")


def test_the_judged_rate_is_on_all_of_a_judges_items():
    rate = report_of({"a": "P" * 52 + "F" * 48}, truth="P" * 50 + "F" * 49).pass_rates.raters["a"]
    assert (rate.judged, rate.n) == (0.52, 100)


def test_few_true_fails_get_a_warning_and_keep_their_doubt():
    assert "small-gold-class" in codes(report_of({"a": "PF" * 40}, truth="PF" * 9).warnings)
    rate = report_of({"a": "P" * 200}, truth="P" * 20).pass_rates.raters["a"].corrected
    # Jeffreys' interval for 20 of 20 starts at 88%.
    assert (rate.point, rate.low) == (approx(1), approx(0.88, abs=0.02))


@pytest.mark.parametrize("weighted", [False, True])
def test_the_corrected_pass_rate_covers_and_is_as_wide_as_it_varies(weighted):
    panel, rng, found = simulate_panel([(0.9, 0.9)], items=1500), np.random.default_rng(0), []
    for seed in range(400):
        truth = (rng.random(1500) < 0.85).astype(int)
        judged = np.where(rng.random(1500) < 0.9, truth, 1 - truth)
        chance = np.where(judged == 1, 0.06, 0.3) if weighted else np.full(1500, 0.1)
        known = Truth(
            np.where(rng.random(1500) < chance, truth, -1), 1 / chance if weighted else None
        )
        own = replace(panel, grid=judged[:, None], truth=known)
        found.append(true_pass_rate(analyse(own, replace(panel.settings, draws=300, seed=seed))))
    found = [each for each in found if each]
    points = [each.point for each in found]
    assert len(found) >= 396
    assert 0.92 <= np.mean([each.holds(0.85) for each in found]) <= 0.995
    assert np.mean(points) == approx(0.85, abs=0.008)
    assert np.mean([each.margin for each in found]) == approx(1.96 * np.std(points), rel=0.2)


@pytest.mark.parametrize("gold", ["scattered", "whole", "weighted", "by-class"])
def test_with_clusters_the_pass_rate_covers(gold):
    ignored, allowed = coverage.pass_rate_cell(100, 0.6, gold, 200)
    assert ignored < 0.92 <= allowed <= 0.985
