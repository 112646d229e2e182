"""Files, DataFrames and dicts in; a panel and its receipt out."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd
from numpy.typing import NDArray

from judgecheck_core.model.errors import InputError, message_of
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.messages import flag, with_flags
from judgecheck_core.model.options import Options
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.plan import TablePlan, stored_plan
from judgecheck_core.model.settings import Settings
from judgecheck_core.model.steps import counted, step
from judgecheck_core.readers.assembly.assemble import assemble
from judgecheck_core.readers.assembly.checklists import as_lines, is_checklist, line_fields
from judgecheck_core.readers.assembly.criteria import by_criterion, ratings_and_truth
from judgecheck_core.readers.assembly.execute import execute
from judgecheck_core.readers.assembly.fields import criterion_fields, item_fields
from judgecheck_core.readers.assembly.gathered import Gathered
from judgecheck_core.readers.assembly.order import on_whole_scales
from judgecheck_core.readers.assembly.systems import key_by_system
from judgecheck_core.readers.checks import (
    refuse_recurring_runs,
    require_keys,
    require_known_words,
    require_meaning,
    require_named,
)
from judgecheck_core.readers.doubts.files import file_doubts, settings_doubts
from judgecheck_core.readers.doubts.unfinished import unfinished_doubts
from judgecheck_core.readers.formats.memory import in_memory, is_grid
from judgecheck_core.readers.formats.sources import (
    CONFIG_NAME,
    Source,
    read_paths,
    select,
    unzipped,
)
from judgecheck_core.readers.formats.tables import Table
from judgecheck_core.readers.layouts.draft import Draft
from judgecheck_core.readers.layouts.planner import plan_parts
from judgecheck_core.readers.log import ReadLog, some
from judgecheck_core.readers.parts import Part, part_of, parts_of, with_exports_reconciled

InMemory = tuple[Table, str | None]
if TYPE_CHECKING:
    Series = pd.Series[Any]
else:
    Series = pd.Series
Location = str | os.PathLike[str]
Data = Location | pd.DataFrame | Mapping[Any, Any] | NDArray[Any] | Sequence[Any]


def load_panel(
    source: Data,
    *,
    truth: Data | Series | None = None,
    items: Location | pd.DataFrame | None = None,
    **options: Unpack[Options],
) -> Panel:
    """Read a panel from a folder, a zip, files, or data in memory.

    `source` is a path, a DataFrame, `{rater: labels}`, or a list of those; or an array with a row
    for each item and a column for each rater. `truth` is a path, a DataFrame or labels. Labels
    are `{item: label}` or a Series; or a list or an array, whose items are its places from 0.
    `items` is a table of the items' text and fields.

    The options are the command's flags, as in `scale="ordinal"`. The panel keeps them for
    `build_report`.
    """
    return load(source, truth, items, options)


def load(
    source: Data,
    truth: Data | Series | None,
    items: Data | None,
    options: Mapping[str, Any],
    all_rate: bool = False,
) -> Panel:
    sources, settings, tables, paths = collect(source, truth, items, options)
    panel = read_panel(sources, settings, tables, all_rate)
    doubts = [
        each
        for source in sources
        for file in unzipped(source)
        if PurePosixPath(file.name).name == CONFIG_NAME
        for each in settings_doubts(file, _path_of(file.name, paths), settings, panel.receipt.plan)
    ]
    return _with_doubts(panel, doubts, settings) if doubts else panel


def collect(
    source: Data, truth: Data | Series | None, items: Data | None, options: Mapping[str, Any]
) -> tuple[list[Source], Settings, list[InMemory], list[Path]]:
    """The files, the settings, the tables in memory, and the paths that were given."""
    several = isinstance(source, list | tuple) and not is_grid(source)
    parts = list(source) if several else [source]  # type: ignore[arg-type]
    given: list[tuple[Any, str | None]] = [(part, None) for part in parts]
    given += [
        (data, role) for role, data in (("truth", truth), ("items", items)) if data is not None
    ]
    paths, roles, tables = [], {}, []
    for place, (data, role) in enumerate(given, 1):
        if not isinstance(data, str | os.PathLike):
            name = role or ("ratings" if len(parts) == 1 else f"table {place}")
            tables.append((in_memory(name, data, role), role))
        elif role:
            roles[role] = Path(data)
        else:
            paths.append(Path(data))
    carried = {
        name: v for table, _ in tables for name, v in table.stated.get("options", {}).items()
    }
    settings, sources = Settings().changed(carried | {**options}), read_paths(paths, roles)
    return sources, settings, tables, paths


def _path_of(file: str, paths: Sequence[Path]) -> str:
    """A file's name starts with that of the folder that it was found in."""
    root, _, inner = file.partition("/")
    return next((str(path / inner) for path in paths if path.resolve().name == root), file)


@step("Reading the files")
def read_parts(
    sources: Sequence[Source], settings: Settings, tables: Sequence[InMemory] = ()
) -> tuple[str, list[Part]]:
    """The panel's name, and its tables."""
    require_known_words(settings)
    name = "panel"
    if not tables or any(source.role is None for source in sources):
        name, sources = select(sources)
    parts = [part for source in counted(sources, "File") for part in parts_of(source, settings)]
    parts += [part_of(table, role, settings, ReadLog()) for table, role in tables]
    return name, with_exports_reconciled(parts, settings)


