"""Shares of the truth: counted on the labelled items, or assisted by a model of the others."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.model.arrays import MISSING, ROUNDING, Floats, Ints
from judgecheck_core.model.results import Interval
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.significance import Z, wilson
from judgecheck_core.stats.sums import Statistic, mean, mean_of_cells

# Errors of each sign that the labels are taken to have missed.
_IMAGINED_ERRORS = 0.5


@dataclass(frozen=True, eq=False)
class Share:
    """A weighted mean over the items, each of which is of a kind and has a true label.

    The tables are kinds × true labels, and their last row is the kind MISSING.
    """

    kinds: Ints
    values: Floats
    weights: Floats
    span: tuple[float, float] = (0, 1)

    def of(self, cells: Floats) -> float:
        """The mean, where `cells` holds so many items of each kind and true label."""
        size = float((cells * self.weights).sum())
        total = float((cells * self.weights * self.values).sum())
        return float(np.clip(total / size, *self.span)) if size > 0 else math.nan


@dataclass(frozen=True, eq=False)
class Labels:
    """An entry for each label. A split vote gives its item several, which share its weight."""

    # MISSING for an id that nobody rated.
    rows: Ints
    codes: Ints
    weights: Floats | None


class CountedTruth:
    """Each label stands for as many items as its weight says."""

    def __init__(self, labels: Labels, resampler: Resampler) -> None:
        self.labels, self.resampler = labels, resampler
        self.weights = np.ones(len(labels.rows)) if labels.weights is None else labels.weights
        # By the identity of the kinds, which are kept so that nothing else can take it.
        self._counted: dict[int, tuple[Ints, Floats, Floats]] = {}

    def _places(self, share: Share) -> Ints:
        """Each label's cell."""
        own = np.append(share.kinds, np.array(MISSING, share.kinds.dtype))[self.labels.rows]
        kinds, n_labels = share.values.shape
        return np.asarray((np.arange(kinds) * n_labels)[own] + self.labels.codes)

    def _tallies(self, share: Share) -> tuple[Floats, Floats]:
        """How many labels each cell has, and how many items they stand for."""
        if id(share.kinds) not in self._counted:
            places, shape = self._places(share), share.values.shape
            counts = np.bincount(places, minlength=share.values.size).reshape(shape).astype(float)
            self._counted[id(share.kinds)] = share.kinds, counts, self._mass(share, places, counts)
        return self._counted[id(share.kinds)][1:]

    def _mass(self, share: Share, places: Ints, counts: Floats) -> Floats:
        if self.labels.weights is None:
            return counts
        return np.bincount(places, self.weights, counts.size).reshape(counts.shape).astype(float)

    def labelled(self, share: Share) -> int:
        """How many labels bear on the share."""
        return int(self._tallies(share)[0][share.weights > 0].sum())

    def cells(self, share: Share) -> Floats:
        return self._tallies(share)[1]

    def interval(self, share: Share) -> Interval:
        counts = self._tallies(share)[0].ravel()
        bearing = (share.weights.ravel() > 0) & (counts > 0)
        values = np.where(bearing, share.values.ravel(), np.nan)
        stakes = share.weights.ravel() / share.weights.max(initial=ROUNDING)
        if self.labels.weights is None and self.resampler.clusters is None:
            return self.resampler.interval(mean_of_cells(values, stakes, counts, share.span))
        by_cell, places = mean(values, share.span), self._places(share)
        statistic = replace(by_cell, patterns=by_cell.patterns[places])
        weights = (
            self.weights * stakes[places]
            if len(np.unique(stakes[bearing])) > 1
            else self.labels.weights
        )
        return self.resampler.on(self.labels.rows).interval(statistic, weights)

    def assumed(self, share: Share, rows: Ints, weights: Floats) -> Floats:
        """The part of the cells that stands in for these unlabelled items."""
        return self.cells(share) * min(weights.sum() / self.weights.sum(), 1)

    def reach_of_skips(self, share: Share, rows: Ints, weights: Floats) -> tuple[float, float]:
        """How far down and up the share would move, at most, if the skipped items had labels."""
        cells = self.cells(share)
        point, answered = share.of(cells), cells - self.assumed(share, rows, weights)
        pulls, kinds = share.weights * (share.values - point), share.kinds[rows]
        ends = []
        for worst in (pulls.argmin(axis=1), pulls.argmax(axis=1)):
            filled = answered.copy()
            np.add.at(filled, (kinds, worst[kinds]), weights)
            ends.append(float(np.nan_to_num(share.of(filled) - point)))
        return min(ends[0], 0), max(ends[1], 0)


