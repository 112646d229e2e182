"""Figures against partial truth, made more precise by the votes on all the other items."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.evidence import evidence
from judgecheck_core.analysis.sections.validity import Grading
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import FEWEST_LABELS, View
from judgecheck_core.model.arrays import MISSING, label_counts
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.stats import panel_model
from judgecheck_core.stats.assisted import Share, SoftTruth

_MOST_LABELS = 50
# Fewer show too little of how the model's errors differ between clusters.
_FEWEST_CLUSTERS = 20
_NEEDS_A_SAMPLE = Unavailable(f"truth on a fair sample of {FEWEST_LABELS} or more items")
# {rate: {rater or label: its share}}
Shares = dict[str, dict[str, Share]]


@dataclass(frozen=True)
class Assisted:
    """What truth on every item would show. An interval's `n` counts the labels behind it."""

    n: int
    """The items that have truth."""
    worth: float | None
    """How many random labels, counted plainly, would measure the raters' accuracy as precisely."""
    accuracy: dict[str, Interval]
    """For each rater: the share of its labels that are right."""
    recall: dict[str, Interval]
    """For each rater: the share of the true positives that it catches."""
    precision: dict[str, Interval]
    """For each rater: the share of its positive calls that are right."""
    label_shares: dict[str, Interval]
    """For each label: the share of items whose truth it is."""
    majority_accuracy: Interval
    """How often the majority is right."""
    pass_rate: Interval | None
    """The share of the judged items that truly pass, where a label means a pass."""


@once
def soft_truth(analysis: Analysis) -> SoftTruth | Unavailable:
    view, panel = analysis.view, analysis.view.graded
    if isinstance(panel, Unavailable):
        return panel
    assert panel.truth is not None
    known = panel.truth.codes >= 0
    if known.all():
        return Unavailable("items without truth: with truth on all, plain counts are exact")
    if len(panel.labels) > _MOST_LABELS:
        return Unavailable(f"at most {_MOST_LABELS} labels")
    if not view.sampled_at_random:
        return _NEEDS_A_SAMPLE
    clusters = view.resampler.clusters
    if clusters is not None and len(np.unique(clusters[known])) < _FEWEST_CLUSTERS:
        return Unavailable(f"truth in {_FEWEST_CLUSTERS} or more clusters")
    _, probabilities = panel_model.fit(evidence(analysis), panel.truth.codes)
    return SoftTruth(probabilities, panel.truth.codes, view.weights)


@once
def shares_of(analysis: Analysis) -> Shares:
    view, panel = analysis.view, analysis.view.graded
    assert isinstance(panel, Panel)
    grading, labels = Grading(view, panel), np.arange(len(panel.labels))
    # The last row is for an item without a vote, so that MISSING finds it.
    given, truth = np.meshgrid(np.append(labels, MISSING), labels, indexing="ij")
    conditions = grading.conditions(given, truth)
    if grading.positive in grading.truth[len(grading.rows) :]:
        # Positives that nobody rated are misses, which only the plain count includes.
        del conditions["recall"]
    shares = {
        rate: {
            name: Share(codes, hits, among)
            for name, codes in zip(panel.rater_names, panel.grid.T, strict=True)
        }
        for rate, (hits, among) in conditions.items()
        if among.any()
    }
    alike, always = np.zeros(len(panel.items), dtype=int), np.ones((1, len(labels)), dtype=bool)
    shares["label"] = {
        name: Share(alike, labels[None] == code, always) for code, name in enumerate(panel.labels)
    }
    return shares | {"panel": _of_the_panel(view, grading)}


def _of_the_panel(view: View, grading: Grading) -> dict[str, Share]:
    counts = label_counts(view.voters.grid, len(view.voters.labels))
    leaders = (counts == counts.max(axis=1, keepdims=True)) & (counts > 0)
    _, examples, kinds = np.unique(
        leaders @ 2 ** np.arange(leaders.shape[1]), return_index=True, return_inverse=True
    )
    leaders, labels = leaders[examples], np.arange(leaders.shape[1])
    decided = (labels != grading.abstention) | (not view.drops_abstentions)
    among = leaders.any(axis=1, keepdims=True) & decided
    credit = leaders / np.maximum(leaders.sum(axis=1, keepdims=True), 1)
    shares = {"majority": Share(kinds, credit, among)}
    if grading.positive >= 0:
        shares["pass"] = Share(
            kinds, np.broadcast_to(labels == grading.positive, among.shape), among
        )
    return shares


@once
def assisted_rates(analysis: Analysis) -> dict[str, dict[str, Interval]]:
    """Empty where the truth is not partial and fair."""
    soft = soft_truth(analysis)
    if isinstance(soft, Unavailable):
        return {}
    shares = shares_of(analysis)
    every = [share for own in shares.values() for share in own.values()]
    intervals = iter(soft.intervals(every, analysis.view.resampler))
    return {rate: {name: next(intervals) for name in own} for rate, own in shares.items()}


@once
def assisted(analysis: Analysis) -> Assisted | Unavailable:
    """With partial, fair truth: accuracy, recall, precision and shares, helped by all the votes."""
    soft = soft_truth(analysis)
    if isinstance(soft, Unavailable):
        return soft
    rates = assisted_rates(analysis)
    return Assisted(
        n=len(soft.rows),
        worth=soft.worth([*shares_of(analysis)["accuracy"].values()]),
        accuracy=rates["accuracy"],
        recall=rates.get("recall", {}),
        precision=rates.get("precision", {}),
        label_shares=rates["label"],
        majority_accuracy=rates["panel"]["majority"],
        pass_rate=rates["panel"].get("pass"),
    )
