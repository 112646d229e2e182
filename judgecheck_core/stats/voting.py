"""From votes to labels. Scores are items × labels, and an item's top score wins."""

import numpy as np

from judgecheck_core.model.arrays import MISSING, ROUNDING, Bools, Floats, Ints


def tally(grid: Ints, influence: Floats, n_labels: int) -> Floats:
    scores = np.zeros((len(grid), n_labels + 1))
    for codes, weight in zip(grid.T, influence, strict=True):
        rows = np.flatnonzero(codes >= 0)
        scores[rows, codes[rows]] += weight
    return scores[:, :n_labels]


def leading(scores: Floats | Ints) -> Bools:
    """The labels with an item's top score, and none where it has no score."""
    # NumPy is slow along a short axis, unless that is the one with the long strides.
    top = np.asfortranarray(scores).max(axis=-1, keepdims=True)
    return np.asarray((scores >= top * (1 - ROUNDING)) & (top > 0))


def credit(scores: Floats, truth: Ints) -> Floats:
    """1 where the top label is right. A draw earns its fair share."""
    top = leading(scores) | ~scores.any(axis=1, keepdims=True)
    return np.asarray(top[np.arange(len(truth)), truth] / top.sum(axis=1))


def winners(scores: Floats, among: Floats | None = None) -> tuple[Ints, Bools]:
    """Each item's top label, and where that was a draw, which the commoner label wins."""
    top = leading(scores)
    chosen = np.where(top, (scores if among is None else among).sum(axis=0), -1).argmax(axis=1)
    return np.where(top.any(axis=1), chosen, MISSING), top.sum(axis=1) > 1
