"""Carries out a table's plan. Nothing here guesses."""

from itertools import takewhile

import numpy as np
import pandas as pd

from judgecheck_core.model.frames import FIELD_MARK
from judgecheck_core.model.plan import SINGLE_ROLES, Role, TablePlan
from judgecheck_core.model.results import FileRead
from judgecheck_core.model.systems import SYSTEM
from judgecheck_core.readers.assembly.gathered import Gathered
from judgecheck_core.readers.assembly.pairwise import Pairs
from judgecheck_core.readers.exports import Export
from judgecheck_core.readers.exports.rows import ITEM
from judgecheck_core.readers.formats.tables import UNNAMED
from judgecheck_core.readers.names import plain
from judgecheck_core.readers.parts import Part
from judgecheck_core.readers.spelling import composite_ids

_OF_A_RATING = SINGLE_ROLES - {"weight", "system-a", "system-b"}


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
    elif plan.layout == "raters-as-rows":
        _across(part.table.frame, plan, gathered)
    else:
        _down(part.table.frame, plan, gathered, "columns" in part.table.stated)
    log.files.append(_in_brief(plan))


def _beside(
    frame: pd.DataFrame, plan: TablePlan, of: str | None = None
) -> dict[str, "pd.Series[str]"]:
    """By role, the columns that say something of every rating, or of one rater's."""
    return {c.role: frame[c.name] for c in plan.columns if c.role in _OF_A_RATING and c.of == of}


def _down(frame: pd.DataFrame, plan: TablePlan, gathered: Gathered, own_frame: bool) -> None:
    """A row for each item, or for each rating."""
    file, item = plan.file, plan.having("item")
    ids = (
        composite_ids([frame[name] for name in item])
        if item
        else _numbered(frame, plan.remarks_last)
    )
    if item[1:] and plain(item[-1]) == plain(gathered.settings.system or SYSTEM):
        questions = composite_ids([frame[name] for name in item[:-1]])
        gathered.answers.append(pd.DataFrame({"item": ids, "question": questions}))
    # A column that names the model is also a field: it may be the system that was judged.
    parts = item if len(item) > 1 or plan.having("system-a") else []
    models = plan.having("model") if plan.having("rater") and not own_frame else []
    fields = frame[[n for n in frame.columns if n in {*plan.having("field"), *parts, *models}]]
    rows = pd.DataFrame({"item": ids, **_beside(frame, plan)})
    if "rater" not in rows:
        rows["rater"] = plan.rater or file
    pairs = Pairs(frame, plan, gathered.settings.map) if plan.having("system-a") else None
    if pairs:
        rows, fields = pairs.rows(rows), pairs.fields(fields)
    elif "flipped" in rows:
        marks = rows.filter(["flipped", "inconsistent"])
        rows[marks.columns] = marks.where(marks.apply(lambda c: c.str.lower()) == "true", "")
    gathered.pairwise |= "flipped" in rows

    def cells(name: str) -> "pd.Series[str]":
        return pairs.oriented(frame[name]) if pairs else frame[name]

    labels, raters, truths = plan.having("label"), plan.having("ratings"), plan.having("truth")
    if plan.layout in ("long", "pairwise") and not labels:
        gathered.add_ratings(file, rows.assign(label=""))
    for name in labels:
        given = rows.assign(label=cells(name), **({"criterion": name} if labels[1:] else {}))
        blank = (given["rater"] == "") & (given["label"] == "") if plan.having("truth") else None
        gathered.add_ratings(file, given if blank is None or not blank.any() else given[~blank])
    shared = rows.filter(["item", "criterion", "repeat", "order", "flipped"]) if labels else rows
    for name in raters:
        rater = plan.rater if plan.rater and not raters[1:] and not labels else name
        own = shared.assign(rater=rater, label=cells(name), **_beside(frame, plan, name))
        gathered.add_ratings(file, own.drop_duplicates() if labels else own)
    for name in truths:
        known = rows.filter(["item", "criterion"]).assign(label=cells(name))
        known = known.assign(criterion=name) if truths[1:] else known
        for weight in plan.having("weight"):
            known["weight"] = frame[weight]
            if plan.layout != "truth":
                gathered.log.note("column", file, f"{weight!r} is read as the truth's weight.")
        if plan.layout == "truth" and "origin" in frame:
            known["origin"] = frame["origin"]
        gathered.add_truth(file, known if plan.layout == "truth" else known[known["label"] != ""])
    fields = fields.rename(columns=lambda name: name.removesuffix(FIELD_MARK))
    gathered.add_fields(file, rows["item"], fields, spare=plan.layout not in ("truth", "items"))


def _numbered(frame: pd.DataFrame, remarks_last: bool) -> "pd.Series[str]":
    trailing = takewhile(lambda name: name.startswith(UNNAMED), frame.columns[::-1])
    remarks = frame[list(trailing) if remarks_last else []]
    places = (remarks != "").any(axis=1).astype(int).rank(method="first")
    return ("row " + places.astype(int).astype(str)).astype(str)


def _across(frame: pd.DataFrame, plan: TablePlan, gathered: Gathered) -> None:
    listed = {each.name for each in plan.columns}
    is_item = [name not in listed for name in frame.columns]
    items = frame.columns[is_item]
    rows = pd.DataFrame(_beside(frame, plan), frame.index)
    rows = rows.iloc[np.repeat(np.arange(len(frame)), len(items))].assign(
        item=pd.array(np.tile(items, len(frame)), dtype=str),
        label=pd.array(frame.to_numpy()[:, is_item].ravel(), dtype=str),
    )
    gathered.add_ratings(plan.file, rows)


def _export(export: Export, plan: TablePlan, gathered: Gathered) -> None:
    file, log, ratings, truth, fields = (
        plan.file,
        gathered.log,
        export.ratings,
        export.truth,
        export.fields,
    )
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
