"""Whether the judges changed, or the outputs."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchmarks.changes import Design, study
from judgecheck_core import InputError, Interval, build_report, compare_runs, load_panel
from judgecheck_core.present.formats import signed, span
from judgecheck_core.present.topics.changes import (
    change_headline,
    change_points,
    comparison_outline,
)
from tests.helpers.paths import SAMPLES

RNG = np.random.default_rng(0)
TRUTH = RNG.random(300) < 0.6
RUN = pd.DataFrame(
    {"item": [f"q{n}" for n in range(300)]}
    | {f"judge-{name}": np.where(TRUTH ^ (RNG.random(300) < 0.1), "pass", "fail") for name in "abc"}
)
GOLD, TEXT = np.where(TRUTH, "pass", "fail"), "The answer to " + RUN["item"]
JUDGES = list(RUN.columns[1:])


def causes(*runs, **options):
    return [
        (e.cause, e.rater, e.figure) for e in compare_runs(list(runs), **options).runs[-1].changes
    ]


def failing(frame, columns):
    return frame.assign(
        **{name: frame[name].where(frame.index % 2 == 0, "fail") for name in columns}
    )


def test_the_weekly_sample_blames_the_judge_in_week_6_and_the_outputs_in_week_8(cli, tmp_path):
    files = ("--html", tmp_path / "c.html", "--markdown", tmp_path / "c.md")
    ran = cli("compare", SAMPLES / "weekly-runs", "--json", "--fail-on-change", *files)
    new = [
        (run["name"], each["cause"], each["rater"])
        for run in ran.json["runs"]
        for each in run["changes"]
        if "since" not in each
    ]
    assert (ran.code, new) == (1, [("week 6", "judge", "birch"), ("week 8", "outputs", None)])
    rows = pd.read_csv(SAMPLES / "weekly-runs/ratings.csv")
    rates = (rows["birch"] == "pass").groupby(rows["run"]).mean()
    (change,) = ran.json["runs"][5]["changes"]
    assert (change["before"], change["after"]) == approx((rates[:5].mean(), rates["week 6"]))
    assert all("In week 8, the outputs changed." in file.read_text() for file in files[1::2])


def test_the_gate_passes_a_quiet_run_and_is_off_unless_asked(cli, write):
    first, same, worse = (
        write(f"{name}/r.csv", each.to_csv(index=False))
        for name, each in zip("abc", (RUN, RUN, failing(RUN, JUDGES)), strict=True)
    )
    assert [
        cli("compare", first, last, *gate).code
        for last, gate in ((same, ["--fail-on-change"]), (worse, []), (worse, ["--fail-on-change"]))
    ] == [0, 0, 1]
    assert "a/r to c/r" in cli("compare", first, worse).out
    assert (cli("compare", first).code, cli("compare", first, same, "--rename", "x").code) == (2, 2)


def test_in_simulation_alarms_are_rare_and_blame_is_right():
    alarms, judge, outputs = study(Design(), 40)
    assert (alarms <= 0.06, judge >= 0.9, outputs >= 0.9) == (True, True, True)


@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
def test_every_score_falling_by_a_point_shows(scale):
    level = RNG.integers(2, 5, 300)
    scores = RUN.assign(**{name: level + RNG.integers(2, size=300) for name in JUDGES})
    lower = scores.assign(**{name: scores[name] - 1 for name in JUDGES})
    (change,) = compare_runs([scores, lower], scale=scale).runs[1].changes
    assert (change.cause, change.figure, change.after - change.before) == (
        "outputs",
        "mean score",
        approx(-1),
    )
    assert sorted(causes(scores.assign(output=TEXT), lower.assign(output=TEXT), scale=scale)) == [
        ("judge", name, "mean score") for name in JUDGES
    ]


def test_a_renamed_judge_is_named_and_can_be_matched():
    renamed = RUN.rename(columns={"judge-a": "judge-z", "judge-b": "JUDGE-B"})
    compared = compare_runs([RUN, renamed])
    assert "now named judge-z" in compared.runs[1].changes[0].message
    assert any("judge-z is new" in note and "--rename" in note for note in compared.notes)
    assert causes(RUN, renamed, rename={"judge-a": "judge-z"}) == []
    assert causes(RUN, RUN.drop(columns="judge-c")) == [("judge", "judge-c", "coverage")]
    for wrong in ({"nobody": "judge-z"}, {"judge-a": "judge-c"}):
        with pytest.raises(InputError, match="--rename"):
            causes(RUN, renamed, rename=wrong)


def test_a_judge_that_goes_blank_has_changed():
    blank = RUN.assign(**{"judge-b": RUN["judge-b"].where(RUN.index >= 243, "")})
    (change,) = compare_runs([RUN, blank]).runs[1].changes
    assert (change.rater, change.figure, change.before, change.after) == (
        "judge-b",
        "coverage",
        approx(1),
        approx(57 / 300),
    )


def test_a_judge_that_turns_erratic_at_the_same_rate_has_changed():
    erratic = RUN.assign(**{"judge-b": RNG.permutation(RUN["judge-b"])})
    assert causes(RUN, erratic) == [("judge", "judge-b", "disagreement")]
    assert causes(RUN.assign(gold=GOLD), erratic.assign(gold=GOLD)) == [
        ("judge", "judge-b", "accuracy")
    ]


def test_another_spelling_is_no_change_and_an_unknown_one_is_refused():
    before = RUN.assign(gold=GOLD, output=TEXT)
    compared = compare_runs(
        [before, RUN.assign(output=TEXT).replace({"pass": "yes", "fail": "no"})]
    )
    assert not compared.changed
    assert compared.runs[1].raters["judge-a"].accuracy.point == approx(
        (RUN["judge-a"] == GOLD).mean()
    )
    with pytest.raises(InputError, match="--map"):
        causes(RUN, RUN.replace({"pass": "good", "fail": "bad"}))


def test_one_judge_needs_the_same_text_or_truth_to_tell_the_cause():
    def one(frame, **more):
        return build_report(
            load_panel(frame[["item", "judge-a"]].assign(**more), label_key="judge-a")
        )

    # The judge errs on the same items as before.
    truth = TRUTH & (RUN.index % 2 == 0)
    said = truth ^ (RUN["judge-a"] != GOLD)
    worse = RUN.assign(
        **{"judge-a": np.where(said, "pass", "fail")}, gold=np.where(truth, "pass", "fail")
    )
    assert causes(one(RUN), one(worse))[0][0] == "unclear"
    assert causes(one(RUN, question=TEXT), one(worse, question=TEXT))[0][0] == "unclear"
    assert causes(one(RUN, output=TEXT), one(worse, output=TEXT))[0][0] == "judge"
    assert causes(one(RUN, gold=GOLD), one(worse, gold=GOLD))[0][0] == "judge"
    assert causes(one(RUN, gold=GOLD), one(worse, gold=worse["gold"]))[0][0] == "outputs"


def test_truth_of_earlier_outputs_does_not_blame_the_judges_for_new_ones():
    runs = RUN.assign(output=TEXT), failing(RUN, JUDGES).assign(output="New: " + TEXT)
    assert causes(*runs, truth=dict(zip(RUN["item"], GOLD, strict=True))) == [
        ("outputs", None, "pass rate")
    ]


@pytest.mark.parametrize(
    ("column", "later", "earlier", "first"),
    [
        ("run", "week 10", "Week 2", "Week 2"),
        ("Date", "2026-02-01", "2026-01-25", "2026-01-25"),
        ("date", "01/02/2026", "25/01/2026", "2026-01-25"),
        ("date", "2/1/2026", "1/25/2026", "2026-01-25"),
        ("day", "1 Feb 2026", "Jan 25, 2026", "2026-01-25"),
    ],
)
def test_one_file_is_split_and_put_in_order(column, later, earlier, first):
    rows = pd.concat(
        [failing(RUN, ["judge-a"]).assign(**{column: later}), RUN.assign(**{column: earlier})]
    )
    before, after = compare_runs(rows).runs
    assert (before.name, after.changes[0].rater, after.shared_items) == (first, "judge-a", 300)
    assert after.changed_items == ((RUN["judge-a"] == "pass") & (RUN.index % 2 == 1)).sum()


@pytest.mark.parametrize(
    ("dates", "cause"),
    [(("01/02/2026", "02/01/2026"), "month first"), (("2026-01-01", ""), "have no date")],
)
def test_unclear_dates_are_refused(dates, cause):
    with pytest.raises(InputError, match=cause):
        compare_runs(pd.concat([RUN.assign(date=each) for each in dates]))


def test_each_criterion_is_compared_apart():
    before, after = (
        pd.concat([RUN.assign(criterion="facts"), each.assign(criterion="tone")])
        for each in (RUN, failing(RUN, JUDGES))
    )
    assert [(e.criterion, e.cause) for e in compare_runs([before, after]).runs[1].changes] == [
        ("tone", "outputs"),
        ("overall", "outputs"),
    ]


def test_an_interval_that_clears_zero_is_never_written_as_touching_it():
    gap = Interval(-0.02, -0.04, -0.0004, 300)
    assert (span(gap), signed(gap, share=True)) == (
        "-0.0400 to -0.0004",
        "-2.00 points (-4.00 to -0.04)",
    )


def week(number, accuracies, true_rate=0.57, lenient=False, items=400):
    """All its items are new. The first judge can pass half of what it would have failed."""
    rng = np.random.default_rng(number)
    truth = rng.random(items) < true_rate
    votes = truth[:, None] ^ (rng.random((items, len(accuracies))) > accuracies)
    votes[:, 0] |= lenient & (rng.random(items) < 0.5)
    frame = pd.DataFrame(np.where(votes, "pass", "fail")).add_prefix("judge-")
    return frame.assign(item=[f"w{number}-{n}" for n in range(items)])


@pytest.mark.parametrize("accuracies", [(0.88, 0.88), (0.9, 0.97, 0.6)])
def test_worse_outputs_show_while_a_judge_is_still_lenient(accuracies):
    runs = week(1, accuracies), week(2, accuracies, lenient=True), week(3, accuracies, 0.2, True)
    assert {each[:2] for each in causes(*runs, draws=20)} == {
        ("judge", "judge-0"),
        ("outputs", None),
    }


def test_losing_a_gain_is_a_change_and_recovering_from_a_fall_is_none():
    def changed(*rates):
        runs = [week(n, [0.9] * 3, rate) for n, rate in enumerate(rates)]
        return compare_runs(runs, draws=20).changed

    assert (changed(0.55, 0.55, 0.9, 0.9, 0.55), changed(0.9, 0.9, 0.55, 0.9)) == (True, False)


def test_a_model_beside_a_crowd_is_followed_alone():
    def rows(frame):
        people = frame[["item", "judge-1"]].set_axis(["item", "label"], axis=1)
        model = frame[["item", "judge-0"]].set_axis(["item", "label"], axis=1)
        return pd.concat(
            [model.assign(rater="model"), people.assign(rater=[f"p{n % 20}" for n in people.index])]
        )

    runs = (rows(week(n, [0.9, 0.9], lenient=n == 2)) for n in (1, 2))
    assert causes(*runs, draws=20) == [("judge", "model", "pass rate")]


def test_one_truth_for_unseen_outputs_blames_no_judge():
    runs = RUN.assign(gold=GOLD), failing(RUN, JUDGES).assign(gold=GOLD)
    assert causes(*runs) == [("unclear", None, "accuracy")]
    same_text = compare_runs([each.assign(output=TEXT) for each in runs], draws=20)
    assert change_headline(same_text).startswith("In run 2, the judges judge-")


def test_accuracy_that_follows_the_true_scores_is_no_change_of_the_judges():
    def scored(repeats):
        truth = np.repeat([1, 2, 3, 4, 5], repeats)
        said = np.clip(truth, 2, 4)
        return pd.DataFrame(
            {"item": [f"{repeats[0]}-{n}" for n in range(400)], "a": said, "b": said, "gold": truth}
        )

    runs = scored([40, 100, 120, 100, 40]), scored([240, 40, 40, 40, 40])
    assert causes(*runs, scale="ordinal", draws=20) == [("outputs", None, "mean score")]


def test_a_judge_that_starts_blank_is_new_and_is_followed_from_then_on():
    rows = [RUN.assign(**{"judge-b": ""}), RUN, failing(RUN, ["judge-b"])]
    runs = compare_runs(pd.concat(each.assign(run=n) for n, each in enumerate(rows)), draws=20).runs
    assert [[(e.rater, e.figure) for e in run.changes] for run in runs] == [
        [],
        [],
        [("judge-b", "pass rate")],
    ]


def test_all_passing_and_then_all_failing_is_a_change_and_a_short_run_is_noted():
    before, after = (RUN.assign(**dict.fromkeys(JUDGES, label)) for label in ("pass", "fail"))
    compared = compare_runs([before, after[:30]], draws=20)
    assert [(each.before, each.after) for each in compared.runs[1].changes] == [approx((1, 0))]
    assert any("30 against 300" in note for note in compared.notes)


@pytest.mark.parametrize(
    ("written", "order"),
    [
        (["1.10.0", "1.2.11", "1.2.10"], ["1.2.10", "1.2.11", "1.10.0"]),
        (["Q1 2026", "Q4 2025"], ["Q4 2025", "Q1 2026"]),
        (["01/2026", "12/2025"], ["12/2025", "01/2026"]),
        (["Dec 28", "Jan 04"], ["Dec 28", "Jan 04"]),
        (["week 51", "week 52", "week 1"], ["week 51", "week 52", "week 1"]),
        (["week 1", "week 51", "week 2", "week 52"], ["week 51", "week 52", "week 1", "week 2"]),
        (["51", "52", "1", "2"], ["51", "52", "1", "2"]),
        (["candidate", "baseline"], ["baseline", "candidate"]),
        (["25.01.26", "31.12.25"], ["2025-12-31", "2026-01-25"]),
        (["1767312000", "1767225600"], ["2026-01-01", "2026-01-02"]),
        (
            ["2026-01-01 09:00:00", "2026-01-01 09:00:02", "2026-01-02 09:00:00"],
            ["2026-01-01", "2026-01-02"],
        ),
    ],
)
def test_runs_as_people_name_them(written, order):
    rows = RUN[:60].assign(run=np.resize(written, 60))
    assert [run.name for run in compare_runs(rows, draws=20).runs] == order


def test_the_date_of_labelling_is_no_run():
    rows = RUN.assign(date=np.resize(["2026-01-01", "2026-01-08"], 300))
    truth = RUN[["item"]].assign(gold=GOLD, date="2026-02-01")
    assert [
        run.true_score.point for run in compare_runs(rows, truth=truth, draws=20).runs
    ] == approx([TRUTH[::2].mean(), TRUTH[1::2].mean()])


@pytest.mark.parametrize(
    ("earlier", "later"),
    [("run9", "run11"), ("before", "after"), ("run-25-01-2026", "run-01-02-2026")],
)
def test_files_in_the_shells_order_are_put_in_the_order_of_time(cli, write, earlier, later):
    files = [
        write(f"{name}.csv", each.to_csv(index=False))
        for name, each in ((later, failing(RUN, JUDGES)), (earlier, RUN))
    ]
    ran = cli("compare", *files, "--json").json
    (change,) = ran["runs"][1]["changes"]
    assert (ran["runs"][1]["name"], change["after"] < change["before"]) == (later, True)
    assert "alphabetical order" in ran["notes"][0]


def test_a_job_that_ends_after_midnight_is_one_run():
    def job(frame, start):
        return frame.assign(timestamp=pd.date_range(start, periods=300, freq="10s").astype(str))

    rows = pd.concat([job(RUN, "2026-01-01 23:11"), job(failing(RUN, JUDGES), "2026-01-08 23:11")])
    compared = compare_runs(rows, run_key="timestamp", draws=20)
    assert [(run.name, run.items) for run in compared.runs] == [
        ("2026-01-01", 300),
        ("2026-01-08", 300),
    ]
    assert compared.changed


def test_scores_that_fall_with_the_truth_blame_no_judge():
    level = np.random.default_rng(1).integers(3, 5, 300)
    noise = np.random.default_rng(2).integers(-1, 2, (3, 300))
    runs = (
        RUN.assign(gold=level - fall, **dict(zip(JUDGES, level - fall + noise, strict=True)))
        for fall in (0, 1)
    )
    assert causes(*runs, scale="ordinal", draws=20) == [("outputs", None, "mean score")]


@pytest.mark.parametrize("respelt", [["judge-a"], JUDGES])
def test_another_spelling_within_a_run_is_no_change(respelt):
    before = RUN.assign(gold=GOLD)
    after = before.assign(**before[respelt].replace({"pass": "yes", "fail": "no"}))
    compared = compare_runs([before, after], draws=20)
    assert not compared.changed
    assert compared.runs[1].raters["judge-a"].accuracy.point == approx(
        (RUN["judge-a"] == GOLD).mean()
    )


def test_a_criterion_that_vanishes_is_a_change():
    both = pd.concat([RUN.assign(criterion="facts"), RUN.assign(criterion="tone")])
    (change,) = compare_runs([both, both[:300]], draws=20).runs[1].changes
    assert (change.criterion, change.cause, change.figure) == ("tone", "unclear", "coverage")


def test_a_run_that_broke_off_does_not_pass_as_quiet():
    assert causes(RUN, RUN[:5], draws=20) == [("unclear", None, "items")]


def test_one_steady_judge_does_not_convict_the_others():
    # Two judges see that the outputs got worse. The third passes as many as ever, at random.
    def run(number, rate):
        return week(number, [0.95, 0.95, 0.5], rate)

    assert "judge" not in {each[0] for each in causes(run(1, 0.8), run(2, 0.3), draws=20)}


def test_many_judges_keep_their_table():
    compared = compare_runs([week(n, [0.9] * 9, items=60) for n in (1, 2)], draws=20)
    (frame,) = (
        frame
        for block in comparison_outline(compared).evidence
        if block.title == "Each judge"
        for frame in block.tables.values()
    )
    assert frame["Judge"].tolist() == [f"judge-{n}" for n in range(9)]


def test_a_fall_in_one_topic_is_named_while_the_total_rises(shared):
    rows = pd.read_csv(shared / "studies/model-drift/ratings.csv")
    compared = compare_runs(shared / "studies/model-drift", by="topic")
    rates = (rows["checker"] == "pass").groupby([rows["topic"], rows["week"]]).mean()["composite"]
    (fall,) = (each for each in compared.runs[1].changes if each.value == "composite")
    assert (fall.field, fall.before, fall.after) == ("topic", *map(approx, rates))
    assert compared.runs[1].segments["composite"].point == approx(rates.iloc[1])
    assert "Results are worse where topic is composite." in change_headline(compared)


def topics(number, easy, hard_rate=0.3):
    parts = (
        week(number, [0.9] * 3, 0.9, items=easy),
        week(-number % 99, [0.9] * 3, hard_rate, items=400 - easy),
    )
    return pd.concat(
        [each.assign(topic=name) for each, name in zip(parts, ("easy", "hard"), strict=True)]
    )


def test_a_shift_in_the_mix_is_told_from_a_change_within_it():
    mixed = compare_runs([topics(1, 300), topics(2, 100)], draws=20)
    assert not mixed.changed and "mix of topic has shifted" in change_points(mixed)[0]
    assert compare_runs([topics(1, 300), topics(2, 100, 0.02)], draws=20).changed
    # What the outputs themselves decide is no mix of inputs.
    runs = (topics(n, easy).rename(columns={"topic": "ending"}) for n, easy in ((1, 300), (2, 100)))
    assert compare_runs(list(runs), draws=20).changed


def test_added_items_are_noted_and_then_belong():
    harder = week(5, [0.9] * 3, 0.05, items=150).set_axis([*JUDGES, "item"], axis=1)
    grown = pd.concat([RUN, harder])
    runs = compare_runs([RUN, grown, grown], draws=20).runs
    assert [(run.changes, run.allowed_for) for run in runs[1:]] == [
        ((), ("Only the 300 items that recur are compared, and not the 150 added.",)),
        ((), None),
    ]


def test_a_judge_has_changed_only_on_the_same_outputs_and_may_be_declared_fixed():
    runs = [week(1, [0.9] * 3), week(2, [0.9] * 3, lenient=True)]
    parted = compare_runs(runs, draws=20)
    assert parted.runs[1].changes[0].evidence == "other-judges"
    assert change_headline(parted) == "In run 2, the judge judge-0 parted from the other judges."
    same = compare_runs([RUN.assign(output=TEXT), failing(RUN, ["judge-a"]).assign(output=TEXT)])
    assert change_headline(same) == "In run 2, the judge judge-a changed."
    lone = [week(1, [0.9]), week(2, [0.9], 0.2)]
    (change,) = compare_runs(lone, label_key="judge-0", fixed_judges=True).runs[1].changes
    assert (change.cause, change.evidence) == ("outputs", "declared")


def test_each_cause_has_its_date_and_an_accepted_change_passes_the_gate(cli):
    def run(*more):
        return cli("compare", SAMPLES / "weekly-runs", "--fail-on-change", *more)

    assert "In week 8, the outputs changed. Since week 6, the judge birch" in run().out
    assert "birch" not in run("--accept-change", "week 6").out.split("Runs")[0]
    assert [run("--accept-change", f"week {n}").code for n in (6, 8, 9)] == [1, 0, 2]


def test_ratings_that_name_no_week_are_a_run_of_their_own(write, tmp_path):
    weeks = pd.concat(RUN.assign(week=f"week {n}") for n in (1, 2))
    write("series/all.csv", weeks.to_csv(index=False))
    write("series/week 3.csv", failing(RUN, JUDGES).to_csv(index=False))
    runs = compare_runs(tmp_path / "series", draws=20).runs
    assert [(run.name, bool(run.changes)) for run in runs] == [
        ("week 1", False),
        ("week 2", False),
        ("week 3", True),
    ]


def passing(rate, size=300, **fields):
    """The same items in every run, the first of which pass."""
    label = np.where(np.arange(size) % 100 < 100 * rate, "pass", "fail")
    return pd.DataFrame({"item": [f"q{n}" for n in range(size)], "gpt": label, **fields})


def test_a_slow_slide_is_a_change():
    assert compare_runs([passing(0.88 - 0.025 * n) for n in range(10)], draws=20).changed


def test_a_small_run_hides_nothing_in_the_next():
    runs = [passing(0.85), passing(0.85), passing(0.85)[::12], passing(0.65)]
    assert compare_runs(runs, draws=20).changed


@pytest.mark.parametrize("asked", [True, False])
def test_row_numbers_that_recur_set_no_items_aside(asked):
    runs = [passing(0.85, 100), pd.concat([passing(0.85, 100), passing(0.5, 800)[100:]])]
    runs = [
        each.assign(question=each["item"] + f" of {n}") if asked else each
        for n, each in enumerate(runs)
    ]
    assert compare_runs(runs, draws=20).changed


def test_a_field_that_changes_on_the_same_items_is_no_mix():
    runs = (passing(rate) for rate in (0.9, 0.6))
    runs = [each.assign(language=each["gpt"].map({"pass": "en", "fail": "de"})) for each in runs]
    assert compare_runs(runs, draws=20).changed


def test_a_file_of_the_history_and_one_of_the_latest_run(cli, write):
    history = pd.concat(RUN.assign(week=n) for n in (1, 2))
    frames = {"history.csv": history, "new.csv": failing(RUN, JUDGES).assign(week=3)}
    ran = cli(
        "compare", *(write(n, each.to_csv(index=False)) for n, each in frames.items()), "--json"
    )
    assert ([run["name"] for run in ran.json["runs"]], ran.json["changed"]) == (
        ["1", "2", "3"],
        True,
    )


def test_an_unfinished_run_gets_no_verdict_and_fails_the_gate_until_it_is_accepted(cli, write):
    def run(name, asked):
        said = ["pass,ok", "fail,ok"] * (asked // 2) + [",skipped"] * (200 - asked)
        rows = [f"{name}{n},gpt-4o,{each}" for n, each in enumerate(said)]
        return write(f"{name}.csv", "\n".join(["item,rater,label,status", *rows]))

    files = run("a", 160), run("b", 160)
    ran = cli("compare", *files, "--fail-on-change")
    assert ran.code == 1
    assert "No verdict until" in ran.out
    assert "No change shows" not in ran.out
    (doubt,) = compare_runs(list(files)).doubts
    assert doubt.code == "unfinished-run"
    accepted = cli("compare", *files, "--fail-on-change", "--accept", doubt.id)
    assert (accepted.code, "No change shows in b" in accepted.out) == (0, True)


def two_weeks(later):
    """The first week is labelled, and the second is not."""
    second = later.assign(item="new-" + later["item"], run="week 2")
    return pd.concat([RUN.assign(run="week 1", gold=GOLD), second], ignore_index=True)


def test_labels_from_before_a_change_correct_nothing_after_it():
    # One topic falls and another rises, so the votes as a whole look as they did.
    topics = np.where(TRUTH, "billing", "refunds")
    rows = two_weeks(RUN).assign(topic=[*np.resize(["billing", "refunds"], 300), *topics])
    moved, quiet = (build_report(load_panel(each)) for each in (rows, two_weeks(RUN)))
    assert (moved.truth_sample.fair, moved.decision.action) == (False, "label-more")
    assert (quiet.truth_sample.fair, quiet.decision.action) == (True, "use")


def test_a_rubric_opens_with_a_change_on_any_criterion():
    steady, fallen = (two_weeks(each).drop(columns="gold") for each in (RUN, failing(RUN, JUDGES)))
    rows = pd.concat([steady.assign(criterion="tone"), fallen.assign(criterion="facts")])
    verdict = str(build_report(load_panel(rows))).split("Verdict\n-------\n")[1]
    assert verdict.startswith("In week 2, the outputs changed.")
    assert "facts: " in verdict.split("Criterion")[0]


def test_steady_weeks_keep_their_verdict_though_only_the_first_are_labelled():
    def weeks(seed):
        rng = np.random.default_rng(seed)
        truth, week = rng.random(480) < 0.7, np.arange(480) // 40
        said = {n: np.where(truth ^ (rng.random(480) < 0.1), "pass", "fail") for n in JUDGES}
        gold = np.where(week < 2, np.where(truth, "pass", "fail"), "")
        return pd.DataFrame({"item": range(480), "week": week + 1, "gold": gold} | said)

    assert sum(build_report(load_panel(weeks(n))).truth_sample.fair for n in range(20)) >= 18


@pytest.mark.parametrize("items", [300, 10])
def test_a_criterion_that_is_added_or_rare_neither_makes_a_change_nor_hides_one(items):
    def verdict(later):
        rows = two_weeks(later).drop(columns="gold")
        extra = rows[300 : 300 + items].assign(**dict.fromkeys(JUDGES, GOLD[::-1][:items]))
        parts = {"added": extra, "facts": rows, "tone": rows}
        rows = pd.concat([each.assign(criterion=name) for name, each in parts.items()])
        return str(build_report(load_panel(rows))).split("Verdict\n-------\n")[1]

    assert verdict(failing(RUN, JUDGES)).startswith("In week 2, the outputs changed.")
    assert not verdict(RUN).startswith("In week 2")


def test_whole_answers_are_not_compared_across_different_criteria():
    other = RUN.assign(**{name: RUN[name].to_numpy()[::-1] for name in JUDGES})
    before = pd.concat([RUN.assign(criterion="facts"), RUN.assign(criterion="tone")])
    assert causes(before, pd.concat([before, other.assign(criterion="safety")])) == []


def test_a_long_rubric_opens_with_a_change_after_many_weeks():
    weeks = [
        (failing(RUN, JUDGES) if (week, criterion) == (8, 0) else RUN)[:100].assign(
            item=f"{week}-" + RUN["item"], week=f"week {week}", criterion=f"criterion {criterion}"
        )
        for week in range(1, 9)
        for criterion in range(8)
    ]
    said = str(build_report(load_panel(pd.concat(weeks, ignore_index=True))))
    assert said.split("Verdict\n-------\n")[1].startswith("In week 8, the outputs changed.")
