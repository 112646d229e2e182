"""Argilla's exports."""

import json

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from judgecheck_core import InputError, load_panel
from tests.helpers.exports import rows


def test_argilla(export):
    flat = export("argilla/records_flat.json").criteria["verdict"]
    assert list(rows(flat).values()) == ["pass fail fail", "pass . .", ". . .", "pass pass fail"]
    nested = export("argilla/records.json").criteria["verdict"]
    assert list(rows(nested).values()) == [
        "pass fail fail",
        "pass pass .",
        ". fail .",
        "pass pass fail",
    ]
    assert "drafts" in nested.receipt.notes[0].message


def argilla(*answers):
    return [
        {"id": n, "q.responses": list(each), "q.responses.users": ["u1", "u2"]}
        for n, each in enumerate(answers)
    ]


@pytest.mark.parametrize(
    ("answers", "want"),
    [
        ((["a", "b"], ["b", "a"]), ["a > b", "b > a"]),
        ((["b", "a"], []), ["a + b", "none"]),
        ((["x" * 40, "y" * 40], ["z"]), ["x" * 40 + " + " + "y" * 40, "z"]),
    ],
)
def test_argilla_rankings_and_sets(load, answers, want):
    assert list(rows(load(argilla(answers))).values()) == want


def test_argilla_by_column_and_without_its_comments(load):
    notes = {"notes.responses": ["typo", "fine"], "notes.responses.users": ["u1", "u2"]}
    records = [each | notes for each in argilla(("yes", "no"), ("no", "no"))]
    panel = load(pd.DataFrame(records).to_dict("list"))
    assert (rows(panel), panel.receipt.rows_read) == ({"u1": "yes no", "u2": "no no"}, 8)


def test_lists_without_commas_are_refused(write):
    with pytest.raises(InputError, match="without its commas"):
        load_panel(write("a.csv", "id,q.responses,q.responses.users\n1,['a' 'b'],['u1' 'u2']\n"))


@pytest.mark.parametrize("flat", [True, False])
def test_argilla_by_index(load, flat):
    answers = [{"value": "yes", "user_id": "u1"}, {"value": "no", "user_id": "u2"}]
    nested = {"id": 0, "fields": {}, "responses": {"q": answers}, "suggestions": {}}
    assert rows(load({"0": argilla(("yes", "no"))[0] if flat else nested})) == {
        "u1": "yes",
        "u2": "no",
    }


def suggested(said, suggestions):
    return [
        {"id": n, "q.responses": [label], "q.responses.users": ["u"], "q.suggestion": suggestion}
        for n, (label, suggestion) in enumerate(zip(said, suggestions, strict=True))
    ]


def saved(records, path):
    frame = pd.DataFrame(records)
    if path.suffix == ".json":
        path.write_text(json.dumps(records))
    elif path.suffix == ".csv":
        frame.to_csv(path, index=False)
    else:
        frame.to_parquet(path)
    return path


def test_argilla_class_indexes_are_read_as_their_labels(tmp_path):
    features = {"q.suggestion": {"_type": "ClassLabel", "names": ["1", "0", None]}}
    table = pa.Table.from_pylist(suggested("10110", [0, 1, 2, -1, None]))
    about = {"huggingface": json.dumps({"info": {"features": features}})}
    parquet.write_table(table.replace_schema_metadata(about), tmp_path / "a.parquet")
    assert rows(load_panel(tmp_path / "a.parquet")) == {"suggestion": "1 0 . . .", "u": "1 0 1 1 0"}


@pytest.mark.parametrize("suffix", ["json", "csv", "parquet"])
@pytest.mark.parametrize(
    ("said", "indexes"), [("10", [0, 1]), ("12", [0, 1]), ("ab", [0, 1]), ("ab", [2, 1])]
)
def test_argilla_class_indexes_without_their_labels(tmp_path, suffix, said, indexes):
    with pytest.raises(InputError, match=r"may be class indexes.*to_parquet"):
        load_panel(saved(suggested(said, indexes), tmp_path / f"a.{suffix}"))


@pytest.mark.parametrize(
    ("suffix", "labels", "want"),
    [("json", "10", "1 0"), ("parquet", "10", "1 0"), ("csv", "21", "2 1"), ("csv", [1, 0], "1 0")],
)
def test_argilla_numbers_that_are_no_indexes(tmp_path, suffix, labels, want):
    panel = load_panel(saved(suggested(labels, labels), tmp_path / f"a.{suffix}"))
    assert rows(panel) == {"suggestion": want, "u": want}
