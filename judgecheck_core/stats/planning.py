"""How many items and judges a given precision takes."""

import math
from dataclasses import dataclass

import numpy as np

from judgecheck_core.model.arrays import Floats, label_counts
from judgecheck_core.model.results import Interval
from judgecheck_core.stats.agreement import Tallies, fleiss
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.simulate import simulate_votes
from judgecheck_core.stats.voting import credit

_SIMULATED_ITEMS = 20_000
HOPELESS = 10_000_000


@dataclass(frozen=True)
class Outlook:
    judges: int
    kappa: float | None
    majority_accuracy: float
    items_needed: int | None


def items_to_settle(interval: Interval, threshold: float) -> int | None:
    """More items, or clusters where it has them, until the interval clears the threshold.

    The estimate is taken to stay where it is.
    """
    if interval.point is None or interval.low is None or interval.high is None:
        return None
    if not interval.holds(threshold):
        return 0
    gap = interval.point - threshold
    reach = interval.point - (interval.low if gap > 0 else interval.high)
    if abs(gap) * math.sqrt(HOPELESS / interval.n) <= abs(reach) or not gap:
        return None
    return max(1, math.ceil((interval.clusters or interval.n) * ((reach / gap) ** 2 - 1)))


def would_settle(interval: Interval, more: int, item: str = "item") -> str:
    """The answer of `items_to_settle`, in words."""
    unit = "cluster" if interval.clusters else item
    return f"About {more:,} more {unit}{'s' * (more != 1)} would settle it."


def outlook(
    confusion: Floats,
    prevalence: Floats,
    judges: int,
    margin: float,
    *,
    missing: float = 0.0,
    correlation: float = 0.0,
) -> Outlook:
    """For judges that share one confusion matrix: the items that give kappa ± `margin`."""
    grid, truth = simulate_votes(
        np.repeat(confusion[None], judges, axis=0),
        prevalence,
        _SIMULATED_ITEMS,
        rng=np.random.default_rng(0),
        missing=missing,
        correlation=correlation,
    )
    counts = label_counts(grid, len(prevalence))
    kappa = Resampler(draws=4000).interval(fleiss(Tallies(counts)))
    needed = None
    if kappa.low is not None and kappa.high is not None:
        needed = math.ceil(_SIMULATED_ITEMS * ((kappa.high - kappa.low) / 2 / margin) ** 2)
    return Outlook(judges, kappa.point, float(credit(counts.astype(float), truth).mean()), needed)


def labels_between(
    margin: float, now: float, floor: float, labelled: int, items: int
) -> int | None:
    """How many more labels would bring a half-width from `now` down to `margin`.

    `floor` is the half-width with truth on every item. None if no number would do.
    """
    if now <= margin:
        return 0
    if margin <= floor or labelled >= items:
        return None
    left = (margin**2 - floor**2) / (now**2 - floor**2)
    return math.ceil(1 / (left * (1 / labelled - 1 / items) + 1 / items)) - labelled
