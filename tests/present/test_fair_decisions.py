"""Unfair truth, skipped items and a label for failures mislead no decision and no gate."""

import pytest
from pytest import approx

from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.present.topics.best_rater import best_points
from judgecheck_core.present.topics.decision import opening_answer
from judgecheck_core.present.topics.headline import key_figures
from tests.helpers.panels import report_of
from tests.present.test_decision import TRUTH, erring, lead


def test_truth_on_what_the_judge_passed_passes_no_gate():
    judge = {"j": "P" * 100 + "F" * 100}
    report = report_of(judge, truth="P" * 98 + "FF", min_accuracy=0.9, min_pass_rate=0.1)
    assert [each.partition(" needs ")[2] for each in report.gate.failures] == [
        "truth on a fair sample of the items"
    ] * 2
    assert opening_answer(analysis_of(report)).lead.startswith(
        "Say how the labelled items were picked"
    )
    assert not {"Accuracy", "True pass rate"} & {e.name for e in key_figures(analysis_of(report))}


def test_truth_sampled_by_class_gives_a_pass_rate_and_no_accuracy():
    gate = report_of(
        {"j": "P" * 45 + "F" * 5 + "P" * 5 + "F" * 45 + "P" * 272 + "F" * 28},
        truth="P" * 50 + "F" * 50,
        truth_sample="by-class",
        min_accuracy=0.5,
        min_pass_rate=0.5,
    ).gate
    assert gate.failures == ("Accuracy needs truth on a fair sample of the items",)
    assert gate.pass_rate > 0.85


def test_a_pass_rate_is_not_the_rate_of_failures():
    truth = "P" * 20 + "F" * 80
    gate = report_of({"j": truth}, truth=truth, positive_label="fail", min_pass_rate=0.5).gate
    assert not gate.passed
    assert "“pass” as the label for a pass" in gate.failures[0]


def test_the_people_beside_one_judge_do_not_raise_its_accuracy():
    raters = {"j": erring(0, 80), "p1": TRUTH, "p2": TRUTH}
    report = report_of(raters, truth=TRUTH, humans=["p1", "p2"], min_accuracy=0.9)
    assert (report.gate.passed, report.gate.accuracy) == (False, approx(0.6))
    assert "p1" not in opening_answer(analysis_of(report)).lead


@pytest.mark.parametrize(("answered", "passed"), [(30, False), (140, True)])
def test_a_judge_that_skips_items_is_not_simply_trusted(answered, passed):
    report = report_of({"j": TRUTH[:answered], "p": TRUTH}, TRUTH, humans=["p"], min_accuracy=0.9)
    assert report.gate.passed is passed
    said = " ".join(report.gate.failures + report.gate.notes)
    assert f"only of the {answered // 2}% of items" in said


def test_a_lone_judge_that_answers_few_items_says_so():
    report = report_of({"j": TRUTH[:140] + "N" * 60}, truth=TRUTH, abstain_as="missing")
    said = opening_answer(analysis_of(report))
    assert ("catches 70% of the failures" in said.lead, said.tone) == (True, "mixed")
    assert "It answers only 70% of the items, and a skip counts as a miss." in said.points


def test_a_lone_judge_is_held_against_the_commonest_label():
    said = lead({"j": "P" * 85 + "F" * 5 + "P" * 10}, truth="P" * 90 + "F" * 10)
    assert said.startswith("Do not rely on j: it catches 0% of the failures")


def test_a_judge_with_a_few_easy_items_is_neither_the_best_nor_the_keeper():
    report = report_of({"few": TRUTH[:40], "all": erring(180, 200), "c": erring(100, 160)}, TRUTH)
    assert report.best_rater.name == "all"
    assert not any("REDUNDANT" in flag for flag in report.triage["all"].flags)


def test_the_others_fill_the_gaps_of_the_best_judge():
    report = report_of({"a": TRUTH[:150], "b": erring(0, 60), "c": erring(0, 60)}, truth=TRUTH)
    assert (report.best_rater.name, report.decision.policy.kind) == ("a", "weighted-vote")
    assert report.decision.accuracy.point == 1


def test_the_best_does_not_beat_a_rater_that_it_never_met():
    raters = {"a": TRUTH[:100], "b": erring(0, 40)[:100], "c": "." * 100 + erring(100, 110)[100:]}
    assert best_points(analysis_of(report_of(raters, truth=TRUTH))) == [
        "It clearly beats b.",
        "It shares no labelled item with c.",
    ]


def test_a_good_median_of_poor_judges_is_recommended():
    # Each judge gives the opposite end on its own third of the items.
    truth = "1245" * 30
    opposite = "5421" * 30
    raters = {
        name: truth[:start] + opposite[start : start + 40] + truth[start + 40 :]
        for name, start in zip("abc", (0, 40, 80), strict=True)
    }
    assert lead(raters, truth=truth, scale="interval").startswith("Use the median")
