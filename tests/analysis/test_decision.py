"""One decision, by the mistakes that matter."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import balanced_accuracy_score

from judgecheck_core import InputError, build_report, load_panel, report_json, simulate_panel
from judgecheck_core.analysis.loss import ranked_raters
from judgecheck_core.analysis.registry import analysis_of
from tests.helpers.panels import report_of
from tests.helpers.paths import SAMPLES
from tests.present.test_decision import TRUTH, erring

RARE = "F" * 20 + "P" * 180
# Of the 20 failures they catch 18 and 8, and of the 180 passes they fail 36 and none.
KEEN, CAREFUL = "F" * 18 + "PP" + "F" * 36 + "P" * 144, "F" * 8 + "P" * 192


def test_the_judge_that_catches_the_failures_wins_everywhere():
    report = report_of({"keen": KEEN, "careful": CAREFUL}, truth=RARE, advice=True)
    found = json.loads(report_json(report))
    decided = found["decision"]
    assert (decided["action"], decided["policy"]) == ("use", {"kind": "judge", "raters": ["keen"]})
    assert decided["balancedAccuracy"]["point"] == approx(balanced_accuracy_score([*RARE], [*KEEN]))
    assert decided["loss"]["point"] == approx(0.15)
    assert (decided["recall"]["fail"]["point"], decided["accuracy"]["point"]) == approx((0.9, 0.81))
    assert (found["bestRater"]["name"], found["advice"]["recommended"]) == ("keen", "best-judge")
    assert found["advice"]["recommendedAccuracy"] == decided["accuracy"]
    assert found["advice"]["subPanels"]["recommended"]["raters"] == ["keen"]
    assert found["advice"]["labels"] == report.panel.raters["keen"]
    places = {
        name: (each["place"], each["recommendation"]) for name, each in found["triage"].items()
    }
    assert places["keen"] == ("recommended", "KEEP")
    assert places["careful"][0] == "not needed"


@pytest.mark.parametrize(("cost", "want"), [(1, "careful"), (3, "careful"), (5, "keen")])
def test_the_choice_follows_the_cost_of_a_missed_failure(cost, want):
    # 2 c + 36 against 12 c: they draw at a cost of 3.6.
    report = report_of({"keen": KEEN, "careful": CAREFUL}, truth=RARE, cost={"FAIL": cost})
    assert (report.decision.policy.raters, report.best_rater.name) == ((want,), want)
    assert report.decision.costs == {"fail": cost, "pass": 1}


def test_a_cost_or_a_recall_for_an_unknown_label_is_refused():
    with pytest.raises(InputError, match="'flail' is not among the labels"):
        report_of({"j": KEEN}, truth=RARE, cost={"flail": 2})
    with pytest.raises(InputError, match="'flail' is not among the labels"):
        _ = report_of({"j": KEEN}, truth=RARE, min_recall={"flail": 0.5}).gate


def test_one_vote_is_enough_where_each_judge_sees_other_failures():
    truth = "F" * 30 + "P" * 170
    raters = {name: ("P" * 10 * n + "F" * 10).ljust(200, "P") for n, name in enumerate("abc")}
    decided = report_of(raters, truth=truth).decision
    assert (decided.policy.kind, decided.policy.votes, decided.policy.label) == (
        "at-least",
        1,
        "fail",
    )
    assert decided.balanced_accuracy.point == 1


def test_the_majority_wins_where_the_judges_err_apart():
    raters = {name: erring(40 * n, 40 * n + 40) for n, name in enumerate("abc")}
    assert report_of(raters, truth=TRUTH).decision.policy.kind == "majority"


def test_a_rater_to_drop_is_in_no_plain_vote():
    raters = {name: erring(30 * n, 30 * n + 30) for n, name in enumerate("abc")}
    report = report_of(raters | {"x": erring(0, 150)}, truth=TRUTH)
    assert (report.decision.policy.kind, report.decision.policy.raters) == (
        "majority",
        ("a", "b", "c"),
    )
    assert report.triage["x"].recommendation == "DROP / DOWN-WEIGHT"
    assert {n for team in report.advice.sub_panels.by_size for n in team.raters} == set("abc")


def test_of_equal_judges_the_cheaper_is_used_and_kept():
    report = report_of(
        {"dear": TRUTH, "cheap": erring(0, 1)}, TRUTH, prices={"dear": 9, "cheap": 1}
    )
    assert report.decision.policy.raters == ("cheap",)
    assert (report.triage["dear"].keeper, report.triage["cheap"].flags) == ("cheap", ())


def test_a_nearly_constant_judge_does_not_win_on_a_lopsided_scale():
    truth = "5" * 160 + "1234" * 10
    # By plain distance they are off by 100 / 200 and by 120 / 200.
    report = report_of({"flat": "5" * 200, "real": "4" * 120 + truth[120:]}, truth=truth)
    assert (report.best_rater.name, report.decision.action) == ("real", "use")
    assert report.decision.policy.raters != ("flat",)


def test_with_no_policy_good_enough_no_judge_is_simply_kept():
    report = report_of({"a": erring(0, 70), "b": erring(0, 76)}, truth=TRUTH)
    assert report.decision.action == "do-not-rely"
    assert (report.triage["a"].place, report.triage["a"].recommendation) == (
        "not good enough",
        "REVIEW",
    )


def test_too_few_failures_ask_for_the_labels_that_would_hold_ten():
    truth = "F" * 2 + "P" * 98
    decided = report_of({"j": truth * 10}, truth=truth).decision
    assert (decided.action, decided.more_labels) == ("label-more", 400)


@pytest.mark.parametrize(
    ("raters", "truth", "want"),
    [
        ({"a": "PF" * 50, "b": "PF" * 45 + "FP" * 5}, None, "label-more"),
        ({"a": "PF" * 50, "b": "PPFF" * 25}, None, "do-not-rely"),
        ({"a": "PF", "b": "PF"}, None, "unknown"),
        ({"a": "P" * 40, "b": "P" * 40}, None, "unknown"),
        ({"a": "P" * 40, "b": "P" * 40}, "PF" * 20, "do-not-rely"),
    ],
)
def test_agreement_alone_never_earns_trust(raters, truth, want):
    assert report_of(raters, truth=truth).decision.action == want


def test_a_rubber_stamp_passes_no_gate_on_accuracy():
    def passes(judge, **gates):
        return report_of({"j": judge}, truth=RARE, **gates).gate.passed

    assert not passes("P" * 200, min_accuracy=0.9)
    assert not passes("FFF" + "P" * 197, min_accuracy=0.9)
    assert passes(CAREFUL, min_accuracy=0.9)
    assert (passes(KEEN, min_recall={"fail": 0.9}), passes(KEEN, min_recall={"fail": 0.91})) == (
        True,
        False,
    )
    assert not report_of({"j": KEEN}, min_recall={"fail": 0.1}).gate.passed


def test_labels_that_hide_the_failures_are_not_accepted_unseen():
    found = report_of({"a": CAREFUL, "b": CAREFUL}, truth=RARE).advice.acceptance
    assert found.curve[-1].accuracy.low > 0.9
    assert (found.curve[-1].missed, found.suggested) == (approx(0.6), None)


def test_a_leaning_comes_from_the_errors():
    truth = "P" * 500 + "F" * 500

    def leaning(false_fails, false_passes):
        judge = ("F" * false_fails).ljust(500, "P") + ("P" * false_passes).ljust(500, "F")
        return report_of({"j": judge}, truth=truth).triage["j"].split_leaning.split()[0]

    assert [leaning(137, 89), leaning(80, 20), leaning(20, 80)] == ["balanced", "STRICT", "LENIENT"]


def test_one_split_item_gives_no_leaning():
    report = report_of({"a": "PF" * 20 + "P", "b": "PF" * 20 + "F"})
    assert {each.split_leaning for each in report.triage.values()} == {"balanced"}


def test_a_harsh_judge_that_ranks_well_is_told_to_move_its_mark():
    rng = np.random.default_rng(0)
    true = rng.uniform(0, 10, 200).round(1)
    raters = {"harsh": (true / 2).round(2), "fair": (true + rng.normal(0, 1, 200)).round(1)}
    report = build_report(load_panel(raters, truth=true, threshold=6))
    (flag,) = report.triage["harsh"].flags
    assert "move its pass mark to 2.9" in flag or "move its pass mark to 3" in flag


def test_the_best_pass_mark_weighs_rare_failures():
    # A mark of 2 misses half of the failures and is 95% right. One of 3 catches all, at 91%.
    scores, truth = [1] * 10 + [2] * 28 + [4] * 81 + [5] * 81, ["fail"] * 20 + ["pass"] * 180
    panel = load_panel({"j": scores}, truth=truth)
    assert build_report(panel).scores["j"].threshold == 3
    assert build_report(panel, cost={"fail": 1}).scores["j"].threshold == 2


def test_in_the_sample_the_most_accurate_judge_is_the_useless_one():
    report = build_report(load_panel(SAMPLES / "rare-failures"))
    assert max(report.validity, key=lambda name: report.validity[name].accuracy) == "elm"
    assert report.validity["elm"].specificity < 0.15
    assert report.decision.policy.raters != ("elm",)
    assert report.decision.recall["fail"].point > 0.8


def test_learned_votes_are_scored_on_items_that_they_did_not_learn_from():
    quoted = [
        each.accuracy.point
        for seed in range(8)
        for decided in [
            build_report(simulate_panel([(0.5, 0.5)] * 20, items=80, seed=seed), draws=20).decision
        ]
        for each in (decided, *decided.alternatives)
        if each.policy.kind in ("weighted-vote", "panel-model")
    ]
    assert (len(quoted), np.mean(quoted)) == (16, approx(0.5, abs=0.05))


def test_the_luckiest_of_many_useless_judges_is_not_to_be_used():
    panels = (simulate_panel([(0.5, 0.5)] * 30, items=32, seed=seed) for seed in range(20))
    assert "use" not in {build_report(each, draws=200).decision.action for each in panels}


def test_a_rubber_stamp_replaces_no_annotator():
    people = {f"p{n}": "F" * 6 + "P" * n + "F" + "P" * (193 - n) for n in range(3)}
    report = report_of(people | {"lazy": "P" * 200}, humans=["p*"])
    assert report.humans.judges["lazy"].alt_test.passed
    assert (report.decision.action, report.decision.basis) == ("do-not-rely", "people")
    assert "can stand in" not in " ".join(str(report).split())


def test_truth_with_one_label_shows_nothing():
    report = report_of({"j": "P" * 200}, truth="P" * 100, min_accuracy=0.9)
    assert (report.decision.action, report.gate.passed) == ("label-more", False)


def test_failures_that_were_all_labelled_by_class_stay_in_the_pass_rate():
    judge = "F" * 45 + "P" * 5 + "F" * 5 + "P" * 45 + "F" * 90 + "P" * 810
    report = report_of({"j": judge}, truth="F" * 50 + "P" * 50, truth_sample="by-class")
    # The other 900 fail at the judge's rate of false fails, so all of them truly pass.
    assert report.pass_rates.raters["j"].corrected.point == approx(0.95)


def test_a_rare_one_among_zeros_is_what_to_catch():
    ones = {"j": [int(each == "F") for each in KEEN]}
    report = build_report(load_panel(ones, truth=[int(each == "F") for each in RARE]))
    assert "catches 90% of the “1” items" in str(report)


def test_balanced_accuracy_is_the_mean_of_the_recalls_on_few_labels():
    for seed in range(10):
        rows = simulate_panel([(0.98, 0.9)] * 3, items=600, prevalence=0.9, seed=seed).to_frame(
            truth=True
        )
        truth = rows.drop_duplicates("item").set_index("item")["truth"][:60]
        decided = build_report(
            load_panel(rows.drop(columns="truth"), truth=truth), draws=20
        ).decision
        recalls = [each.point for each in decided.recall.values()]
        assert decided.balanced_accuracy.point == approx(np.mean(recalls))


def test_a_crowd_is_ranked_by_its_mistakes_and_not_by_its_output():
    workers = {f"w{n}": "." * 10 * n + TRUTH[10 * n : 10 * n + 10] for n in range(20)}
    report = report_of(workers | {"busy": erring(0, 80)}, truth=TRUTH)
    assert ranked_raters(analysis_of(report))[-1] == "busy"


def two_criteria(judge, truth, **options):
    """A faultless judge of passes and fails on one criterion, and these labels on the other."""
    facts = ["fail"] * 20 + ["pass"] * 180
    columns = {"item": [*range(200)] * 2, "criterion": ["facts"] * 200 + ["tone"] * 200}
    frame = pd.DataFrame(columns | {"judge": "j", "label": facts + judge, "gold": facts + truth})
    return build_report(load_panel(frame), **options)


def test_a_cost_for_one_criterion_leaves_the_others_alone():
    # It is right where it answers, and skips 45% of the items.
    truth = ["warm", "cold"] * 100
    report = two_criteria(truth[:110] + [None] * 90, truth, cost={"fail": 5})
    assert report.criteria["tone"].decision.action == "do-not-rely"


def test_a_recall_gate_is_never_passed_over_in_silence():
    stamped = two_criteria(["pass"] * 200, ["pass"] * 200, min_recall={"fail": 0.9}).gate
    assert stamped.failures == (
        "tone: Recall of “fail” is undefined, since every label is the same",
    )
    other = two_criteria(
        ["warm", "cold"] * 100, ["warm", "cold"] * 100, min_recall={"fail": 0.9}
    ).gate
    assert other.passed
    assert "tone: Recall of “fail” is not checked" in " ".join(other.notes)
