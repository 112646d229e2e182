"""Label Studio's exports."""

import json

import pytest

from judgecheck_core import InputError, load_panel
from tests.helpers.exports import cautions, rows


def test_label_studio_full(export):
    panel = export("label-studio/full.json")
    verdict = panel.criteria["verdict"]
    assert rows(verdict) == {
        "judge-a": "pass pass fail pass . fail",
        "judge-b": "pass fail . fail . .",
        "user 1": "pass fail fail . . .",
        "user 2": "pass . fail . pass .",
    }
    assert verdict.people == {"user 1", "user 2"}
    assert [verdict.label(code) for code in verdict.truth.codes] == [
        None,
        "fail",
        None,
        None,
        None,
        None,
    ]
    assert set(panel.criteria) == {"verdict", "helpful", "issues"}


@pytest.mark.parametrize("name", ["export.csv", "json_min.json"])
def test_label_studio_flat(export, name):
    criteria = export(f"label-studio/{name}").criteria
    assert rows(criteria["verdict"]) == {"user 1": "pass fail fail .", "user 2": "pass . fail pass"}
    assert rows(criteria["helpful"]) == {"user 1": "5 1 2 .", "user 2": "4 . 2 4"}


def test_label_studio_with_an_install_for_each_person(write):
    def task(n, label):
        result = {"from_name": "ok", "type": "choices", "value": {"choices": [label]}}
        return {
            "id": n,
            "data": {"text": f"t{n}"},
            "annotations": [{"completed_by": 1, "result": [result]}],
        }

    files = [
        write(f"{who}.json", json.dumps([task(1, "yes"), task(2, last)]))
        for who, last in (("left", "no"), ("right", "yes"))
    ]
    assert rows(load_panel(files)) == {"left": "yes no", "right": "yes yes"}


def test_label_studio_taxonomies_regions_and_repeated_ids(load):
    def task(n, leaf):
        results = [
            {"from_name": "topic", "type": "taxonomy", "value": {"taxonomy": [["Pets", leaf]]}},
            {"from_name": "box", "type": "choices", "value": {"x": 1, "choices": ["ok"]}},
        ]
        annotations = [{"completed_by": 2, "result": results}]
        return {"id": n, "data": {"id": 7, "text": leaf}, "annotations": annotations}

    assert rows(load([task(1, "Cat"), task(2, "Dog")])) == {"user 2": "Pets / Cat Pets / Dog"}


def test_label_studio_flat_columns_that_may_be_no_answers(write):
    header = "id,annotator,annotation_id,lead_time,agreement,model,verdict\n"
    panel = load_panel(write("e.csv", header + "1,1,1,2,0,big,yes\n1,2,2,2,0,big,no\n"))
    assert set(panel.criteria) == {"model", "verdict"}
    assert "differ on them: 'model'." in cautions(panel)


def flat(write, *annotations):
    lines = [f"{n},2.5,{each}" for n, each in enumerate(annotations, 1)]
    return write("e.csv", "\n".join(["annotation_id,lead_time,id,annotator,text,verdict", *lines]))


LONG = "Some text that is long enough to be no label of anyone's: "


@pytest.mark.parametrize(
    "annotations",
    [
        [f"{task},{who},{text},yes" for task in "12" for who in "12" for text in "ab"],
        [f"{task},{who},{LONG}{n},yes" for n, task in enumerate("11234") for who in "12"],
        [f"{task},1,{LONG}{n},yes" for n, task in enumerate("11234")],
    ],
)
def test_label_studio_tasks_that_share_their_own_id(write, annotations):
    with pytest.raises(InputError, match=r"differ in 'text'.*Export as JSON"):
        load_panel(flat(write, *annotations), label_key="verdict")


def test_label_studio_written_answers_do_not_split_a_task(write):
    given = [f"{task},{who},{LONG}{task}{who},yes" for task in "12" for who in "12"]
    panel = load_panel(flat(write, *given, f"1,1,{LONG}again,yes"))
    assert rows(panel) == {"user 1": "yes yes", "user 2": "yes yes"}


@pytest.mark.parametrize("units", [",,,s,,", "-,-,-,-,-,-", "id,,,(s),,"])
def test_label_studio_row_of_units(write, units):
    header = "id,annotator,annotation_id,lead_time,verdict,why"
    panel = load_panel(write("e.csv", f"{header}\n{units}\n1,1,1,2,yes,\n2,1,2,2,no,\n"))
    assert rows(panel) == {"user 1": "yes no"}
    assert [(note.count, note.lines) for note in panel.receipt.notes] == [(1, (2,))]
