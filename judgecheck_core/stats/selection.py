"""The best of several raters, and how much of its lead is the luck of being picked."""

import pickle
from collections.abc import Callable

import numpy as np

from judgecheck_core.model.arrays import Floats, compress, or_zero, ratio
from judgecheck_core.stats.resample import MOST_UNITS, Resampler, draw_weights

_AVERAGE_ITEMS = 2
_DRAWS = 400


def shrunk(losses: Floats, counts: Floats) -> Floats:
    """Mean losses, the raters on the last axis. Two average items keep a lucky few from winning."""
    usual = ratio(losses.sum(axis=-1, keepdims=True), counts.sum(axis=-1, keepdims=True))
    return np.asarray((losses + _AVERAGE_ITEMS * usual) / (counts + _AVERAGE_ITEMS))


def loss_of_the_pick(loss: Floats, weights: Floats, costs: Floats, resampler: Resampler) -> float:
    """Picks on a bootstrap sample, and scores on the items left out (Tsamardinos et al. 2018).

    `loss` is items × raters, with NaN for no verdict. The items' `costs` count in the pick alone.
    """
    units = np.arange(len(loss)) if resampler.clusters is None else compress(resampler.clusters)[1]
    rng, count = np.random.default_rng(resampler.seed), int(units.max()) + 1
    if count > MOST_UNITS:
        units, count = rng.integers(MOST_UNITS, size=count)[units], MOST_UNITS

    def sums(part: Callable[[Floats], Floats], mass: Floats) -> Floats:
        return np.column_stack([np.bincount(units, part(each) * mass, count) for each in loss.T])

    losses, counts = sums(or_zero, weights), sums(np.isfinite, weights)
    stakes = weights * costs / np.average(costs, weights=weights)
    copies = draw_weights("percentile", np.ones(count).tobytes(), _DRAWS, pickle.dumps(rng))[0]
    seen = copies @ sums(np.isfinite, stakes)
    means = np.where(seen > 0, shrunk(copies @ sums(or_zero, stakes), seen), np.inf)
    picks, left_out = means.round(12).argmin(axis=1), copies == 0
    return float(ratio((left_out * losses.T[picks]).sum(), (left_out * counts.T[picks]).sum()))