class AssistedTruth(CountedTruth):
    """An item counts toward each label by a model's probability.

    A labelled item adds the model's error on it, times its weight. So a poor model costs
    precision, and next to no bias. No item's probabilities may rest on its own label.
    """

    def __init__(self, labels: Labels, resampler: Resampler, probabilities: Floats) -> None:
        super().__init__(labels, replace(resampler, method="calibrated"))
        self.probabilities, self.scale = probabilities, len(probabilities) / self.weights.sum()
        self.stands_for = self.weights * self.scale
        self.errors = np.eye(probabilities.shape[1])[labels.codes] - probabilities[labels.rows]
        self.mass = probabilities.copy()
        np.add.at(self.mass, labels.rows, self.stands_for[:, None] * self.errors)
        # Errors come by clusters too. Tuned by the `rates` part of benchmarks/coverage.py.
        clusters = resampler.on(labels.rows).clusters
        self.fellows = 1 if clusters is None else (len(clusters) / len(np.unique(clusters))) ** 0.35

    def _mass(self, share: Share, places: Ints, counts: Floats) -> Floats:
        return _by_kind(share, share.kinds, self.mass)

    def cells(self, share: Share) -> Floats:
        """Where the share's base is estimated too, as for recall, a few heavy labels make their
        ratio lean to one side. Beale's (1962) terms take that out."""
        cells = super().cells(share) * (self.labelled(share) > 0)
        if (size := float((cells * share.weights).sum())) <= 0 or not np.ptp(
            share.weights, 1
        ).any():
            return cells
        kinds = share.kinds[self.labels.rows]
        of_base = np.einsum("ij,ij->i", self.errors, share.weights[kinds]) / size
        spread = np.maximum(self.stands_for * (self.stands_for - 1), 0)
        return cells + _by_kind(share, kinds, self.errors * (spread * of_base)[:, None])

    def assumed(self, share: Share, rows: Ints, weights: Floats) -> Floats:
        return _by_kind(share, share.kinds[rows], self.probabilities[rows] * weights[:, None])

    def reach_of_skips(self, share: Share, rows: Ints, weights: Floats) -> tuple[float, float]:
        return super().reach_of_skips(share, rows, weights * self.scale)

    def interval(self, share: Share) -> Interval:
        """Each item's pull on the share is resampled, so clusters count as they do elsewhere."""
        point, n = share.of(self.cells(share)), self.labelled(share)
        if math.isnan(point):
            return Interval(None, None, None, n, 0, "the figure is undefined")
        pulls, unseen = self._pulls(share, point)
        of_items = np.einsum("ij,ij->i", self.mass, pulls[share.kinds])
        origin, items = of_items.sum(), np.arange(len(of_items))

        def totals(rows: Ints, weights: Floats, groups: Ints, n_groups: int) -> Floats:
            return np.bincount(groups, of_items[rows] * weights, n_groups)[:, None].astype(float)

        statistic = Statistic(
            items,
            totals,
            lambda sums: np.clip(point + (sums[:, 0] - origin), *share.span),
            np.array([[unseen], [-unseen]]) * self.fellows,
            np.full(2, _IMAGINED_ERRORS),
            np.ones(len(items), dtype=np.int8),
            labelled=self.labels.rows,
        )
        found = replace(self.resampler.interval(statistic), n=n)
        return _leaning_inward(found) if share.span == (0, 1) else found

    def _pulls(self, share: Share, point: float) -> tuple[Floats, float]:
        """How far one item in each cell moves the share, and how far a typical error does."""
        size = float((self.cells(share) * share.weights).sum())
        # An unseen error may lie among any items of a kind that counts, whatever their label.
        own = self.stands_for[(share.weights.sum(axis=1) > 0)[share.kinds[self.labels.rows]]]
        importance = share.weights.ravel()[self._places(share)] * self.stands_for
        widest = max(map(abs, share.span))
        typical = _typical(own, own) * _typical(importance / self.stands_for, importance)
        return share.weights * (share.values - point) / size, widest * typical / size

    def labelling_variance(self, share: Share) -> float:
        """The part of the share's variance that truth on every item would remove."""
        pulls, unseen = self._pulls(share, share.of(self.cells(share)))
        own = (self.errors * pulls[share.kinds[self.labels.rows]]).sum(axis=1)
        weights = self.stands_for
        unlabelled = max(1 - weights.sum() / (weights @ weights), 0)
        seen = float(np.maximum(weights * (weights - 1), 0) @ own**2)
        return seen + _IMAGINED_ERRORS * unseen**2 * float(unlabelled)

    def worth(self, shares: Iterable[Share]) -> float | None:
        """How many random labels, counted plainly, would give these shares as precisely."""
        ours, plain, items = 0.0, 0.0, len(self.mass)
        for share in shares:
            if not math.isnan(point := share.of(cells := self.cells(share))):
                ours += self.labelling_variance(share)
                spread = point * (1 - point) + _IMAGINED_ERRORS / self.labelled(share)
                plain += spread * items / float((cells * share.weights).sum())
        return 1 / (ours / plain + 1 / items) if plain else None


def _typical(values: Floats, mass: Floats) -> float:
    return float(values @ mass / mass.sum())


def _leaning_inward(interval: Interval) -> Interval:
    """Near 0 or 1, a sample that shows too few errors shows too little spread too (Wilson)."""
    if interval.point is None or interval.low is None or interval.high is None:
        return interval
    centre = (interval.low + interval.high) / 2
    low, high = wilson(interval.point, centre * (1 - centre) * (Z / interval.margin) ** 2)
    return replace(interval, low=min(low, interval.low), high=max(high, interval.high))


def _by_kind(share: Share, kinds: Ints, mass: Floats) -> Floats:
    count = len(share.values)
    places = np.where(kinds < 0, count - 1, kinds)
    return np.column_stack([np.bincount(places, each, count) for each in mass.T]).astype(float)
