"""Pairwise rows, as MT-Bench and Chatbot Arena write them."""

import re

import numpy as np
import pandas as pd

from judgecheck_core.readers.gathered import Gathered
from judgecheck_core.readers.layouts.columns import Columns
from judgecheck_core.readers.layouts.long import rater_of_file, require_item
from judgecheck_core.readers.names import plain
from judgecheck_core.readers.spelling import composite_ids, label_key

_PEOPLE = re.compile(r"(expert|author|arena_user)_\w+|human", re.IGNORECASE)
_SLOTS = {
    "a": ("modela", "responsea", "answera", "a", "1", "left", "first"),
    "b": ("modelb", "responseb", "answerb", "b", "2", "right", "second"),
}
_TIES = ("tie", "tiebothbad", "bothbad", "tieinconsistent", "draw")
_ANSWERS = ("response", "answer", "output", "conversation")


def is_pairwise(columns: Columns) -> bool:
    return all(columns.find(name) for name in ("model_a", "model_b", "winner"))


def read_pairwise(columns: Columns, gathered: Gathered, truth: bool = False) -> None:
    """An item is a question and two systems in alphabetical order, however they were shown."""
    file, frame = columns.table.file, columns.frame
    shown = [columns.find(name) or name for name in ("model_a", "model_b", "winner")]
    a, b, winner = (frame[name] for name in shown)
    flipped = a.str.casefold() > b.str.casefold()
    first, second = a.where(~flipped, b), b.where(~flipped, a)
    question = require_item(columns)
    if (turn := columns.find("turn")) and turn not in question:
        question = [*question, turn]
    ids = composite_ids([columns.ids(question), first.str.casefold(), second.str.casefold()])
    ids = ids.where((frame[question[0]] != "") & (first != "") & (second != ""), "")

    mapping = {label_key(old): new for old, new in gathered.settings.map.items()}

    def oriented(winners: "pd.Series[str]") -> "pd.Series[str]":
        """--map comes first, since a label means nothing without the order it was shown in."""
        winners = winners.map({w: mapping.get(label_key(w), w) for w in winners.unique()}).astype(
            str
        )
        said = winners.map({each: plain(each) for each in winners.unique()})
        a_won = said.isin(_SLOTS["a"]) | (winners.str.casefold() == a.str.casefold())
        b_won = said.isin(_SLOTS["b"]) | (winners.str.casefold() == b.str.casefold())
        choices = [(a_won & ~flipped) | (b_won & flipped), a_won | b_won, said.isin(_TIES)]
        labels = np.select(choices, ["first", "second", "tie"], winners.to_numpy(dtype=object))
        return pd.Series(labels, frame.index, dtype=str)

    roles = columns.details() | {
        role: name
        for role, name in (("rater", columns.rater()), ("criterion", columns.criterion()))
        if name
    }
    rows = pd.DataFrame({"item": ids, "label": oriented(winner)})
    rows = rows.assign(**{role: frame[name] for role, name in roles.items()})
    gathered.pairwise = True
    gathered.describe(file, "pairwise", {"item": ",".join(question), "label": shown[2], **roles})
    if truth:
        gathered.add_truth(file, rows.filter(["item", "label", "criterion"]))
        return
    if "rater" not in rows:
        rows["rater"] = rater_of_file(file)
    if "kind" not in rows:
        people = rows["rater"].str.fullmatch(_PEOPLE) | (plain(rater_of_file(file)) == "human")
        rows["kind"] = _marks(people, "human")
    marks = {
        "flipped": _marks(flipped),
        "inconsistent": _marks(winner.str.contains("inconsistent", case=False)),
    }
    gathered.add_ratings(file, rows.assign(**marks))

    fields = frame.drop(columns=[*shown, *roles.values()])
    if (gold := columns.truth()) and gold in fields:
        known = rows.filter(["item", "criterion"]).assign(label=oriented(fields.pop(gold)))
        gathered.add_truth(file, known[known["label"] != ""])
    for word in _ANSWERS:
        if (left := columns.find(f"{word}_a")) and (right := columns.find(f"{word}_b")):
            fields = fields.drop(columns=[left, right]).assign(
                answer_first=frame[left].where(~flipped, frame[right]),
                answer_second=frame[right].where(~flipped, frame[left]),
            )
    gathered.add_fields(file, ids, fields.assign(system_first=first, system_second=second))


def _marks(where: "pd.Series[bool]", mark: str = "yes") -> "pd.Series[str]":
    return where.map({True: mark, False: ""}).astype(str)
