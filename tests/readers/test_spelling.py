"""Spellings that are one label."""

import pytest

from judgecheck_core import load_panel


def test_number_spellings_are_one_label_and_one_id(write):
    panel = load_panel(write("p.csv", "item;a;b;c\n1;1;1.0;1,0\n2,0;0;0.00;-0\n"))
    assert (panel.labels, list(panel.items), panel.grid.tolist()) == (
        ("0", "1"),
        ["1", "2"],
        [[1, 1, 1], [0, 0, 0]],
    )


def test_dressing_and_thousands_change_no_label():
    spellings = [
        "pass",
        "Pass.",
        "**pass**",
        "\uff50ass",
        "1200.5",
        "1,200.5",
        "1.200,5",
        "1 200,5",
        "#DIV/0!",
        "A",
        "A*",
    ]
    assert len(load_panel({"a": dict(enumerate(spellings))}).labels) == 4


def test_zero_and_none_are_labels():
    panel = load_panel({"a": {1: 0, 2: "None", 3: None, 4: "n/a", 5: float("nan")}})
    assert panel.raters == {"a": {"1": "0", "2": "None"}}


@pytest.mark.parametrize("together", [True, False])
def test_ids_are_joined_whether_or_not_an_items_rows_stand_together(write, together):
    ratings = [("2", "abcd", "x"), ("10", "abcdefgh", "y"), ("2.0", "efgh", "z")]
    rows = [f"{item},{rater},{label}\n" for item, raters, label in ratings for rater in raters]
    rows = rows if together else sorted(rows, key=lambda row: row.split(",")[1])
    panel = load_panel(write("p.csv", "item,rater,label\n" + "".join(rows)))
    assert list(panel.items) == ["10", "2"]
    assert panel.grid.tolist() == [[1] * 8, [0] * 4 + [2] * 4]
