"""`plan` and `plan_review`, for labelling in another tool."""

import io

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from judgecheck_core import InputError, build_report, load_panel, plan_review, simulate_panel

PANEL = simulate_panel([(0.9, 0.8), (0.8, 0.8), (0.7, 0.8), (0.8, 0.6)], items=500, seed=1)
TRUE = dict(zip(PANEL.items, map(PANEL.label, PANEL.truth.codes), strict=True))


def test_a_plan_is_repeatable_and_its_truth_is_read():
    plan = plan_review(PANEL, budget=80, seed=3)
    assert plan.items == plan_review(PANEL, 80, seed=3).items != plan_review(PANEL, 80).items
    assert len(set(plan.items)) == 80
    truth = plan.truth({item: TRUE[item] for item in plan.items[:50]} | {plan.items[50]: None})
    assert truth.dropna(subset="label")["weight"].sum() == approx(500)
    assert truth["item"][truth["origin"] == "skipped"].tolist() == [plan.items[50]]
    assert list(plan.truth({plan.items[0]: "pass"})) == ["item", "label", "weight"]
    report = build_report(load_panel(PANEL.to_frame(), truth=truth))
    assert report.assisted.n == 50


@pytest.mark.parametrize("aim", ["measure", "settle"])
def test_the_printed_weights_hold_for_a_first_part(aim):
    right = dict(zip(PANEL.items, PANEL.grid[:, 3] == PANEL.truth.codes, strict=True))
    estimates = []
    for seed in range(300):
        plan = plan_review(PANEL, 200, aim=aim, seed=seed)
        sheet = plan.truth(dict.fromkeys(plan.items, "?")).head(40)
        estimates.append(np.average(sheet["item"].map(right), weights=sheet["weight"]))
    assert np.mean(estimates) == approx(np.mean([*right.values()]), abs=0.012)


@pytest.mark.parametrize("gold", [False, True])
def test_the_printed_file_filled_in_part_is_the_truth(cli, write, gold):
    frame = PANEL.to_frame(truth=gold)
    # Ids that a spreadsheet would run, and so get an apostrophe.
    ratings = write("p.csv", frame.assign(item="=" + frame["item"]).to_csv(index=False))
    sheet = pd.read_csv(io.StringIO(cli("plan", ratings, "--budget", 60).out), dtype=str)
    assert (list(sheet), len(sheet), sheet["label"].count()) == (["item", "label", "weight"], 60, 0)
    sheet["label"] = sheet["item"].head(35).str[2:].map(TRUE)
    ran = cli("report", ratings, "--truth", write("t.csv", sheet.to_csv(index=False)), "--json")
    assert ran.json["assisted"]["n"] == 35
    assert ("takes its place" in ran.err) == gold


def test_a_gap_in_the_printed_file_is_a_skip(cli, write):
    ratings = write("p.csv", PANEL.to_frame(truth=False).to_csv(index=False))
    sheet = pd.read_csv(io.StringIO(cli("plan", ratings, "--budget", 60).out), dtype=str)
    sheet["label"] = sheet["item"].head(40).map(TRUE).drop([3, 17])
    saved = sheet.assign(remark="").rename(columns=str.title).to_csv(index=False)
    panel = load_panel(ratings, truth=write("t.csv", saved))
    assert sorted(panel.items[panel.truth.unsettled["item"]]) == sorted(sheet["item"][[3, 17]])
    assert (panel.truth.codes >= 0).sum() == 38
    sheet["label"] = sheet["item"][::3].map(TRUE)
    scattered = load_panel(ratings, truth=write("u.csv", sheet.to_csv(index=False)))
    assert scattered.truth.unsettled.empty


def test_bad_requests_are_named():
    for budget in (0, 2.5, True):
        with pytest.raises(InputError, match="whole number"):
            plan_review(PANEL, budget)
    with pytest.raises(InputError, match="measure or settle"):
        plan_review(PANEL, 5, aim="guess")
    with pytest.raises(InputError, match="no item 'nobody'"):
        plan_review(PANEL, 5).truth({"nobody": "1"})
    assert len(plan_review(PANEL, 9999).items) == 500
