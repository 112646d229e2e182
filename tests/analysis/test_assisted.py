"""Figures that the votes on unlabelled items assist."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from benchmarks.worth import study
from judgecheck_core import Interval, Unavailable, build_report, report_html, simulate_panel
from judgecheck_core.model.panel import Truth
from judgecheck_core.stats.assisted import Share, SoftTruth, labels_for

GOOD = [(0.9, 0.85), (0.85, 0.9), (0.8, 0.8), (0.7, 0.9), (0.9, 0.6)]


def with_truth_on(panel, known):
    return replace(panel, truth=Truth(np.where(known, panel.truth.codes, -1)))


def test_the_estimate_by_hand():
    guess = np.array([[0.2, 0.8], [0.6, 0.4], [0.1, 0.9], [0.5, 0.5]])
    soft = SoftTruth(guess, np.array([1, 0, -1, -1]), np.array([1.0, 3.0, 0, 0]))
    # Of label 1: 0.8 + 1 × 0.2, 0.4 - 3 × 0.4, 0.9 and 0.5.
    everyone = Share(np.zeros(4, dtype=int), np.array([[False, True]]), np.ones((1, 2), dtype=bool))
    assert soft.estimate(everyone) == approx((1.6 / 4, 4))
    # A rater who says 1, 0, 1 and nothing is right on 1.0 + 1.8 + 0.9 of 3, which is held to 1.
    rated = np.array([[True, True], [True, True], [False, False]])
    assert soft.estimate(Share(np.array([1, 0, 1, -1]), np.eye(3, 2), rated)) == approx((1, 3))
    assert soft.estimate(Share(np.array([1, 1, 0, -1]), np.eye(3, 2), rated)) == approx((0.1, 3))


@pytest.mark.parametrize(
    ("judges", "budget", "least_worth"), [(GOOD, 100, 2), ([(0.5, 0.5)] * 5, 30, 0.7)]
)
def test_intervals_cover_and_labels_gain_worth(judges, budget, least_worth):
    result = study(simulate_panel(judges, items=600, seed=1), budget, 100)
    assert min(*result.coverage, result.recall_and_precision_coverage) >= 0.92
    assert result.worth.min() > least_worth
    assert result.stated_worth < 1.3 * result.worth[0]


def test_with_truth_on_nearly_all_it_is_the_plain_count():
    panel = simulate_panel(GOOD, items=1000, missing=0.1, seed=3)
    plain = build_report(panel)
    helped = build_report(with_truth_on(panel, np.arange(1000) > 0)).assisted
    for name, each in plain.validity.items():
        got = [helped.accuracy[name], helped.recall[name], helped.precision[name]]
        assert [i.point for i in got] == approx(
            [each.accuracy, each.recall, each.precision], abs=0.003
        )
    assert helped.majority_accuracy.point == approx(plain.majority_accuracy.point, abs=0.003)
    assert helped.pass_rate.point == approx((panel.truth.codes == 1).mean(), abs=0.003)


def test_it_needs_partial_and_fair_truth():
    panel = simulate_panel(GOOD, items=2000, prevalence=0.15, seed=1)
    truth = panel.truth.codes
    by_class = np.where(truth == 1, np.cumsum(truth == 1), np.cumsum(truth == 0)) <= 60
    for known in (np.ones(2000, dtype=bool), np.arange(2000) < 9, by_class):
        assert isinstance(build_report(with_truth_on(panel, known)).assisted, Unavailable)


def test_reports_show_the_assisted_figure_in_the_place_of_the_plain_one():
    panel = simulate_panel(GOOD, items=900, seed=4)
    report = build_report(with_truth_on(panel, np.arange(900) < 60))
    helped = report.assisted
    accuracy = [each.point for each in helped.accuracy.values()]
    assert accuracy != approx([each.accuracy for each in report.validity.values()], abs=0.01)
    for table in ("raters", "validity"):
        assert report.table(table).sort_values("Rater")["Accuracy"].tolist() == accuracy
    summary = report.summary()["value"]
    assert summary["Majority's accuracy"] == helped.majority_accuracy.point
    assert summary["Corrected pass rate"] == helped.pass_rate.point
    assert set(report.table("pass_rate")["Corrected"]) == {helped.pass_rate.point}
    assert "your 60 labels equal about" in report_html(report)


def test_clusters_of_copies_add_no_precision():
    panel = simulate_panel(GOOD, items=300, seed=5)
    every_fifth = np.argsort(panel.grid.sum(axis=1), kind="stable")[2::5]
    once = with_truth_on(panel, np.isin(np.arange(300), every_fifth))
    copies = once.with_items(np.repeat(np.arange(300), 4))
    names = copies.items
    copies = replace(
        copies,
        items=names + np.tile(list("abcd"), 300),
        fields=copies.fields.assign(topic=list(names)),
    )
    alone = build_report(once).assisted.accuracy["judge-2"]
    together = build_report(copies, cluster="topic").assisted.accuracy["judge-2"]
    assert (together.high - together.low) / (alone.high - alone.low) == approx(1, abs=0.2)
    few = replace(copies, fields=copies.fields.assign(topic=[str(n % 19) for n in range(1200)]))
    assert build_report(few, cluster="topic").assisted.needs == "truth in 20 or more clusters"


def test_how_many_more_labels_reach_a_margin():
    # On unlimited items, half the margin takes four times the labels.
    now = Interval(0.5, 0.4, 0.6, 50)
    assert labels_for(0.05, now, 50, 10**9) == approx(150, abs=1)
    assert labels_for(0.11, now, 50, 1000) == 0
    # All of 100 items give ±9.8 points.
    assert labels_for(0.05, now, 50, 100) is None
