"""Files, DataFrames and dicts in; a panel and its receipt out."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError, message_of
from judgecheck_core.model.messages import flag, joined
from judgecheck_core.model.options import Options
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.assembly.assemble import assemble, merged_names
from judgecheck_core.readers.assembly.fields import item_fields
from judgecheck_core.readers.formats.documents import tabulate
from judgecheck_core.readers.formats.memory import in_memory, is_grid
from judgecheck_core.readers.formats.sources import Source, read_paths, select
from judgecheck_core.readers.formats.tables import Table
from judgecheck_core.readers.gathered import Gathered, stacked
from judgecheck_core.readers.layouts.detect import Parsed, gather, parse
from judgecheck_core.readers.log import ReadLog, some
from judgecheck_core.readers.names import NAMES, plain

_MOST_PREVIEWS = 50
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
    return read_panel(read_paths(paths, roles), Settings().changed(carried | {**options}), tables)


def read_panel(
    sources: Sequence[Source], settings: Settings, tables: Sequence[Parsed] = ()
) -> Panel:
    log = ReadLog(settings.strict)
    name = "panel"
    if not tables or any(source.role is None for source in sources):
        name, sources = select(sources, log)
    gathered = Gathered(settings, log)
    gather([(each, s.role) for s in sources for each in parse(s, log)] + list(tables), gathered)
    if not any(map(len, gathered.ratings)):
        said = joined(" ", (f"{note.file}: " + note.message for note in log.notes[:5]))
        raise InputError(
            "No file holds ratings. "
            + said
            + " "
            + flag("label_key")
            + " names a column of labels."
        )

    fields = item_fields(gathered)
    rows, truth = _ratings_and_truth(gathered)
    panels = {}
    for criterion, (own, own_truth) in _by_criterion(rows, truth, gathered).items():
        try:
            panels[criterion] = assemble(name, own, own_truth, fields, gathered)
        except InputError as error:
            if len(own) == len(rows):
                raise
            message = (
                f"Criterion {criterion!r}: "
                + message_of(error)
                + " "
                + flag("criterion")
                + " reads one criterion alone."
            )
            raise InputError(message) from error
    _require_meaning(list(panels.values()), gathered)
    receipt = log.receipt()
    panels = {key: replace(panel, receipt=receipt) for key, panel in panels.items()}
    if len(panels) == 1:
        criterion, panel = next(iter(panels.items()))
        return replace(panel, criterion=criterion or None)
    return Panel.of_criteria(panels)


def preview(sources: Sequence[Source], rows: int = 5) -> dict[str, pd.DataFrame]:
    """The first rows of each file, before any column is given a part."""
    log, heads = ReadLog(), {}
    for source in select(sources, log)[1][:_MOST_PREVIEWS]:
        for content in parse(source, log):
            found = content if isinstance(content, Table) else tabulate(content, "wide", log)
            if found is not None:
                heads[found.file] = found.frame.head(rows).map(lambda cell: cell[:200])
    return heads


def _ratings_and_truth(gathered: Gathered) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = stacked(gathered.ratings, ())
    gathered.ratings.clear()
    for role in ("item", "rater"):
        rows = gathered.leave_out(rows, rows[role] == "", "malformed", f"No {role}.", fault=True)
    if rows.empty:
        raise InputError(
            "No row names both an item and a rater. See "
            + flag("item_key")
            + " and "
            + flag("judge_key")
            + "."
        )
    gold = pd.Series(False, rows.index)
    for role in ("rater", "kind"):
        if role in rows and (
            names := [n for n in rows[role].unique() if plain(n) in NAMES["truth"]]
        ):
            gold |= rows[role].isin(names)
    if gold.any() and not gold.all():
        gathered.truth.append(rows[gold].filter(["item", "label", "criterion", "line", "source"]))
        rows = gathered.leave_out(rows, gold, "truth", "Read as truth, which is not a rater.")
    truth = stacked(gathered.truth, ("item", "label"))
    return rows, gathered.leave_out(truth, truth["item"] == "", "malformed", "No item.", fault=True)


def _by_criterion(
    rows: pd.DataFrame, truth: pd.DataFrame, gathered: Gathered
) -> dict[str, tuple[pd.DataFrame, pd.DataFrame]]:
    wanted = gathered.settings.criterion
    if "criterion" not in rows or gathered.settings.criterion_key == "none":
        if wanted:
            raise InputError(
                flag("criterion")
                + ": these ratings have no criteria. See "
                + flag("criterion_key")
                + "."
            )
        return {"": (rows, truth)}
    stated = pd.concat([rows["criterion"], truth.get("criterion", pd.Series("", truth.index))])
    codes, names = merged_names(stated.astype(str), [])
    limits.refuse_over(
        limits.CRITERIA, len(names), "criteria", flag("criterion_key") + " none ignores them."
    )
    own, true = np.split(codes, [len(rows)])
    blank = names.index("") if "" in names else -1
    rated = [code for code in np.unique(own) if code != blank] or [blank]
    chosen = [code for code in rated if not wanted or names[code].casefold() == wanted.casefold()]
    listed = some((names[code] for code in rated), 12)
    if not chosen:
        raise InputError(flag("criterion") + f" must be one of {listed}, not {wanted!r}.")
    for side, of in ((rows, own), (truth, true)):
        if len(chosen) > 1 and (of == blank).any():
            file = gathered.files[side.loc[of == blank, "source"].iloc[0]]
            raise InputError(
                f"{file} has labels without a criterion, and the others are on {listed}. Add a "
                "criterion column to it, or say which one it is about with "
                + flag("criterion")
                + "."
            )
    message = "On a criterion that is not being read."
    gathered.leave_out(rows, ~np.isin(own, [*chosen, blank]), "other-criterion", message)
    gathered.leave_out(truth, ~np.isin(true, [*chosen, blank]), "other-criterion", message)
    return {
        names[code]: (rows[np.isin(own, [code, blank])], truth[np.isin(true, [code, blank])])
        for code in chosen
    }


def _never_differs(panel: Panel) -> bool:
    same = (panel.grid < 0) | (panel.grid == panel.grid.max(axis=1, keepdims=True))
    return bool(same.all() and (panel.ratings_per_item > 1).any())


def _require_meaning(panels: list[Panel], gathered: Gathered) -> None:
    settings = gathered.settings
    if not any((panel.grid >= 0).any() for panel in panels):
        notes = [note for note in gathered.log.notes if note.lines]
        said = joined(" ", (f"{note.file}: " + note.message for note in notes[:3]))
        raise InputError("No row holds a usable label. " + said)
    if gathered.rivals and not settings.label_key and all(map(_never_differs, panels)):
        raise InputError(
            "The raters never differ in the column read as labels, but do in "
            f"{some(gathered.rivals)}. "
            "Name the column of ratings with "
            + flag("label_key")
            + ", and any truth with "
            + flag("truth_key")
            + "."
        )
    labels = some(dict.fromkeys(label for panel in panels for label in panel.labels), 12)
    for setting, asked, found in (
        (flag("positive_label"), settings.positive_label, [panel.positive for panel in panels]),
        (flag("abstain"), settings.abstain, [panel.abstention for panel in panels]),
    ):
        if asked is not None and not any(found):
            raise InputError(
                setting + f" {asked!r} is not among the labels: {labels}. If it is a label that "
                "nobody gave, list the whole set with " + flag("labels") + "."
            )
