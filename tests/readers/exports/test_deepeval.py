"""DeepEval's exports."""

import json

import pytest

from judgecheck_core import InputError, load_panel
from tests.helpers.exports import rows
from tests.helpers.panels import ratings


def test_deepeval(export, write):
    assert ratings(export("deepeval/test_run_sample.json")) == {
        ("sample_test_case", "gpt-5.4", "pass", "Answer Relevancy"),
        ("sample_test_case", "gpt-5.4", "fail", "Faithfulness"),
    }
    metric = {"name": "m", "evaluationModel": "j", "success": False}
    cases = [
        {"name": "a", "metricsData": [metric]},
        {"name": "b", "metricsData": [metric | {"error": "boom"}]},
    ]
    assert rows(
        load_panel(write("run.json", json.dumps({"testCases": cases, "metricsScores": []})))
    ) == {"j": "fail ."}


def deepeval(judge, inputs):
    cases = [
        {
            "name": f"test_case_{n}",
            "input": asked,
            "metricsData": [{"name": "m", "evaluationModel": judge, "success": asked == "good"}],
        }
        for n, asked in enumerate(inputs)
    ]
    return json.dumps({"testCases": cases, "metricsScores": []})


def test_exports_of_different_items_are_not_joined_by_position(write):
    files = [
        write("a.json", deepeval("a", ["good", "bad"])),
        write("b.json", deepeval("b", ["bad", "good"])),
    ]
    with pytest.raises(InputError, match=r"differs between the files.*--item-key"):
        load_panel(files)
    assert rows(load_panel(files, item_key="input")) == {"a": "fail pass", "b": "fail pass"}


def test_deepeval_scores_and_classifications(load):
    case = {
        "name": "t",
        "metricsData": [{"name": "m", "evaluationModel": "j", "score": 0.25}],
        "classifications": [{"name": "c", "evaluationModel": "j", "label": "refused to say"}],
    }
    criteria = load({"testCases": [case], "metricsScores": []}).criteria
    assert [rows(criteria[name])["j"] for name in "mc"] == ["0.25", "refused to say"]
