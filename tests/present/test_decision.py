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


def test_one_judge_that_beats_the_majority_is_the_way_out(shared):
    report = build_report(load_panel(shared / "panels/llmbar"))
    assert (
        str(report).splitlines()[2] == "Use GPT-4 alone: 83% right, where the majority of 6 is 55%."
    )
    names = [each.name for each in key_figures(analysis_of(report))]
    assert names == ["Accuracy of GPT-4", "Majority's accuracy", "Agreement", "Effective judges"]


def test_the_vote_wins_where_the_judges_err_apart():
    assert lead({name: erring(40 * n, 40 * n + 40) for n, name in enumerate("abc")}).startswith(
        "Use the majority vote: 100% right"
    )


def test_a_judge_that_skips_items_is_not_used_alone():
    raters = {"a": TRUTH[:150] + "." * 50, "b": erring(0, 60), "c": erring(0, 60)}
    assert "a alone" not in lead(raters)
    assert lead(raters | {"a": TRUTH}) == "Use a alone: 100% right, where the majority of 3 is 70%."


def test_the_best_of_poor_judges_is_not_recommended():
    assert lead({"a": erring(0, 80), "b": erring(0, 100), "c": erring(0, 110)}).startswith(
        "Do not rely on these judges"
    )


def test_on_a_scale_the_judge_is_held_against_the_median():
    raters = {"a": "1234" * 20, "b": "2345" * 20, "c": "3455" * 20}
    assert (
        lead(raters, truth="1234" * 20, scale="ordinal")
        == "Use a alone: off by 0.00 on average, where the median of 3 is off by 1.00."
    )


def test_few_labels_choose_no_judge():
    raters = {"a": TRUTH[:20], "b": erring(0, 8)[:20], "c": erring(0, 8)[:20]}
    assert "alone" not in lead(raters, truth=TRUTH[:20])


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


@pytest.mark.parametrize(("unlabelled", "todo"), [(0, "Add"), (4, "Label")])
def test_more_labels_are_asked_for_only_where_some_are_missing(unlabelled, todo):
    # Of three judges one is wrong on each item, and two on the first two: 22 of 24 are right.
    raters = {
        name: "".join(
            (WRONG if n % 3 == own or (n < 2 and own == 2) else TRUTH)[n] for n in range(24)
        )
        for own, name in enumerate("abc")
    }
    truth = TRUTH[: 24 - unlabelled] + "." * unlabelled
    assert lead(raters, truth=truth).startswith(f"{todo} more items first")
