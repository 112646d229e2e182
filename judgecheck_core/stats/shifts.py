"""Whether a mean has moved since earlier runs, on items that may or may not be the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from judgecheck_core.model.arrays import Floats, Ints
from judgecheck_core.stats.significance import student

# Runs differ by about a point in a hundred for reasons that nobody would act on.
_USUAL_SPREAD = 0.01
STEEPEST, _MOST_CLASSES = 2.5, 11


class Measured:
    """A value from 0 to 1 for each item. A unit is an item or a cluster, in whichever run."""

    def __init__(self, values: Floats, units: Ints, weights: Floats | None = None) -> None:
        known = np.isfinite(values)
        self.values, self.units, self.n = values[known], units[known], int(known.sum())
        mass = np.ones(self.n) if weights is None else weights[known]
        self.shares = mass / (mass.sum() or 1)
        self.mean = float(self.shares @ self.values)
        self.pulls = self.shares * (self.values - self.mean)

    @cached_property
    def independent(self) -> int:
        return int(np.count_nonzero(np.bincount(self.units - self.units.min())))


@dataclass(frozen=True)
class Shift:
    before: float
    after: float
    # In standard errors.
    z: float


NO_SHIFT = Shift(np.nan, np.nan, 0.0)


def _variance(parts: Sequence[Measured], signs: Floats) -> float:
    """Of a signed sum of means. A unit that is in several runs counts once, which pairs them."""
    units = np.concatenate([each.units for each in parts])
    pulls = np.concatenate([sign * each.pulls for each, sign in zip(parts, signs, strict=True)])
    sums = np.bincount(units - units.min(), pulls)
    return float(sums @ sums)


def shift(earlier: Sequence[Measured], now: Measured) -> Shift:
    """Allows for the spread among the earlier runs, where it exceeds what sampling explains."""
    earlier = [each for each in earlier if each.n]
    if not earlier or not now.n:
        return NO_SHIFT
    sizes, means = np.array([each.n for each in earlier]), np.array([each.mean for each in earlier])
    shares = sizes / sizes.sum()
    before, spread = float(shares @ means), _USUAL_SPREAD**2
    if len(earlier) > 1:
        own = np.array([_variance([each], np.ones(1)) for each in earlier])
        excess = shares @ (means - before) ** 2 - shares @ own + _variance(earlier, shares)
        spread = max(spread, float(excess / (1 - shares @ shares)))
    # One imagined item on each side, so that runs without any variation leave some doubt.
    variance = _variance([*earlier, now], np.append(-shares, 1)) + now.n**-2.0 + sizes.sum() ** -2.0
    t = (now.mean - before) / np.sqrt(variance + spread * (1 + shares @ shares))
    freedom = min(now.independent, sum(each.independent for each in earlier)) - 1
    return Shift(before, now.mean, student(float(t), freedom) if freedom else 0.0)


def paired_shift(before: Floats, after: Floats, units: Ints) -> Shift:
    """On the items that have both."""
    both = np.where(np.isfinite(before + after), 0, np.nan)
    return shift([Measured(before + both, units)], Measured(after + both, units))


def expected(values: Floats, given: Floats, classes: Ints) -> Floats:
    """Each class's mean value, then NaN for MISSING. `given` is a number for each of those.

    Too many classes to have a mean each share a straight line.
    """
    known = np.isfinite(values + given[classes])
    values, classes = values[known], classes[known]
    counts = np.bincount(classes, minlength=len(given))
    if np.count_nonzero(counts) > _MOST_CLASSES:
        return slopes(values, given[classes])[0] * given
    return np.bincount(classes, values, len(given)) / np.where(counts, counts, np.nan)


def slopes(values: Floats, given: Floats, steepest: float = STEEPEST) -> tuple[float, float]:
    """How far `values` follow `given`: if that is exact, and if all the noise is in it (Frisch)."""
    both = np.isfinite(values + given)
    if both.sum() < 2:
        return 0.0, steepest
    (own, shared), (_, other) = np.cov(values[both], given[both])
    if other <= 0:
        return 0.0, steepest
    return float(shared / other), float(min(own / shared, steepest) if shared > 0 else steepest)
