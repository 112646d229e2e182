"""How well scores order the items: AUC and Spearman's correlation.

Ranks depend on every item's weight, so each item's terms carry its first-order effect on the ranks
of the others. The estimate is exact under the weights that the statistic was made with.
"""

import numpy as np

from judgecheck_core.model.arrays import MISSING, Bools, Floats, ratio
from judgecheck_core.stats.sums import Formula, Statistic, table_totals


def _mass_below(values: Floats, mass: Floats) -> Floats:
    """For each value, the mass of the lower ones and half that of its equals."""
    places = np.unique(values, return_inverse=True)[1]
    level = np.bincount(places, mass)
    return np.asarray((np.cumsum(level) - level / 2)[places], dtype=float)


def auc(scores: Floats, truth: Floats, weights: Floats | None = None) -> Statistic:
    """From DeLong's placements. `truth` is 1 or 0, and NaN on either side leaves an item out."""
    known, mass = _usable(scores, truth, weights)
    scores, passes = scores[known], truth[known] == 1
    beaten = ratio(_mass_below(scores, mass * ~passes), mass[~passes].sum())
    beating = 1 - ratio(_mass_below(scores, mass * passes), mass[passes].sum())
    point = ratio((mass * beaten)[passes].sum(), mass[passes].sum())

    def formula(sums: Floats) -> Floats:
        both = ratio(sums[:, 0], sums[:, 1]) + ratio(sums[:, 2], sums[:, 3])
        return np.asarray(np.clip(both - point, 0, 1))

    terms = np.nan_to_num(np.column_stack([beaten * passes, passes, beating * ~passes, ~passes]))
    # A pass and a fail at either end of the scale.
    imagined = np.array([[0.0, 1, 0, 0], [1, 1, 0, 0], [0, 0, 0, 1], [0, 0, 1, 1]])
    return _statistic(known, (scores, passes * 1.0), terms, formula, imagined)


def spearman(first: Floats, second: Floats, weights: Floats | None = None) -> Statistic:
    """Pearson's correlation of the weighted mid-ranks."""
    known, mass = _usable(first, second, weights)
    sides, mass = (first[known], second[known]), mass / mass.sum()
    # Rounding must not give a constant side a spread.
    ranks = [(_mass_below(x, mass) - 0.5) * (x != x[:1]).any() for x in sides]

    def moment(a: int, b: int) -> Floats:
        shift = _mass_below(sides[a], mass * ranks[b]) + _mass_below(sides[b], mass * ranks[a])
        return np.asarray(ranks[a] * ranks[b] - shift + mass @ shift)

    def formula(sums: Floats) -> Floats:
        spread = np.sqrt(np.maximum(sums[:, 1] * sums[:, 2], 0))
        return np.asarray(np.clip(ratio(sums[:, 0], spread), -1, 1))

    terms = np.column_stack([moment(0, 1), moment(0, 0), moment(1, 1)])
    u, v = (2 * mass @ each**2 for each in ranks)
    # An item on which the two sides agree, and one on which they are opposed.
    imagined = np.array([[np.sqrt(u * v), u, v], [-np.sqrt(u * v), u, v]])
    return _statistic(known, sides, terms, formula, imagined)


def _usable(first: Floats, second: Floats, weights: Floats | None) -> tuple[Bools, Floats]:
    known = np.isfinite(first) & np.isfinite(second)
    return known, np.ones(known.sum()) if weights is None else weights[known]


def _statistic(
    known: Bools, sides: tuple[Floats, Floats], terms: Floats, formula: Formula, imagined: Floats
) -> Statistic:
    # Items that are equal on both sides share a pattern.
    _, first, places = np.unique(sides[0] + 1j * sides[1], return_index=True, return_inverse=True)
    patterns = np.full(len(known), MISSING)
    patterns[known] = places
    return Statistic(
        patterns, table_totals(terms[first]), formula, imagined, np.full(len(imagined), 0.25)
    )
