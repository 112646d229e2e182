"""The table of text that every file format becomes."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from judgecheck_core.model import limits
from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.log import ReadLog, some
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.spelling import number, numbers

HEADER_SEARCH_ROWS = 60
UNNAMED = "(unnamed)"
OTHER_KEYS = "(other keys)"
_RARE_KEY_RECORDS = 20
_RARE_KEYS_KEPT = 200
_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
_EMPTY = pa.scalar("", pa.large_string())
_SUMMARY = re.compile(
    r"(grand |overall )?(totals?|sum|summe|gesamt|mean|average|avg|mittelwert|moyenne|median|std"
    r"|stdev|sd|min|max|count)\b"
    r"(\W+(of|per|by|all|dev|(score|rating|label|value|item|judge|rater)s?)\b)*(?P<rest>[^\d_-]*)",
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
        return text(json.dumps(value, ensure_ascii=False, default=_for_json))
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    return "" if isinstance(value, float | np.floating) and math.isnan(value) else str(value)


def _for_json(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else str(value)


def text_frame(
    rows: Sequence[dict[str, Any]], lines: Sequence[int], file: str = "the table"
) -> pd.DataFrame:
    """A column for each key, except that a mass of rare keys shares one, as JSON text."""
    columns: dict[str, dict[int, Any]] = defaultdict(dict)
    for place, row in enumerate(rows):
        for name, value in row.items():
            columns[name][place] = value
    for parent, names in _rare_keys(columns, len(rows)).items():
        if len(names) > _RARE_KEYS_KEPT and not _may_be_ratings(parent, names, columns):
            _fold(parent, names, columns)
    limits.refuse_over(limits.GRID_CELLS, len(columns) * len(rows), f"cells in {file}")
    arrays = {text(name): _spread(cells, len(rows)) for name, cells in columns.items()}
    return _frame(arrays, pd.Index(lines, dtype=int))


def _rare_keys(columns: Mapping[str, dict[int, Any]], height: int) -> dict[str, list[str]]:
    """By their nearest parent that is not rare itself, such as "meta.", or "" for none."""
    most = min(_RARE_KEY_RECORDS, height // 20)
    rare = [name for name, cells in columns.items() if len(cells) <= most]
    parents = {name: [name[: dot.end()] for dot in re.finditer(r"\.", name)] for name in rare}
    holders: dict[str, set[int]] = defaultdict(set)
    for name in rare:
        for parent in parents[name]:
            holders[parent].update(columns[name])
    groups = defaultdict(list)
    for name in rare:
        parent = next((each for each in parents[name][::-1] if len(holders[each]) > most), "")
        if not _is_usual(name.removeprefix(parent)):
            groups[parent].append(name)
    return groups


def _may_be_ratings(parent: str, names: list[str], columns: Mapping[str, dict[int, Any]]) -> bool:
    """Whether these keys could be the raters, or the items, of a sparse crowd."""
    keys = set(map(plain, columns))
    rating_per_record = keys & set(NAMES["rater"]) and keys & {"label", "verdict"}
    if rating_per_record or parent.lower().endswith(("meta.", "metadata.")):
        return False
    values = [text(value) for name in names for value in columns[name].values()]
    if len(values) > len(names):
        return True
    # Keys that occur once are no shared items. Raters would share labels, or records.
    prose = len(set(values)) == len(values) and all(number(value) is None for value in values)
    alone = len({place for name in names for place in columns[name]}) == len(names)
    return not (prose or (alone and len(names) > limits.RATERS))


def _fold(parent: str, names: list[str], columns: dict[str, dict[int, Any]]) -> None:
    folded: dict[int, Any] = defaultdict(dict)
    for name in names:
        for place, value in columns.pop(name).items():
            folded[place][name.removeprefix(parent)] = value
    name = parent[:-1] or OTHER_KEYS
    while name in columns:
        name += f".{OTHER_KEYS}"
    columns[name] = folded


def _spread(cells: dict[int, Any], height: int) -> pa.Array:
    order = np.zeros(height, dtype=int)
    order[list(cells)] = np.arange(1, len(cells) + 1)
    return pa.array(["", *map(text, cells.values())], pa.large_string()).take(order)


def _frame(columns: Mapping[str, pa.Array], lines: "pd.Index[int]") -> pd.DataFrame:
    arrays = {name: pd.array(cells, dtype=_TEXT) for name, cells in columns.items()}
    return pd.DataFrame(arrays, index=lines, copy=False)


def from_frame(file: str, frame: pd.DataFrame) -> Table:
    if any(frame.index.names) or not _only_counts(frame):
        frame = frame.rename_axis([name or UNNAMED for name in frame.index.names]).reset_index()
    names = [text(name) for name in frame.columns]
    _require_distinct(file, names)
    columns: Iterable[Any]
    if len(names) > len(frame):
        columns = (list(map(text, column)) for column in frame.to_numpy(dtype=object).T)
    else:
        columns = (_as_text(column) for _, column in frame.items())
    arrays = (pa.array(column, pa.large_string()) for column in columns)
    return Table(
        file, _frame(dict(zip(names, arrays, strict=True)), pd.RangeIndex(1, len(frame) + 1))
    )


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


def under_header(file: str, grid: Grid, log: ReadLog) -> Table:
    """Find the table among a sheet's cells: titles above it, empty rows in it, totals below."""
    filled = grid.filled()
    rows, columns = np.arange(len(filled), dtype=np.int32), np.flatnonzero(filled.any(axis=0))
    if not (in_use := filled.any(axis=1)).all():
        rows = rows[in_use]
    if not len(rows):
        return Table(file, pd.DataFrame())
    start = _header_row([grid.row(row, columns) for row in rows[:HEADER_SEARCH_ROWS]])
    if start:
        log.note("title", file, "Above the header, so not data.", grid.lines[rows[:start]], start)
    header, body = rows[start], rows[start + 1 :]
    names = grid.row(header, columns)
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
    _require_distinct(file, list(kept.values()))
    cells = {name: grid.column(columns[place], body) for place, name in kept.items()}
    return Table(file, _frame(cells, pd.Index(grid.lines[_as_run(body) or body], copy=False)))


def _extent(row: list[str]) -> int:
    return max(place for place, cell in enumerate(row) if cell) + 1


def _is_usual(name: str) -> bool:
    spelt = plain(name)
    return any(spelt in names for names in NAMES.values())


def _header_row(rows: list[list[str]]) -> int:
    extents = list(map(_extent, rows))
    full = [n for n, row in enumerate(rows) if sum(map(bool, row)) >= max(2, extents[n] / 2)]
    if not full:
        return 0
    usual = Counter(extents[n] for n in full).most_common(1)[0][0]
    wide = [n for n in full if extents[n] >= usual]
    if any(map(_is_usual, rows[wide[0]])) and not _shares_values(rows[wide[0]], rows):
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
        if not sentence and not _is_total(name, cells, grid, body[: -count - 1], columns):
            break
        count += 1
    return count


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


def _require_distinct(file: str, names: list[str]) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{file} has more than one column named {some(twice)}. "
            "Give the table a header row, with a different name for each column."
        )
