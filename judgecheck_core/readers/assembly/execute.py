"""Carries out a table's plan. Nothing here guesses."""

from dataclasses import replace
from itertools import takewhile

import numpy as np
import pandas as pd

from judgecheck_core.model.frames import FIELD_MARK, STATED
from judgecheck_core.model.plan import ROLES, SINGLE_ROLES, ColumnPlan, Role, TablePlan
from judgecheck_core.model.ratings import SKIPPED
from judgecheck_core.model.results import FileRead
from judgecheck_core.model.systems import SYSTEM
from judgecheck_core.readers.assembly.gathered import BY_CRITERION, Gathered
from judgecheck_core.readers.assembly.pairwise import Pairs
from judgecheck_core.readers.exports import Export
from judgecheck_core.readers.exports.rows import ITEM
from judgecheck_core.readers.formats.nested import dug
from judgecheck_core.readers.formats.tables import UNNAMED, stem
from judgecheck_core.readers.names import (
    MIRRORED,
    ORDERS,
    RESPONDENT,
    names_a_person,
    plain,
    spaced,
)
from judgecheck_core.readers.parts import Part
from judgecheck_core.readers.spelling import composite_ids

_OF_A_RATING = SINGLE_ROLES - {"weight", "system-a", "system-b"}
_OF_A_CALL = {"reasoning", "confidence", "status", "error", "kind", "vendor", "model"}


def execute(part: Part, plan: TablePlan, gathered: Gathered) -> None:
    log = gathered.log
    if plan.layout == "ignored":
        log.note("passed-over", plan.file, plan.reason)
        return
    log.adopt(part.notes, of_ratings=plan.layout not in ("truth", "items"))
    if part.probes is not None:
        gathered.probes = part.probes
        return
    if part.export:
        _export(part.export, plan, gathered)
    elif part.table.frame.empty:
        gathered.silent_raters.append(plan.rater or plan.file)
        log.note("empty", plan.file, "An empty file: a rater without labels.")
        return
    else:
        frame = part.table.frame
        frame = frame.assign(
            **{c.name: dug(frame, c.name) for c in plan.columns if c.name not in frame}
        )
        frame.attrs = {STATED: True} if "columns" in part.table.stated else {}
        turned = plan.layout == "raters-as-rows"
        _long_rows(*(_turned(frame, plan) if turned else (frame, plan)), gathered)
    log.files.append(_in_brief(plan))


def _beside(
    frame: pd.DataFrame, plan: TablePlan, of: str | None = None
) -> dict[str, "pd.Series[str]"]:
    """By role, the columns that say something of every rating, or of one rater's."""
    return {c.role: frame[c.name] for c in plan.columns if c.role in _OF_A_RATING and c.of == of}


