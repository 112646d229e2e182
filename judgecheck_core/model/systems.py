"""Which system under test each item belongs to, and which question it answers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.panel import Panel

PAIR_FIELDS = ("system_first", "system_second")


@dataclass(frozen=True, eq=False)
class Lineup:
    """Each array has a code for every item. An item without a system has MISSING."""

    names: tuple[str, ...]
    systems: Ints
    # For pairwise items, the system that the first is held against.
    opponents: Ints | None
    questions: Ints
    question_ids: tuple[str, ...]


def system_fields(panel: Panel) -> tuple[str, ...]:
    """The items' fields that name their systems."""
    if panel.pairwise and set(PAIR_FIELDS) <= set(panel.fields):
        return PAIR_FIELDS
    wanted = (panel.settings.system or "system").casefold()
    return tuple(str(name) for name in panel.fields if str(name).casefold() == wanted)[:1]


def lineup_of(panel: Panel) -> Lineup | None:
    if not (fields := system_fields(panel)):
        return None
    given = pd.concat([panel.fields[name].str.strip().replace("", None) for name in fields])
    codes, names = pd.factorize(given, sort=True)
    sides = np.split(codes, len(fields))
    questions, ids = pd.factorize(_question_ids(panel, fields), sort=True)
    return Lineup(tuple(names), sides[0], sides[1] if sides[1:] else None, questions, tuple(ids))


def _question_ids(panel: Panel, fields: tuple[str, ...]) -> "pd.Series[str]":
    """A question_id field, or else the item's id without the names of its systems."""
    if "question_id" in panel.fields and panel.fields["question_id"].notna().all():
        return panel.fields["question_id"]
    ids = panel.items.tolist()
    for field in reversed(fields):
        systems = panel.fields[field].fillna("").str.strip().tolist()
        ids = [item.removesuffix(f"/{own}") for item, own in zip(ids, systems, strict=True)]
    return pd.Series(ids)
