"""Made-up votes from judges whose confusion matrices are known."""

import numpy as np

from judgecheck_core.model.arrays import MISSING, Floats, Ints


def binary_confusion(sensitivity: float, specificity: float) -> Floats:
    """Rows are the true class, negative first."""
    return np.array([[specificity, 1 - specificity], [1 - sensitivity, sensitivity]])


def simulate_votes(
    confusions: Floats,
    prevalence: Floats,
    items: int,
    *,
    rng: np.random.Generator,
    missing: float = 0.0,
    correlation: float | Floats = 0.0,
) -> tuple[Ints, Ints]:
    """An items × judges grid and the truth.

    On a share `correlation` of the items, one draw decides for all judges. Each keeps its
    confusion matrix, and two equally good judges' errors get that phi.
    """
    judges, classes, _ = confusions.shape
    truth = rng.choice(classes, items, p=prevalence)
    follows = np.broadcast_to(rng.random((items, 1)) < correlation, (items, judges))
    draws = np.where(follows, rng.random((items, 1)), rng.random((items, judges)))
    grid = np.empty((items, judges), dtype=np.int32)
    for true in range(classes):
        # The right label comes first, so that a high draw means an error for every judge.
        order = np.roll(np.arange(classes), -true)
        edges = np.cumsum(confusions[:, true, order], axis=1)[:, :-1]
        rows = truth == true
        grid[rows] = order[(draws[rows][:, :, None] >= edges).sum(axis=2)]
    grid[rng.random(grid.shape) < missing] = MISSING
    return grid, truth
