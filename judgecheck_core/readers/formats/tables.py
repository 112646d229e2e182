"""The table of text that every file format becomes."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.spelling import number

UNNAMED = "(unnamed)"
# Joins the parts of a name from two header rows.
BETWEEN_HEADERS = " / "
OTHER_KEYS = "(other keys)"
_RARE_KEY_RECORDS = 20
_RARE_KEYS_KEPT = 200
_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


@dataclass(frozen=True, eq=False)
class Table:
    """Trimmed text, "" for an empty cell, indexed by line number."""

    file: str
    frame: pd.DataFrame
    # Why it is not read unless the user asks for it, as with a hidden sheet.
    aside: str = ""
    # What the file says of itself: a frame from Panel.to_frame, or Parquet's metadata.
    stated: Mapping[str, Any] = field(default_factory=dict)
    # The rows that name its columns. 0 where a saved plan has read two such rows as one.
    headers: int = 1

    @cached_property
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
    # An object that some records lack is no column of its own.
    parents = {name[: dot.start()] for name in columns for dot in re.finditer(r"\.", name)}
    for name in parents & columns.keys():
        if all(value is None for value in columns[name].values()):
            del columns[name]
    for parent, names in _rare_keys(columns, len(rows)).items():
        if len(names) > _RARE_KEYS_KEPT and not _may_be_ratings(parent, names, columns):
            _fold(parent, names, columns)
    limits.refuse_over(limits.GRID_CELLS, len(columns) * len(rows), f"cells in {file}")
    arrays = {text(name): _spread(cells, len(rows)) for name, cells in columns.items()}
    return frame_of(arrays, pd.Index(lines, dtype=int))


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
        if not is_usual(name.removeprefix(parent)):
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


def frame_of(columns: Mapping[str, pa.Array], lines: "pd.Index[int]") -> pd.DataFrame:
    arrays = {name: pd.array(cells, dtype=_TEXT) for name, cells in columns.items()}
    return pd.DataFrame(arrays, index=lines, copy=False)


def from_frame(file: str, frame: pd.DataFrame) -> Table:
    if any(frame.index.names) or not _only_counts(frame):
        frame = frame.rename_axis([name or UNNAMED for name in frame.index.names]).reset_index()
    levels = (name if isinstance(name, tuple) else [name] for name in frame.columns)
    names = [BETWEEN_HEADERS.join(filter(None, map(text, parts))) for parts in levels]
    require_distinct(file, names)
    columns: Iterable[Any]
    if len(names) > len(frame):
        columns = (list(map(text, column)) for column in frame.to_numpy(dtype=object).T)
    else:
        columns = (_as_text(column) for _, column in frame.items())
    arrays = (pa.array(column, pa.large_string()) for column in columns)
    return Table(
        file, frame_of(dict(zip(names, arrays, strict=True)), pd.RangeIndex(1, len(frame) + 1))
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


def is_usual(name: str) -> bool:
    spelt = plain(name)
    return any(spelt in names for names in NAMES.values())


def require_distinct(file: str, names: list[str]) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"{file} has more than one column named {some(twice)}. "
            "Give the table a header row, with a different name for each column."
        )
