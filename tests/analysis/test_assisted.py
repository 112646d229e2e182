"""Figures that the votes on unlabelled items assist."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from benchmarks.worth import study
from judgecheck_core import Unavailable, build_report, simulate_panel
from judgecheck_core.analysis.quantities import Quantity
from judgecheck_core.analysis.sections.assisted import finest_margin, labels_to_narrow
from judgecheck_core.analysis.state import analyse
from judgecheck_core.model.ratings import Truth
from judgecheck_core.stats.planning import labels_between
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.shares import AssistedTruth, Labels, Share

GOOD = [(0.9, 0.85), (0.85, 0.9), (0.8, 0.8), (0.7, 0.9), (0.9, 0.6)]


def with_truth_on(panel, known):
    return replace(panel, truth=Truth(np.where(known, panel.truth.codes, -1)))


def test_the_estimate_by_hand():
    guess = np.array([[0.2, 0.8], [0.6, 0.4], [0.1, 0.9], [0.5, 0.5]])
    labels = Labels(np.array([0, 1]), np.array([1, 0]), np.array([1.0, 3.0]))
    truth = AssistedTruth(labels, Resampler(), guess)

    def value(kinds, values, weights):
        share = Share(np.array(kinds), np.array(values), np.array(weights))
        return share.of(truth.cells(share))

    # Of label 1: 0.8 + 1 × 0.2, 0.4 - 3 × 0.4, 0.9 and 0.5.
    assert value([0, 0, 0, 0], [[0, 1]], [[1, 1]]) == approx(1.6 / 4)
    # A rater who says 1, 0, 1 and nothing is right on 1.0 + 1.8 + 0.9 of 3, which is held to 1.
    rated = [[1, 1], [1, 1], [0, 0]]
    assert value([1, 0, 1, -1], np.eye(3, 2), rated) == 1
    assert value([1, 1, 0, -1], np.eye(3, 2), rated) == approx(0.1)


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


def test_how_many_more_labels_reach_a_margin():
    # On unlimited items, half the margin takes four times the labels.
    assert labels_between(0.05, 0.1, 0, 50, 10**9) == approx(150, abs=1)
    assert labels_between(0.11, 0.1, 0.03, 50, 1000) == 0
    # All of 100 items give ±9.8 points.
    panel = simulate_panel([(0.5, 0.5)] * 2, items=100, seed=2)
    analysis = analyse(with_truth_on(panel, np.arange(100) < 50))
    assert finest_margin(analysis, Quantity("accuracy")) == approx(0.098, abs=0.003)
    assert labels_to_narrow(analysis, Quantity("accuracy"), 0.05) is None


def test_labels_on_two_clusters_do_not_make_the_finest_margin_wider_than_one_item_a_cluster():
    panel = simulate_panel([(0.5, 0.5)] * 3, items=1000, seed=2)
    questions = [f"q{n // 10}" for n in range(1000)]
    panel = replace(panel, fields=panel.fields.assign(question_id=questions))
    analysis = analyse(with_truth_on(panel, np.arange(1000) < 20))
    assert analysis.view.clustering
    # 100 clusters at a rate of a half: 1.96 × √(0.25 / 100)
    assert finest_margin(analysis, Quantity("accuracy")) <= 0.098


def test_a_recall_has_beales_terms_by_hand():
    # Without a model, this is Beale's ratio: (Y + cov/X) / (X + var/X), with the sums of w(w - 1).
    # Of 12 items, a caught failure stands for 2, a missed one for 4, and a pass for 6.
    labels = Labels(np.arange(3), np.array([1, 1, 0]), np.array([2.0, 4, 6]))
    truth = AssistedTruth(labels, Resampler(), np.tile([1.0, 0], (12, 1)))
    recall = Share(np.array([1, *[0] * 11]), np.eye(3, 2)[:, [1, 1]], np.tile([0.0, 1], (3, 1)))
    assert recall.of(truth.cells(recall)) == approx((2 + 2 / 6) / (6 + (2 + 12) / 6))
