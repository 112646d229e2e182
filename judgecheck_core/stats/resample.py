"""95% intervals for any Statistic, by drawing new weights for its items."""

import pickle
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from judgecheck_core.model.arrays import ROUNDING, Floats, Ints, compress, figure
from judgecheck_core.model.results import Interval
from judgecheck_core.stats.sums import Statistic

CONFIDENCE = 0.95
# Past this many distinct items or clusters, they are summed into random buckets.
MOST_UNITS = 1000
_FEWEST_BUCKETS = 100
_CELLS_AT_ONCE = 10_000_000
_NO_SPREAD = "every draw gives the same figure, so its uncertainty cannot be measured"
_NOT_PLAIN = "the plain bootstrap has no width here, so this is the calibrated interval"


@dataclass(frozen=True, eq=False)
class Resampler:
    """`calibrated` is a Bayesian bootstrap with imagined items; `percentile` is Efron's."""

    method: str = "calibrated"
    draws: int = 1000
    seed: int = 0
    clusters: Ints | None = None

    def on(self, rows: Ints) -> "Resampler":
        """For a statistic of these rows. One that is MISSING is a cluster of its own."""
        if self.clusters is None:
            return self
        alone = self.clusters.max() + np.cumsum(rows < 0)
        return replace(self, clusters=np.where(rows < 0, alone, self.clusters[rows]))

    def interval(self, statistic: Statistic, weights: Floats | None = None) -> Interval:
        return self.intervals(statistic, weights)[0]

    def intervals(self, statistic: Statistic, weights: Floats | None = None) -> list[Interval]:
        """An interval for each figure that the statistic's formula returns."""
        found = self._drawn(statistic, weights)
        if not any(map(_flat, found)):
            return found
        if self.method == "calibrated":
            return [
                replace(each, low=None, high=None, reason=_NO_SPREAD, draws=None)
                if _flat(each)
                else each
                for each in found
            ]
        # A sample without a miss has none in any draw. Only imagined items can supply one.
        calibrated = replace(self, method="calibrated").intervals(statistic, weights)
        return [
            replace(other, reason=other.reason or _NOT_PLAIN) if _flat(plain) else plain
            for plain, other in zip(found, calibrated, strict=True)
        ]

    def _drawn(self, statistic: Statistic, weights: Floats | None) -> list[Interval]:
        total = statistic.sums(weights)
        points = np.atleast_1d(statistic.formula(total)[0])
        n = independent = statistic.n
        if self.clusters is not None:
            limiting = statistic.patterns >= 0 if statistic.labelled is None else statistic.labelled
            independent = len(compress(self.clusters[limiting])[0])
        if independent < 2 or np.isnan(points).all():
            unit = "items" if self.clusters is None else "clusters"
            reason = f"fewer than two {unit}" if independent < 2 else "the figure is undefined"
            return [Interval(figure(point), None, None, n, 0, reason) for point in points]

        rng = np.random.default_rng(self.seed)
        most = min(MOST_UNITS, max(_FEWEST_BUCKETS, 4 * _CELLS_AT_ONCE // total.shape[1]))
        patterns, masses, groups, copies = self._units(statistic, weights, most, rng)
        imagined = len(statistic.pseudo_counts) if self.method == "calibrated" else 0
        # With empty groups for the imagined items, since adding rows later would copy them all.
        units = statistic.totals(patterns, masses, groups, len(copies) + imagined)
        if imagined:
            # Under review weights, an unseen item would stand for as many as a typical seen one.
            mass = np.ones(1) if weights is None else weights[statistic.patterns >= 0]
            typical = (mass @ mass) / mass.sum()
            units[-imagined:] = typical * statistic.pseudo_terms
            copies = np.concatenate([copies, statistic.pseudo_counts])
        batch = max(1, _CELLS_AT_ONCE // max(units.shape))
        sizes = np.diff([*range(0, self.draws, batch), self.draws])
        formula = statistic.formula
        if self.method == "calibrated" and statistic.debiased:
            formula = partial(statistic.debiased, total)
        values, state = [], pickle.dumps(rng)
        for size in sizes:
            drawn, state = draw_weights(self.method, copies.tobytes(), size, state)
            values.append(formula(drawn @ units))
        draws = np.concatenate(values).reshape(self.draws, -1)
        clusters = None if self.clusters is None else independent
        return [
            replace(self._bounds(float(point), column, n, independent), clusters=clusters)
            for point, column in zip(points, draws.T, strict=True)
        ]

    def _units(
        self, statistic: Statistic, weights: Floats | None, most: int, rng: np.random.Generator
    ) -> tuple[Ints, Floats, Ints, Floats]:
        """Patterns, their weights and the units that they form; then the copies of each unit."""
        used = np.flatnonzero(statistic.counts)
        if self.clusters is None and weights is None and len(used) <= most:
            return used, np.ones(len(used)), np.arange(len(used)), statistic.counts[used]
        items = np.flatnonzero(statistic.patterns >= 0)
        patterns = statistic.patterns[items].astype(np.int64)
        mass = np.ones(len(items)) if weights is None else weights[items]
        groups = (
            np.arange(len(items)) if self.clusters is None else compress(self.clusters[items])[1]
        )
        if self.clusters is None and weights is not None:
            sizes = np.unique(mass)
            places = sizes.searchsorted(mass)
            keys, _, copies = compress(patterns * len(sizes) + places)
            if len(keys) <= most:
                distinct, places = np.divmod(keys, len(sizes))
                return distinct, sizes[places], np.arange(len(keys)), copies.astype(float)
        count = int(groups.max()) + 1
        if count > most:
            groups, count = (rng.permutation(count) % most)[groups], most
        return patterns, mass, groups, np.ones(count)

    def _bounds(self, point: float, draws: Floats, n: int, independent: int) -> Interval:
        draws = np.sort(draws[np.isfinite(draws)])
        if np.isnan(point) or len(draws) < 2:
            return Interval(figure(point), None, None, n, len(draws), "the figure is undefined")
        tail = (1 - CONFIDENCE) / 2
        if self.method == "percentile":
            low, high = np.quantile(draws, [tail, 1 - tail])
            return Interval(point, float(low), float(high), n, len(draws), draws=draws)
        # Order statistics at (draws + 1) × p, so that a finite number of draws costs no coverage.
        ranks = np.array([tail, 1 - tail]) * (len(draws) + 1) - 1
        bounds = np.interp(ranks, np.arange(len(draws)), draws)
        if self.clusters is not None:
            bounds = _widened(bounds, point, draws, independent)
        low, high = min(float(bounds[0]), point), max(float(bounds[1]), point)
        return Interval(point, low, high, n, len(draws), draws=draws)


# Drawing is most of an interval's cost, and the figures of one report mostly draw alike.
@lru_cache(maxsize=6)
def draw_weights(method: str, packed: bytes, size: int, state: bytes) -> tuple[Floats, bytes]:
    """Weights for units with the `packed` copies, and the pickled generator after drawing them."""
    copies, rng = np.frombuffer(packed), pickle.loads(state)
    if method == "percentile":
        weights = rng.multinomial(int(copies.sum()), copies / copies.sum(), size).astype(float)
    else:
        weights = rng.standard_gamma(copies, (size, len(copies)))
        # Alpha's small-sample term reads the total, so every draw keeps the same one.
        weights *= copies.sum() / weights.sum(axis=1, keepdims=True)
    return weights, pickle.dumps(rng)


def _flat(interval: Interval) -> bool:
    low, high = interval.low, interval.high
    return low is not None and high is not None and high - low <= ROUNDING


def _widened(bounds: Floats, point: float, draws: Floats, clusters: int) -> Floats:
    """Few clusters show too little of their own spread, so stretch as Student's t would."""
    from scipy.special import ndtri, stdtrit

    level = (1 + CONFIDENCE) / 2
    stretch = stdtrit(clusters - 1, level) / ndtri(level) * np.sqrt((clusters + 1) / (clusters - 1))
    # A share or a coefficient keeps to its own range.
    floor = 0 if draws[0] >= 0 and point >= 0 else -1
    ceiling = 1 if draws[-1] <= 1 else np.inf
    return np.asarray(np.clip(point + stretch * (bounds - point), min(floor, draws[0]), ceiling))
