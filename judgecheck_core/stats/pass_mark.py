"""The pass mark that best turns scores into the true passes and fails."""

import numpy as np

from judgecheck_core.model.arrays import ROUNDING, Bools, Floats, Ints

FOLDS = 10
_MOST_REPEATS, _ITEMS_WORTH_REPEATING = 5, 20_000


def best_mark(scores: Floats, passes: Bools, weights: Floats) -> float:
    """The least costly one that lies between two scores, in as few digits as possible."""
    levels, places = np.unique(scores, return_inverse=True)
    low, high = _best_gap(levels, places, passes, weights)
    rounded = (round((low + high) / 2, digits) for digits in range(16))
    whole = (levels % 1 == 0).all() and high - low == 1
    return high if whole else next((mark + 0.0 for mark in rounded if low < mark < high), high)


def held_out_hits(
    scores: Floats, passes: Bools, weights: Floats, groups: Ints, seed: int
) -> Floats:
    """How often each item is judged rightly by a mark that was chosen without its group."""
    levels, places = np.unique(scores, return_inverse=True)
    groups = np.unique(groups, return_inverse=True)[1]
    rng, hits = np.random.default_rng(seed), np.zeros(len(scores))
    repeats = min(_MOST_REPEATS, 1 + _ITEMS_WORTH_REPEATING // len(scores))
    for _ in range(repeats):
        folds = (rng.permutation(groups.max() + 1) % FOLDS)[groups]
        for fold in np.unique(folds):
            out = folds == fold
            low, high = _best_gap(levels, places[~out], passes[~out], weights[~out])
            hits[out] += (scores[out] >= (low + high) / 2) == passes[out]
    return hits / repeats


def _best_gap(levels: Floats, places: Ints, passes: Bools, weights: Floats) -> tuple[float, float]:
    """The highest score that fails, and the lowest that passes."""
    seen = np.flatnonzero(np.bincount(places))
    if len(seen) == 1:
        return float(levels[seen[0]]), float(levels[seen[0]])
    gain = np.cumsum(np.bincount(places, np.where(passes, -weights, weights))[seen])[:-1]
    best = np.flatnonzero(gain >= gain.max() - ROUNDING)
    middle = best[len(best) // 2]
    return float(levels[seen[middle]]), float(levels[seen[middle + 1]])
