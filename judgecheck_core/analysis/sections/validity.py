"""Each rater against the truth."""

from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import View
from judgecheck_core.model.arrays import MISSING, Bools, Floats, Ints, figure
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.stats.cohen import Crosstab
from judgecheck_core.stats.sums import Statistic, share


@dataclass(frozen=True)
class Validity:
    """One rater against the truth. Shares honour the truth's weights; counts are of items."""

    caught: int
    """The true positives that it called positive."""
    truth_positives: int
    """The items whose truth is positive."""
    called: int
    """The items with truth that it called positive."""
    correct_calls: int
    """Those of them that are positive."""
    recall: float | None
    """The share of the true positives that it caught. A skipped one is a miss."""
    precision: float | None
    """The share of its positive calls that are right."""
    f1: float | None
    """The harmonic mean of recall and precision."""
    n: int
    """The items with truth that it labelled."""
    accuracy: float | None
    """The share of them that it got right."""
    kappa: float | None
    """That agreement, beyond chance."""
    coverage: float
    """The share of all items that it labelled."""
    specificity: float | None
    """The share of the true negatives that it did not call positive."""
    negatives: int
    """The true negatives that it labelled."""
    precision_on_decided: float | None
    """Precision, without the items whose truth is an abstention."""
    called_on_decided: int
    """The positive calls behind that."""
    confusion: dict[str, dict[str, float]]
    """`{truth: {label given: items}}`."""
    quadratic_kappa: float | None = None
    """On an ordered scale, a kappa for which a near miss counts for less."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class ValidityIntervals:
    """The intervals of one rater's figures against the truth."""

    accuracy: Interval
    """Of its accuracy."""
    kappa: Interval
    """Of its kappa with the truth."""
    recall: Interval
    """Of its recall."""
    precision: Interval
    """Of its precision."""


class Grading:
    """The items that have truth, followed by those that have truth and no rating at all."""

    def __init__(self, view: View, panel: Panel) -> None:
        assert panel.truth is not None
        self.panel, truth = panel, panel.truth
        self.rows = np.flatnonzero(truth.codes >= 0)
        self.extra = len(truth.unrated)
        self.truth = np.concatenate([truth.codes[self.rows], truth.unrated])
        self.weights: Floats | None = None
        if truth.weights is not None:
            self.weights = np.concatenate([truth.weights[self.rows], truth.unrated_weights])
        self.positive, self.abstention = (
            -2 if (code := panel.code(label)) is None else code
            for label in (panel.positive, panel.abstention)
        )
        self.drops_abstentions = view.drops_abstentions

    def given(self, rater: int) -> Ints:
        given = self.panel.grid[:, rater].take(self.rows)
        return np.pad(given, (0, self.extra), constant_values=MISSING)

    def _compared(self, given: Ints, truth: Ints) -> Bools:
        if not self.drops_abstentions:
            return given >= 0
        return np.asarray((given >= 0) & (given != self.abstention) & (truth != self.abstention))

    def table(self, given: Ints) -> Crosstab:
        compared = np.where(self._compared(given, self.truth), given, MISSING)
        return Crosstab(self.truth, compared, len(self.panel.labels))

    def conditions(self, given: Ints, truth: Ints) -> dict[str, tuple[Bools, Bools]]:
        """For each rate: the items that count in its favour, and those that it is a share of."""
        called, positive = given == self.positive, truth == self.positive
        compared = self._compared(given, truth)
        return {
            "accuracy": (given == truth, compared),
            "recall": (called, positive),
            "precision": (positive, called),
            "precision_on_decided": (positive, called & (truth != self.abstention)),
            "specificity": (~called, ~positive & compared & (self.positive >= 0)),
        }

    def shares(self, given: Ints) -> dict[str, Statistic]:
        return {name: share(*each) for name, each in self.conditions(given, self.truth).items()}


@once
def validity(analysis: Analysis) -> dict[str, Validity] | Unavailable:
    """For each rater: its accuracy, recall and precision against the truth."""
    view, panel = analysis.view, analysis.view.graded
    if isinstance(panel, Unavailable):
        return panel
    grading = Grading(view, panel)
    return {name: _of_rater(view, grading, rater) for rater, name in enumerate(panel.rater_names)}


def f1_of(recall: float | None, precision: float | None) -> float | None:
    if recall is None or precision is None:
        return None
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def _of_rater(view: View, grading: Grading, rater: int) -> Validity:
    panel, weights, given = grading.panel, grading.weights, grading.given(rater)
    table = grading.table(given)
    shares = grading.shares(given)
    rates = {name: figure(statistic.estimate(weights)) for name, statistic in shares.items()}
    kappa = figure(table.kappa().estimate(weights))
    undefined = [name for name, value in (*rates.items(), ("kappa", kappa)) if value is None]
    reason = None
    if undefined:
        cause = "it needs " + flag("positive_label") if panel.positive is None else "no such items"
        cause = cause if undefined != ["kappa"] else "rater and truth use one label"
        reason = f"{', '.join(undefined).replace('_', ' ')}: " + cause
    hits = int(np.count_nonzero((given == grading.positive) & (grading.truth == grading.positive)))
    negative = shares["specificity"].patterns >= 0
    quadratic = None if panel.values is None else table.quadratic_kappa(panel.values)
    return Validity(
        caught=hits,
        truth_positives=shares["recall"].n,
        called=shares["precision"].n,
        correct_calls=hits,
        f1=f1_of(rates["recall"], rates["precision"]),
        n=table.n,
        kappa=kappa,
        coverage=view.coverage[panel.rater_names[rater]],
        negatives=int(np.count_nonzero(negative & (grading.truth != grading.abstention))),
        called_on_decided=shares["precision_on_decided"].n,
        confusion=table.by_label(panel.labels, weights),
        quadratic_kappa=figure(quadratic.estimate(weights)) if quadratic else None,
        reason=reason,
        **rates,
    )


@once
def validity_intervals(analysis: Analysis) -> dict[str, ValidityIntervals]:
    """Empty without truth."""
    view, panel = analysis.view, analysis.view.graded
    if isinstance(panel, Unavailable):
        return {}
    grading, resampler = Grading(view, panel), view.resampler
    if (clusters := resampler.clusters) is not None:
        alone = clusters.max() + 1 + np.arange(grading.extra)
        resampler = replace(resampler, clusters=np.append(clusters[grading.rows], alone))
    found = {}
    for rater, name in enumerate(panel.rater_names):
        given = grading.given(rater)
        table = grading.table(given)
        shares = grading.shares(given)
        statistics = (shares["accuracy"], table.kappa(), shares["recall"], shares["precision"])
        found[name] = ValidityIntervals(
            *(resampler.interval(each, grading.weights).without_draws() for each in statistics)
        )
    return found
