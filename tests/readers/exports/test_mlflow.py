"""MLflow's exports."""

import json

import pandas as pd
import pytest

from tests.helpers.exports import cautions, rows


@pytest.mark.parametrize("suffix", ["json", "csv"])
def test_mlflow(export, suffix):
    panel = export(f"mlflow/search_traces.{suffix}")
    assert rows(panel) == {"ann": "no yes no", "judge-a": "yes yes no", "judge-b": ". yes yes"}
    assert panel.people == {"ann"}


def assessment(source, value, kind="LLM_JUDGE", **more):
    source = {"source_type": kind, "source_id": source}
    return {"assessment_name": "ok", "source": source, "feedback": {"value": value}, **more}


@pytest.mark.parametrize(
    "place",
    [lambda n: {"span_id": f"s{n}"}, lambda n: {"span_id": "s", "metadata": {"chunk_index": n}}],
)
def test_mlflow_spans_and_chunks_are_items(load, place):
    given = [
        assessment("a", label, last_update_time=n, **place(n))
        for n, label in enumerate(("yes", "no"))
    ]
    assert rows(load([{"trace_id": "t", "assessments": given}])) == {"a": "yes no"}


@pytest.mark.parametrize("shape", ["records", "columns", "dicts"])
def test_mlflow_sources(load, shape):
    crash = assessment("ok", None, "CODE", feedback={"error": {"error_code": "SCORER_ERROR"}})
    unnamed = [assessment("default", "yes", span_id="root"), assessment("default", "no", "HUMAN")]
    traces = [
        {"trace_id": "t1", "assessments": unnamed},
        {"trace_id": "t2", "assessments": [crash]},
    ]
    content = {
        "records": traces,
        "columns": json.loads(pd.DataFrame(traces).to_json()),
        "dicts": [{"info": each, "data": {}} for each in traces],
    }
    assert rows(load(content[shape])) == {"HUMAN": "no .", "LLM_JUDGE": "yes ."}


def crash(scorer, **more):
    feedback = {"error": {"error_code": "SCORER_ERROR"}}
    return assessment(scorer, None, "CODE", assessment_name=scorer, feedback=feedback, **more)


DIGEST = {"metadata": {"mlflow.assessment.scorerDigest": "1"}}


@pytest.mark.parametrize("failure", [crash("b"), crash("ok"), crash("other", **DIGEST)])
def test_mlflow_crash_is_its_judges_failed_call(load, failure):
    both = [assessment("b", "no", **DIGEST), assessment("a", "yes")]
    panel = load(
        [
            {"trace_id": "t1", "assessments": both},
            {"trace_id": "t2", "assessments": [assessment("a", "no"), failure]},
        ]
    )
    assert (panel.criterion, rows(panel)) == ("ok", {"a": "yes no", "b": "no ."})
    assert [(note.kind, note.count) for note in panel.receipt.notes] == [("no-verdict", 1)]


def test_mlflow_scorer_that_always_crashed_is_named(load):
    panel = load([{"trace_id": "t", "assessments": [assessment("a", "no"), crash("b")]}])
    assert (panel.criterion, rows(panel)) == ("ok", {"a": "no"})
    assert "'b' crashed" in cautions(panel)
