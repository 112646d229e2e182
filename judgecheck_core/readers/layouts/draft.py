"""A table's plan while it is being made, and what the tables before it have shown."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.codes import Code
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import Finding, Remedy
from judgecheck_core.model.plan import KEY_ROLES, ColumnPlan, Place, Role, TablePlan
from judgecheck_core.model.ratings import OF_A_REVIEW
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.assembly.checklists import FEWEST_LINES
from judgecheck_core.readers.doubts.wording import doubt
from judgecheck_core.readers.formats.tables import UNNAMED
from judgecheck_core.readers.layouts.profile import Column, Profile, Vocabulary
from judgecheck_core.readers.layouts.stated import Stated
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.parts import Part
from judgecheck_core.readers.spelling import composite_ids

CHOSEN, BY_NAME = "As chosen.", "By its name."
_SAMPLE_ITEMS, _MOST_SIBLINGS = 200, 5


@dataclass(eq=False)
class Draft:
    part: Part
    profile: Profile
    settings: Settings
    stated: Stated
    layout: str = ""
    reason: str = ""
    rater: str | None = None
    true_rater: str | None = None
    place: Place = field(default_factory=dict)
    columns: dict[str, ColumnPlan] = field(default_factory=dict)
    doubts: list[Finding] = field(default_factory=list)
    notes: list[tuple[Code, str]] = field(default_factory=list)
    # Why it could not be planned. Unless it is set aside, that stops the reading.
    problem: InputError | None = None
    # Whether it follows a saved plan that says something other than today's guess.
    departs: bool = False

    def __post_init__(self) -> None:
        self.file, self.frame = self.part.file, self.part.table.frame
        self.names = self.part.table.columns
        for name, role in self.stated.roles.items():
            self.columns[name] = ColumnPlan(name, role, CHOSEN, chosen=True)

    @property
    def stops(self) -> bool:
        return self.problem is not None and self.layout != "ignored"

    @property
    def is_a_review(self) -> bool:
        """Whether it is the truth that a review wrote."""
        return OF_A_REVIEW.issubset(self.frame)

    def give(self, names: Iterable[str], role: Role, reason: str = BY_NAME) -> None:
        """To those that have no role yet."""
        for name in names:
            self.columns.setdefault(name, ColumnPlan(name, role, reason))

    def recast(self, name: str, role: Role, reason: str = "") -> None:
        was = self.columns[name]
        self.columns[name] = replace(was, role=role, reason=reason or was.reason)

    def set_aside(self, reason: str) -> None:
        self.layout, self.reason, self.rater = "ignored", reason, None
        self.columns, self.doubts, self.notes = {}, [], []

    def having(self, *roles: Role) -> list[str]:
        return [c.name for c in self.columns.values() if c.role in roles and c.of is None]

    def free(self) -> list[Column]:
        return [self.profile[name] for name in self.names if name not in self.columns]

    def named(self, *kinds: str) -> list[Column]:
        """The free columns with one of the usual names for these roles, the likeliest first."""
        found = (self.profile.find(name) for kind in kinds for name in NAMES[kind])
        return [self.profile[n] for n in dict.fromkeys(found) if n and n not in self.columns]

    def ids(self) -> "pd.Series[str]":
        return composite_ids([self.profile[name].cells for name in self.having("item")])

    def raters(self) -> list[str]:
        """Those that its columns name."""
        named = [self.columns[name].place.get("rater", name) for name in self.having("ratings")]
        return [*named, *self._values("rater")]

    def criteria(self) -> list[str]:
        named = [each.place.get("criterion", "") for each in self.columns.values()]
        unplaced = [name for name in self.having("label") if not self.columns[name].place]
        named += unplaced if unplaced[1:] else []
        return [*filter(None, [*named, *self._values("criterion")])]

    def _values(self, role: Role) -> list[str]:
        if self.part.export:
            return list(dict.fromkeys(self.part.export.ratings.get(role, ())))
        return [name for key in self.having(role) for name in self.frame[key].unique()]

    def recurring(self, *more: str, rows: pd.DataFrame | None = None) -> float:
        """The share of rows that repeat another in their keys and in `more`."""
        rows = self.frame if rows is None else rows
        keys = [name for name in dict.fromkeys([*self.having(*KEY_ROLES), *more]) if name in rows]
        return float(rows.duplicated(keys).mean()) if keys and len(rows) else 0

    @cached_property
    def some_items(self) -> pd.DataFrame:
        """All rows of the first few items, however the table is sorted."""
        ids = self.profile[self.having("item")[0]].cells
        return self.frame[ids.isin(ids.head(_SAMPLE_ITEMS).unique()) & (ids != "")]

    def ask(self, code: Code, subject: str, question: str, *answers: Remedy) -> None:
        self.doubts.append(doubt(code, self.file, subject, question, *answers))

    def plan(self) -> TablePlan:
        # The parts of a composite id keep the order in which they were named.
        listed = dict.fromkeys([*self.having("item"), *self.names, *self.columns])
        remarked = any(name.startswith(UNNAMED) for name in self.names[-1:])
        return TablePlan(
            self.file,
            self.layout,
            self.reason,
            tuple(self.columns[name] for name in listed if name in self.columns),
            self.rater,
            self.place,
            self.true_rater,
            self.reason == CHOSEN,
            remarked and self.settings.plan.get("remarks_last", False) and not self.having("item"),
            self.part.table.headers,
            "before_axes" in self.settings.plan and self._had_other_ids(),
        )

    def _had_other_ids(self) -> bool:
        """Whether version 2 of the plan may have named its items otherwise."""
        of_systems = self.layout == "long" and bool(self.having("system"))
        return of_systems or self.layout == "langfuse" or len(set(self.criteria())) >= FEWEST_LINES


@dataclass
class Known:
    """The tables of ratings that have been planned so far, among all of the tables."""

    profiles: list[Profile]
    tables: list[Draft] = field(default_factory=list)
    labels: Vocabulary = field(default_factory=lambda: Vocabulary.joined([]))
    # In their plain spellings.
    raters: set[str] = field(default_factory=set)
    criteria: dict[str, str] = field(default_factory=dict)
    _differing: dict[tuple[str, ...], bool | None] = field(default_factory=dict)

    def add(self, draft: Draft) -> None:
        self.tables.append(draft)
        values, export = draft.having("label", "ratings"), draft.part.export
        columns = [draft.profile[name] for name in (values or draft.frame.columns[-1:])[:50]]
        if export and len(export.ratings):
            columns = [Column("label", export.ratings["label"], draft.settings.map)]
        self.labels = Vocabulary.joined([self.labels, *(each.labels for each in columns)])
        self.raters |= set(map(plain, draft.having("ratings")))
        self.criteria |= {plain(name): name for name in draft.criteria()[: limits.CRITERIA]}

    def share_items(self, draft: Draft) -> bool:
        ids = [name for name in draft.having("item")[:1] for name in draft.profile[name].sample]
        return any(
            other.part.export or other.profile[name].cells.isin(ids).any()
            for other in self.tables[:_MOST_SIBLINGS]
            for name in other.having("item")[:1] or other.frame.columns[:1]
        )

    def differs(self, draft: Draft, name: str) -> bool | None:
        """Whether a column differs among an item's ratings. None if no item has several."""
        keys = draft.having("item", "criterion", "system", "run")
        if not draft.having("item") or not set(keys) <= set(draft.names):
            return None
        if (asked := (name, *keys)) not in self._differing:
            first = draft.some_items[keys[0]].unique()
            said: dict[tuple[str, ...], list[str]] = defaultdict(list)
            alike = (p for p in self.profiles if set(keys) <= set(p.table.columns) and p.find(name))
            for profile in islice(alike, _MOST_SIBLINGS):
                wanted = profile[keys[0]].cells.isin(first).to_numpy()
                columns = (profile[each].cells[wanted].tolist() for each in asked)
                for value, *row in zip(*columns, strict=True):
                    said[tuple(row)] += [value] * bool(value)
            several = [set(values) for values in said.values() if values[1:]]
            self._differing[asked] = any(len(each) > 1 for each in several) if several else None
        return self._differing[asked]
