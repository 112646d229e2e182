"""The panel model on a public panel whose judges share their errors."""

from pytest import approx

from judgecheck_core import build_report, load_panel
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.present.topics.advice import vote_remarks


def test_the_panel_model_beats_the_best_judge_on_judgebench(shared):
    report = build_report(load_panel(shared / "panels/judgebench"), draws=200)
    advised = report.advice
    methods = {each.name: each for each in advised.methods}
    assert advised.recommended == "panel-model"
    assert min(methods["panel-model"].accuracy, advised.recommended_accuracy.point) >= 0.75
    one_judge, dawid_skene = vote_remarks(analysis_of(report))
    assert "the label of o1-mini-2024-09-12 on all 350 items" in one_judge
    assert "Hardly anyone gave A=B" in dawid_skene


def test_dawid_skene_recovers_once_the_rare_tie_is_no_class(shared):
    panel = load_panel(shared / "panels/judgebench", map=["A=B="])
    methods = {each.name: each.accuracy for each in build_report(panel, draws=20).advice.methods}
    assert methods["dawid-skene"] == approx(methods["majority"], abs=0.03)
