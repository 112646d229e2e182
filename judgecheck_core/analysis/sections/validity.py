"""Each rater against the truth."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.estimate import counted_truth, estimate_or_count
from judgecheck_core.analysis.quantities import Measure, Quantity
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.arrays import MISSING, Ints, figure
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable, needed
from judgecheck_core.model.steps import step
from judgecheck_core.stats.cohen import Crosstab
from judgecheck_core.stats.shares import Labels


@dataclass(frozen=True)
class Validity:
    """One rater against the truth.

    The counts and the kappas are of the labelled items. The shares are estimates for all items,
    unless the truth supports none: then they too are of the labelled items.
    """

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
    """The share of its labels that are right."""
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


_RATES: tuple[Measure, ...] = (
    "accuracy",
    "recall",
    "precision",
    "precision on decided",
    "specificity",
)


@once
@step("Holding the raters against the truth")
def validity(analysis: Analysis) -> dict[str, Validity] | Unavailable:
    """For each rater: its accuracy, recall and precision against the truth."""
    panel = analysis.view.graded
    if isinstance(panel, Unavailable):
        return panel
    return {name: _of_rater(analysis, panel, name) for name in panel.rater_names}


def _against_truth(analysis: Analysis, rater: str) -> tuple[Ints, Crosstab, Labels]:
    """Its verdict beside each true label; and the table of those that can be compared."""
    panel, labels = needed(analysis.view.graded), counted_truth(analysis).labels
    column = panel.grid[:, panel.rater_names.index(rater)]
    given = np.append(column, np.array(MISSING, column.dtype))[labels.rows]
    compared = given
    if analysis.view.drops_abstentions and (declined := panel.code(panel.abstention)) is not None:
        compared = np.where((given == declined) | (labels.codes == declined), MISSING, given)
    return given, Crosstab(labels.codes, compared, len(panel.labels)), labels


def _of_rater(analysis: Analysis, panel: Panel, name: str) -> Validity:
    rates = {
        measure: estimate_or_count(analysis, Quantity(measure, name, panel.positive), False).point
        for measure in _RATES
    }
    given, table, labels = _against_truth(analysis, name)
    kappa = figure(table.kappa().estimate(labels.weights))
    reason = None
    if undefined := [each for each, value in (*rates.items(), ("kappa", kappa)) if value is None]:
        cause = "it needs --positive-label" if panel.positive is None else "no such items"
        cause = cause if undefined != ["kappa"] else "rater and truth use one label"
        reason = f"{', '.join(undefined)}: {cause}"
    positive, abstention = (
        -2 if (code := panel.code(label)) is None else code
        for label in (panel.positive, panel.abstention)
    )
    called, true, decided = given == positive, labels.codes == positive, labels.codes != abstention
    hits, recall, precision = int((called & true).sum()), rates["recall"], rates["precision"]
    f1 = None
    if recall is not None and precision is not None:
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    quadratic = None if panel.values is None else table.quadratic_kappa(panel.values)
    return Validity(
        caught=hits,
        truth_positives=int(true.sum()),
        called=int(called.sum()),
        correct_calls=hits,
        recall=recall,
        precision=precision,
        f1=f1,
        n=table.n,
        accuracy=rates["accuracy"],
        kappa=kappa,
        coverage=analysis.view.coverage[name],
        specificity=rates["specificity"],
        negatives=int((table.shared & ~true & decided).sum()) * (positive >= 0),
        precision_on_decided=rates["precision on decided"],
        called_on_decided=int((called & decided).sum()),
        confusion=table.by_label(panel.labels, labels.weights),
        quadratic_kappa=figure(quadratic.estimate(labels.weights)) if quadratic else None,
        reason=reason,
    )


@once
def kappa_with_truth(analysis: Analysis, rater: str, on_scale: bool = True) -> Interval:
    """Of the labelled items. On an ordered scale, a near miss counts for less."""
    (_, table, labels), values = (
        _against_truth(analysis, rater),
        needed(analysis.view.graded).values,
    )
    kappa = table.quadratic_kappa(values) if on_scale and values is not None else table.kappa()
    return analysis.view.resampler.on(labels.rows).interval(kappa, labels.weights).without_draws()


@once
@step("Working out the intervals")
def validity_intervals(analysis: Analysis) -> dict[str, ValidityIntervals]:
    """Empty without truth."""
    panel = analysis.view.graded
    if isinstance(panel, Unavailable):
        return {}

    def rate(measure: Measure, name: str) -> Interval:
        return estimate_or_count(analysis, Quantity(measure, name, panel.positive))

    kappas = {name: kappa_with_truth(analysis, name, False) for name in panel.rater_names}
    return {
        name: ValidityIntervals(
            rate("accuracy", name), kappa, rate("recall", name), rate("precision", name)
        )
        for name, kappa in kappas.items()
    }
