"""How united the raters are on each item."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import NEEDS_THRESHOLD, View
from judgecheck_core.model.arrays import figure, label_counts
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.stats.consensus import CLASSES, UNSCORED, plurality
from judgecheck_core.stats.sums import mean, share
from judgecheck_core.stats.voting import credit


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


def positive_share(view: View) -> float | None:
    """Of the items with two or more votes, the share whose majority is the positive label."""
    if view.votes is None or view.votes.positive is None:
        return None
    classes, winners = view.consensus
    return figure(
        share(winners == view.votes.code(view.votes.positive), classes != UNSCORED).estimate()
    )


@once
def majority_accuracy(analysis: Analysis) -> Interval | None:
    """How often the majority is right; a draw earns its share. None without fair truth."""
    view = analysis.view
    if isinstance(view.graded, Unavailable) or not view.representative:
        return None
    panel = view.decided(view.graded)
    assert panel.truth is not None
    scored = (panel.truth.codes >= 0) & (panel.ratings_per_item > 0)
    if not scored.any():
        return None
    counts = view.counts if panel is view.votes else label_counts(panel.grid, len(panel.labels))
    earned = np.where(scored, credit(counts.astype(float), panel.truth.codes), np.nan)
    return view.resampler.interval(mean(earned, (0, 1)), view.weights)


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
