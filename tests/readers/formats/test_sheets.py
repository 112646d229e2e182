"""Sheets that are set aside, and Parquet's limits."""

import io

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from judgecheck_core import InputError, load_panel
from judgecheck_core.model import limits
from judgecheck_core.readers.formats.parquet import read_parquet
from judgecheck_core.readers.formats.sheets import read_workbook
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.log import ReadLog

RATINGS = [["item", "a", "b"], ["1", "x", "y"], ["2", "x", "x"]]
TWICE = [["item", "a", "a"], *RATINGS[1:]]


def saved(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def workbook(**sheets):
    log = ReadLog()
    tables = read_workbook(Source("p.xlsx", saved(**sheets)), log)
    assert {note.file for note in log.notes} <= {"p.xlsx:old"}
    return tables


def test_a_hidden_sheets_title_is_noted_only_if_the_sheet_is_read(write):
    def titles(**sheets):
        panel = load_panel(write("p.xlsx", saved(old=[["Title"], *RATINGS], **sheets)))
        return [note.file for note in panel.receipt.notes if note.code == "title"]

    assert titles(new=RATINGS) == []
    assert titles() == ["p.xlsx:old"]


@pytest.mark.parametrize(("rows", "kept"), [([["Title"], *RATINGS], 2), (TWICE, 0), ([], 0)])
def test_a_hidden_sheet_is_set_aside(rows, kept):
    assert [(t.file, t.aside, len(t.frame)) for t in workbook(old=rows, new=RATINGS)] == [
        ("p.xlsx", "", 2),
        ("p.xlsx:old", "A hidden sheet.", kept),
    ]


def test_only_a_sheet_without_ratings_may_be_no_table():
    _, notes = workbook(new=RATINGS, Notes=[["TODO", "TODO"], ["Ask Dana", "Run it again"]])
    assert notes.frame.empty
    assert notes.aside.startswith("Not a table")
    with pytest.raises(InputError, match="more than one column named 'a'"):
        workbook(new=RATINGS, more=TWICE)


def test_a_remark_beside_a_sheet_stays():
    (table,) = workbook(new=[*RATINGS, ["3", "y", "y", None, "check"]])
    assert table.frame["(unnamed)3"].to_dict() == {2: "", 3: "", 4: "check"}


def packed(values, **options):
    file = io.BytesIO()
    parquet.write_table(pa.table({"v": values}), file, **options)
    return Source("p.parquet", file.getvalue())


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (["x" * 1000] * 1000, {}),
        (pa.array(["x" * 1000] * 1000).dictionary_encode(), {}),
        ([["x" * 1000] * 1000], {}),
        ([{"a": ["x" * 1000], "b": 1}] * 1000, {"row_group_size": 300}),
        ([[0] * 125_000], {}),
        (["x" * 1000] * 1000, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}),
    ],
)
def test_parquet_is_measured_unpacked(monkeypatch, values, options):
    source = packed(values, **options)
    monkeypatch.setattr(limits, "BYTES", 1_100_000)
    assert len(read_parquet(source).frame) == len(values)
    monkeypatch.setattr(limits, "BYTES", 900_000)
    with pytest.raises(InputError, match="once unpacked"):
        read_parquet(source)


def test_lists_in_parquet_are_json_up_to_the_limit(monkeypatch):
    source = packed([[[1, 2], [3]]])
    assert read_parquet(source).frame["v"].tolist() == ["[[1, 2], [3]]"]
    monkeypatch.setattr(limits, "NESTING", 2)
    with pytest.raises(InputError, match="nesting"):
        read_parquet(source)
