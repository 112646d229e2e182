"""Whether the items that have truth are a fair sample of all items."""

import numpy as np

from judgecheck_core.model.arrays import ROUNDING, Bools, Floats, Ints, compress

# Two-sided p of about 0.001, so that a random sample is hardly ever accused.
CLEARLY = 3.3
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


def misrepresented(classes: Ints, known: Bools, weights: Floats | None, planned: bool) -> bool:
    """Whether the weighted mix of consensus classes is clearly not the panel's."""
    if not known.any():
        return False
    mass = np.ones(int(known.sum())) if weights is None else weights[known]
    whole = np.bincount(classes) / len(classes)
    sample = np.bincount(classes[known], mass, len(whole)) / mass.sum()
    if planned and ((sample == 0) & (whole >= SIZEABLE)).any():
        return True
    off = np.abs(sample - whole) > SIZEABLE
    divergence = _term(sample[off], whole[off]) + _term(1 - sample[off], 1 - whole[off])
    # The binomial likelihood ratio, which unlike a normal test holds for rare classes too.
    return bool((2 * effective_size(mass) * divergence > CLEARLY**2).any())


def _term(seen: Floats, expected: Floats) -> Floats:
    return seen * np.log(np.maximum(seen, 1e-300) / expected)
