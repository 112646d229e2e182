"""Inspect's exports."""

import pytest

from judgecheck_core import InputError
from tests.helpers.exports import cautions, rows


@pytest.mark.parametrize("suffix", ["json", "eval"])
def test_inspect(export, suffix):
    panel = export(f"inspect/three_scorers_two_epochs.{suffix}")
    assert (list(panel.items), panel.truth) == (["q1/1", "q1/2", "q2/1", "q2/2"], None)
    assert list(rows(panel).values()) == ["C C I C", "C I . C", "C I C C", "C I . C", "C C I C"]


def inspect(*scores, options=None, **run):
    scorers = [{"name": "model_graded_qa", "options": options or {}}]
    samples = [
        {"id": n, "epoch": 1, "scores": {"model_graded_qa": each}} for n, each in enumerate(scores)
    ]
    return {"eval": {"model": "tested", "scorers": scorers, **run}, "samples": samples}


def test_inspect_without_a_grade_is_no_verdict(load):
    lost = {"value": "I", "explanation": "Grade not found in model output: Hmm."}
    assert rows(load(inspect({"value": "I"}, lost))) == {"tested": "I ."}


def test_inspect_graders_by_role(load):
    votes = {"value": {"x": 1}, "metadata": {"panel": {"votes": [{"x": 1}, {"x": 0}, None]}}}
    roles = {"grader": [{"model": name} for name in "abc"]}
    panel = load(inspect(votes, model_roles=roles))
    assert (panel.criterion, rows(panel)) == ("x", {"a": "1", "b": "0"})
    assert "count as one judge" in cautions(load(inspect({"value": "C"}, model_roles=roles)))


def test_inspect_required_role(load):
    options = {"model_role": {"name": "second", "required": True}}
    log = inspect({"value": "C"}, options=options, model_roles={"second": {"model": "b"}})
    assert rows(load(log)) == {"b": "C"}


def test_inspect_edits_are_not_the_graders(load):
    edit = {"value": "C", "provenance": {"author": "ann"}}
    edited = {"value": "C", "history": [{"value": "I"}, edit]}
    panel = load(inspect(edited, {"value": "C", "history": [edit]}, {"value": "C"}))
    assert rows(panel) == {"tested": "I . C"}
    assert [note.lines for note in panel.receipt.notes if "edit" in note.message] == [(1, 2)]


def span(name, kind, parent=None):
    return {"event": "span_begin", "id": name, "name": name, "type": kind, "parent_id": parent}


def test_inspect_scored_again_names_the_model_that_was_called(load):
    log = inspect({"value": "C"}, model_roles={"grader": {"model": "first"}})
    log["samples"][0]["events"] = [
        span("generate", "solver"),
        {"event": "model", "model": "tested", "span_id": "generate"},
        span("model_graded_qa", "scorer"),
        span("inner", None, "model_graded_qa"),
        {"event": "model", "model": "second", "span_id": "inner"},
    ]
    assert rows(load(log)) == {"second": "C"}


@pytest.mark.parametrize(("stage", "want"), [("scorer", "1 ."), ("solver", "1")])
def test_inspect_errors_count_only_in_scoring(load, stage, want):
    log = inspect({"value": {"x": 1}})
    failed = {"id": 1, "epoch": 1, "error": {"message": "down"}, "events": [span("s", stage)]}
    log["samples"].append(failed)
    panel = load(log)
    assert (panel.criterion, rows(panel), panel.receipt.rows_read) == ("x", {"tested": want}, 2)


def test_inspect_without_samples(load):
    with pytest.raises(InputError, match="has no samples"):
        load(inspect())