def read_panel(
    sources: Sequence[Source],
    settings: Settings,
    tables: Sequence[InMemory] = (),
    all_rate: bool = False,
) -> Panel:
    """With `all_rate`, a name such as human does not set a rater apart from the others."""
    name, parts = read_parts(sources, settings, tables)
    gathered = Gathered(settings, ReadLog(settings.strict), people_by_name=not all_rate)
    drafts = planned(parts, settings, all_rate)
    refuse_recurring_runs(drafts)
    return panel_of_plans(name, drafts, parts, gathered)


def planned(parts: Sequence[Part], settings: Settings, all_rate: bool = False) -> list[Draft]:
    """The plans, unless a table or a setting makes no sense."""
    drafts = plan_parts(parts, settings, all_rate)
    require_keys(drafts, settings)
    for draft in drafts:
        if draft.stops and draft.problem:
            raise draft.problem
    return drafts


@step("Putting the panel together")
def panel_of_plans(
    name: str, drafts: Sequence[Draft], parts: Sequence[Part], gathered: Gathered
) -> Panel:
    """Carries the plans out on the parts, and audits the result."""
    plans = [each.plan() for each in drafts]
    kept = [
        plan
        for plan, draft in zip(plans, drafts, strict=True)
        if draft.departs
        or draft.stated.before_axes
        or plan.remarks_last
        or plan.before_axes
        or not plan.headers
    ]
    gathered.before_axes = any(plan.before_axes for plan in plans)
    gathered.settings = settings = replace(gathered.settings, plan=stored_plan(kept))
    _gather(parts, plans, drafts, gathered)
    panel = _assembled(name, gathered)
    require_named(drafts, panel, gathered)
    told = tuple(replace(each, reason=with_flags(each.reason)) for each in plans)
    doubts = [*(d for each in drafts for d in each.doubts), *gathered.doubts, *file_doubts(plans)]
    doubts = [*unfinished_doubts(gathered), *doubts]
    receipt = replace(gathered.log.receipt(), plan=told)
    return _with_doubts(replace(panel, receipt=receipt), doubts, settings)


def _with_doubts(panel: Panel, doubts: Sequence[Finding], settings: Settings) -> Panel:
    distinct = {each.id: each for each in reversed([*panel.receipt.doubts, *doubts])}
    standing = [each for each in reversed(distinct.values()) if each.id not in settings.accept]
    receipt = replace(panel.receipt, doubts=tuple(standing))
    criteria = {name: replace(part, receipt=receipt) for name, part in panel.criteria.items()}
    return replace(panel, receipt=receipt, criteria=criteria)


def _gather(
    parts: Sequence[Part], plans: Sequence[TablePlan], drafts: Sequence[Draft], gathered: Gathered
) -> None:
    log, replaced = gathered.log, any(part.given == "truth" for part in parts)
    for part, plan, draft in zip(parts, plans, drafts, strict=True):
        if plan.layout == "truth" and replaced and not part.given:
            plan = TablePlan(plan.file, "ignored", "The file given as truth takes its place.")
        execute(part, plan, gathered)
        for kind, message in draft.notes:
            log.note(kind, plan.file, message)
    if any(map(len, gathered.ratings)):
        return key_by_system(gathered)
    if problems := [each.problem for each in drafts if each.problem]:
        raise problems[0]
    if len(parts) == 1 and not parts[0].export and parts[0].table.frame.empty:
        raise InputError(f"{parts[0].file} holds no rows of ratings.")
    said = " ".join(f"{note.file}: {note.text}" for note in log.notes[:5])
    raise InputError(f"No file holds ratings. {said} {flag('label_key')} names a column of labels.")


def _assembled(name: str, gathered: Gathered) -> Panel:
    own_fields, fields = criterion_fields(gathered), item_fields(gathered)
    rows, truth = ratings_and_truth(gathered)
    if checklist := is_checklist(rows, gathered):
        fields, own_fields = line_fields(rows, fields, own_fields, gathered), pd.DataFrame()
        rows, truth = as_lines(rows), as_lines(truth)
    criteria, several = by_criterion(rows, truth, gathered)
    panels = {}
    for criterion, (own, own_truth) in criteria.items():
        try:
            described = _with_own(fields, own_fields, criterion)
            panels[criterion] = assemble(name, own, own_truth, described, gathered, several)
        except InputError as error:
            if len(own) == len(rows):
                raise
            remedy = f" {flag('criterion')} reads one criterion alone."
            raise InputError(f"Criterion {criterion!r}: " + message_of(error) + remedy) from error
    require_meaning(list(panels.values()), gathered)
    panels = on_whole_scales(panels)
    if assumed := [name for name, each in panels.items() if each.order_assumed]:
        of = f" of {some(assumed)}" * (len(panels) > 1)
        said = f"The numbers{of} are read as scores. For codes, say {flag('scale')} nominal."
        gathered.log.note("scores", gathered.files[0], said, count=0)
    if len(panels) > 1:
        return replace(Panel.of_criteria(panels), settings=gathered.settings)
    criterion, panel = next(iter(panels.items()))
    return replace(panel, criterion=criterion or None, checklist=checklist)


def _with_own(fields: pd.DataFrame, own: pd.DataFrame, criterion: str) -> pd.DataFrame:
    if own.empty or criterion.casefold() not in own.index.unique(1):
        return fields
    mine = own[own.index.get_level_values(1) == criterion.casefold()].droplevel(1)
    return mine.dropna(axis=1, how="all").combine_first(fields).astype(str)
