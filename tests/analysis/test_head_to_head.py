"""The best rater, its weak spots, and a judge on its own."""

import numpy as np
import pandas as pd
from pytest import approx

from judgecheck_core import build_report, load_panel
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.selection import loss_of_the_pick
from tests.helpers.panels import as_json, report_of


def test_seven_prompts_give_the_expected_counts_and_weak_spot(shared, expected):
    want, found = (
        expected("prompt-versions"),
        as_json(shared / "panels/prompt-versions", by="subset"),
    )
    pairs = {each["a"]: each for each in found["headToHead"]}
    for pair in want["headToHead"]:
        assert {key: pairs[pair["a"]][key] for key in pair} == approx(pair)
        assert pairs[pair["a"]]["difference"]["point"] == approx(
            (pair["fixed"] - pair["broken"]) / 419
        )
    # By Holm: 0.00936 is the third smallest of six.
    assert pairs["Vanilla"]["pAdjusted"] == approx(4 * 0.009355306625366211)
    best = found["bestRater"]
    assert list(best["rivals"]) == ["Reference", "Metrics", "Swap"]
    assert (
        0.84
        < best["expected"]["point"]
        < best["observed"]["point"]
        == approx(want["accuracy"][best["name"]])
    )
    (spot,) = (each for each in found["weakSpots"] if each["rater"] == best["name"])
    assert (spot["value"], spot["accuracy"], spot["elsewhere"]) == (
        "GPTOut",
        approx(34 / 47),
        approx(327 / 372),
    )


def test_the_luck_of_picking_among_equals_is_taken_out():
    seen, fair = [], []
    for seed in range(40):
        loss = (np.random.default_rng(seed).random((100, 10)) < 0.2).astype(float)
        seen.append(loss.mean(axis=0).min())
        fair.append(loss_of_the_pick(loss, np.ones(100), np.ones(100), Resampler(seed=seed)))
    assert (np.mean(seen) < 0.15, np.mean(fair)) == (True, approx(0.2, abs=0.012))


def test_on_a_scale_the_nearer_rater_wins():
    report = report_of(
        {"near": "2345" * 10, "far": "1211" * 10}, truth="1234" * 10, scale="ordinal"
    )
    (pair,) = report.head_to_head
    # "far" is exactly right twice as often, but misses by 0, 0, 2 and 3 where "near" misses by 1.
    assert (pair.b, pair.fixed, pair.broken, pair.difference.point) == (
        "near",
        20,
        20,
        approx(0.25),
    )


def test_weights_count_in_the_difference():
    frame = pd.DataFrame({"item": range(40), "a": "pass", "b": ["pass"] * 30 + ["fail"] * 10})
    truth = pd.DataFrame(
        {"item": range(40), "label": ["pass"] * 34 + ["fail"] * 6, "weight": [1] * 34 + [3] * 6}
    )
    (pair,) = build_report(load_panel(frame, truth=truth), cost={"fail": 1}).head_to_head
    assert (pair.b, pair.fixed, pair.broken, pair.difference.point) == (
        "b",
        6,
        4,
        approx((18 - 4) / 52),
    )


def spots(wrong, **columns):
    truth = np.arange(len(wrong)) % 2 == 0
    frame = pd.DataFrame({"item": range(len(wrong)), "judge": truth ^ wrong, "gold": truth})
    items = pd.DataFrame({"item": range(len(wrong)), **columns})
    panel = load_panel(frame, items=items, label_key="judge")
    return lambda **options: [(e.field, e.value) for e in build_report(panel, **options).weak_spots]


def test_long_texts_and_numeric_bands_are_searched_and_echoes_left_out():
    n = np.arange(300)
    wrong = (n >= 200) & (n % 3 > 0)
    assert spots(wrong, answer=["word " * (9 + each) + "." for each in n])() == [
        ("length of answer", "1,046 to 1,541 characters")
    ]
    assert spots(wrong, tokens=n, topic=np.where(n >= 170, "Law", "maths"))() == [
        ("tokens", "200 to 299")
    ]
    assert spots(wrong, tokens=[f"{10 * each:,}" for each in n])() == [("tokens", "2,000 to 2,990")]


def test_a_few_hard_clusters_are_no_weak_spot():
    n = np.arange(300)
    found = spots(
        n < 30, topic=np.where(n < 90, "law", "maths"), source=[f"s{each // 5 // 3}" for each in n]
    )
    assert found(cluster="source") == []
    assert found() != []


def test_the_items_where_the_judges_contradict_the_truth():
    report = report_of({"a": "FFPP", "b": "FFPP", "c": "FPPP"}, truth="PPPF")
    assert report.table("contradicted_truth")["Item"].tolist() == ["i0000", "i0003"]


def test_one_judge_gets_a_verdict():
    said = " ".join(
        str(
            report_of({"j": "P" * 95 + "F" * 5 + "P" * 15 + "F" * 85}, truth="P" * 100 + "F" * 100)
        ).split()
    )
    for part in (
        "Use j: it catches 85% of the failures, and wrongly fails 5% of the good answers.",
        "passes 55%",
        "about 50%",
    ):
        assert part in said
    assert "Do not rely on j" in str(report_of({"j": "P" * 100}, truth="P" * 90 + "F" * 10))
    assert "Do not rely on j" in str(report_of({"j": "PF" * 50}, truth="PPFF" * 25))


def test_the_gates_on_accuracy_and_pass_rate():
    def gate(truth="P" * 50 + "F" * 50, **options):
        return report_of({"j": "P" * 60 + "F" * 40}, truth=truth, **options).gate

    assert (gate(min_accuracy=0.9).accuracy, gate(min_pass_rate=0.5).pass_rate) == approx(
        (0.9, 0.5)
    )
    assert gate(min_accuracy=0.9, min_pass_rate=0.5).passed
    for options in (
        {"min_accuracy": 0.91},
        {"min_pass_rate": 0.55},
        {"min_accuracy": 0.9, "gate_on": "lower"},
    ):
        assert not gate(**options).passed
    assert "needs truth" in gate(None, min_pass_rate=0.1).failures[0]


def test_by_default_each_label_counts_alike_in_the_difference():
    # "a" catches none of the 10 failures. "b" catches all, and wrongly fails 18 of the 90 passes.
    report = report_of({"a": "P" * 100, "b": "P" * 72 + "F" * 28}, truth="P" * 90 + "F" * 10)
    (pair,) = report.head_to_head
    assert (pair.b, pair.fixed, pair.broken) == ("b", 10, 18)
    assert pair.difference.point == approx((1 + 0.8) / 2 - 0.5)


def test_judges_near_chance_cannot_call_the_truth_into_question():
    guessers = dict.fromkeys("abc", "PPFF" * 25)
    assert report_of(guessers, truth="PF" * 50).table("contradicted_truth").empty
