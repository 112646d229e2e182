"""Argilla's exports."""

import pandas as pd
import pytest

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
