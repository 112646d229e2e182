"""The recommended sub-panel."""

import numpy as np
from pytest import approx

from judgecheck_core import build_report, simulate_panel
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.present.topics.advice import vote_remarks
from tests.helpers.panels import report_of


def test_a_chosen_sub_panel_is_not_flattered():
    """Thirty judges at 60%: the best looks far better on 60 items than it is."""
    quoted, in_sample = [], []
    for seed in range(10):
        report = build_report(simulate_panel([(0.6, 0.6)] * 30, items=60, seed=seed), draws=20)
        quoted.append(report.advice.sub_panels.by_size[0].accuracy.point)
        in_sample.append(max(each.accuracy for each in report.validity.values()))
    assert np.mean(quoted) == approx(0.6, abs=0.06)
    assert np.mean(in_sample) > 0.7


def test_prices_choose_the_cheaper_of_two_equal_judges():
    truth = "PF" * 30
    found = report_of(
        {"dear": truth, "cheap": truth, "poor": "PPFF" * 15},
        truth=truth,
        prices={"dear": 9, "cheap": 2, "poor": 1},
    )
    team = found.advice.sub_panels.recommended
    assert (team.raters, team.price, team.accuracy.point) == (("cheap",), 2, 1)


def test_a_vote_that_is_one_judge_says_so():
    truth = "PF" * 30
    found = report_of({"good": truth, "poor": "PPFF" * 15, "worse": "FFFP" * 15}, truth=truth)
    methods = {each.name: each.follows for each in found.advice.methods}
    assert (methods["weighted-vote"].rater, methods["weighted-vote"].same) == ("good", 60)
    assert methods["majority"] is None
    (remark,) = [each for each in vote_remarks(analysis_of(found)) if "weighted vote" in each]
    assert "in effect one judge" in remark
    assert "the label of good on all 60 items" in remark
    labels = found.table("labels_by_method")
    assert list(labels["majority"][:4]) == ["pass", "fail", "fail", "fail"]
    assert list(labels["best-judge"]) == ["pass", "fail"] * 30


def test_a_vote_that_hardly_varies_is_not_one_judge():
    raters = {"lazy": "P" * 200, "a": "FF" + "P" * 198, "b": "FFF" + "P" * 197}
    assert report_of(raters).advice.methods[0].follows.rater == "a"
    raters = {"lazy": "P" * 200, "a": "FFFP" + "P" * 196, "b": "FFPF" + "P" * 196}
    assert report_of(raters).advice.methods[0].follows is None


def test_the_panel_model_learns_to_contradict_a_judge():
    """No vote can use a judge who is nearly always wrong, and the other two only guess."""
    judges = {"contrary": (0.05, 0.05), "coin": (0.5, 0.5), "die": (0.5, 0.5)}
    advised = build_report(simulate_panel(judges, items=300), draws=20).advice
    assert advised.recommended == "panel-model"
    assert advised.recommended_accuracy.point == approx(0.95, abs=0.04)
    assert sum(advised.weights.values()) == approx(1)
    assert advised.weights["contrary"] > 0.5
