"""What weights and clusters cost in precision."""

import numpy as np

from judgecheck_core.model.arrays import ROUNDING, Floats, Ints, compress

# Two-sided p of about 0.001, so that a random sample is hardly ever accused.
CLEARLY = 3.3
# A kind of item with this share of a panel is too large for a sample to miss.
SIZEABLE = 0.05


def effective_size(weights: Floats) -> float:
    """Kish's: how many equally weighted items would be as precise."""
    return float(weights.sum() ** 2 / (weights @ weights))


def design_effect(influence: Floats, clusters: Ints, shares: Floats) -> float:
    """How many times its variance an estimate has, when its items come in clusters.

    `influence` is what each item adds to the estimate's error. The first items are the sample
    that limits it, and `shares` are their weights. Few clusters cost what Student's t charges
    (Korn and Graubard 1998).
    """
    from scipy.special import ndtri, stdtrit

    places = compress(clusters)[1]
    count = effective_size(np.bincount(places[: len(shares)], shares).astype(float))
    alone, together = float(influence @ influence), np.bincount(places, influence)
    if alone <= ROUNDING**2:
        # Nothing shows how alike a cluster's items are, so each cluster counts once.
        return effective_size(shares) / count
    freedom = max(count - 1, 1)
    effect = max(1, float(together @ together) / alone * (freedom + 1) / freedom)
    return float(effect * (stdtrit(freedom, 0.975) / ndtri(0.975)) ** 2)
