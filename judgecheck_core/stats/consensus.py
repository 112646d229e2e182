"""Each item's consensus class and winning label."""

import numpy as np

from judgecheck_core.model.arrays import MISSING, Ints

CLASSES = ("UNANIMOUS", "MAJORITY", "SPLIT", "UNSCORED")
UNANIMOUS, MAJORITY, SPLIT, UNSCORED = range(4)


def classify(counts: Ints) -> tuple[Ints, Ints]:
    """The class, and the label with strictly more than half of two or more votes."""
    votes, most = counts.sum(axis=1), counts.max(axis=1, initial=0)
    classes = np.select(
        [votes < 2, most == votes, 2 * most > votes], [UNSCORED, UNANIMOUS, MAJORITY], SPLIT
    )
    return classes, np.where(classes <= MAJORITY, plurality(counts), MISSING)


def plurality(counts: Ints) -> Ints:
    """The label with the most votes, MISSING for a draw or no votes."""
    if counts.shape[1] == 0:
        return np.full(len(counts), MISSING)
    most = counts.max(axis=1, keepdims=True)
    alone = ((counts == most).sum(axis=1) == 1) & (most[:, 0] > 0)
    return np.where(alone, counts.argmax(axis=1), MISSING)
