"""The best of several raters, and how much of its lead is the luck of being picked."""

import numpy as np

from judgecheck_core.model.arrays import Floats, Ints, ratio
from judgecheck_core.stats.resample import MOST_UNITS

_AVERAGE_ITEMS = 2
_DRAWS = 400


def least_loss(losses: Floats, counts: Floats) -> Ints:
    """The raters are the last axis. Two average items keep a lucky few labels from winning."""
    usual = ratio(losses.sum(axis=-1, keepdims=True), counts.sum(axis=-1, keepdims=True))
    shrunk = (losses + _AVERAGE_ITEMS * usual) / (counts + _AVERAGE_ITEMS)
    return np.asarray(np.where(counts > 0, shrunk, np.inf).round(12).argmin(axis=-1))


def loss_of_the_pick(loss: Floats, weights: Floats, units: Ints, seed: int) -> float:
    """Picks on a bootstrap sample, and scores on the items left out (Tsamardinos et al. 2018).

    `loss` is items × raters, with NaN for no verdict.
    """
    rng, count = np.random.default_rng(seed), int(units.max()) + 1
    if count > MOST_UNITS:
        units, count = rng.integers(MOST_UNITS, size=count)[units], MOST_UNITS
    losses, counts = (
        np.column_stack([np.bincount(units, part(column) * weights, count) for column in loss.T])
        for part in (np.nan_to_num, np.isfinite)
    )
    copies = rng.multinomial(count, np.full(count, 1 / count), _DRAWS).astype(float)
    picks, left_out = least_loss(copies @ losses, copies @ counts), copies == 0
    return float(ratio((left_out * losses.T[picks]).sum(), (left_out * counts.T[picks]).sum()))
