"""Learning a vote, saving it, and applying it to another run."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.helpers.paths import STORED

LABELS = np.array(["bad", "fine", "good"])
JUDGES = ["alder", "birch", "cedar"]


def run_of(n=150, seed=0):
    """Alder is right nine times in ten. The other two share their errors."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=n)
    alder, twins = (np.where(rng.random(n) < p, truth, (truth + 1) % 3) for p in (0.9, 0.5))
    said = {"alder": alder, "birch": twins, "cedar": np.where(rng.random(n) < 0.8, twins, truth)}
    columns = {name: LABELS[codes] for name, codes in (said | {"gold": truth}).items()}
    return pd.DataFrame({"item": [f"q{i:03}" for i in range(n)], **columns})


def long(frame):
    return frame.melt(
        [c for c in frame if c in ("item", "gold")], var_name="rater", value_name="label"
    )


@pytest.fixture
def combine(cli, write):
    def run(frame, *flags):
        ran = cli("combine", write("run.csv", frame.to_csv(index=False)), *flags)
        ran.rows = pd.read_csv(io.StringIO(ran.out), index_col="item") if ran.code == 0 else None
        return ran

    return run


@pytest.fixture
def vote(tmp_path):
    return tmp_path / "vote.json"


@pytest.fixture
def learned(combine, vote):
    return combine(long(run_of()), "--save", vote).rows


@pytest.fixture
def unlabelled():
    return long(run_of().drop(columns="gold"))


def same(ran, rows):
    assert ran.code == 0, ran.err
    pd.testing.assert_frame_equal(ran.rows, rows)


def refused(ran, *words):
    assert (ran.code, ran.out) == (2, "")
    assert [word for word in words if word not in ran.err] == [], ran.err


def test_a_saved_vote_is_right_on_a_new_run_about_as_often_as_it_says(combine, vote, learned):
    new = run_of(600, seed=1)
    ran = combine(long(new.drop(columns="gold")), "--using", vote)
    assert (ran.out.splitlines()[0], ran.err) == ("item,label,probability", "")
    right = (ran.rows["label"].to_numpy() == new["gold"]).mean()
    assert right > 0.86 > 0.7 > (new[JUDGES].mode(axis=1)[0] == new["gold"]).mean()
    assert ran.rows["probability"].mean() == approx(right, abs=0.07)


def test_the_order_and_case_of_labels_change_nothing(combine, vote, learned, unlabelled):
    same(combine(unlabelled, "--using", vote), learned)
    shouted = unlabelled.assign(label=unlabelled["label"].str.upper())[::-1]
    same(combine(shouted, "--using", vote), learned)
    same(combine(shouted, "--using", vote, "--labels", "GOOD,BAD,FINE"), learned)


def test_a_label_that_does_not_occur_changes_nothing(combine, vote, learned):
    run = run_of().drop(columns="gold")
    run = run[(run[JUDGES] != "bad").all(axis=1)]
    same(combine(long(run), "--using", vote), learned.loc[run["item"]])
    same(combine(long(run), "--using", vote, "--labels", "good,fine"), learned.loc[run["item"]])


def test_an_unknown_label_is_refused_until_it_is_mapped(combine, vote, learned, unlabelled):
    renamed = unlabelled.replace("fine", "okay")
    refused(combine(renamed, "--using", vote), "okay", "--map")
    refused(combine(renamed, "--using", vote, "--labels", "bad,okay,good"), "okay")
    same(combine(renamed, "--using", vote, "--map", "okay=fine"), learned)


def test_a_missing_judge_is_refused_and_a_new_one_left_out(combine, vote, learned, unlabelled):
    refused(combine(unlabelled.replace("alder", "alder-2"), "--using", vote), "of alder", "alder-2")
    failed = unlabelled.assign(label=unlabelled["label"].where(unlabelled["rater"] != "alder"))
    refused(combine(failed, "--using", vote), "of alder")
    ran = combine(long(run_of().drop(columns="gold").assign(acacia="bad")), "--using", vote)
    same(ran, learned)
    assert "left out: 'acacia'" in ran.err


def test_a_run_may_do_without_the_judges_that_the_policy_does_not_need(combine, vote, learned):
    ran = combine(long(run_of()[["item", "alder"]]), "--using", vote)
    assert (ran.err, ran.rows["label"].tolist()) == ("", run_of()["alder"].tolist())
    assert ran.rows["label"].equals(learned["label"])


def test_thin_verdicts_are_named_and_an_item_without_any_has_no_label(combine, vote, learned):
    run = run_of().drop(columns="gold")
    run.loc[:74, "alder"] = run.loc[0, JUDGES] = None
    ran = combine(long(run), "--using", vote)
    assert "of the items have the verdicts of alder, against 100%" in ran.err
    assert ran.rows.reindex(["q000"]).isna().all(axis=None)
    pd.testing.assert_frame_equal(ran.rows.loc["q075":], learned.loc["q075":])


