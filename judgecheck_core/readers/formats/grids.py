"""Finds the table among a sheet's cells: titles above it, merged cells in it, totals below."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from judgecheck_core.model.arrays import Ints
from judgecheck_core.readers.formats.tables import (
    BETWEEN_HEADERS,
    UNNAMED,
    Table,
    frame_of,
    is_usual,
    require_distinct,
)
from judgecheck_core.readers.log import ReadLog, some
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.spelling import number, numbers

HEADER_SEARCH_ROWS = 60
_EMPTY = pa.scalar("", pa.large_string())
_MOST_KEYS = 5
# Says of a file or sheet whether a saved plan has read its header as one row.
OneHeader = Callable[[str], bool]
_SUMMARY = re.compile(
    r"(grand |overall )?(totals?|sum|summe|gesamt|mean|average|avg|mittelwert|moyenne|median|std"
    r"|stdev|sd|min|max|count)\b"
    r"(\W+(of|per|by|all|dev|(score|rating|label|value|item|judge|rater)s?)\b)*(?P<rest>[^\d_-]*)",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Grid:
    """A sheet's trimmed cells, in Arrow's own columns: pandas is slow per column."""

    columns: Sequence[pa.ChunkedArray]
    lines: Ints
    # How many cells each row was written with. Only between separators can cells shift.
    widths: Ints | None = None

    @classmethod
    def of(cls, rows: Mapping[int, list[str]]) -> "Grid":
        columns = zip_longest(*rows.values(), fillvalue="")
        cells = [pa.chunked_array([column], pa.large_string()) for column in columns]
        return cls(cells, np.array(list(rows), dtype=int))

    def filled(self) -> NDArray[np.bool_]:
        """Rows × columns."""
        filled = np.empty((len(self.columns), len(self.lines)), dtype=bool)
        for place, cells in enumerate(self.columns):
            filled[place] = pc.not_equal(cells, _EMPTY)
        return filled.T

    def row(self, row: int, columns: Ints) -> list[str]:
        return [self.columns[column][row].as_py() for column in columns.tolist()]

    def column(self, column: int, rows: Ints) -> pa.ChunkedArray:
        cells, run = self.columns[column], _as_run(rows)
        return cells.take(rows) if run is None else cells[run]


def _as_run(rows: Ints) -> slice | None:
    """Rows in rising order as a slice, which copies nothing, if none is skipped."""
    unbroken = len(rows) and rows[-1] - rows[0] == len(rows) - 1
    return slice(rows[0], rows[-1] + 1) if unbroken else None


def under_header(file: str, grid: Grid, log: ReadLog, one_header: OneHeader | None = None) -> Table:
    filled = grid.filled()
    rows, columns = np.arange(len(filled), dtype=np.int32), np.flatnonzero(filled.any(axis=0))
    if not (in_use := filled.any(axis=1)).all():
        rows = rows[in_use]
    if not len(rows):
        return Table(file, pd.DataFrame())
    top = [grid.row(row, columns) for row in rows[:HEADER_SEARCH_ROWS]]
    start, depth = _header_row(top), 1
    names, stacks = top[start], [(n, _stacked(top[n:])) for n in (start - 1, start) if n >= 0]
    stack = next(((n, each) for n, each in stacks if each), None)
    if stack and not (one_header and one_header(file)):
        start, (names, depth) = stack[0], stack[1]
    if start:
        log.note("title", file, "Above the header, so not data.", grid.lines[rows[:start]], start)
    header, body = rows[start], rows[start + depth :]
    width = _extent(names)
    headed, beyond = columns[:width], columns[width:]

    alike = body
    for place in (width - 1, 0):
        if len(alike):
            alike = alike[np.asarray(pc.equal(grid.column(headed[place], alike), names[place]))]
    repeated = [row for row in alike if grid.row(row, headed) == names[:width]]
    ragged = []
    if grid.widths is not None and len(beyond):
        spilled = body[np.isin(body, np.nonzero(filled[:, beyond])[0])]
        ragged = [row for row in spilled if grid.widths[row] > grid.widths[header]]
    if repeated or ragged:
        body = body[~np.isin(body, repeated + ragged)]
    end = len(body) - _footer_rows(grid, body, headed)
    for gone, message in ((repeated, "The header again."), (body[end:], "A total or a footnote.")):
        if len(gone):
            log.note("title", file, message, grid.lines[gone], len(gone))
    message = "More cells than the header has. Quote any text that holds the separator."
    log.unreadable(file, message, list(grid.lines[ragged]))

    body = body[:end]
    kept = {
        place: names[place] or f"{UNNAMED}{place or ''}"
        for place, column in enumerate(columns)
        if place < width or filled[body, column].any()
    }
    require_distinct(file, list(kept.values()))
    cells = {name: grid.column(columns[place], body) for place, name in kept.items()}
    frame = frame_of(cells, pd.Index(grid.lines[_as_run(body) or body], copy=False))
    head = filled[body[: 10 * HEADER_SEARCH_ROWS]][:, columns[list(kept)]]
    if merged := _merged_down(frame, head):
        log.note("title", file, f"Read as merged cells: the gaps in {some(merged)}.", count=0)
        frame[merged] = frame[merged].replace("", None).ffill()
    return Table(file, frame, headers=0 if stack and depth == 1 else depth)


def _stacked(rows: list[list[str]]) -> tuple[list[str], int] | None:
    """The names from two header rows, the upper of which spans columns; and the rows used."""
    if len(rows) < 3:
        return None
    upper, lower, following = rows[:3]
    spans = list(accumulate(upper[1:], lambda left, cell: cell or left, initial=upper[0]))
    groups = Counter(group for group, name in zip(spans, lower, strict=True) if group and name)
    named = [name for name in lower if name]
    needed = len(set(named)) < len(named) or (upper[0] and not lower[0])
    if not needed or max(groups.values(), default=0) < 2 or _shares_values(lower, rows[2:]):
        return None
    if len(set(upper) - {""}) < 2 or all(number(name) is not None for name in lower[1:] if name):
        return None
    names = [
        BETWEEN_HEADERS.join(dict.fromkeys(filter(None, [group if name else own, name])))
        for own, group, name in zip(upper, spans, lower, strict=True)
    ]
    # pandas writes the name of the ids on a row of its own.
    return ([following[0], *names[1:]], 3) if not any(following[1:]) else (names, 2)


def _merged_down(frame: pd.DataFrame, filled: NDArray[np.bool_]) -> list[str]:
    """The first columns whose cells each span a block of rows, such as one item's judges.

    `filled` marks the cells of the frame's first rows that are not empty.
    """
    merged = []
    for place, name in enumerate(frame.columns[:_MOST_KEYS] if len(filled) > 3 else ()):
        starts = filled[:, place]
        if starts[0] and starts.sum() > 1 and not (starts[1:] & starts[:-1]).any():
            head = frame.iloc[: len(filled), :_MOST_KEYS]
            blocks = head.iloc[:, place + 1 :].assign(**{UNNAMED * 2: starts.cumsum()})
            keys = [n for n in blocks.columns[:-1] if 2 * blocks[n].nunique() <= len(head)]
            cyclic = not blocks.duplicated([UNNAMED * 2, *keys]).any() and keys
            merged += [name] * bool(
                cyclic and plain(name) not in (*NAMES["label"][:-4], *NAMES["truth"])
            )
    return merged


def _extent(row: list[str]) -> int:
    return max(place for place, cell in enumerate(row) if cell) + 1


def _header_row(rows: list[list[str]]) -> int:
    extents = list(map(_extent, rows))
    full = [n for n, row in enumerate(rows) if sum(map(bool, row)) >= max(2, extents[n] / 2)]
    if not full:
        return 0
    usual = Counter(extents[n] for n in full).most_common(1)[0][0]
    wide = [n for n in full if extents[n] >= usual]
    if any(map(is_usual, rows[wide[0]])) and not _shares_values(rows[wide[0]], rows):
        return wide[0]
    named = (n for n in wide[:10] if any(plain(cell) in NAMES["item"] for cell in rows[n]))
    # Where most rows run past the header, the first wide row is data and the header lies above.
    above = (n for n in full[::-1] if n <= wide[0] and extents[n] * 2 > usual)
    return next(chain(named, (n for n in above if not _shares_values(rows[n], rows))), wide[0])


def _shares_values(row: list[str], rows: list[list[str]]) -> bool:
    """Labels recur in their column, and its name does not."""
    others = (other for other in rows if other[0] != row[0] or other[1:2] != row[1:2])
    return any(a and a == b for other in others for a, b in zip(row[1:], other[1:], strict=True))


def _footer_rows(grid: Grid, body: Ints, columns: Ints) -> int:
    """How many last rows sum up the table, or are one sentence on their own."""
    count = 0
    while len(columns) > 1 and count < min(8, len(body)):
        name, *cells = grid.row(body[-count - 1], columns)
        sentence = not any(cells) and (name.count(" ") >= 2 or name in ("```", ""))
        above = body[: -count - 1]
        if not (
            sentence
            or _is_total(name, cells, grid, above, columns)
            or (not name and _sums_words(cells, grid, above, columns))
        ):
            break
        count += 1
    return count


def _sums_words(cells: list[str], grid: Grid, above: Ints, columns: Ints) -> bool:
    """Whether a row has figures under columns of words, as a judge's share of passes would be."""
    figures = [
        c
        for cell, c in zip(cells, columns[1:], strict=True)
        if number(cell.rstrip("%")) is not None
    ]
    words = (grid.column(column, above).to_pandas() for column in figures)
    return bool(figures) and all(
        (each != "").any() and np.isnan(numbers(each)).all() for each in words
    )


