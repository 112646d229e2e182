"""Files with a run or date column, as a panel for each run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.errors import InputError, SeveralRuns, message_of
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.assembly.gathered import Gathered
from judgecheck_core.readers.exports.rows import ITEM
from judgecheck_core.readers.formats.tables import stem
from judgecheck_core.readers.layouts.draft import Draft
from judgecheck_core.readers.layouts.headers import header_of
from judgecheck_core.readers.layouts.planner import holds_ratings, plan_parts
from judgecheck_core.readers.load import panel_of_plans, planned
from judgecheck_core.readers.log import ReadLog, some
from judgecheck_core.readers.names import NAMES, TRUTH_LIKE, plain
from judgecheck_core.readers.parts import Part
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


def run_columns(parts: Sequence[Part]) -> list[str]:
    """The columns whose names say that they name a run, the likeliest first."""
    found = {
        plain(name): name
        for part in _in_use(parts)
        for name in part.table.columns
        if plain(name) in NAMES["run"] and part.table.frame[name].nunique() > (len(parts) == 1)
    }
    return [found[name] for name in NAMES["run"] if name in found]


def runs_among(fields: pd.DataFrame) -> dict[str, Ints]:
    """The rows of each run, where a field of the items says beyond doubt which that is."""
    named = {plain(str(name)): str(name) for name in fields}
    keys = [named[name] for name in NAMES["run"] if name in named]
    # A file that was added later may name its run in another column.
    if not keys or (cells := fields[keys].bfill(axis=1)[key := keys[0]]).hasnans:
        return {}
    try:
        if _strays(cells, key):
            return {}
        runs, order = _runs(cells, key)
    except InputError:
        return {}
    codes = pd.Index(order).get_indexer(pd.Index(cells.map(runs)))
    return {run: np.flatnonzero(codes == code) for code, run in enumerate(order[: limits.RUNS + 1])}


def _in_use(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if not part.table.aside]


def split_runs(parts: Sequence[Part], settings: Settings) -> dict[str, Panel]:
    """Oldest first. Ratings that name no run are one of their own. Other files serve every run."""
    run_key = settings.run_key
    key = run_key or next(iter(run_columns(parts)), "")
    columns = {
        part: name
        for part in _in_use(parts)
        for name in part.table.columns
        if key and plain(name) == plain(key)
    }
    if run_key and not columns:
        raise InputError(f"No column is named {key!r}. Name one with {flag('run_key')}.")
    if not run_key and (
        settings.files_are == "run" or not key or plain(key) not in NAMES["run"][:5]
    ):
        drafts = plan_parts(parts, settings) if key else planned(parts, settings)
        if panels := _by_names(drafts, settings, bool(key)):
            return panels
    if not key:
        raise NoRuns(
            f"No column names the run or its date. Name one with {flag('run_key')}, say "
            f"{flag('files_are')} run if each file or sheet is one, or give two or more panels."
        )
    columns = _of_the_runs(columns, key)
    cells = pd.concat([part.table.frame[name] for part, name in columns.items()])
    _require_runs(columns, _strays(cells, key))
    runs, order = _runs(cells, key)
    of_rows = {part: part.table.frame[name].map(runs) for part, name in columns.items()}
    rated = {run for part in _of_ratings(columns) for run in of_rows[part].unique()}
    order = [run for run in order if run in rated]
    limits.refuse_over(limits.RUNS, len(order), f"runs in {key}")
    keyed = replace(settings, role=settings.role | dict.fromkeys(columns.values(), "run"))
    drafts, panels = planned(parts, keyed), {}
    alone = {each: _run_of(each) for each in drafts if each.part not in columns}
    later = [run for run in alone.values() if run and run not in order]
    for run in in_order([*order, *dict.fromkeys(later)]) if later else order:
        own = {
            draft: _rows(part, of_rows[part] == run) if part in columns else part
            for draft, part in zip(drafts, parts, strict=True)
            if ((of_rows[part] == run).any() if part in columns else alone[draft] in (None, run))
        }
        panels[run] = _of_one_run(run, own, settings)
    return panels


def _require_runs(columns: dict[Part, str], strays: list[str]) -> None:
    for part, name in columns.items():
        cells = part.table.frame[name]
        if len(lacking := cells[cells.isin(["", *strays])]):
            said = [each for each in lacking.unique() if each]
            instead = f" They say {some(said)}, which is unlike the other runs' names." * bool(said)
            raise InputError(
                f"{part.file}: {len(lacking):,} rows have no {name}, from line {lacking.index[0]}."
                f"{instead} Fill it in, or remove them."
            )


def _strays(cells: "pd.Series[str]", column: str) -> list[str]:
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
    runs, order = _runs(rest, column)
    # A run may be spelt in several ways, and one as large as the others is meant.
    spelt, few = set(map(plain, runs)), _STRAY_SHARE * len(rest) / len(order)
    return unfilled + [each for each in odd.index[odd < few] if plain(each) not in spelt]


def _run_of(draft: Draft) -> str | None:
    """None for a file that serves every run, such as one of truth."""
    by_columns = any("run" in each.place for each in draft.columns.values())
    own = holds_ratings(draft) and not by_columns
    return draft.place.get("run") or (stem(draft.file) if own else None)


class NoRuns(InputError):
    """Nothing in the files names a run."""


def _by_names(drafts: Sequence[Draft], settings: Settings, dated: bool) -> dict[str, Panel]:
    """The runs that the names of files, sheets or columns give."""
    places = [p for each in drafts for p in (each.place, *(c.place for c in each.columns.values()))]
    named = [each["run"] for each in places if "run" in each]
    if not named or (dated and any(_run_of(e) not in (None, *named) for e in drafts)):
        return {}
    others = filter(None, map(_run_of, drafts))
    kept = [each for each in settings.run_folders if each in named]
    order = in_order(list(dict.fromkeys([*kept, *named, *others])))
    limits.refuse_over(limits.RUNS, len(order), "runs")
    panels = {}
    for run in order:
        own = [copy(each) for each in drafts if _run_of(each) in (None, run)]
        for draft in own:
            columns = draft.columns.values()
            draft.columns = {c.name: c for c in columns if c.place.get("run", run) == run}
        panels[run] = _of_one_run(run, {each: each.part for each in own}, settings)
    return panels


def _of_one_run(name: str, parts: dict[Draft, Part], settings: Settings) -> Panel:
    gathered = Gathered(settings, ReadLog(settings.strict), one_run=True)
    with in_run(name):
        return panel_of_plans(name, list(parts), list(parts.values()), gathered)


def _of_ratings(columns: dict[Part, str]) -> list[Part]:
    own = [p for p in columns if not (p.given or TRUTH_LIKE.fullmatch(stem(p.file)))]
    return own or list(columns)


def _of_the_runs(columns: dict[Part, str], key: str) -> dict[Part, str]:
    """In a file of truth, a date may be that of the labelling. Then it names no run."""
    own, cells = _of_ratings(columns), {p: p.table.frame[name] for p, name in columns.items()}
    if len(own) == len(columns):
        return columns
    runs = _runs(pd.concat([each[each != ""] for each in cells.values()]), key)[0]
    rated = {runs.get(cell) for part in own for cell in cells[part].unique()}
    return {
        part: name
        for part, name in columns.items()
        if part in own or cells[part].map(runs).isin(rated).mean() >= 0.5
    }


@contextmanager
def in_run(name: str) -> Iterator[None]:
    """An error says which run it is about."""
    try:
        yield
    except InputError as error:
        kind = SeveralRuns if isinstance(error, SeveralRuns) else InputError
        raise kind(f"Run {name}: {message_of(error)}") from error


def read_runs(runs: Mapping[str, Sequence[Part]], settings: Settings) -> dict[str, Panel]:
    """A table with the columns of an earlier run's only table is read by the same plan."""
    panels, plans = {}, dict[tuple[str, ...], Draft]()
    for name, parts in runs.items():
        columns = tuple(parts[0].table.columns) if len(parts) == 1 and not parts[0].export else ()
        if columns in plans:
            drafts = [copy(plans[columns])]
            drafts[0].part = parts[0]
        else:
            with in_run(name):
                drafts = planned(parts, settings)
            if columns and not drafts[0].doubts:
                plans[columns] = drafts[0]
        panels[name] = _of_one_run(name, {each: each.part for each in drafts}, settings)
    return panels


def scores_beside(panel: Panel) -> tuple[str, ...]:
    """The columns that hold the judges' scores, where their verdicts were read."""
    if panel.criteria or panel.values is not None:
        return ()
    found = []
    for plan in panel.receipt.plan:
        stems = {header_of(name).stem for name in plan.having("label", "ratings")}
        headers = {name: header_of(name) for name in plan.having("field")}
        found += [n for n, each in headers.items() if each.aspect == "score" and each.stem in stems]
    return tuple(dict.fromkeys(found))


def _rows(part: Part, wanted: "pd.Series[bool]") -> Part:
    export, kept = part.export, wanted.to_numpy()
    if export:
        fields = export.fields[kept]
        ratings, truth = (
            each[each["item"].isin(fields[ITEM])] if len(each) else each
            for each in (export.ratings, export.truth)
        )
        export = replace(export, fields=fields, ratings=ratings, truth=truth)
    return replace(
        part,
        table=replace(part.table, frame=part.table.frame[kept]),
        export=export,
    )


def _runs(cells: "pd.Series[str]", column: str) -> tuple[dict[str, str], list[str]]:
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
