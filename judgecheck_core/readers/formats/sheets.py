"""Excel workbooks."""

import io
import re
import warnings
from collections import Counter
from dataclasses import replace
from typing import Any

import openpyxl
import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.grids import Grid, OneHeader, under_header
from judgecheck_core.readers.formats.sources import Source, opened_zip
from judgecheck_core.readers.formats.tables import Table, text
from judgecheck_core.readers.log import ReadLog
from judgecheck_core.readers.spelling import number

_HIDDEN = "A hidden sheet."
_NOTES_TITLE = re.compile(r"note|instruction|read ?me|guide|rubric|legend", re.IGNORECASE)


def read_workbook(source: Source, log: ReadLog, one_header: OneHeader | None = None) -> list[Table]:
    """A table for each visible sheet that has content, and then the hidden ones, set aside."""
    sheets, hidden = {}, []
    with opened_zip(source), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                hidden.append(_hidden_table(f"{source.name}:{sheet.title}", sheet, log))
            elif rows := _rows(source.name, sheet):
                sheets[sheet.title] = rows
    tables = []
    for title, rows in sheets.items():
        file = source.name if len(sheets) == 1 else f"{source.name}:{title}"
        try:
            tables.append(under_header(file, Grid.of(rows), log, one_header))
        except InputError:
            if len(sheets) == 1 or _may_hold_ratings(title, list(rows.values())):
                raise
            reason = "Not a table: its header repeats a name, and no column holds labels."
            tables.append(Table(file, pd.DataFrame(), aside=reason))
    return tables + hidden


def _hidden_table(file: str, sheet: Any, log: ReadLog) -> Table:
    try:
        return replace(under_header(file, Grid.of(_rows(file, sheet)), log), aside=_HIDDEN)
    except Exception:  # whatever is wrong with it, the visible sheets are still good
        return Table(file, pd.DataFrame(), aside=_HIDDEN)


def _rows(file: str, sheet: Any) -> dict[int, list[str]]:
    # Some writers record a wrong size, which would cut rows off.
    sheet.reset_dimensions()
    filled: dict[int, list[str]] = {}
    width = seen = 0
    for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
        width, seen = max(width, len(row)), seen + max(len(row), 1)
        limits.refuse_over(limits.RATINGS, max(seen, len(filled) * width), f"cells in {file}")
        if any(cell is not None for cell in row):
            filled[line] = [text(cell) for cell in row]
    return filled


def _may_hold_ratings(title: str, rows: list[list[str]]) -> bool:
    """Whether a column has several cells that are numbers or recur, as labels do."""
    cells = [(place, cell) for row in rows[1:] for place, cell in enumerate(row) if cell]
    uses = Counter(cell for _, cell in cells)
    labels = Counter(
        place for place, cell in cells if uses[cell] > 1 or (place and number(cell) is not None)
    )
    return max(labels.values(), default=0) >= (10 if _NOTES_TITLE.search(title) else 2)
