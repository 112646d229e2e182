"""What a table's columns look like, by their names and their values."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.plan import Role
from judgecheck_core.readers.formats.tables import UNNAMED, Table
from judgecheck_core.readers.layouts.stated import finder
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    CERTAIN_ITEM,
    CERTAIN_LABEL,
    DESCRIPTIVE,
    MACHINES,
    NAMES,
    ORDERS,
    PEOPLE,
    TRUTH_LIKE,
    plain,
)
from judgecheck_core.readers.replies import out_of
from judgecheck_core.readers.spelling import (
    NO_VERDICT,
    PLACEHOLDERS,
    bare_key,
    composite_ids,
    label_key,
    number,
    undressed,
)

_FEW_ROWS, _SAMPLE_ROWS = 200, 2000
_VOCABULARY_ROWS = 5000
_MOST_TRIALS = 100
_QUESTIONS = ("question", "prompt", "input", "query", "instruction", "text", "title")


def _filled(column: "pd.Series[str]", most: int) -> list[str]:
    # In Arrow, since pandas' own overhead is most of the cost on a small table.
    cells = pa.array(column, pa.large_string())
    for part in (cells[: 10 * most], cells):
        if len(filled := part.filter(pc.not_equal(part, ""))) >= most:
            break
    return list(filled[:most].to_pylist())


def is_free_text(column: "pd.Series[str]") -> bool:
    sample = _filled(column, _SAMPLE_ROWS)
    bare = {each: out_of(undressed(each))[0] for each in set(sample)}
    values, kinds = [bare[each] for each in sample], set(bare.values())
    if not values or all(number(value) is not None for value in kinds):
        return False
    if sum(map(len, values)) > 50 * len(values):
        return True
    words = [value for value in kinds if number(value) is None]
    wordy = sum(len(value.split()) > 1 for value in words) > len(kinds) / 2
    return len(words) > max(20, len(values) / 2) or (wordy and len(kinds) == len(values) > 2)


@dataclass(frozen=True)
class Vocabulary:
    """A sample of the labels in a column, to tell raters from other columns."""

    keys: list[str]

    def points(self) -> set[float]:
        """Its different scores, and none unless nearly all of it is numbers."""
        scores = [n for key in self.keys if (n := number(key)) is not None]
        return set(scores) if len(scores) >= 0.8 * len(self.keys) else set()

    def fits(self, other: "Vocabulary") -> bool:
        return self.mostly_in(other) or other.mostly_in(self)

    def joined(self, *others: "Vocabulary") -> "Vocabulary":
        keys = [key for each in (self, *others) for key in each.keys]
        return Vocabulary(keys[:: len(keys) // _VOCABULARY_ROWS + 1])

    def mostly_in(self, other: "Vocabulary") -> bool:
        known = set(other.keys)
        if not self.keys or not known:
            return False
        if sum(key in known for key in self.keys) * 4 >= len(self.keys):
            return True
        own, others = (
            [n for k in keys if (n := number(k)) is not None] for keys in (self.keys, known)
        )
        if not others or len(own) * 2 < len(self.keys):
            return False
        reach = max(max(others) - min(others), 1)
        return min(others) - reach <= median(own) <= max(others) + reach and (
            max(own) - min(own) <= 10 * reach and reach <= 10 * max(max(own) - min(own), 1)
        )


class Columns:
    """The likeliest column for each role. One that the user has given a role has no other."""

    def __init__(self, table: Table, stated: dict[str, Role], mapping: dict[str, str]) -> None:
        self.table, self.frame, self.file, self.stated = table, table.frame, table.file, stated
        self.find = finder(table)
        self.free = [name for name in table.columns if name not in stated]
        self._by_plain_name = {plain(name): name for name in reversed(self.free)}
        self._mapped = {label_key(old): label_key(new) for old, new in mapping.items()}

    def vocabulary(self, name: str) -> Vocabulary:
        return self.vocabulary_of(self.frame[name])

    def vocabulary_of(self, column: "pd.Series[str]") -> Vocabulary:
        sample = _filled(column, _VOCABULARY_ROWS)
        keys = {each: self._mapped.get(label_key(each), bare_key(each)) for each in set(sample)}
        blank = NO_VERDICT | PLACEHOLDERS
        return Vocabulary([keys[each] for each in sample if keys[each] not in blank])

    def holds_replies(self, name: str) -> bool:
        """Whether its labels have to be taken out of the text around them."""
        sample = _filled(self.frame[name], _FEW_ROWS)
        return 2 * sum(undressed(each) != each for each in sample) > len(sample)

    def _labels_among(self, names: Iterable[str]) -> list[str]:
        """A column of replies holds the labels only where no column has them bare."""
        fitting = [name for name in names if not is_free_text(self.frame[name])]
        return [name for name in fitting if not self.holds_replies(name)] or fitting

    def repeats_another(self, name: str, others: list[str]) -> bool:
        """Whether it holds the replies that another column's labels were taken from."""
        head = self.frame.head(_FEW_ROWS)
        bare = (head[each].map(bare_key) for each in others if not self.holds_replies(each))
        return self.holds_replies(name) and any(
            (head[name].map(bare_key) == each).mean() >= 0.95 for each in bare
        )

    def given(self, *roles: Role) -> list[str]:
        return [name for name, role in self.stated.items() if role in roles]

    def named(self, role: Role) -> list[str]:
        return [self._by_plain_name[name] for name in NAMES[role] if name in self._by_plain_name]

    def first(self, role: Role) -> str | None:
        return next(iter(self.given(role) or self.named(role)), None)

    def _first_of_labels(self, role: Role, names: list[str]) -> str | None:
        return next(iter(self.given(role) or self._labels_among(names)), None)

    def truth(self) -> str | None:
        alike = [name for name in self.free if TRUTH_LIKE.fullmatch(name) and "." not in name]
        names = [name for name in (*self.named("truth"), *alike) if not DESCRIPTIVE.search(name)]
        return self._first_of_labels("truth", names)

    def criterion(self) -> str | None:
        return self._first_of_labels("criterion", self.named("criterion"))

    def label(self) -> str | None:
        certain = [name for name in self.named("label") if plain(name) in CERTAIN_LABEL]
        if self.given("label") or not certain:
            return self._first_of_labels("label", self.named("label"))
        if len(certain) > 1 and not self.frame[certain[0]].equals(self.frame[certain[1]]):
            raise InputError(
                f"{self.file} has the columns {some(certain)}. Name the one that holds the "
                "ratings with "
                + flag("label_key")
                + ", and any that holds the truth with "
                + flag("truth_key")
                + "."
            )
        return certain[0]

    def candidates(self, taken: list[str | None]) -> list[str]:
        """The columns that could hold labels."""
        names = (name for name in self.free if name not in taken and not DESCRIPTIVE.search(name))
        return self._labels_among(names)

    def named_item(self) -> list[str]:
        """Several columns only where the user names several."""
        names = self.named("item")
        if self.given("item") or (names and plain(names[0]) in CERTAIN_ITEM):
            return self.given("item") or names[:1]
        rater = self.first("rater")
        endings = ("_id", "Id", " id", " ID", "_ID", ".id")
        names = names or [name for name in self.free if name != rater and name.endswith(endings)]
        if len(names) < 2:
            return names
        # Beside a rater column, an id that never repeats numbers the rows, not the items.
        repeats = rater is not None and self.frame[rater].nunique() > 1
        fitting = [name for name in names if self.frame[name].is_unique != repeats]
        if not fitting or (repeats and len(fitting) > 1):
            raise InputError(
                f"{self.file}: any of {some(names)} could name the item. Choose with "
                + flag("item_key")
                + ", which also takes several columns, as in "
                + flag("item_key", "a,b")
                + "."
            )
        return fitting[:1]

    def leading_id(self) -> list[str]:
        """A first column with any name, if it holds a different value on every row."""
        first = self.table.columns[0]
        values = self.frame[first]
        if first in self.stated or first == UNNAMED:
            return [first] * (first not in self.stated)
        if len(values) < 2 or not values.is_unique:
            return []
        numeric = all(number(value) is not None for value in values.head(_SAMPLE_ROWS))
        counting = values.str.isdigit().all() and len(values) > 11
        return [first] if counting or not numeric else []

    def question(self) -> list[str]:
        """The items' own text, where it differs on every row. It can join files."""
        names = (self._by_plain_name.get(name) for name in _QUESTIONS)
        filled = (name for name in names if name and (self.frame[name] != "").all())
        return [name for name in filled if len(self.frame) > 1 and self.frame[name].is_unique][:1]

    def details(self) -> dict[str, Role]:
        """The columns that say something of a rating beside its label."""
        roles: tuple[Role, ...] = ("status", "error", "confidence", "reasoning", "vendor", "model")
        details = {name: role for role in roles if (name := self.first(role))}
        # These names are common, and mean something else unless their values fit.
        fitting: dict[Role, set[str]] = {
            "order": {*ORDERS},
            "kind": {*PEOPLE, *MACHINES, *NAMES["truth"]},
        }
        for role, values in fitting.items():
            name = self.first(role)
            if name and values & set(map(plain, self.frame[name].unique()[:11])):
                details[name] = role
        if (name := self.first("repeat")) and self.frame[name].nunique() <= _MOST_TRIALS:
            details[name] = "repeat"
        for name in filter(None, map(self._by_plain_name.get, ("success", "errortype"))):
            if "status" not in details.values() and self._marks_a_default(name):
                details[name] = "status"
        if "system_first" in self.frame:
            marks: tuple[Role, ...] = ("flipped", "inconsistent")
            details |= {role: role for role in marks if role in self.free}
        return details

    def _marks_a_default(self, name: str) -> bool:
        """Such a column often restates the verdict. It tells of failed calls if its rows all carry
        one label, which other rows carry too."""
        labels = self.given("label") or self.named("label")
        marked = self.frame[name].str.contains(r"^false$|timeout|rate.?limit|api|pars", case=False)
        if not labels or not marked.any():
            return False
        carried, others = (set(self.frame.loc[side, labels[0]]) for side in (marked, ~marked))
        return len(carried) == 1 and carried <= others

    def ids(self, names: list[str]) -> "pd.Series[str]":
        return composite_ids([self.frame[name] for name in names])
