"""What can be measured against the truth, and of whom."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import View
from judgecheck_core.model.arrays import (
    MISSING,
    Floats,
    Ints,
    distinct_rows,
    label_counts,
    or_zero,
    ratio,
)
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import needed
from judgecheck_core.stats.shares import Share
from judgecheck_core.stats.voting import leading

Measure = Literal[
    "accuracy",
    "balanced accuracy",
    # These five are about one label.
    "recall",
    "specificity",
    "precision",
    "precision on decided",
    "share",
    # A mistake counts by its distance on the scale. To `loss`, no verdict is a mistake too.
    "distance",
    "loss",
    # The true score, and how often only one side finds that the criterion does not apply.
    "mean",
    "applies otherwise",
]


@dataclass(frozen=True, eq=False)
class Verdicts:
    """What a rater or a vote says of each item."""

    kinds: Ints
    """For each item, its row of `given`. The last row is for the kind MISSING."""
    given: Floats
    """The share that each label gets, under 1 in a draw. The last column is for no verdict."""

    @classmethod
    def of_codes(cls, codes: Ints, n_labels: int) -> "Verdicts":
        return cls(codes, np.eye(n_labels + 1))

    @classmethod
    def of_scores(cls, scores: Floats | Ints, rows: Ints | None = None) -> "Verdicts":
        """From items × labels, or each item's row of them. Without a score there is no verdict."""
        leaders, kinds = distinct_rows(leading(scores).view(np.int8))
        leaders = np.pad(leaders, (0, 1))
        leaders[:, -1] = ~leaders.any(axis=1)
        return cls(
            kinds if rows is None else kinds[rows], leaders / leaders.sum(axis=1, keepdims=True)
        )


@dataclass(frozen=True)
class Quantity:
    """A figure against the truth, such as one judge's recall of one label."""

    measure: Measure
    # A rater's name, or a vote. None is the judges' majority.
    of: str | Verdicts | None = None
    label: str | None = None
    # With this, the figure of `of` less that of `minus`, on the items that count for both.
    minus: str | Verdicts | None = None
    # For a distance or a loss: what a mistake weighs, by its true label.
    costs: tuple[float, ...] | None = None


@once
def verdicts_of(analysis: Analysis, of: str | Verdicts | None) -> Verdicts:
    view, panel = analysis.view, needed(analysis.view.graded)
    if isinstance(of, Verdicts):
        return of
    if of is not None:
        return Verdicts.of_codes(panel.grid[:, panel.rater_names.index(of)], len(panel.labels))
    voters = view.voters.with_raters(view.voting)
    if len(voters.rater_names) == 1:
        return verdicts_of(analysis, voters.rater_names[0])
    return Verdicts.of_scores(label_counts(voters.grid, len(panel.labels)))


def distances(panel: Panel) -> Floats:
    """Labels × labels: how far apart they are on the scale, or 1 where they have no order."""
    if not panel.scaled:
        return 1 - np.eye(len(panel.labels))
    assert panel.values is not None
    return np.nan_to_num(np.abs(panel.values[:, None] - panel.values))


def share_of(analysis: Analysis, quantity: Quantity) -> Share:
    """The quantity as a mean over the items. Balanced accuracy is none, so has no such form."""
    values, weights, span = _tables(analysis.view, quantity)

    def of(whom: str | Verdicts | None) -> Share:
        verdicts = verdicts_of(analysis, whom)
        mass = verdicts.given @ weights
        means = or_zero(ratio(verdicts.given @ (values * weights), mass)).round(12)
        return Share(verdicts.kinds, means, mass, span)

    first = of(quantity.of)
    if quantity.minus is None:
        return first
    second = of(quantity.minus)
    pairs, kinds = distinct_rows(np.array([first.kinds, second.kinds]).T)
    a, b = np.pad(pairs, ((0, 1), (0, 0)), constant_values=MISSING).T
    both = np.minimum(first.weights[a], second.weights[b])
    return Share(kinds, first.values[a] - second.values[b], both, (-span[1], span[1]))


def _tables(view: View, quantity: Quantity) -> tuple[Floats, Floats, tuple[float, float]]:
    """Given × true labels: what an item adds, and its weight. The last row is for no verdict."""
    panel = needed(view.graded)
    given, true = np.indices((len(panel.labels) + 1, len(panel.labels)))
    given[-1] = MISSING
    label, abstention = (
        -2 if (code := panel.code(name)) is None else code
        for name in (quantity.label, panel.abstention)
    )
    decided = (true != abstention) | (not view.drops_abstentions)
    compared = (given >= 0) & decided & ((given != abstention) | (not view.drops_abstentions))
    if quantity.measure in ("distance", "loss"):
        gaps = distances(panel)
        worst = gaps.max(axis=0, initial=0)
        counted = compared if quantity.measure == "distance" else decided
        values = np.where(compared, np.vstack([gaps, worst]), worst)
        return values, counted * np.array(quantity.costs or 1.0), (0, float(worst.max()) or 1.0)
    if quantity.measure == "mean":
        scores = np.nan_to_num(panel.numbers(true))
        return scores, decided.astype(float), (scores[decided].min(), scores[decided].max())
    hits, among = {
        "applies otherwise": ((given == abstention) != (true == abstention), given >= 0),
        "accuracy": (given == true, compared),
        "recall": (given == label, true == label),
        "specificity": (given != label, (true != label) & compared & (label >= 0)),
        "precision": (true == label, given == label),
        "precision on decided": (true == label, (given == label) & (true != abstention)),
        "share": (true == label, compared & (label >= 0)),
    }[quantity.measure]
    return hits.astype(float), among.astype(float), (0, 1)
