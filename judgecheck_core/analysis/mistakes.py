"""How far each rater is from the truth, item by item."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from judgecheck_core.analysis.quantities import Measure, Quantity, share_of
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import NEEDS_THRESHOLD
from judgecheck_core.model.arrays import Floats, Ints
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Unavailable
from judgecheck_core.stats.resample import Resampler

ACCURACY: Measure = "accuracy"
DISTANCE: Measure = "distance"


@dataclass(frozen=True, eq=False)
class Mistakes:
    """On the items with truth, which are `rows` of the panel."""

    panel: Panel
    rows: Ints
    # Rows × raters: 1 for a wrong label or, on a scale, its distance. NaN without a verdict.
    loss: Floats
    measure: Measure
    worst: float
    weights: Floats | None
    resampler: Resampler

    def of(self, rater: str) -> Floats:
        return self.loss[:, self.panel.rater_names.index(rater)]

    @cached_property
    def mass(self) -> Floats:
        return (
            np.ones(len(self.rows)) if self.weights is None else self.weights / self.weights.mean()
        )

    @cached_property
    def counts(self) -> Floats:
        """For each rater, the mass of the items that have its verdict."""
        return np.array([np.isfinite(column) @ self.mass for column in self.loss.T])


@once
def rater_mistakes(analysis: Analysis) -> Mistakes | Unavailable:
    view, panel = analysis.view, analysis.view.graded
    if isinstance(panel, Unavailable):
        return panel
    if view.mismatched:
        return NEEDS_THRESHOLD
    assert panel.truth is not None
    rows, scaled = np.flatnonzero(panel.truth.codes >= 0), panel.scaled
    loss = np.empty((len(rows), len(panel.rater_names)), np.float32, order="F")
    for place, name in enumerate(panel.rater_names):
        own = share_of(analysis, Quantity("distance", name))
        losses = np.where(own.weights > 0, own.values, np.nan)
        loss[:, place] = losses[own.kinds[rows], panel.truth.codes[rows]]
    resampler = view.resampler.on(rows)
    weights = truth_sample(analysis).weights_on(rows)
    worst = own.span[1]
    return Mistakes(panel, rows, loss, DISTANCE if scaled else ACCURACY, worst, weights, resampler)