def _long_rows(frame: pd.DataFrame, plan: TablePlan, gathered: Gathered) -> None:
    """A row for each label, with its place on every axis: from a column, or else from a name."""
    file, item = plan.file, plan.having("item")
    ids = composite_ids([frame[n] for n in item]) if item else _numbered(frame, plan.remarks_last)
    if item[1:] and plain(item[-1]) == plain(gathered.settings.system or SYSTEM):
        questions = composite_ids([frame[name] for name in item[:-1]])
        gathered.answers.append(pd.DataFrame({"item": ids, "question": questions}))
    named = {"rater": plan.rater or file} | {str(a): part for a, part in plan.place.items()}
    rows = pd.DataFrame({"item": ids, **named, **_beside(frame, plan)})
    asked = any(
        RESPONDENT.search(spaced(name)) for name in plan.having("rater") if "\0item" in frame
    )
    if plan.having("rater") and "kind" not in rows and (asked or names_a_person(stem(file))):
        rows["kind"] = "human"
    if plan.true_rater:
        gathered.true_rater = plan.true_rater
    fields = _fields(frame, plan, gathered)
    pairs = Pairs(frame, plan, gathered.settings.map) if plan.having("system-a") else None
    if pairs:
        rows, fields = pairs.rows(rows), pairs.fields(fields)
    elif "flipped" in rows:
        marks = rows.filter(["flipped", "inconsistent"])
        rows[marks.columns] = marks.where(marks.apply(lambda c: c.str.lower()) == "true", "")
    gathered.pairwise |= "flipped" in rows
    described = plan.layout in ("truth", "items")
    criteria = plan.having("criterion") if len(fields.columns) else []
    keyed = {BY_CRITERION: frame[criteria[-1]]} if criteria else {}
    gathered.add_fields(file, rows["item"], fields.assign(**keyed), spare=not described)
    if plan.layout in ("long", "pairwise") and not plan.having("label", "ratings"):
        gathered.add_ratings(file, rows.assign(label=""))
    for column in plan.columns:
        if column.role not in ("label", "ratings", "truth"):
            continue
        place, cells = _place_of(column, plan), frame[column.name]
        cells = pairs.oriented(cells, place.get("order") == MIRRORED) if pairs else cells
        own = rows.assign(label=cells, **place, **_beside(frame, plan, column.name))
        if pairs and ORDERS.get(place.get("order", "")):
            own["flipped"] = own["flipped"].map({"": "yes", "yes": ""})
        if SYSTEM in place and column.role != "truth":
            gathered.add_fields(file, own["item"], own[[SYSTEM]])
        _add(own, column, plan, frame, gathered)


def _place_of(column: ColumnPlan, plan: TablePlan) -> dict[str, str]:
    """Without a place, a column is named for its rater or, among several, for its criterion."""
    several = bool(plan.having(column.role)[1:])
    place = {str(axis): part for axis, part in column.place.items()}
    if column.role == "ratings":
        lone = not several and not plan.having("label")
        return (
            {"rater": column.name} | place | ({"rater": plan.rater} if lone and plan.rater else {})
        )
    return place or ({"criterion": column.name} if several else {})


def _passed_over(truth: pd.DataFrame) -> "pd.Series[bool]":
    """The gaps in a weighted queue that was filled in from the top. A list that is mostly gaps
    was not."""
    filled = truth["label"] != ""
    gaps = filled[::-1].cummax()[::-1] & ~filled & (truth["weight"] != "")
    return gaps & (gaps.sum() < filled.sum())


def _add(
    rows: pd.DataFrame, column: ColumnPlan, plan: TablePlan, frame: pd.DataFrame, gathered: Gathered
) -> None:
    file = plan.file
    if column.role == "truth":
        known = rows.filter(["item", "criterion", SYSTEM, "label"])
        for weight in plan.having("weight"):
            known["weight"] = frame[weight]
            if plan.layout != "truth":
                gathered.log.note("column", file, f"{weight!r} is read as the truth's weight.")
        if plan.layout == "truth" and "origin" in frame:
            known["origin"] = frame["origin"]
        elif plan.layout == "truth" and "weight" in known:
            known["origin"] = np.where(_passed_over(known), SKIPPED, "")
        gathered.add_truth(file, known if plan.layout == "truth" else known[known["label"] != ""])
    elif column.role == "ratings" and plan.having("label"):
        # Beside a row for each rater, it repeats itself, and the rows' details are not its own.
        details = _OF_A_CALL - _beside(frame, plan, column.name).keys()
        gathered.add_ratings(
            file, rows.drop(columns=list(details), errors="ignore").drop_duplicates()
        )
    else:
        unrated = plan.having("truth") and (blank := rows["rater"] == "").any()
        gathered.add_ratings(file, rows[~blank | (rows["label"] != "")] if unrated else rows)


