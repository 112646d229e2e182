"""Which system under test each item belongs to, and which question it answers."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.panel import Panel

SYSTEM, QUESTION = "system", "question_id"
PAIR_FIELDS = ("system_first", "system_second")
SHORT_NAME = re.compile(r"[\w./:-]{1,40}( [\w./:-]{1,20}){0,2}")
_PROMPT = re.compile(r"you('re| are) |(\S+\s+){7}|.*\n", re.IGNORECASE)
WHOLE_NUMBER = r"^(-?(?:0|[1-9][0-9]*))[.,]0+$"
_NO_NAME = r"(?:|nan|#?n/a|<na>|#(?:div/0|value|ref)!)"
_SAMPLE = 1000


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
    named = panel.settings.system
    found = _spellings(panel, named or SYSTEM)
    return tuple(name for name in found if named or not holds_prompts(panel.fields[name]))[:1]


def holds_prompts(column: "pd.Series[str]") -> bool:
    """A column named system often holds the system prompt, which names nothing."""
    values = [each for each in column.dropna().unique()[:_SAMPLE] if each]
    return 2 * sum(bool(_PROMPT.match(each)) for each in values) > len(values)


def _as_in_ids(name: str) -> str:
    return re.sub(WHOLE_NUMBER, r"\1", name)


def one_spelling(names: "pd.Series[str]") -> "pd.Series[str]":
    """As in ids, 1 and 1.0 are one. A version that is always written 1.0 stays so."""
    spellings = sorted(names.dropna().unique(), key=len, reverse=True)
    shortest = {_as_in_ids(each): each for each in spellings}
    return names.map({each: shortest[_as_in_ids(each)] for each in spellings}).astype(str)


def _spellings(panel: Panel, name: str) -> list[str]:
    """Each file may spell a column in its own way."""
    bare = [re.sub(r"[\W_]+", "", str(each).casefold()) for each in (name, *panel.fields)]
    return [str(each) for each, own in zip(panel.fields, bare[1:], strict=True) if own == bare[0]]


def _field(panel: Panel, name: str) -> "pd.Series[str]":
    values = pd.Series(None, panel.fields.index, dtype=str)
    for spelling in _spellings(panel, name):
        values = values.fillna(panel.fields[spelling])
    return values


def _systems(panel: Panel, name: str) -> "pd.Series[str]":
    """Where only the truth has the column, the other items' ids may end in the same names."""
    given = _field(panel, name).str.strip()
    given = one_spelling(given.mask(given.str.fullmatch(_NO_NAME, case=False)))
    for system in sorted(given.dropna().unique(), key=len, reverse=True) if given.hasnans else ():
        endings = (f"/{system}", f"/{_as_in_ids(system)}")
        given = given.mask(given.isna() & panel.items.str.endswith(endings), system)
    return given


def lineup_of(panel: Panel) -> Lineup | None:
    if not (fields := system_fields(panel)):
        return None
    given = [_systems(panel, name) for name in fields]
    codes, names = pd.factorize(pd.concat(given), sort=True)
    sides = np.split(codes, len(fields))
    questions, ids = pd.factorize(_question_ids(panel, given), sort=True)
    return Lineup(tuple(names), sides[0], sides[1] if sides[1:] else None, questions, tuple(ids))


def _question_ids(panel: Panel, sides: list["pd.Series[str]"]) -> "pd.Series[str]":
    """A question_id field, or else the item's id without the names of its systems."""
    if (given := _field(panel, QUESTION)).notna().all():
        # As in ids, 1 and 1.0 are one.
        return given.str.replace(r"^(\d+)\.0+$", r"\1", regex=True)
    ids = panel.items.tolist()
    for side in reversed(sides):
        systems = side.fillna("").tolist()
        ids = [_without(item, own) for item, own in zip(ids, systems, strict=True)]
    return pd.Series(ids)


def _without(item: str, system: str) -> str:
    if item.endswith(ending := f"/{system}") or item.endswith(ending := f"/{_as_in_ids(system)}"):
        return item.removesuffix(ending)
    return item.removeprefix(f"{system}/")
