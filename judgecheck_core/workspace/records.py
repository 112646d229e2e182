"""What a project keeps of a review."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Stratum:
    """The items of one consensus class when the plan was drawn, in random order."""

    consensus: str
    items: tuple[str, ...]

    def among(self, wanted: Collection[str]) -> "Stratum":
        return Stratum(self.consensus, tuple(filter(wanted.__contains__, self.items)))


@dataclass(frozen=True)
class Plan:
    budget: int
    splits_only: bool = False
    rubric: str = ""
    # The fields that annotators see. None leaves it to their names.
    fields: tuple[str, ...] | None = None
    # For a divided queue: the share of it that two annotators get, and each one's items.
    overlap: float | None = None
    hands: Mapping[str, Sequence[str]] | None = None
    # To measure the judges: the relative chance of an item of each class. None settles disputes.
    chances: Mapping[str, float] | None = None
    # Items that the learned vote is unsure of, the least sure first. They are outside the budget.
    ahead: tuple[str, ...] = ()
    # Whether the uploaded truth is a random sample too, and so counts toward the review's.
    pooled: bool = False
    # The criteria that the owner has chosen. None is all of them.
    criteria: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Answer:
    item: str
    annotator: str
    action: str
    label: str | None = None
    note: str = ""
    # The import that it came with or, for an undo, that the undone answer came with.
    sheet: int | None = None
    withdrawn: bool = False
    # Its place in the project's history, over all criteria.
    order: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Sheet:
    """An imported sheet."""

    id: int
    annotator: str
    file: str
    at: str
    answers: int


@dataclass(frozen=True)
class Withdrawal:
    id: int
    annotator: str
    sheet: int | None


@dataclass(frozen=True)
class Link:
    id: int
    role: str
    name: str
    annotator: str | None
    at: str
