"""Shares of the truth, from a few labels and a model's guess at the rest.

An item counts toward each label by the model's probability. A labelled item adds the model's
error on it, times its weight. So a poor model costs precision, and next to no bias.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.model.arrays import Bools, Floats, Ints
from judgecheck_core.model.results import Interval
from judgecheck_core.stats.pass_rate import Z
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.sums import Statistic

# Errors of each sign that the labels are taken to have missed.
_IMAGINED_ERRORS = 0.5


@dataclass(frozen=True, eq=False)
class Share:
    """Each item is of a kind. The tables, kinds × true labels, say how it then counts."""

    kinds: Ints
    hits: Floats | Bools
    among: Bools


class SoftTruth:
    def __init__(self, probabilities: Floats, truth: Ints, weights: Floats | None) -> None:
        """No item's probabilities may rest on its own label."""
        self.rows = np.flatnonzero(truth >= 0)
        self.labels = truth[self.rows]
        mass = np.ones(len(self.rows)) if weights is None else weights[self.rows]
        self.weights = mass * (len(truth) / mass.sum())
        self.typical_weight = float(self.weights @ self.weights / self.weights.sum())
        self.errors = np.eye(probabilities.shape[1])[self.labels] - probabilities[self.rows]
        self.mass = probabilities.copy()
        self.mass[self.rows] += self.weights[:, None] * self.errors

    def labelled(self, share: Share) -> int:
        return int(share.among[share.kinds[self.rows], self.labels].sum())

    def estimate(self, share: Share) -> tuple[float, float]:
        """The share, NaN where no label bears on it; and how many items it is a share of."""
        kinds = share.kinds % len(share.among)
        cells = np.column_stack(
            [np.bincount(kinds, each, len(share.among)) for each in self.mass.T]
        )
        size = float((cells * share.among).sum())
        if size <= 0 or not self.labelled(share):
            return math.nan, 1.0
        return float(np.clip((cells * share.among * share.hits).sum() / size, 0, 1)), size

    def intervals(self, shares: Sequence[Share], resampler: Resampler) -> list[Interval]:
        """Each item's pull on each share is resampled, so clusters count as they do elsewhere."""
        points, sizes = np.array([self.estimate(share) for share in shares]).T

        def totals(items: Ints, weights: Floats, groups: Ints, n_groups: int) -> Floats:
            mass = self.mass[items] * weights[:, None]
            pulls = (
                np.einsum("ij,ij->i", mass, _pull(share, point, size)[share.kinds[items]])
                for share, point, size in zip(shares, np.nan_to_num(points), sizes, strict=True)
            )
            return np.column_stack([np.bincount(groups, pull, n_groups) for pull in pulls])

        items = np.arange(len(self.mass))
        origin = totals(items, np.ones(len(items)), np.zeros_like(items), 1)
        imagined = np.outer([1, -1], self.typical_weight / sizes)
        statistic = Statistic(
            items,
            totals,
            lambda sums: np.clip(points + (sums - origin), 0, 1),
            imagined,
            np.full(2, _IMAGINED_ERRORS),
        )
        found = replace(resampler, method="calibrated").intervals(statistic)
        return [
            replace(interval.without_draws(), n=self.labelled(share))
            for interval, share in zip(found, shares, strict=True)
        ]

    def worth(self, shares: Sequence[Share]) -> float | None:
        """How many random labels, counted plainly, would give these shares as precisely."""
        ours, plain, items = 0.0, 0.0, len(self.mass)
        for share in shares:
            point, size = self.estimate(share)
            if math.isnan(point):
                continue
            pulls = (self.errors * _pull(share, point, size)[share.kinds[self.rows]]).sum(axis=1)
            ours += float(np.maximum(self.weights * (self.weights - 1), 0) @ pulls**2)
            ours += _IMAGINED_ERRORS * self.typical_weight * (self.typical_weight - 1) / size**2
            spread = point * (1 - point) + _IMAGINED_ERRORS / self.labelled(share)
            plain += spread * items / size
        return 1 / (ours / plain + 1 / items) if plain else None


def _pull(share: Share, point: float, size: float) -> Floats:
    return np.asarray(share.among * (share.hits - point) / size)


def finest_margin(interval: Interval, items: int) -> float:
    """The interval's half-width with truth on every item."""
    rate = ((interval.point or 0) * items + 2) / (items + 4)
    return Z * math.sqrt(rate * (1 - rate) / items)


def labels_for(margin: float, interval: Interval, labelled: int, items: int) -> int | None:
    """How many more labels would bring a half-width down to `margin`. None if no number would."""
    assert interval.low is not None
    assert interval.high is not None
    now, floor = (interval.high - interval.low) / 2, finest_margin(interval, items)
    return labels_between(margin, now, floor, labelled, items)


def labels_between(
    margin: float, now: float, floor: float, labelled: int, items: int
) -> int | None:
    """The same, from the half-width `now` and its `floor` with truth on every item."""
    if now <= margin:
        return 0
    if margin <= floor or labelled >= items:
        return None
    left = (margin**2 - floor**2) / (now**2 - floor**2)
    return math.ceil(1 / (left * (1 / labelled - 1 / items) + 1 / items)) - labelled
