"""Rankings that correct for the judges."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchmarks.systems import simulated, with_labels
from judgecheck_core import InputError, build_report, load_panel, report_html

FRAME = simulated([0.5, 0.7, 0.3], favour=0.8, questions=400, seed=1)
PANEL = load_panel(FRAME)
TRUE = (FRAME["gold"] == "pass").groupby(FRAME["system"]).mean()
SAMPLE = np.random.default_rng(0).choice(1200, 240, replace=False)


def by_name(report):
    return {each.name: each for each in report.systems.ranking}


def test_with_truth_on_every_item_the_scores_are_the_peoples_own():
    report = build_report(PANEL)
    assert {name: each.corrected.point for name, each in by_name(report).items()} == approx(
        TRUE.to_dict()
    )
    passed = (FRAME["gold"] == "pass").to_numpy(float).reshape(400, 3)
    paired, gap = passed[:, 1] - passed[:, 0], report.systems.differences[0]
    assert (gap.a, gap.b, gap.difference.n) == ("s1", "s0", 400)
    assert gap.difference.high - gap.difference.low == approx(2 * 1.96 * paired.std() / 20, rel=0.1)


def test_a_few_labels_unseat_the_judges_favourite():
    report = build_report(with_labels(PANEL, SAMPLE))
    ranked = by_name(report)
    assert list(ranked) == ["s1", "s0", "s2"]
    assert ranked["s0"].judged > ranked["s1"].judged
    assert all(ranked[name].corrected.holds(value) for name, value in TRUE.items())
    # The judges pass 82%, 66% and 34%, so they overrate s0 by 32 points and the others by none.
    assert all(
        own["s0"].holds(0.32) and own["s0"].low > 0 for own in report.systems.judge_bias.values()
    )
    assert "The judges alone would pick s0" in report_html(report)


def test_without_fair_truth_it_is_the_judges_opinion():
    passes = np.flatnonzero(PANEL.truth.codes == PANEL.code("fail"))[::2]
    for rows in (np.array([], dtype=int), passes):
        report = build_report(with_labels(PANEL, rows))
        leader = report.systems.ranking[0]
        assert (leader.name, leader.corrected.point, report.systems.judge_bias) == ("s0", None, {})
        assert "opinion, s0 leads" in report_html(report)


def test_a_system_without_labels_gets_a_wide_interval():
    rows = SAMPLE[PANEL.fields["system"].to_numpy()[SAMPLE] != "s2"]
    ranked = by_name(build_report(with_labels(PANEL, rows)))
    bare, other = ranked["s2"].corrected, ranked["s1"].corrected
    assert bare.high - bare.low > 2 * (other.high - other.low)


def test_win_rates_allow_for_unequal_opponents():
    # b beats a 3 times in 4 and loses to c 3 times in 4, but meets a nine times as often.
    pairs = [("a", "b")] * 36 + [("b", "c")] * 4 + [("a", "c")] * 4
    rows = [
        (f"q{n}", *pair, "model_b" if n % 4 else "model_a", "j") for n, pair in enumerate(pairs)
    ]
    frame = pd.DataFrame(rows, columns=["question_id", "model_a", "model_b", "winner", "judge"])
    judged = {name: each.judged for name, each in by_name(build_report(load_panel(frame))).items()}
    assert judged == approx({"c": 0.75, "b": 0.5, "a": 0.25})


def test_the_gate_reads_the_differences_lower_end():
    def passes(**gate):
        return build_report(PANEL, **gate).gate.passed

    assert passes(candidate="s1", against="s0")
    assert not passes(candidate="s0", against="s1", margin=TRUE["s1"] - TRUE["s0"] + 0.01)
    assert passes(candidate="s0", against="s1", margin=0.4)
    for wrong in ({"candidate": "s1"}, {"candidate": "s1", "against": "nobody"}):
        with pytest.raises(InputError, match="system"):
            passes(**wrong)


def two_systems(first, second):
    rows = [
        (f"q{n}", system, "pass" if n < passes else "fail")
        for system, passes in (("a", first), ("b", second))
        for n in range(20)
    ]
    return build_report(
        load_panel(pd.DataFrame(rows, columns=["item", "system", "judge"]), label_key="judge")
    )


def test_three_wins_to_none_is_no_clear_lead_and_eight_are():
    # The sign test gives p = 0.25 and p = 0.008.
    assert two_systems(19, 16).systems.differences[0].difference.low < 0
    assert two_systems(19, 11).systems.differences[0].difference.low > 0


def test_equal_scores_share_the_lead():
    assert "a and b share the lead" in report_html(two_systems(15, 15))


def equals(**raters):
    """Two equal systems: both pass the first 100 of 200 questions. Each rater changes that."""
    rows = pd.DataFrame(
        [(n, system) for n in range(200) for system in "ab"], columns=["question_id", "system"]
    )
    truth = pd.Series(np.where(rows["question_id"] < 100, "pass", "fail"))
    return rows.assign(**{name: rate(rows, truth) for name, rate in raters.items()})


def honest(rows, truth):
    return truth


def blank_where_a_fails(rows, truth):
    return truth.mask((rows["system"] == "a") & (rows["question_id"] >= 120))


def lenient_and_only_for_a(rows, truth):
    return pd.Series("pass", rows.index).where(rows["system"] == "a")


@pytest.mark.parametrize(
    "raters",
    [
        {"judge_1": blank_where_a_fails, "judge_2": blank_where_a_fails},
        {"judge_1": honest, "judge_2": lenient_and_only_for_a},
    ],
)
def test_easier_questions_or_a_kinder_judge_make_no_winner(raters):
    report = build_report(load_panel(equals(**raters)), candidate="a", against="b")
    (gap,) = report.systems.differences
    assert (gap.unlike, gap.difference.point > 0.2, gap.difference.holds(0)) == (True, True, True)
    assert [(each.rank.low, each.rank.high) for each in report.systems.ranking] == [(1, 2), (1, 2)]
    assert "They were not judged alike" in report.gate.failures[0]
    assert "did not all have the same questions and judges" in report_html(report)


def test_verdicts_missing_at_random_leave_the_difference_alone():
    rng = np.random.default_rng(0)
    gaps = {name: FRAME[name].mask(rng.random(1200) < 0.2) for name in ("judge-0", "judge-1")}
    report = build_report(load_panel(FRAME.drop(columns="gold").assign(**gaps)))
    assert not any(each.unlike for each in report.systems.differences)


def test_an_abstention_is_no_failure_of_the_system():
    def unsure_of_b(rows, truth):
        return truth.mask((rows["system"] == "b") & (rows["question_id"] % 2 == 0), "unsure")

    panel = load_panel(equals(judge_1=unsure_of_b, judge_2=unsure_of_b), abstain="unsure")
    assert [each.judged for each in build_report(panel).systems.ranking] == approx([0.5, 0.5])


def test_the_system_that_fails_most_does_not_lead_when_failures_are_sought():
    ranked = by_name(build_report(load_panel(FRAME, positive_label="fail")))
    assert list(ranked) == ["s1", "s0", "s2"]
    assert ranked["s1"].corrected.point == approx(TRUE["s1"])
