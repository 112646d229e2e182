"""Inspect's exports."""

import pytest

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
