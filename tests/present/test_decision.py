"""What to do, at the top of the Overview and of every report."""

import pandas as pd
import pytest

from judgecheck_core import build_report, load_panel
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.present.brief import brief
from judgecheck_core.present.topics.decision import opening_answer
from judgecheck_core.present.topics.headline import key_figures
from tests.helpers.panels import report_of
from tests.helpers.paths import SAMPLES

TRUTH, WRONG = "PF" * 100, "FP" * 100


def erring(start, stop):
    return TRUTH[:start] + WRONG[start:stop] + TRUTH[stop:]


def lead(raters, **options):
    return opening_answer(analysis_of(report_of(raters, **{"truth": TRUTH} | options))).lead


@pytest.mark.parametrize(
    ("sample", "opening"),
    [("systems", "maple leads"), ("weekly-runs", "In week 8, the outputs changed")],
)
def test_a_ranking_or_a_change_leads(sample, opening):
    assert opening_answer(analysis_of(build_report(load_panel(SAMPLES / sample)))).lead.startswith(
        opening
    )


def test_both_reports_carry_the_name_and_the_thresholds(cli, write, tmp_path):
    files = [
        write(
            f"march/{name}.csv",
            pd.DataFrame({"item": range(200), "label": list(erring(9 * n, 9 * n + 9))}).to_csv(
                index=False
            ),
        )
        for n, name in enumerate("abcd")
    ]
    pages = tmp_path / "brief.html", tmp_path / "full.html"
    ran = cli(
        "report",
        *files,
        "--fail-under",
        "0.55",
        "--min-coverage",
        "0.9",
        "--brief",
        pages[0],
        "--html",
        pages[1],
    )
    assert ran.code == 0
    for page in pages:
        assert "<h1>march</h1>" in page.read_text()
        assert "an agreement of 0.55 and a coverage of 90%" in page.read_text()
    assert "--" not in pages[0].read_text().partition("<body")[2]


def test_the_brief_keeps_whole_sentences_and_the_doubt_about_a_winner():
    said = brief(analysis_of(build_report(load_panel(SAMPLES / "pairwise")))).opening[0]
    assert said.lead.endswith("The winner is not settled.")
    assert (
        "This ranking is not corrected for the judges' errors, since there is no truth."
        in said.points
    )


def test_a_failed_gate_says_that_it_is_not_on_the_recommended_judge():
    report = report_of(
        {"a": TRUTH, "b": erring(0, 60), "c": erring(0, 60)}, truth=TRUTH, min_accuracy=0.9
    )
    assert "to gate a alone" in " ".join(str(report).split())


def test_the_first_sentence_gives_both_kinds_of_mistake():
    judge = "F" * 18 + "P" * 2 + "F" * 72 + "P" * 108
    report = report_of({"keen": judge, "lazy": "P" * 200}, truth="F" * 20 + "P" * 180)
    answer = opening_answer(analysis_of(report))
    assert answer.lead == (
        "Use keen: it catches 90% of the failures, and wrongly fails 40% of the good answers."
    )
    assert answer.points[0].startswith("Only 20 labelled items are “fail”, so it may catch")
    assert answer.points[1] == "Of what it fails, about one in five is truly bad."
    figures = {each.name: each.value for each in key_figures(analysis_of(report))}
    assert (figures["Failures caught"], figures["Good answers wrongly failed"]) == ("90%", "40%")


def test_poor_judges_are_turned_down_first():
    poor = {"a": erring(0, 80), "b": erring(0, 100), "c": erring(0, 110)}
    assert lead(poor).startswith("Do not rely on these judges")


@pytest.mark.parametrize(("items", "todo"), [(24, "Add and label"), (200, "Label")])
def test_more_items_are_asked_for_only_where_the_panel_has_too_few(items, todo):
    assert lead({"j": TRUTH[:items]}, truth=TRUTH[:24]).startswith(f"{todo} about 10 more items")


def test_the_brief_has_the_verdict_on_the_judges_and_the_bias_behind_its_ranking(shared):
    opening = brief(analysis_of(build_report(load_panel(shared / "panels/mt-bench")))).opening
    said = " ".join(point for block in opening for point in block.points)
    assert "On the judges: gpt4_pair" in said
    assert "gpt4_pair favours answers by gpt-4" in said


def test_one_judge_gets_no_empty_sections_and_no_warning():
    report = report_of({"j": erring(0, 20)}, truth=TRUTH)
    assert report.warnings == ()
    assert not {"Agreement", "Independence"} & set(str(report).splitlines())


def test_the_brief_chooses_no_system_where_the_criteria_differ():
    rows = [
        (f"q{n}", system, criterion, "j", label, label)
        for n in range(60)
        for system in "AB"
        for criterion, best in (("facts", "A"), ("tone", "B"))
        for label in ["pass" if system == best or n % 2 else "fail"]
    ]
    frame = pd.DataFrame(
        rows, columns=["question_id", "system", "criterion", "judge", "label", "gold"]
    )
    step = brief(analysis_of(build_report(load_panel(frame)))).opening[-1].lead
    assert step.startswith("Decide which criterion matters most")
