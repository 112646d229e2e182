"""Whether a rater is right as often on some items as on the rest."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.model.arrays import Bools, Floats, Ints, compress, ratio
from judgecheck_core.stats.sampling import effective_size
from judgecheck_core.stats.significance import LEVEL, fisher, student, two_sided

FEWEST_IN_A_GROUP = 10


@dataclass(frozen=True)
class Contrast:
    group: int
    n: int
    inside: float
    outside: float
    p: float


def contrasts(
    right: Bools, groups: Ints, weights: Floats | None, clusters: Ints | None
) -> list[Contrast]:
    """One for each group with enough items in it and outside it. `groups` has no MISSING."""
    cells, size = 2 * groups + right, 2 * int(groups.max(initial=0)) + 2
    counts = np.bincount(cells, minlength=size).reshape(-1, 2)
    mass = counts if weights is None else np.bincount(cells, weights, size).reshape(-1, 2)
    sizes, rest = counts.sum(axis=1), mass.sum(axis=0) - mass
    insides, outsides = (ratio(each[:, 1], each.sum(axis=1)) for each in (mass, rest))
    found = []
    for group in np.flatnonzero(
        np.minimum(sizes, len(right) - sizes) >= FEWEST_IN_A_GROUP
    ).tolist():
        n, inside, outside = int(sizes[group]), float(insides[group]), float(outsides[group])
        own, other = n, len(right) - n
        if weights is not None:
            own, other = (
                round(effective_size(weights[(groups == group) == side])) for side in (True, False)
            )
        p = fisher(round(inside * own), own, round(outside * other), other)
        if clusters is not None and p <= LEVEL:
            p = max(p, _by_clusters(right, groups == group, weights, clusters))
        found.append(Contrast(group, n, inside, outside, p))
    return found


def _by_clusters(right: Bools, within: Bools, weights: Floats | None, clusters: Ints) -> float:
    """A score test, in which each cluster counts once."""
    mass = np.ones(len(right)) if weights is None else weights
    places = compress(clusters)[1]
    pulls = (
        mass
        * (right - np.average(right, weights=mass))
        * (within - np.average(within, weights=mass))
    )
    sums = np.bincount(places, pulls)
    freedom = min(len(np.unique(places[within])), len(np.unique(places[~within]))) - 1
    if freedom < 1 or not sums.any():
        return 1.0
    return two_sided(student(float(sums.sum() / np.sqrt(sums @ sums)), freedom))
