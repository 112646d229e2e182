"""The truth that comes out of a review."""

import numpy as np
import pandas as pd
from pytest import approx

from benchmarks import review
from judgecheck_core import build_report, load_panel
from judgecheck_core.model.settings import Settings
from judgecheck_core.present.formats import csv_bytes
from judgecheck_core.readers.formats.sources import read_paths
from judgecheck_core.review.truth import truth_json, truth_rows
from judgecheck_core.workspace.schema import LABEL, SETTLE
from judgecheck_core.workspace.store import Answer, Plan
from tests.helpers.panels import as_json, codes
from tests.helpers.paths import SAMPLES
from tests.helpers.reviews import planned, progress


def test_weighted_review_truth_is_unbiased_and_covered():
    for value, average, covered in review.study(300).values():
        assert average == approx(value, abs=0.012)
        assert covered >= 0.92


def test_exported_truth_gives_weighted_figures_in_either_format(review, write):
    project, panel = review
    queue = progress(project, panel).sample.queue
    project.record("", *(Answer(item, "one", LABEL, panel.raters["alder"][item]) for item in queue))
    rows = truth_rows(project, panel)
    files = write("truth.json", truth_json(rows)), write("truth.csv", csv_bytes(pd.DataFrame(rows)))
    one, other = (as_json(SAMPLES / "no-truth", truth=file) for file in files)
    by_hand = (
        sum(r["weight"] for r in rows if r["label"] == panel.raters["hazel"][r["findingId"]]) / 120
    )
    assert one["validity"] == other["validity"]
    assert one["validity"]["hazel"]["accuracy"] == approx(by_hand)
    assert "truth-not-representative" not in codes(one["warnings"])


def test_a_review_that_has_not_reached_a_class_is_called_out(review, write):
    project, panel = review
    project.record(
        "",
        *(Answer(item, "one", LABEL, "pass") for item in progress(project, panel).sample.queue[:2]),
    )
    found = as_json(
        SAMPLES / "no-truth", truth=write("truth.json", truth_json(truth_rows(project, panel)))
    )
    assert "truth-not-representative" in codes(found["warnings"])


def test_uploaded_truth_is_never_overwritten(workspace):
    project, panel = planned(workspace, read_paths([SAMPLES / "healthy"], {}))
    known = pd.read_csv(SAMPLES / "healthy/truth.csv").set_index("item")["label"]
    queue = progress(project, panel).sample.queue
    assert not set(queue) & set(known.index)
    project.record("", *(Answer(item, "owner", SETTLE, "fail") for item in (*known.index, *queue)))
    rows = {row["findingId"]: row for row in truth_rows(project, panel)}
    assert all(
        (rows[item]["label"], rows[item]["weight"]) == (label, 1) for item, label in known.items()
    )
    assert sum(row["weight"] for row in rows.values()) == approx(300)


def test_a_label_is_not_mapped_twice_on_its_way_back(workspace, write):
    swap = {"pass": "fail", "fail": "pass"}
    project, panel = planned(
        workspace, read_paths([SAMPLES / "no-truth"], {}), settings=Settings(map=swap)
    )
    project.record("", Answer("t-001", "one", LABEL, "pass"))
    again = load_panel(
        SAMPLES / "no-truth",
        map=swap,
        truth=write("t.json", truth_json(truth_rows(project, panel))),
    )
    assert again.label(again.truth.codes[0]) == "pass"


def test_pooled_with_a_review_uploaded_truth_keeps_its_weight(workspace):
    project, panel = planned(workspace, read_paths([SAMPLES / "healthy"], {}))
    project.save_plan("", Plan(30, pooled=True))
    queue = progress(project, panel).sample.queue
    for done in (1, 30):
        project.record("", *(Answer(item, "one", LABEL, "pass") for item in queue[:done]))
        rows = pd.DataFrame(truth_rows(project, panel))
        assert rows["weight"].sum() == approx(300)
    # 150 uploaded and 30 new labels of 300 items: each label stands for 300 / 180.
    assert rows.groupby("origin")["weight"].mean().tolist() == approx([300 / 180] * 2)


def test_a_ruling_on_uploaded_truth_keeps_the_original_and_can_be_taken_back(workspace, write):
    sources = read_paths([SAMPLES / "healthy"], {})
    project, panel = workspace.create("test", sources, Settings()), load_panel(SAMPLES / "healthy")
    known = pd.read_csv(SAMPLES / "healthy/truth.csv").set_index("item")["label"]
    item, stale = known.index[known == "pass"][:2]
    project.correct("", item, "pass", "fail")
    project.correct("", stale, "fail", "fail")
    rows = truth_rows(project, panel)
    assert [(row["findingId"], row["origin"]) for row in rows if row["origin"] != "uploaded"] == [
        (item, "corrected from pass")
    ]
    again = load_panel(SAMPLES / "healthy", truth=write("truth.json", truth_json(rows)))
    assert np.flatnonzero(again.truth.codes != panel.truth.codes).tolist() == [panel.row(item)]
    assert again.truth.weights is None
    assert "truth-corrected" in codes(build_report(again).warnings)
    project.correct("", item, "pass", None)
    assert truth_rows(project, panel) == []
