"""Whether to use one judge alone, or the whole panel's vote."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.marks import ACCURACY, Marks, marks
from judgecheck_core.analysis.sections.consensus import majority_accuracy
from judgecheck_core.analysis.sections.head_to_head import best_rater
from judgecheck_core.analysis.sections.validity import validity_intervals
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.arrays import Floats, label_counts
from judgecheck_core.model.results import Interval, available, needed
from judgecheck_core.stats.sums import mean
from judgecheck_core.stats.voting import credit

FEWEST_TO_CHOOSE = 30
# One judge is enough if it surely trails the vote by less than this share of the scale.
_NEGLIGIBLE = 0.03
LEAST_COVERAGE, _SEEN_LUCK = 0.95, 0.0005


@dataclass(frozen=True)
class Choice:
    """The figures are accuracies or, on a scale, mean distances from the truth."""

    judge: str
    # Whether it is enough on its own.
    alone: bool
    # With the luck of its pick taken out.
    of_the_judge: Interval
    # Of the majority or, on a scale, of the median.
    of_the_vote: Interval
    scaled: bool
    # On a scale, the median's quadratic kappa with the truth.
    kappa_of_the_vote: float


@once
def choice(analysis: Analysis) -> Choice | None:
    """None without fair truth on enough items."""
    view = analysis.view
    best = available(best_rater(analysis)) if truth_sample(analysis).fair else None
    if best is None or best.observed.n < FEWEST_TO_CHOOSE:
        return None
    if view.judges and needed(marks(analysis)).panel.people:
        # One judge beside people leaves no choice among judges.
        return None
    marked, scaled = needed(marks(analysis)), best.measure != ACCURACY
    loss, kappa = _the_vote(analysis, marked)
    luck = abs((best.observed.point or 0) - (best.expected.point or 0))
    luck = luck if luck >= _SEEN_LUCK else 0
    span = (-marked.worst, marked.worst)
    lead = marked.resampler.interval(mean(loss - marked.of(best.name), span), marked.weights)
    own, vote = best.expected, majority_accuracy(analysis)
    if scaled:
        vote = marked.resampler.interval(mean(loss, (0, marked.worst)), marked.weights)
    else:
        # The same figure as on the other pages, which may be the assisted one.
        seen = validity_intervals(analysis)[best.name].accuracy
        point, low, high = (
            None if each is None else max(each - luck, 0)
            for each in (seen.point, seen.low, seen.high)
        )
        own = Interval(point, low, high, seen.n)
    if vote is None or vote.point is None or own.point is None or lead.low is None:
        return None
    gap = (own.point - vote.point) * (-1 if scaled else 1)
    surely = min(lead.low - luck, gap) / marked.worst
    alone = surely > -_NEGLIGIBLE and view.answered[best.name] >= LEAST_COVERAGE
    return Choice(best.name, alone, own, vote, scaled, kappa)


def _the_vote(analysis: Analysis, marked: Marks) -> tuple[Floats, float]:
    """Its loss on each item and, on a scale, its quadratic kappa."""
    panel = analysis.view.decided(marked.panel)
    assert panel.truth is not None
    truth, counts = (
        panel.truth.codes[marked.rows],
        label_counts(panel.grid[marked.rows], len(panel.labels)),
    )
    counted = (truth >= 0) & counts.any(axis=1)
    if marked.measure == ACCURACY:
        return np.where(counted, 1 - credit(counts.astype(float), truth), np.nan), np.nan
    below = counts.cumsum(axis=1)
    middles = (panel.numbers((2 * below > below[:, -1:] - side).argmax(axis=1)) for side in (0, 1))
    median, true = np.mean(list(middles), axis=0), panel.numbers(truth)
    loss = np.where(counted, np.abs(median - true), np.nan)
    known = np.isfinite(loss)

    def average(values: Floats) -> float:
        return float(values[known] @ marked.mass[known] / (marked.mass[known].sum() or 1))

    by_chance = average(median**2 + true**2) - 2 * average(median) * average(true)
    return loss, 1 - average(loss**2) / by_chance if by_chance > 0 else 0.0
