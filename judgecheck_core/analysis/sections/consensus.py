"""How united the raters are on each item."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.estimate import known
from judgecheck_core.analysis.quantities import Quantity
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import NEEDS_THRESHOLD, View
from judgecheck_core.model.arrays import figure, ratio
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.stats.consensus import CLASSES, UNSCORED, plurality
from judgecheck_core.stats.sums import share


@dataclass(frozen=True)
class ItemConsensus:
    """The votes on one item."""

    finding_id: str
    """The item's id."""
    consensus: str
    """UNANIMOUS, MAJORITY, SPLIT, or UNSCORED with under two votes."""
    consensus_label: str | None
    """The label with over half of the votes, if there is one."""
    labels: dict[str, str]
    """Each rater's label."""


@dataclass(frozen=True)
class Consensus:
    counts: dict[str, int]
    positive_share: float | None = None
    majority_accuracy: Interval | None = None
    items: tuple[ItemConsensus, ...] | None = None


@once
def class_counts(analysis: Analysis) -> dict[str, int] | Unavailable:
    """How many items are UNANIMOUS, MAJORITY, SPLIT and UNSCORED."""
    view = analysis.view
    if view.votes is None:
        return NEEDS_THRESHOLD
    counts = np.bincount(view.consensus[0], minlength=len(CLASSES))
    return dict(zip(CLASSES, counts.tolist(), strict=True))


def positive_share(
    view: View, raters: tuple[str, ...] = (), label: str | None = None
) -> tuple[float | None, int]:
    """The share of items on which over half of the votes are positive, and how many have votes."""
    votes = view.as_votes(view.decided(view.everyone.with_raters(raters or view.voting)))
    if votes is None or votes.positive is None:
        return None, 0
    positive = (votes.grid == votes.code(label or votes.positive)).sum(axis=1, dtype=np.int32)
    voted = int(np.count_nonzero(votes.ratings_per_item))
    return figure(ratio(np.count_nonzero(2 * positive > votes.ratings_per_item), voted)), voted


def majority_accuracy(analysis: Analysis) -> Interval | None:
    """How often the majority is right; a draw earns its share. None without fair truth."""
    return known(analysis, Quantity("accuracy"))


@once
def majority_labels(analysis: Analysis) -> dict[str, str | None]:
    """Each item's commonest label, and None for a tie."""
    view = analysis.view
    assert view.votes is not None
    winners = map(view.votes.label, plurality(view.counts).tolist())
    return dict(zip(view.votes.items, winners, strict=True))


@once
def item_consensus(analysis: Analysis) -> tuple[ItemConsensus, ...] | Unavailable:
    """For each item: every vote, and how united the raters are."""
    view = analysis.view
    if view.votes is None:
        return NEEDS_THRESHOLD
    panel = view.as_votes(view.panel)
    assert panel is not None
    votes: list[dict[str, str]] = [{} for _ in range(len(panel.items))]
    for rater, codes in zip(panel.rater_names, panel.grid.T, strict=True):
        rows = np.flatnonzero(codes >= 0)
        for row, code in zip(rows.tolist(), codes[rows].tolist(), strict=True):
            votes[row][rater] = panel.labels[code]
    classes, winners = (each.tolist() for each in view.consensus)
    return tuple(
        ItemConsensus(item, CLASSES[kind], panel.label(winner), labels)
        for item, kind, winner, labels in zip(panel.items, classes, winners, votes, strict=True)
    )


@once
def class_share(analysis: Analysis, kind: str) -> Interval:
    """The share of a consensus class, among the items with two or more votes."""
    classes = analysis.view.consensus[0]
    statistic = share(classes == CLASSES.index(kind), classes != UNSCORED)
    return analysis.view.resampler.interval(statistic).without_draws()
