"""The table of text that every file format becomes."""

import json
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.log import ReadLog, some
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.spelling import number, numbers

HEADER_SEARCH_ROWS = 60
UNNAMED = "(unnamed)"
_SUMMARY = re.compile(
    r"(grand |overall )?(totals?|sum|summe|gesamt|mean|average|avg|mittelwert|moyenne|median|std"
    r"|stdev|sd|min|max|count)\b[^\d_-]*",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Table:
    """Trimmed text, "" for an empty cell, indexed by line number."""

    file: str
    frame: pd.DataFrame
    # Why it is not read unless the user asks for it, as with a hidden sheet.
    aside: str = ""
    # What the file says of itself: a frame from Panel.to_frame, or Parquet's metadata.
    stated: Mapping[str, Any] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)


def stem(file: str) -> str:
    """What a file is called, or a part of one such as `book.xlsx:sheet`."""
    part = re.search(r"\.(?:xlsx|json):(.+)", file, re.IGNORECASE)
    return part[1] if part else PurePosixPath(file).stem


def text(value: Any) -> str:
    if isinstance(value, str):
        # JSON can spell half of a surrogate pair, which is no valid text.
        return (value if value.isascii() else value.encode(errors="replace").decode()).strip()
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, list | tuple | dict | np.ndarray):
        content = value.tolist() if isinstance(value, np.ndarray) else value
        return text(json.dumps(content, ensure_ascii=False, default=str))
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    return "" if isinstance(value, float | np.floating) and math.isnan(value) else str(value)


def text_frame(rows: Sequence[dict[str, Any]], lines: Sequence[int]) -> pd.DataFrame:
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {text(name): [text(row.get(name)) for row in rows] for name in names}
    return pd.DataFrame(columns, index=pd.Index(lines, dtype=int), dtype=str)


def from_frame(file: str, frame: pd.DataFrame) -> Table:
    if any(frame.index.names) or not _only_counts(frame):
        frame = frame.rename_axis([name or UNNAMED for name in frame.index.names]).reset_index()
    names = [text(name) for name in frame.columns]
    _require_distinct(file, names)
    columns = {name: _as_text(frame.iloc[:, place]) for place, name in enumerate(names)}
    return Table(file, pd.DataFrame(columns).set_axis(pd.RangeIndex(1, len(frame) + 1)))


def _only_counts(frame: pd.DataFrame) -> bool:
    """Whether the index numbers the rows, rather than naming the items."""
    named = any(plain(text(name)) in NAMES["item"] for name in frame.columns)
    counting = frame.index.equals(pd.RangeIndex(len(frame)))
    return counting or (named and pd.api.types.is_integer_dtype(frame.index))


def _as_text(column: "pd.Series[Any]") -> "pd.Series[str]":
    if isinstance(column.dtype, pd.StringDtype):
        return column.fillna("").str.strip().astype(str).reset_index(drop=True)
    if column.dtype == object:
        return pd.Series([text(value) for value in column], dtype=str)
    codes, values = pd.factorize(column)
    return pd.Series(pd.Index([*map(text, values), ""], dtype=str)[codes])


def under_header(file: str, cells: pd.DataFrame, log: ReadLog) -> Table:
    """Find the table among a sheet's cells: titles above it, empty rows in it, totals below."""
    filled = cells != ""
    rows, columns = filled.any(axis=1), filled.any(axis=0)
    if not (rows.all() and columns.all()):
        cells = cells.loc[rows, columns]
    if cells.empty:
        return Table(file, pd.DataFrame())
    start = _header_row(cells.head(HEADER_SEARCH_ROWS).to_numpy().tolist())
    if start:
        log.note("title", file, "Above the header, so not data.", cells.index[:start], start)
    names = cells.iloc[start].tolist()
    body = cells.iloc[start + 1 :]

    repeated = body.index[body.iloc[:, -1] == names[-1]]
    # Even an empty selection would copy every column.
    if len(repeated):
        repeated = repeated[(body.loc[repeated] == names).all(axis=1)]
    footer = _footer(body)
    for lines, message in ((repeated, "The header again."), (footer, "A total or a footnote.")):
        if len(lines):
            log.note("title", file, message, lines, len(lines))
            body = body.drop(lines, errors="ignore")

    width = max(place for place, name in enumerate(names) if name) + 1
    if width < len(names):
        spilled = (body.iloc[:, width:] != "").any(axis=1)
        message = "More cells than the header has. Quote any text that holds the separator."
        log.unreadable(file, message, list(body.index[spilled]))
        body = body.loc[~spilled].iloc[:, :width]
    names = [name or f"{UNNAMED}{place or ''}" for place, name in enumerate(names[:width])]
    _require_distinct(file, names)
    return Table(file, body.set_axis(names, axis=1))


def _header_row(rows: list[list[str]]) -> int:
    extents = [max(place for place, cell in enumerate(row) if cell) + 1 for row in rows]
    full = [n for n, row in enumerate(rows) if sum(map(bool, row)) >= max(2, extents[n] / 2)]
    if not full:
        return 0
    usual = Counter(extents[n] for n in full).most_common(1)[0][0]
    wide = [n for n in full if extents[n] >= usual]
    named = [n for n in wide[:10] if any(plain(cell) in NAMES["item"] for cell in rows[n])]
    known = any(plain(cell) in names for cell in rows[wide[0]] for names in NAMES.values())
    return named[0] if named and not known else wide[0]


def _footer(body: pd.DataFrame) -> "pd.Index[int]":
    """Last rows that sum up the table, or that are one sentence on their own."""
    count = 0
    for row in body.tail(8).to_numpy()[::-1]:
        sentence = len(row) > 1 and not any(row[1:]) and (row[0].count(" ") >= 2 or row[0] == "```")
        figures = len(row) > 1 and all(
            not cell or number(cell.rstrip("%")) is not None for cell in row[1:]
        )
        above = body.iloc[: len(body) - count - 1]
        named = _SUMMARY.fullmatch(row[0]) and not (above.iloc[:, 0] == row[0]).any()
        if not sentence and not (figures and (named or _sums_up(list(row), above))):
            break
        count += 1
    return body.index[len(body) - count :]


def _sums_up(row: list[str], above: pd.DataFrame) -> bool:
    """Whatever the row is called, in whatever language."""
    if len(above) < 5 or any(map(str.isdigit, row[0])) or not any(row[1:]):
        return False
    columns = (
        (number(cell), numbers(above.iloc[:, place]))
        for place, cell in enumerate(row)
        if place and cell
    )
    return all(
        total is not None
        and total > np.nanmax(own, initial=0)
        and math.isclose(total, np.nansum(own), rel_tol=1e-3)
        for total, own in columns
    )


def _require_distinct(file: str, names: list[str]) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{file} has more than one column named {some(twice)}. "
            "Give the table a header row, with a different name for each column."
        )
