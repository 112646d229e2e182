"""Who gave which label to which item, and what else is known, as coded arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import MISSING, Floats, Ints, translate
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.options import SettingName
from judgecheck_core.model.results import Probe, Receipt
from judgecheck_core.model.settings import Settings

CODE_REVIEW_LABELS = ("TP", "FP", "NEEDS_INVESTIGATION", "OUT_OF_SCOPE")
# Which of two named systems won, the systems being in alphabetical order.
PAIRWISE_LABELS = ("first", "second", "tie")
THRESHOLD_LABELS = ("fail", "pass")
# It takes the place of an abstention, and never counts as a verdict.
NOT_APPLICABLE = "not applicable"
# The criterion that is derived from the others.
OVERALL = "overall"
# The fields of a checklist's items: what the line asks, and the answer that it is about.
LINE, ANSWER = "checklist line", "answer_id"
# In a file of truth, how the origin of a label that the owner has ruled on begins.
CORRECTED_FROM = "corrected from "
# And the origins of its rows on items that a review left open.
CONFLICT, SKIPPED = "conflict", "skipped"
# The columns by which a review's file of truth is known.
OF_A_REVIEW = frozenset({"weight", "origin"})
_NOTHING_UNSETTLED = pd.DataFrame(columns=["item", "label", "weight"], dtype=int)


@dataclass(frozen=True, eq=False)
class Truth:
    """A label code for each item, MISSING where nobody knows."""

    codes: Ints
    weights: Floats | None = None
    # Truth for ids that nobody rated. Such a positive is a miss for every rater.
    unrated: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int32))
    unrated_weights: Floats = field(default_factory=lambda: np.empty(0))
    unrated_ids: tuple[str, ...] = ()
    # From a review's sampling plan, which should have reached every sizeable class.
    planned: bool = False
    # Rows (item, label, weight) on what a review left open. A conflict has one for each of its
    # annotators' labels, which share its weight. A skip has one, whose label is MISSING.
    unsettled: pd.DataFrame = field(default_factory=lambda: _NOTHING_UNSETTLED)
    # The codes before the owner overruled any of them.
    before_rulings: Ints | None = None

    def on(self, rows: Ints) -> Truth:
        weights = None if self.weights is None else self.weights[rows]
        earlier = None if self.before_rulings is None else self.before_rulings[rows]
        unsettled = _renumbered(self.unsettled, "item", rows, len(self.codes))
        return Truth(self.codes[rows], weights, unsettled=unsettled, before_rulings=earlier)

    def recoded(self, recode: Callable[[Ints], Ints]) -> Truth:
        return replace(
            self,
            codes=recode(self.codes),
            unrated=recode(self.unrated),
            unsettled=self.unsettled.assign(label=recode(self.unsettled["label"].to_numpy())),
            before_rulings=None if self.before_rulings is None else recode(self.before_rulings),
        )


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """Coded ratings on one criterion, or a set of them for each criterion."""

    name: str
    """From the name of its folder or file."""
    items: pd.Index[str]
    """The items' ids, sorted."""
    rater_names: tuple[str, ...]
    """The raters, sorted."""
    labels: tuple[str, ...]
    """The label set, from low to high on an ordered scale."""
    # Items × raters, in sorted order, so that nothing depends on the order of the input.
    grid: Ints
    fields: pd.DataFrame
    # Coded rows (item, rater, label, repeat, swapped, flipped, inconsistent, confidence,
    # reasoning), or none where the grid says it all. The grid holds repeat 0 in the first order.
    details: pd.DataFrame
    truth: Truth | None = None
    # Each label's place on an ordered scale, NaN for an abstention.
    values: Floats | None = None
    continuous: bool = False
    pairwise: bool = False
    positive: str | None = None
    abstention: str | None = None
    people: frozenset[str] = frozenset()
    vendors: Mapping[str, str] = field(default_factory=dict)
    models: Mapping[str, str] = field(default_factory=dict)
    probes: Mapping[str, dict[str, Probe]] = field(default_factory=dict)
    criterion: str | None = None
    criteria: Mapping[str, Self] = field(default_factory=dict)
    """A panel for each criterion, and none where there is only one."""
    receipt: Receipt = field(default_factory=Receipt)
    """What was read, merged and left out."""
    settings: Settings = field(default_factory=Settings)
    # Where the labels above do not show the scores: the same ratings, as they were written.
    scored: Self | None = None
    # Its scores have no pass marks, so the grid only says which items each rater puts on top.
    unmarked: bool = False
    # Its labels are numbers, and nobody said whether they are scores or codes.
    order_assumed: bool = False
    # Each item is one line of an answer's own checklist.
    checklist: bool = False

    @classmethod
    def of_criteria(cls, panels: Mapping[str, Self]) -> Self:
        parts = [replace(panel, criterion=name) for name, panel in panels.items()]
        items = parts[0].items.append([part.items for part in parts[1:]]).unique().sort_values()
        return cls(
            name=parts[0].name,
            items=items,
            rater_names=tuple(sorted({name for part in parts for name in part.rater_names})),
            labels=(),
            grid=np.empty((0, 0), dtype=np.int16),
            fields=parts[0].fields.head(0),
            details=parts[0].details.head(0),
            people=frozenset(name for part in parts for name in part.people),
            criteria=dict(zip(panels, parts, strict=True)),
            receipt=parts[0].receipt,
            settings=parts[0].settings,
        )

    @property
    def as_given(self) -> Self:
        return self.scored if self.unmarked and self.scored else self

    def single(self) -> Self:
        if self.criteria:
            raise InputError(
                f"This panel has several criteria ({', '.join(self.criteria)}), which are never "
                "pooled. Choose one with " + flag("criterion") + ", or panel.criteria[name]."
            )
        return self

    @cached_property
    def ratings_per_item(self) -> Ints:
        return np.asarray((self.grid >= 0).sum(axis=1, dtype=np.int32))

    @cached_property
    def crowd(self) -> bool:
        """Whether an item has, on average, under a quarter of the raters."""
        rated = self.ratings_per_item[self.ratings_per_item > 0]
        return len(rated) > 0 and float(rated.mean()) < len(self.rater_names) / 4

    @property
    def scaled(self) -> bool:
        """Whether the labels are three or more points on a scale."""
        return self.values is not None and bool(np.isfinite(self.values).sum() > 2)

    def row(self, item: str) -> int:
        return int(self.items.searchsorted(item))

    def code(self, label: str | None) -> int | None:
        return None if label is None else self.labels.index(label)

    def label(self, code: int) -> str | None:
        return None if code < 0 else self.labels[code]

    def numbers(self, codes: Ints) -> Floats:
        """The codes' places on the scale, NaN where there is none."""
        assert self.values is not None
        return np.asarray(np.append(self.values, np.nan)[codes])

    def matching(self, globs: tuple[str, ...]) -> tuple[str, ...]:
        """A rater's exact name stands for that rater alone, even if it looks like a glob."""
        patterns = [glob.casefold() for glob in globs if glob not in self.rater_names]
        return tuple(
            name
            for name in self.rater_names
            if name in globs or any(fnmatchcase(name.casefold(), glob) for glob in patterns)
        )

    def with_raters(self, names: tuple[str, ...]) -> Self:
        if names == self.rater_names:
            return self
        columns = [self.rater_names.index(name) for name in names]
        return replace(
            self,
            rater_names=names,
            grid=self.grid[:, columns],
            details=_renumbered(
                self.details, "rater", np.array(columns, dtype=int), len(self.rater_names)
            ),
            people=self.people & set(names),
            scored=self.scored and self.scored.with_raters(names),
        )

    def with_items(self, rows: Ints) -> Self:
        return replace(
            self,
            items=self.items[rows],
            grid=self.grid[rows],
            fields=self.fields.iloc[rows],
            details=_renumbered(self.details, "item", rows, len(self.items)),
            truth=self.truth and self.truth.on(rows),
            scored=self.scored and self.scored.with_items(rows),
        )

    def without_abstentions(self) -> Self:
        if self.abstention is None:
            return self
        codes = np.arange(len(self.labels))
        return self._recoded(np.where(codes == self.code(self.abstention), MISSING, codes))

    def without_assumed_order(self) -> Self:
        if self.continuous or not self.order_assumed:
            return self
        settings = replace(self.settings, scale="nominal")
        return replace(self, values=None, settings=settings, order_assumed=False)

    def on_points(self, low: int, high: int) -> Self:
        """With a label for each whole number from `low` to `high`, though nobody gave it."""
        points = range(low, high + 1)
        labels = (*map(str, points), *filter(None, [self.abstention]))
        values = np.array([*points, *[np.nan] * (self.abstention is not None)], dtype=float)
        recoded = self._recoded(np.array([labels.index(each) for each in self.labels]))
        return replace(recoded, labels=labels, values=values)

    def cut(self, threshold: float) -> Self:
        """Scores as votes: pass at or above the threshold."""
        assert self.values is not None
        kept = self.abstention if self.abstention == NOT_APPLICABLE else None
        aside = len(THRESHOLD_LABELS) if kept else MISSING
        codes = np.where(np.isnan(self.values), aside, self.values >= threshold)
        return replace(
            self._recoded(codes),
            labels=(*THRESHOLD_LABELS, *filter(None, [kept])),
            positive="pass",
            abstention=kept,
            values=None,
            continuous=False,
        )

    def field_codes(self, name: str, setting: SettingName) -> tuple[Ints, list[str]]:
        """Each item's value of a field, as a code into the sorted values."""
        found = [column for column in self.fields if str(column).casefold() == name.casefold()]
        if not found:
            none = "none; add a table of them with " + flag("items")
            lacking = flag(setting) + f": the items have no field {name!r}. Their fields: "
            raise InputError(lacking + (", ".join(map(str, self.fields)) or none) + ".")
        codes, values = pd.factorize(self.fields[found[0]].str.strip(), sort=True)
        return codes, list(values)

    def _recoded(self, table: Ints) -> Self:
        details = self.details.assign(label=translate(self.details["label"].to_numpy(), table))
        return replace(
            self,
            grid=translate(self.grid, table),
            truth=self.truth and self.truth.recoded(lambda codes: translate(codes, table)),
            details=details[details["label"] >= 0],
        )


def _renumbered(rows: pd.DataFrame, axis: str, kept: Ints, size: int) -> pd.DataFrame:
    """The rows of the kept items or raters, under their new places."""
    if rows.empty:
        return rows
    places = np.full(size, MISSING)
    places[kept] = np.arange(len(kept))
    rows = rows.assign(**{axis: places[rows[axis].to_numpy()]})
    return rows[rows[axis] >= 0]
