"""The columns that could hold labels, and how much their names say for that."""

import re

from judgecheck_core.model import limits
from judgecheck_core.readers.layouts.draft import Draft, Known
from judgecheck_core.readers.layouts.headers import OF_LABELS
from judgecheck_core.readers.layouts.profile import Column
from judgecheck_core.readers.names import (
    DERIVED,
    DESCRIPTIVE,
    MEASURE,
    SUMMARY_LIKE,
    axis_named,
    names_a_person,
    plain,
    spaced,
)

# The evidence that a column needs to be read as labels, and to be asked about.
ENOUGH, CLOSE = 2.0, 1.5
_NO_RATERS = re.compile(r"(label|gold|truth|meta|metadata|(.*\.)?error)\.", re.IGNORECASE)


def is_bare(column: Column) -> bool:
    """Whether it is called just label, score or the like."""
    return not column.header.stem and column.header.aspect in OF_LABELS


def name_evidence(column: Column, known: Known) -> float:
    stem, aspect, name = column.header.stem, column.header.aspect, column.name
    if plain(name) in known.raters:
        return ENOUGH
    if (MEASURE.search(column.words) and not name.endswith("?")) or _NO_RATERS.match(name):
        return -ENOUGH
    axis = "criterion" if plain(stem) in known.criteria else axis_named(stem)
    if aspect == "reply":
        return 1 if axis == "rater" else -0.5 if stem else 0.25
    if axis in ("rater", "criterion") or is_bare(column):
        return ENOUGH
    if (axis == "run" and re.search(r"\d", stem)) or (aspect and plain(stem) == "model"):
        return 0
    return -1 if DESCRIPTIVE.search(spaced(stem)) else 0.5 * (aspect in ("verdict", "score"))


def candidates(draft: Draft, nested: bool = False) -> list[Column]:
    """The columns that could hold labels. With `nested`, those inside cells of JSON."""
    columns = draft.free()
    if nested:
        inner = (draft.profile[name] for name in draft.profile.paths())
        columns = [each for each in inner if each.header.aspect in OF_LABELS]
        columns = [each for each in columns if each.header.aspect or axis_named(each.header.stem)]
    columns = [each for each in columns if not each.is_prose]
    # Such a summary may be what the people settled on, which `_without_restatements` finds out.
    people = sum(names_a_person(each.name) for each in columns) > 1
    settled = [c for c in columns if people and SUMMARY_LIKE.fullmatch(plain(c.name))]
    columns = [each for each in columns if each in settled or not DERIVED.search(each.words)]
    stated = [draft.profile[name] for name in draft.having("label", "ratings")]
    stems = {plain(c.header.stem) for c in (*columns, *stated) if c.header.aspect in OF_LABELS[:3]}

    def stands_alone(column: Column) -> bool:
        """Such as `GPT-4o OK?` or `factual_error`, which tell of no other column's calls."""
        stem, aspect, own = plain(column.header.stem), column.header.aspect, column.labels
        rates = own.are_binary if aspect in ("status", "error") else len(own.numbers) > 2
        named = axis_named(column.name) == "criterion" or "" not in stems
        return bool(rates and named and stem and stem not in stems and aspect != "confidence")

    found = [each for each in columns if each.header.aspect in OF_LABELS or stands_alone(each)]
    limits.refuse_over(limits.RATERS, len(found), f"rater columns in {draft.file}")
    return found
