"""Which column of a table plays which part."""

import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.tables import UNNAMED, Table
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    CERTAIN_ITEM,
    CERTAIN_LABEL,
    DESCRIPTIVE,
    NAMES,
    TRUTH_LIKE,
    plain,
)
from judgecheck_core.readers.spelling import composite_ids, number

_SAMPLE_ROWS = 2000
ORDERS = {
    **dict.fromkeys(("original", "ab", "forward", "normal", "12"), False),
    **dict.fromkeys(("swapped", "ba", "reversed", "reverse", "flipped", "swap", "21"), True),
}
PEOPLE = ("human", "humans", "person", "people", "annotator", "expert", "crowd")
MACHINES = ("llm", "judge", "model", "ai", "machine", "code", "auto", "fake")


def distinct(column: "pd.Series[str]") -> list[str]:
    return [value for value in column.unique() if value]


def is_free_text(column: "pd.Series[str]") -> bool:
    values = column[column != ""].head(_SAMPLE_ROWS).tolist()
    kinds = set(values)
    if not values or all(number(value) is not None for value in kinds):
        return False
    if sum(map(len, values)) > 50 * len(values):
        return True
    words = [value for value in kinds if number(value) is None]
    wordy = sum(len(value.split()) > 1 for value in words) > len(kinds) / 2
    return len(words) > max(20, len(values) / 2) or (wordy and len(kinds) == len(values) > 2)


class Columns:
    """Finds columns by the user's keys first, and by their usual names otherwise."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.frame, self.settings = table, table.frame, settings
        self._by_plain_name = {plain(name): name for name in reversed(table.columns)}
        keys = (settings.judge_key, settings.truth_key, settings.criterion_key, *settings.label_key)
        self._claimed = {self.find(key) for key in (*keys, *(settings.item_key or "").split(","))}

    def find(self, key: str | None) -> str | None:
        if not key:
            return None
        return key if key in self.frame else self._by_plain_name.get(plain(key))

    def named(self, role: str) -> list[str]:
        found = (self._by_plain_name.get(name) for name in NAMES[role])
        return [name for name in found if name and name not in self._claimed]

    def first(self, role: str, key: str | None = None) -> str | None:
        return self.find(key) or next(iter(self.named(role)), None)

    def rater(self) -> str | None:
        return self.first("rater", self.settings.judge_key)

    def truth(self) -> str | None:
        alike = [
            n
            for n in self.table.columns
            if TRUTH_LIKE.fullmatch(n) and n not in self._claimed and "." not in n
        ]
        usual = [
            n
            for n in (*self.named("truth"), *alike)
            if not is_free_text(self.frame[n]) and not DESCRIPTIVE.search(n)
        ]
        return self.find(self.settings.truth_key) or next(iter(usual), None)

    def criterion(self) -> str | None:
        usual = [name for name in self.named("criterion") if not is_free_text(self.frame[name])]
        return self.find(self.settings.criterion_key) or next(iter(usual), None)

    def chosen_labels(self) -> list[str]:
        return [name for key in self.settings.label_key if (name := self.find(key))]

    def label(self) -> str | None:
        found = self.named("label")
        certain = [name for name in found if plain(name) in CERTAIN_LABEL]
        if len(certain) > 1 and not self.frame[certain[0]].equals(self.frame[certain[1]]):
            raise InputError(
                f"{self.table.file} has the columns {some(certain)}. Name the one that holds the "
                "ratings with "
                + flag("label_key")
                + ", and any that holds the truth with "
                + flag("truth_key")
                + "."
            )
        return next(iter(certain or [n for n in found if not is_free_text(self.frame[n])]), None)

    def item(self) -> list[str]:
        """Several columns where the user's key names several."""
        key = self.settings.item_key or ""
        parts = [self.find(part.strip()) for part in ([key] if self.find(key) else key.split(","))]
        if all(parts):
            return [part for part in parts if part]
        found = self.named("item")
        if found and plain(found[0]) in CERTAIN_ITEM:
            return found[:1]
        rater = self.rater()
        found = found or [
            name
            for name in self.table.columns
            if name != rater and name.endswith(("_id", "Id", " id", " ID", "_ID", ".id"))
        ]
        if len(found) > 1:
            # Beside a rater column, an id that never repeats numbers the rows, not the items.
            repeats = rater is not None and self.frame[rater].nunique() > 1
            fitting = [name for name in found if self.frame[name].is_unique != repeats]
            if not fitting or (repeats and len(fitting) > 1):
                raise InputError(
                    f"{self.table.file}: any of {some(found)} could name the item. Choose with "
                    + flag("item_key")
                    + ", which also takes several columns, as in "
                    + flag("item_key", "a,b")
                    + "."
                )
            return fitting[:1]
        return found

    def leading_id(self) -> list[str]:
        """A first column with any name, if it holds a different value on every row."""
        first = self.table.columns[0]
        values = self.frame[first]
        if first == UNNAMED:
            return [first]
        if first in self._claimed or len(values) < 2 or not values.is_unique:
            return []
        numeric = all(number(value) is not None for value in values.head(_SAMPLE_ROWS))
        counting = values.str.isdigit().all() and len(values) > 11
        return [first] if counting or not numeric else []

    def details(self) -> dict[str, str]:
        """{role: column} for what a row says beside its label."""
        roles = ("status", "error", "repeat", "confidence", "reasoning", "vendor", "model")
        found = {role: name for role in roles if (name := self.first(role))}
        # These names are common, and mean something else unless their values fit.
        for role, values in (("order", ORDERS), ("kind", (*PEOPLE, *MACHINES, *NAMES["truth"]))):
            name = self.first(role)
            if name and any(plain(value) in values for value in distinct(self.frame[name])[:10]):
                found[role] = name
        return found

    def ids(self, names: list[str]) -> "pd.Series[str]":
        return composite_ids([self.frame[name] for name in names])
