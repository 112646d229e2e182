"""How far each rater is from the truth, item by item."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from judgecheck_core.analysis.sections.validity import Grading
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import NEEDS_THRESHOLD
from judgecheck_core.model.arrays import Floats, Ints
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Unavailable
from judgecheck_core.stats.resample import Resampler

ACCURACY, DISTANCE = "accuracy", "distance"


@dataclass(frozen=True, eq=False)
class Marks:
    """On the items with truth, which are `rows` of the panel."""

    panel: Panel
    rows: Ints
    # Rows × raters: 1 for a wrong label or, on a scale, its distance. NaN without a verdict.
    loss: Floats
    measure: str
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
def marks(analysis: Analysis) -> Marks | Unavailable:
    view, panel = analysis.view, analysis.view.graded
    if isinstance(panel, Unavailable):
        return panel
    if view.mismatched:
        return NEEDS_THRESHOLD
    grading, resampler = Grading(view, panel), view.resampler
    rows, codes = grading.rows, np.arange(len(panel.labels))
    # The last row is for no verdict, so that MISSING finds it.
    given, truth = np.meshgrid(np.append(codes, -1), codes, indexing="ij")
    right, compared = grading.conditions(given, truth)["accuracy"]
    scaled = panel.values is not None and np.isfinite(panel.values).sum() > 2
    gaps = np.abs(panel.numbers(given) - panel.numbers(truth)) if scaled else ~right
    losses = np.where(compared, gaps, np.nan).astype(np.float32)
    loss = np.empty((len(rows), len(panel.rater_names)), np.float32, order="F")
    for rater, column in enumerate(panel.grid.T):
        loss[:, rater] = losses[column[rows], grading.truth[: len(rows)]]
    if resampler.clusters is not None:
        resampler = replace(resampler, clusters=resampler.clusters[rows])
    weights = None if view.weights is None else view.weights[rows]
    worst = float(np.nanmax(losses, initial=0)) or 1.0
    return Marks(panel, rows, loss, DISTANCE if scaled else ACCURACY, worst, weights, resampler)
