"""Tables with a row for each rating, tables of truth, and tables of items."""

import re

import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.readers.formats.tables import stem
from judgecheck_core.readers.gathered import Gathered
from judgecheck_core.readers.layouts.columns import Columns, is_free_text
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import DESCRIPTIVE, NAMES, plain


def rater_of_file(file: str) -> str:
    return re.sub(r"^verdicts-(?=.)", "", stem(file))


def require_item(columns: Columns) -> list[str]:
    if item := columns.item() or ([] if columns.rater() else columns.leading_id()):
        return item
    raise InputError(
        f"{columns.table.file} has no column that names the item. Choose one of "
        f"{some(columns.table.columns, 12)} with " + flag("item_key") + "."
    )


def label_candidates(columns: Columns, taken: list[str | None]) -> list[str]:
    return [
        name
        for name in columns.table.columns
        if name not in taken
        and not DESCRIPTIVE.search(name)
        and not is_free_text(columns.frame[name])
    ]


def only_failures(columns: Columns) -> bool:
    """A judge whose every call failed leaves errors, and no column of labels."""
    error = columns.first("error")
    return error is not None and bool((columns.frame[error] != "").all())


def read_long(columns: Columns, gathered: Gathered) -> None:
    """Several label columns are several criteria. Without a rater column, the file is one."""
    file, frame = columns.table.file, columns.frame
    item, rater, truth = require_item(columns), columns.rater(), columns.truth()
    roles = columns.details()
    roles |= {k: name for k, name in (("rater", rater), ("criterion", columns.criterion())) if name}
    taken = [*item, *roles.values(), truth]
    labels = columns.chosen_labels() or _guessed_label(columns, taken)
    ids = columns.ids(item)
    if not rater and "model" in roles and frame[roles["model"]].nunique() > 1 and not ids.is_unique:
        raise InputError(
            f"{file}: the column {roles['model']!r} could name the judge or the system judged. Say "
            + flag("judge_key")
            + f" {roles['model']}, or "
            + flag("item_key")
            + f" {item[0]},{roles['model']}."
        )
    rows = pd.DataFrame({"item": ids, **{role: frame[name] for role, name in roles.items()}})
    if not rater:
        rows["rater"] = rater_of_file(file)
    if len(labels) > 1 and truth:
        raise InputError(
            f"{file}: {truth!r} is the truth of which criterion? Give one "
            + flag("label_key")
            + "."
        )
    for label in labels:
        criterion = {"criterion": label} if len(labels) > 1 else {}
        gathered.add_ratings(file, rows.assign(label=frame[label], **criterion))
    if truth:
        add_truth_column(columns, gathered, ids, truth)
    # A `model` column is also offered as a field: it may name the system that was judged.
    spare = [
        n
        for n in frame.columns
        if n not in (*taken, *labels) or (rater and n == roles.get("model"))
    ]
    gathered.add_fields(file, ids, frame[spare])
    parts = {"item": ",".join(item), "label": ",".join(labels), **roles}
    gathered.describe(
        file, "long" if rater else "one rater", parts | ({"truth": truth} if truth else {})
    )


def _guessed_label(columns: Columns, taken: list[str | None]) -> list[str]:
    if label := columns.label():
        return [label]
    candidates = label_candidates(columns, taken)
    if len(candidates) == 1:
        return candidates
    raise InputError(
        f"{columns.table.file}: which column holds the labels? Choose from "
        f"{some(candidates or columns.table.columns, 12)} with " + flag("label_key") + ". "
        "Several, as in " + flag("label_key", "a,b") + ", are read as criteria."
    )


def add_truth_column(
    columns: Columns, gathered: Gathered, ids: "pd.Series[str]", name: str
) -> None:
    rows = pd.DataFrame({"item": ids, "label": columns.frame[name]})
    if criterion := columns.criterion():
        rows["criterion"] = columns.frame[criterion]
    if weight := columns.first("weight"):
        rows["weight"] = columns.frame[weight]
        gathered.log.note(
            "column", columns.table.file, f"{weight!r} is read as the truth's weight."
        )
    gathered.add_truth(columns.table.file, rows[rows["label"] != ""])


def read_truth(columns: Columns, gathered: Gathered) -> None:
    file, frame = columns.table.file, columns.frame
    item = require_item(columns)
    roles = {"criterion": columns.criterion(), "weight": columns.first("weight")}
    taken = [*item, *roles.values(), columns.rater(), columns.first("reasoning")]
    chosen = columns.truth() or (None if columns.chosen_labels() else columns.label())
    labels = [chosen] if chosen else columns.chosen_labels() or label_candidates(columns, taken)
    if (len(labels) != 1 and labels != columns.chosen_labels()) or not labels:
        raise InputError(
            f"{file}: which column holds the truth? Choose from "
            f"{some([name for name in frame if name not in item], 12)} with "
            + flag("truth_key")
            + "."
        )
    ids = columns.ids(item)
    parts = {role: name for role, name in roles.items() if name}
    rows = pd.DataFrame({"item": ids, **{role: frame[name] for role, name in parts.items()}})
    for label in labels:
        criterion = {"criterion": label} if len(labels) > 1 else {}
        gathered.add_truth(file, rows.assign(label=frame[label], **criterion))
    # What is nested beside the truth would give it away to an annotator.
    parent = labels[0].rpartition(".")[0]
    spare = [
        n
        for n in frame.columns
        if n not in (*taken, *labels, "origin") and not n.startswith(f"{parent}.")
    ]
    gathered.add_fields(file, ids, frame[spare], spare=False)
    gathered.describe(file, "truth", {"item": ",".join(item), "truth": ",".join(labels), **parts})


def read_items(columns: Columns, gathered: Gathered) -> None:
    file, item, truth = columns.table.file, require_item(columns), columns.truth()
    ids = columns.ids(item)
    if truth:
        add_truth_column(columns, gathered, ids, truth)
    fields = [name for name in columns.table.columns if name != truth and [name] != item]
    if unread := [name for name in fields if plain(name.split(".")[0]) in NAMES["label"][:2]]:
        message = (
            f"{some(unread)} is not read as labels. If it is the truth, use "
            + flag("truth_key")
            + "."
        )
        gathered.log.note("column", file, message)
    gathered.add_fields(file, ids, columns.frame[fields], spare=False)
    gathered.describe(file, "items", {"item": ",".join(item)} | ({"truth": truth} if truth else {}))
