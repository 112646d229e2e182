"""Figures against partial truth, made more precise by the votes on all the other items."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.estimate import MOST_LEARNED_LABELS, assisted_truth, estimate
from judgecheck_core.analysis.quantities import Quantity, share_of
from judgecheck_core.analysis.sections.pass_rate import true_pass_rate
from judgecheck_core.analysis.sections.validity import validity_intervals
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import FEWEST_LABELS
from judgecheck_core.model.results import Interval, Unavailable, needed
from judgecheck_core.stats.planning import labels_between
from judgecheck_core.stats.sampling import effective_size
from judgecheck_core.stats.significance import Z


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
def assisted(analysis: Analysis) -> Assisted | Unavailable:
    """With partial, fair truth: accuracy, recall, precision and shares, helped by all the votes."""
    panel, sample, truth = analysis.view.graded, truth_sample(analysis), assisted_truth(analysis)
    if isinstance(panel, Unavailable):
        return panel
    if sample.n == len(panel.items):
        return Unavailable("items without truth: with truth on all, plain counts are exact")
    if not sample.teaches or len(panel.labels) > MOST_LEARNED_LABELS:
        return Unavailable(
            f"truth on a fair sample of {FEWEST_LABELS} or more items, and at most "
            f"{MOST_LEARNED_LABELS} labels"
        )
    raters = validity_intervals(analysis)
    positive = raters if panel.positive else {}
    shares = (share_of(analysis, Quantity("accuracy", name)) for name in raters)
    return Assisted(
        n=sample.n,
        worth=truth.worth(shares) if truth else sample.n,
        accuracy={name: each.accuracy for name, each in raters.items()},
        recall={name: each.recall for name, each in positive.items()},
        precision={name: each.precision for name, each in positive.items()},
        label_shares={
            label: needed(estimate(analysis, Quantity("share", label=label)))
            for label in panel.labels
        },
        majority_accuracy=needed(estimate(analysis, Quantity("accuracy"))),
        pass_rate=true_pass_rate(analysis),
    )


def finest_margin(analysis: Analysis, quantity: Quantity) -> float:
    """The half-width that a share's interval would have with truth on every item."""
    interval, items = needed(estimate(analysis, quantity)), len(analysis.panel.items)
    rate = ((interval.point or 0) * items + 2) / (items + 4)
    variance = rate * (1 - rate) / items
    if (clustering := analysis.view.clustering) and (truth := assisted_truth(analysis)):
        left = (interval.margin / Z) ** 2 - truth.labelling_variance(share_of(analysis, quantity))
        # At worst, a cluster tells no more than one item.
        most = rate * (1 - rate) / effective_size(np.bincount(clustering.codes).astype(float))
        variance = min(max(variance, left), most)
    return float(Z * variance**0.5)


def labels_to_narrow(analysis: Analysis, quantity: Quantity, margin: float) -> int | None:
    """How many more labels would bring the half-width down to `margin`. None if none would."""
    now, floor = needed(estimate(analysis, quantity)).margin, finest_margin(analysis, quantity)
    return labels_between(margin, now, floor, truth_sample(analysis).n, len(analysis.panel.items))
