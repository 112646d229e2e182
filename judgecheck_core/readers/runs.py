"""Files with a run or date column, as a panel for each run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace

import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError, SeveralRuns, message_of
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.settings import Settings
from judgecheck_core.model.steps import counted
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
from judgecheck_core.readers.run_names import in_order, runs_named, strays

_LONGEST_MONTH = 31


def run_columns(parts: Sequence[Part]) -> list[str]:
    """The columns whose names say that they name a run, the likeliest first."""
    found = {
        plain(name): name
        for part in _in_use(parts)
        for name in part.table.columns
        if plain(name) in NAMES["run"] and part.table.frame[name].nunique() > (len(parts) == 1)
    }
    return [found[name] for name in NAMES["run"] if name in found]


def spans_days(parts: Sequence[Part]) -> bool:
    """Whether the items are of one week or month, day by day, and no column names a run."""
    keys = run_columns(parts)
    if not keys or _names_runs(keys[0]):
        return False
    cells = pd.concat([p.table.frame[keys[0]] for p in _in_use(parts) if keys[0] in p.table.frame])
    names = runs_named(cells[cells != ""], keys[0])[1]
    days = pd.to_datetime(names, format="%Y-%m-%d", errors="coerce").dropna()
    return len(days) > 1 and (days.max() - days.min()).days < min(2 * len(days), _LONGEST_MONTH)


def _names_runs(column: str) -> bool:
    return plain(column) in NAMES["run"][:5]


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
    if not run_key and (settings.files_are == "run" or not _names_runs(key)):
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
    _require_runs(columns, strays(cells, key))
    runs, order = runs_named(cells, key)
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


def _require_runs(columns: dict[Part, str], unnamed: list[str]) -> None:
    for part, name in columns.items():
        cells = part.table.frame[name]
        if len(lacking := cells[cells.isin(["", *unnamed])]):
            said = [each for each in lacking.unique() if each]
            instead = f" They say {some(said)}, which is unlike the other runs' names." * bool(said)
            raise InputError(
                f"{part.file}: {len(lacking):,} rows have no {name}, from line {lacking.index[0]}."
                f"{instead} Fill it in, or remove them."
            )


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
    runs = runs_named(pd.concat([each[each != ""] for each in cells.values()]), key)[0]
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
    for name, parts in counted(runs.items(), "Run"):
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
