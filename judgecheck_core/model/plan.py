"""The reading plan: a role, and a reason, for every file, sheet and column."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypedDict, get_args

PLAN_VERSION = 2
Role = Literal[
    "item", "rater", "label", "ratings", "truth", "weight", "criterion", "field", "ignored",
    "reasoning", "confidence", "status", "error", "repeat", "order", "kind", "vendor", "model",
    "system-a", "system-b", "flipped", "inconsistent",
]  # fmt: skip
ROLES: tuple[Role, ...] = get_args(Role)
# A table has at most one column of each of these, apart from those that go with one rater.
SINGLE_ROLES = frozenset(ROLES) - {"item", "label", "ratings", "truth", "field", "ignored"}
RATING_LAYOUTS = ("long", "wide", "raters-as-rows", "pairwise")
OTHER_LAYOUTS = ("truth", "items", "ignored")


@dataclass(frozen=True)
class ColumnPlan:
    """The part that one column plays."""

    name: str
    """The column."""
    role: Role
    """Such as item, label, truth or field. A column of `ratings` is a rater."""
    reason: str
    """Why it got that role."""
    of: str | None = None
    """The rater's column that it goes with, as `gpt_reason` goes with `gpt`."""
    chosen: bool = field(default=False, repr=False)
    """Whether the user gave it that role."""


@dataclass(frozen=True)
class TablePlan:
    """How one file, or one sheet, is read."""

    file: str
    """The file, or `file:sheet`."""
    layout: str
    """Such as long, wide, truth, items or ignored, or the name of a tool."""
    reason: str
    """Why it is read in that way."""
    columns: tuple[ColumnPlan, ...] = ()
    """Its columns. With raters as rows, those that are not listed are the items."""
    rater: str | None = None
    """The rater of the labels that no column names one for."""
    chosen: bool = field(default=False, repr=False)
    """Whether the user gave it that layout."""
    remarks_last: bool = field(default=False, repr=False)
    """Rows with a remark in a column without a header are numbered last. Answers that were saved
    up to version 1 of the plan hang on those numbers."""

    def having(self, *roles: Role) -> list[str]:
        """The columns that play one of these parts for the whole table."""
        return [each.name for each in self.columns if each.role in roles and each.of is None]


class StoredTable(TypedDict, total=False):
    layout: str
    rater: str
    columns: dict[str, Role]


class StoredPlan(TypedDict, total=False):
    """A plan without its reasons, as a project and the settings file keep it."""

    version: int
    files: dict[str, StoredTable]
    # Set for what was saved without a plan, whose items were numbered if no column named them.
    numbered: bool
    # Set for what was saved up to version 1. See `TablePlan.remarks_last`.
    remarks_last: bool


def stored_table(plan: TablePlan) -> StoredTable:
    table: StoredTable = {"layout": plan.layout}
    if plan.rater is not None:
        table["rater"] = plan.rater
    table["columns"] = {each.name: each.role for each in plan.columns}
    return table


def stored_plan(plans: Sequence[TablePlan]) -> StoredPlan:
    if not plans:
        return {}
    stored: StoredPlan = {"version": PLAN_VERSION}
    if any(plan.remarks_last for plan in plans):
        stored["remarks_last"] = True
    return stored | {"files": {plan.file: stored_table(plan) for plan in plans}}


def migrated(plan: StoredPlan) -> StoredPlan:
    if plan.get("version") == 1:
        return plan | {"version": PLAN_VERSION, "remarks_last": True}
    return {} if plan.keys() == {"version"} else plan