def _is_total(name: str, cells: list[str], grid: Grid, above: Ints, columns: Ints) -> bool:
    if any(cell and number(cell.rstrip("%")) is None for cell in cells):
        return False

    def figures() -> Iterator[tuple[float, NDArray[Any]]]:
        """Each figure of the row, with the numbers above it."""
        for cell, column in zip(cells, columns[1:], strict=True):
            if cell:
                own = numbers(grid.column(column, above).to_pandas())
                figure = number(cell)
                yield math.nan if figure is None else figure, own[~np.isnan(own)]

    if summary := _SUMMARY.fullmatch(name):
        names = grid.column(columns[0], above).to_pylist()
        # "Average delivery time" is an item among other phrases, if it is rated like them.
        phrase = plain(summary["rest"]) and sum(" " in each for each in names) * 2 > len(names)
        if name not in names and not name.endswith("?"):
            return not phrase or _are_worked_out(list(figures()))
    if len(above) < 5 or any(map(str.isdigit, name)) or not any(cells):
        return False
    # A sum, whatever the row is called, in whatever language.
    return all(
        total > own.max(initial=0) and math.isclose(total, own.sum(), rel_tol=1e-3)
        for total, own in figures()
    )


def _are_worked_out(figures: list[tuple[float, NDArray[Any]]]) -> bool:
    """Whether figures are unlike the ratings above them, or are their means."""
    return any(
        not len(own) or figure > 2 * max(own.max(), 5) or (figure % 1 and not (own % 1).any())
        for figure, own in figures
    ) or all(abs(figure - own.mean()) <= 0.051 for figure, own in figures)
