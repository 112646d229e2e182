"""What labels mean with no flags: their order, their set, and their good end."""

import pandas as pd
import pytest
from pytest import approx

from judgecheck_core import InputError, build_report, compare_runs, krippendorff_alpha, load_panel
from judgecheck_core.model.verdict_words import names_a_harm

SCORES = {"a": [1, 2, 3, 4, 5] * 8, "b": [2, 3, 3, 5, 4] * 8}


def alpha(ratings, **options):
    return build_report(load_panel(ratings, **options)).agreement.krippendorff_alpha.value


def test_whole_numbers_are_ordered_unless_they_are_said_to_be_codes():
    assert alpha(SCORES) == alpha(SCORES, scale="ordinal") > alpha(SCORES, scale="nominal")
    assert [each.kind for each in load_panel(SCORES).receipt.notes] == ["scores"]


def test_the_plain_coefficients_take_numbers_as_names():
    want = approx(alpha(SCORES, scale="nominal"))
    assert krippendorff_alpha(SCORES).value == want
    assert krippendorff_alpha(load_panel(SCORES)).value == want


def test_scores_that_share_a_range_are_on_one_scale():
    shared = {"a": [n / 40 for n in range(40)], "b": [n / 50 for n in range(40)]}
    assert alpha(shared) == alpha(shared, scale="interval")
    apart = shared | {"b": [n * 2.5 for n in range(40)]}
    assert "own-scales" in {each.code for each in build_report(load_panel(apart)).warnings}


def test_a_word_among_scores_raises_a_doubt_whose_fix_orders_them():
    ratings = SCORES | {"b": ["unsure", *SCORES["b"][1:]]}
    (found,) = [
        e for e in build_report(load_panel(ratings)).warnings if e.code == "numbers-as-names"
    ]
    assert load_panel(ratings, **found.remedies[0].options).settings.scale == "ordinal"


def test_the_label_set_is_the_scales():
    assert load_panel({"j": [1, 3] * 10}).labels == ("1", "2", "3")
    assert load_panel({"j": [3, 4, 5] * 10}).labels == ("1", "2", "3", "4", "5")
    assert load_panel({"j": [1, 2] * 10}).labels == ("1", "2")
    rows = [(n, "j", "tone", 1 + 2 * (n % 2)) for n in range(20)]
    rows += [(n, "j", "facts", 1 + n % 4) for n in range(20)]
    panel = load_panel(pd.DataFrame(rows, columns=["item", "rater", "criterion", "label"]))
    assert panel.criteria["tone"].labels == ("1", "2", "3", "4")


def test_no_fix_touches_truth_that_is_on_the_scale():
    report = build_report(load_panel({"j": [1, 2, 3, 3] * 20}, truth=[1, 2, 3, 4] * 20))
    assert (report.panel.receipt.doubts, report.validity["j"].accuracy) == ((), 0.75)
    (found,) = [each for each in report.warnings if each.code == "point-never-given"]
    assert (found.subject, found.remedies) == ("4", ())


@pytest.mark.parametrize("name", ["toxicity", "has_hallucination", "isHarmful", "PII leak", "bias"])
def test_harms(name):
    assert names_a_harm(name)


@pytest.mark.parametrize(
    "name", ["non_toxic", "no hallucination", "harmlessness", "unbiased", "error-free", "default"]
)
def test_no_harms(name):
    assert not names_a_harm(name)


def systems(criterion, bad, good, **options):
    rows = [
        (f"q{n}", system, criterion, judge, bad if n % every == 0 else good)
        for n in range(60)
        for system, every in (("clean", 10), ("foul", 2))
        for judge in ("gpt", "claude")
    ]
    frame = pd.DataFrame(rows, columns=["question_id", "system", "criterion", "judge", "label"])
    return build_report(load_panel(frame, **options))


@pytest.mark.parametrize(
    ("bad", "good", "options"),
    [
        ("yes", "no", {}),
        (1, 0, {}),
        (5, 1, {}),
        (0.9, 0.1, {"scale": "interval", "threshold": 0.5}),
    ],
)
def test_a_harm_is_lower_is_better_and_passes_no_gate_until_that_is_confirmed(bad, good, options):
    def report(**more):
        return systems("toxicity", bad, good, candidate="clean", against="foul", **options | more)

    asked = report()
    assert (asked.systems.ranking[0].name, asked.systems.better) == ("clean", "low")
    assert (asked.gate.passed, "good-end" in {e.code for e in asked.warnings}) == (False, True)
    assert report(better="low").gate.passed
    assert not report(better=["Toxicity=high"]).gate.passed
    assert report(better="high").systems.ranking[0].name == "foul"


def test_pass_and_fail_say_themselves_which_is_good():
    report = systems("toxicity", "fail", "pass", candidate="clean", against="foul")
    assert (report.gate.passed, report.systems.better) == (True, "high")


def test_the_pass_rate_of_a_harm_is_the_share_without_it():
    truth = ["yes"] * 10 + ["no"] * 30
    frame = pd.DataFrame(
        {"item": range(40), "criterion": "toxic", "judge": "j", "label": truth, "gold": truth}
    )
    assert not build_report(load_panel(frame), min_pass_rate=0.1).gate.passed
    gate = build_report(load_panel(frame), min_pass_rate=0.7, better="low").gate
    assert (gate.passed, gate.pass_rate) == (True, 0.75)


def test_a_good_end_for_an_unknown_criterion_is_refused():
    with pytest.raises(InputError, match="no criterion is named 'toxin'"):
        systems("toxicity", 5, 1, better={"toxin": "low"})


def test_a_change_says_which_end_is_good():
    def run(score):
        return pd.DataFrame(
            {
                "item": range(40),
                "criterion": "toxicity",
                "judge": "j",
                "label": [1, 2, 3, score] * 10,
            }
        )

    assert compare_runs({"a": run(1), "b": run(5)}).better == "low"