def _fields(frame: pd.DataFrame, plan: TablePlan, gathered: Gathered) -> pd.DataFrame:
    """A column that names the model is one too: it may be the system that was judged."""
    item, system = plan.having("item"), plain(gathered.settings.system or SYSTEM)
    parts = item if item[1:] or plan.having("system-a") else []
    models = plan.having("model") if plan.having("rater") and STATED not in frame.attrs else []
    names = {*plan.having("field", "system"), *parts, *models}
    renamed = {name: SYSTEM for name in plan.having("system") if plain(name) != system}
    fields = frame[[name for name in frame.columns if name in names]]
    fields = fields.rename(columns=lambda name: renamed.get(name, name.removesuffix(FIELD_MARK)))
    return fields.assign(**{str(a): part for a, part in plan.place.items() if a != "criterion"})


def _turned(frame: pd.DataFrame, plan: TablePlan) -> tuple[pd.DataFrame, TablePlan]:
    """A table whose columns are the items, as one with a row for each label."""
    listed = {each.name: each.place for each in plan.columns}
    every = pd.DataFrame([listed.get(name, {"item": name}) for name in frame.columns], dtype=str)
    places = every.set_axis(frame.columns).dropna(how="all")
    kept = [each for each in plan.columns if each.role in _OF_A_RATING]
    long = frame[[each.name for each in kept]].iloc[np.repeat(np.arange(len(frame)), len(places))]
    cells = places.iloc[np.tile(np.arange(len(places)), len(frame))].set_axis(long.index)
    cells["label"] = pd.array(frame[places.index].to_numpy().ravel(), dtype=str)
    added = [ColumnPlan(f"\0{role}", role, "") for role in ROLES if role in cells]
    long = pd.concat([long, cells.add_prefix("\0")], axis=1)
    return long, replace(plan, columns=(*kept, *added))


def _numbered(frame: pd.DataFrame, remarks_last: bool) -> "pd.Series[str]":
    trailing = takewhile(lambda name: name.startswith(UNNAMED), frame.columns[::-1])
    remarks = frame[list(trailing) if remarks_last else []]
    places = (remarks != "").any(axis=1).astype(int).rank(method="first")
    return ("row " + places.astype(int).astype(str)).astype(str)


def _export(export: Export, plan: TablePlan, gathered: Gathered) -> None:
    file, log = plan.file, gathered.log
    ratings, truth, fields = export.ratings, export.truth, export.fields
    for reason, lines in export.skipped.items():
        log.unused("not-a-rating", file, reason, lines)
    for caution in export.cautions:
        log.note("export-limit", file, caution)
    if plan.rater and export.anonymous and len(ratings):
        ratings = ratings.assign(rater=ratings["rater"].replace(export.anonymous, plan.rater))
    if len(fields):
        ids = fields[ITEM]
        if item := plan.having("item"):
            ids = composite_ids([fields[name] for name in item])
            renamed = dict(zip(fields[ITEM], ids, strict=True))
            ratings, truth = (
                each.assign(item=each["item"].map(renamed).fillna("")) if len(each) else each
                for each in (ratings, truth)
            )
        for name in plan.having("truth", "ratings"):
            given = fields[name].to_frame("label").assign(item=ids)[fields[name] != ""]
            if name in plan.having("truth"):
                gathered.add_truth(file, given)
            else:
                gathered.add_ratings(file, given.assign(rater=name).drop_duplicates())
        gathered.add_fields(file, ids, fields[plan.having("field", "item")])
    if len(ratings):
        gathered.add_ratings(file, ratings)
    if len(truth):
        gathered.add_truth(file, truth)


def _in_brief(plan: TablePlan) -> FileRead:
    roles: list[Role] = ["item"] if plan.layout == "wide" else []
    roles += [each.role for each in plan.columns]
    columns = {
        "raters" if role == "ratings" else role: ",".join(plan.having(role))
        for role in dict.fromkeys(roles)
        if role not in ("field", "ignored") and (plan.having(role) or role == "item")
    }
    lone = plan.layout == "long" and not plan.having("rater")
    return FileRead(plan.file, "one rater" if lone else plan.layout, columns)