@pytest.mark.parametrize("scale", ["nominal", "interval"])
def test_the_pass_mark_carries_over(combine, vote, scale):
    rng = np.random.default_rng(0)
    gold = rng.uniform(0, 10, 120).round(2)
    run = pd.DataFrame(
        {"item": range(120)}
        | {j: (gold + rng.normal(0, n + 1, 120)).round(2) for n, j in enumerate(JUDGES)}
    )
    first = combine(long(run.assign(gold=gold)), "--threshold", 7, "--scale", scale, "--save", vote)
    assert (first.rows["label"].sort_index().eq("pass") == (gold >= 7)).mean() > 0.85
    same(combine(long(run), "--using", vote), first.rows)
    refused(combine(long(run), "--using", vote, "--threshold", 5), "--threshold")
    if scale == "interval":
        moved = combine(long(run.assign(birch=run["birch"] * 10)), "--using", vote)
        assert "the scores of birch are" in moved.err


@pytest.mark.parametrize("shared", [False, True])
def test_each_judges_own_pass_mark_carries_over(combine, vote, shared):
    rng = np.random.default_rng(0)
    quality = rng.normal(size=150)
    scales = dict(zip(JUDGES, (1, 10, 100, 3, 30), strict=False))
    run = pd.DataFrame(
        {"item": range(150)}
        | {
            j: (size * (5 + quality + rng.normal(0, 0.5, 150))).round(3)
            for j, size in scales.items()
        }
    )
    marks = [f"--pass-mark={j}={5 * size}" for j, size in scales.items()]
    marks = ["--threshold=5", *marks[1:]] if shared else marks
    gold = np.where(quality > 0, "pass", "fail")
    first = combine(long(run.assign(gold=gold)), *marks, "--save", vote)
    assert (first.rows["label"].sort_index() == gold).mean() > 0.85
    same(combine(long(run), "--using", vote), first.rows)
    refused(combine(long(run), "--using", vote, f"--pass-mark={JUDGES[0]}=1"), "--pass-mark")


def test_both_orders_are_needed_if_they_were_learned_and_unused_if_not(combine, vote, learned):
    first, second = (long(run_of()).assign(order=order) for order in ("original", "swapped"))
    second["label"] = long(run_of(seed=2))["label"]
    both = pd.concat([first, second])
    ran = combine(both.drop(columns="gold"), "--using", vote)
    same(ran, learned)
    assert "the second order of alder" in ran.err
    twice = combine(both, "--save", vote).rows
    same(combine(both.drop(columns="gold"), "--using", vote), twice)
    refused(combine(first.drop(columns="gold"), "--using", vote), "the second order of alder")


def test_a_vote_keeps_to_its_criterion(combine, vote):
    runs = pd.concat(
        [long(run_of(seed=n)).assign(criterion=c) for n, c in enumerate(["tone", "facts"])]
    )
    refused(combine(runs), "--criterion")
    facts = combine(runs, "--criterion", "facts", "--save", vote).rows
    same(combine(runs.drop(columns="gold"), "--using", vote), facts)
    refused(combine(runs, "--using", vote, "--criterion", "tone"), "learned on facts")


def test_learning_needs_truth(combine, vote, unlabelled):
    refused(combine(unlabelled, "--save", vote), "needs truth", "--using")
    assert not vote.exists()
    refused(combine(unlabelled, "--save", vote, "--using", vote), "Choose one")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 3, "voices": "other"}, "newer judgecheck"),
        ({"version": "one"}, "damaged"),
        ({"format": None}, "not a vote"),
        ({"voices": []}, "damaged"),
        ({"labels": ["fail", "fail"]}, "damaged"),
        ({"raters": ["alder"]}, "damaged"),
        ({"base": {"fail": [0], "pass": [0]}}, "damaged"),
        ({"base": {"fail": [0, 0, 0], "pass": [0]}}, "damaged"),
        ({"base": {"fail": [0, 0, 1e300], "pass": [0, 0, 0]}}, "damaged"),
        ({"settings": {"threshold": "high"}}, "damaged"),
        ({"settings": {"truth": "elsewhere.csv"}}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(cli, write, change, words):
    folder = STORED.with_name("vote-v1")
    content = json.dumps(json.loads((folder / "vote.json").read_text()) | change)
    refused(cli("combine", folder / "run.csv", "--using", write("v.json", content)), words)
    refused(cli("combine", folder / "run.csv", "--using", write("v.json", content[:-9])), "v.json")
