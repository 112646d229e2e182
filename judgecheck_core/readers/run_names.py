"""Which run a date or a name stands for, and the order of the runs."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import pairwise

import numpy as np
import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.spelling import NO_VERDICT, PLACEHOLDERS, label_key

_DATE = re.compile(
    r"\d{4}-\d\d|.*\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.*"
    r"|(?=.*(\d{4}|\d\D+\d\d)).*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*",
    re.IGNORECASE,
)
# Such as 1.2.10. A date with dots has a whole year, or two digits in every place.
_VERSION = re.compile(r"(?!\d\d\.\d\d\.\d\d$)\d{1,3}\.\d+\.\d{1,3}")
_SECONDS_SINCE_1970 = re.compile(r"(1\d{9})(\d{3}|\.\d+)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{2,4}\b")
_DATE_IN_A_NAME = re.compile(r"(?<!\d)\d\d?[-._]\d\d?[-._]20\d\d(?!\d)")
_FEWEST_ROWS_OF_A_RUN = 10
# Of the rows of a usual run.
_STRAY_SHARE = 0.25
_PAUSE_IN_A_BATCH, _PAUSE_IN_A_JOB = pd.Timedelta(minutes=1), pd.Timedelta(minutes=30)
_LONGEST_JOB = pd.Timedelta(hours=12)
_EARLIER = re.compile(r"(?<![a-z])(before|old|base(line)?|prev(ious)?)(?![a-z])", re.IGNORECASE)


def runs_among(fields: pd.DataFrame) -> dict[str, Ints]:
    """The rows of each run, where a field of the items says beyond doubt which that is."""
    named = {plain(str(name)): str(name) for name in fields}
    keys = [named[name] for name in NAMES["run"] if name in named]
    # A file that was added later may name its run in another column.
    keys.sort(key=lambda name: fields[name].hasnans)
    if not keys:
        return {}
    key, cells = keys[0], reduce(pd.Series.fillna, (fields[name] for name in keys))
    if cells.hasnans:
        return {}
    try:
        if strays(cells, key):
            return {}
        runs, order = runs_named(cells, key)
    except InputError:
        return {}
    codes = pd.Index(order).get_indexer(pd.Index(cells.map(runs)))
    return {run: np.flatnonzero(codes == code) for code, run in enumerate(order[: limits.RUNS + 1])}


def strays(cells: "pd.Series[str]", column: str) -> list[str]:
    """Placeholders such as n/a, and text in a few rows that is unlike the other runs' names."""
    sizes = cells[cells != ""].value_counts()
    unfilled = [each for each in sizes.index if label_key(each) in NO_VERDICT | PLACEHOLDERS]
    sizes = sizes.drop(unfilled)
    names = sizes.index.astype(str)
    dated = np.array([bool(_DATE.fullmatch(n) and not _VERSION.fullmatch(n)) for n in names], bool)
    dated[dated] = _parsed(list(names[dated]), day_first=False).notna()
    usual = dated if 2 * sizes[dated].sum() > sizes.sum() else names.str.contains(r"\d")
    odd = sizes[~usual & (sizes < _FEWEST_ROWS_OF_A_RUN)]
    if odd.empty or len(odd) == len(sizes):
        return unfilled
    rest = cells[cells.isin(names.difference(odd.index))]
    runs, order = runs_named(rest, column)
    # A run may be spelt in several ways, and one as large as the others is meant.
    spelt, few = set(map(plain, runs)), _STRAY_SHARE * len(rest) / len(order)
    return unfilled + [each for each in odd.index[odd < few] if plain(each) not in spelt]


def runs_named(cells: "pd.Series[str]", column: str) -> tuple[dict[str, str], list[str]]:
    """Each spelling's run, and the runs in order: by date, by number, or else as they come."""
    spellings = [str(each) for each in cells.unique()]
    if (times := _times(spellings, column)) is not None:
        # A time for each row is no run, but its day is.
        by_day = (
            len(cells) < _FEWEST_ROWS_OF_A_RUN * times.nunique() or times.nunique() > limits.RUNS
        )
        times = _starts(times, _PAUSE_IN_A_JOB) if by_day else _starts(times, _PAUSE_IN_A_BATCH)
        by_day |= times.normalize().nunique() == times.nunique()
        names = times.strftime("%Y-%m-%d" if by_day else "%Y-%m-%d %H:%M:%S")
        return dict(zip(spellings, names, strict=True)), sorted(set(names))
    first: dict[str, str] = {}
    runs = {each: first.setdefault(" ".join(each.casefold().split()), each) for each in spellings}
    return runs, in_order(list(first.values()), column)


