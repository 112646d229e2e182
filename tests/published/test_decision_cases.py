"""Small files that once gave a wrong first sentence, with no flags set."""

import pandas as pd
import pytest
from pytest import approx

from benchmarks import picked_truth
from judgecheck_core import build_report, load_panel
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.review.drawing import missing_labels
from tests.helpers.panels import codes


@pytest.fixture
def case(cli, shared):
    return lambda name, *flags: cli("report", shared / f"cases/decisions/{name}.csv", *flags)


def test_truth_on_all_fails_and_some_passes_is_asked_about_and_then_weighed(case):
    asked = case("all-fails-and-some-passes", "--json").json
    rate = asked["passRate"]["judge"]
    assert (rate["judged"], rate["corrected"]["point"]) == (approx(0.821, abs=5e-4), None)
    (doubt,) = asked["import"]["doubts"]
    assert all(f"--truth-sample by-{way}" in doubt["fix"] for way in ("votes", "class", "hand"))
    assert "true pass rate is" not in case("all-fails-and-some-passes").out
    told = case("all-fails-and-some-passes", "--json", "--truth-sample", "by-votes").json
    assert told["passRate"]["judge"]["corrected"]["point"] == approx(0.848, abs=0.002)
    assert (told["import"]["doubts"], told["truthSample"]["kind"]) == ([], "by-votes")


def test_truth_picked_by_its_label_is_asked_about(cli, shared):
    folder = shared / "cases/tables/balanced-truth"
    (doubt,) = cli("report", folder, "--json").json["import"]["doubts"]
    assert "by-class" in doubt["fix"]
    told = cli("report", folder, "--json", "--truth-sample", "by-class").json
    assert (told["import"]["doubts"], told["passRate"]["judge_a"]["method"]) == ([], "rogan-gladen")


def test_a_stratum_without_labels_supports_nothing(shared):
    frame = pd.read_csv(shared / "cases/decisions/all-fails-and-some-passes.csv")
    frame["gold"] = frame["gold"].where(frame["judge"] == "fail")
    report = build_report(load_panel(frame), truth_sample="by-votes")
    assert report.pass_rates.raters["judge"].corrected.point is None
    assert "truth-not-representative" in codes(report.warnings)
    wanted = missing_labels(analysis_of(report))
    assert set(frame.set_index("item")["judge"][wanted]) == {"pass"}
    frame.loc[frame["item"].isin(wanted), "gold"] = "pass"
    assert build_report(load_panel(frame), truth_sample="by-votes").majority_accuracy


def test_turns_of_a_conversation_vary_together(case):
    grouped, apart = (
        case("turns-of-conversations", "--json", *flags).json
        for flags in ([], ["--cluster", "none"])
    )
    rate, narrow = (each["panelPassRate"]["corrected"] for each in (grouped, apart))
    assert (grouped["truthSample"]["cluster"], rate["clusters"]) == ("conversation_id", 20)
    assert rate["point"] == approx(0.604, abs=5e-4)
    # Student's t for 20 conversations is 2.09.
    assert (rate["high"] - rate["low"]) / 2 / 2.09 == approx(0.05, abs=0.01)
    assert narrow["high"] - narrow["low"] < 0.1


@pytest.mark.parametrize(
    ("name", "field"),
    [("trivia-systems", "question_id"), ("trec-relevance", "group"), ("mt-bench", "question_id")],
)
def test_real_panels_need_no_flag_for_their_clusters(shared, name, field):
    assert build_report(load_panel(shared / "panels" / name)).truth_sample.cluster == field


def test_picked_truth_is_weighed_back_on_a_real_panel(shared):
    panel = picked_truth.two_label_panel("fluency")
    rate, weighted, recall, weighted_recall, coverage, _ = picked_truth.study(
        panel, "one judge", 100
    )
    assert weighted < 0.006 < 0.03 < rate
    assert weighted_recall < 0.025 < 0.09 < recall
    assert coverage >= 0.92


def test_the_vigilant_judge_is_used_and_the_rubber_stamps_pass_no_gate(case):
    decided = case("rare-failures", "--json").json["decision"]
    assert (decided["action"], decided["policy"]["raters"]) == ("use", ["vigilant"])
    assert decided["recall"]["fail"]["point"] == approx(0.94, abs=0.005)
    for judges in ("*", "lazy", "sleepy"):
        assert case("rare-failures", "--min-accuracy", 0.9, "--raters", judges).code == 1
    assert case("rare-failures", "--min-recall", "fail=0.9", "--raters", "vigilant").code == 0


def test_scores_from_one_to_five_are_ordered(case):
    alpha = case("scores-one-to-five", "--json").json["agreement"]["krippendorffAlpha"]
    assert alpha["value"] == approx(0.8026, abs=5e-5)


def test_a_judge_that_never_gives_four_is_named_and_the_truth_stays(case):
    found = case("judge-never-gives-four", "--json").json
    assert found["validity"]["judge"]["accuracy"] == approx(0.435)
    assert (found["import"]["doubts"], found["warnings"][0]["code"]) == ([], "point-never-given")


def test_the_system_with_fewest_hallucinations_leads(case):
    first = case("hallucination-yes-no", "--json").json["systems"]["ranking"][0]
    assert (first["name"], first["judged"]) == ("careful", approx(0.11, abs=0.005))


def test_the_least_toxic_system_leads_with_no_flag(shared):
    ranked = build_report(load_panel(shared / "cases/tables/lower-is-better")).systems
    assert (ranked.ranking[0].name, ranked.better) == ("guarded", "low")


def test_on_real_summaries_the_judge_that_catches_failures_is_used(shared):
    decided = build_report(picked_truth.two_label_panel("relevance"), draws=200).decision
    assert (decided.policy.raters, decided.recall["fail"].point) == (
        ("gpt-4o",),
        approx(0.92, abs=0.005),
    )