def in_order(names: Sequence[str], column: str = "") -> list[str]:
    """By their numbers, where they differ in nothing else. A "before" or "baseline" comes first."""
    if len({re.sub(r"[\d.\s]+", "", each.casefold()) for each in names}) > 1:
        return sorted(names, key=lambda name: not _EARLIER.search(name))
    dates = {name: found[0] for name in names if (found := _DATE_IN_A_NAME.search(name))}
    if len(dates) == len(names):
        return _by_date(dates)
    order = sorted(names, key=_numbers)
    new_year = _new_year(order, column) if order != list(names) else 0
    return order[new_year:] + order[:new_year]


def _by_date(dates: dict[str, str]) -> list[str]:
    """The names stay as they come where the day could be the month."""
    with suppress(InputError):
        if (times := _times([re.sub(r"\D", "/", each) for each in dates.values()], "")) is not None:
            return [name for _, name in sorted(zip(times, dates, strict=True))]
    return list(dates)


def _numbers(name: str) -> list[int]:
    """A year counts first, wherever it stands."""
    numbers = [int(digits) for digits in re.findall(r"\d+", name)]
    return sorted(numbers, key=lambda number: not 2000 <= number < 2100)


def _new_year(order: list[str], column: str) -> int:
    """Among weeks such as 1, 2, 51 and 52, the place of the old year's first. Otherwise 0."""
    weeks = [_numbers(name) for name in order]
    named = re.search(r"week|wk|(?<![a-z])k?w(?![a-z])", f"{column} {order[0]}", re.IGNORECASE)
    if any(len(each) != 1 for each in weeks) or weeks[-1] > [53]:
        return 0
    if not (named or (weeks[0] == [1] and weeks[-1] >= [52])):
        return 0
    gaps = [after - before for (before,), (after,) in pairwise(weeks)]
    return next((place for place, gap in enumerate(gaps, 1) if gap > 40), 0)


def _starts(times: pd.DatetimeIndex, pause: pd.Timedelta) -> pd.DatetimeIndex:
    """What follows without a longer pause is one run, named for its start, unless it never ends."""
    ordered = pd.Series(times.unique().sort_values())
    starts = pd.DatetimeIndex(ordered[~(ordered.diff() <= pause)])
    started = starts[starts.searchsorted(times, side="right") - 1]
    return started if len(starts) > 1 and (times - started).max() < _LONGEST_JOB else times


def _times(spellings: list[str], column: str) -> pd.DatetimeIndex | None:
    if all(map(_SECONDS_SINCE_1970.fullmatch, spellings)):
        return pd.to_datetime([int(each[:10]) for each in spellings], unit="s", utc=True)
    if not all(map(_DATE.fullmatch, spellings)) or any(map(_VERSION.fullmatch, spellings)):
        return None
    pairs = [(int(m[1]), int(m[2])) for each in spellings if (m := _YEAR_LAST.match(each))]
    day_first, month_first = (any(pair[side] > 12 for pair in pairs) for side in (0, 1))
    orders = [day_first] if day_first != month_first or not pairs else [True, False]
    readings = [_parsed(spellings, first) for first in orders]
    # A date without a year is read as of the year 1.
    if readings[0].hasnans or readings[0].year.min() == 1:
        return None
    if not readings[0].equals(readings[-1]):
        raise InputError(
            f"In {column}, dates such as {spellings[0]!r} could have the day or the month "
            "first. Write them as 2026-03-31."
        )
    return readings[0]


def _parsed(spellings: list[str], day_first: bool) -> pd.DatetimeIndex:
    """NaT for what is no date. A date that starts with its year never has its day first."""
    times = pd.to_datetime(spellings, format="mixed", errors="coerce", utc=True)
    if not day_first:
        return times
    turned = pd.to_datetime(spellings, dayfirst=True, format="mixed", errors="coerce", utc=True)
    return turned.where([bool(_YEAR_LAST.match(each)) for each in spellings], times)
