"""Coefficients of a whole panel, from each item's count of each label."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from judgecheck_core.model.arrays import MISSING, Floats, Ints, distinct_rows, ratio, translate
from judgecheck_core.stats.sums import Formula, Statistic, table_totals

# Imagined items behind a calibrated interval, tuned by benchmarks/coverage.py.
UNANIMOUS_PSEUDO_ITEMS = 1.2
DIVIDED_PSEUDO_ITEMS = 0.6


class Tallies:
    """The distinct rows of an items × labels table of counts.

    `mirror` maps each label to its opposite; every item is then counted in both orientations.
    """

    def __init__(self, counts: Ints, mirror: Ints | None = None) -> None:
        distinct, self.places = distinct_rows(counts)
        self.distinct = distinct.astype(float)
        self.mirror = mirror
        self.n_labels: int = counts.shape[1]

    def statistic(
        self, terms_of: Callable[[Floats], Floats], formula: Formula, fewest: int = 2
    ) -> Statistic:
        def terms(counts: Floats) -> Floats:
            if self.mirror is None:
                return terms_of(counts)
            return terms_of(counts) + terms_of(counts[:, self.mirror])

        kept = self.distinct.sum(axis=1) >= fewest
        patterns = translate(self.places, np.where(kept, np.cumsum(kept) - 1, MISSING))
        totals = table_totals(terms(self.distinct[kept]))
        used = np.flatnonzero(self.distinct.sum(axis=0))
        sizes = self.distinct.sum(axis=1)[self.places]
        if len(used) < 2 or not (sizes >= 2).any():
            return Statistic(patterns, totals, formula)

        size = max(2, round(float(sizes[sizes >= 2].mean())))
        one_label = np.eye(self.n_labels)[used]
        first, second = np.array(list(combinations(range(len(used)), 2))).T
        halves = [
            terms(share * one_label[first] + (size - share) * one_label[second]).mean(axis=0)
            for share in (size // 2, size - size // 2)
        ]
        pseudo = np.vstack([terms(size * one_label), np.mean(halves, axis=0)])
        counts = [*[UNANIMOUS_PSEUDO_ITEMS / len(used)] * len(used), DIVIDED_PSEUDO_ITEMS]
        return Statistic(patterns, totals, formula, pseudo, np.array(counts))


def raw_agreement(tallies: Tallies) -> Statistic:
    return tallies.statistic(_fleiss_terms, lambda sums: ratio(sums[:, 1], sums[:, 0]))


def fleiss(tallies: Tallies) -> Statistic:
    def formula(sums: Floats) -> Floats:
        shares = ratio(sums[:, 2:], sums[:, 2:].sum(axis=1, keepdims=True))
        chance = (shares**2).sum(axis=1)
        return ratio(ratio(sums[:, 1], sums[:, 0]) - chance, 1 - chance)

    return tallies.statistic(_fleiss_terms, formula)


def gwet_ac1(tallies: Tallies, categories: int) -> Statistic:
    """As in Gwet's irrCAC, an item with a single rating still informs the label shares."""

    def terms(counts: Floats) -> Floats:
        sizes = counts.sum(axis=1, keepdims=True)
        return np.column_stack([sizes >= 2, np.nan_to_num(_agreeing(counts)), counts / sizes])

    def formula(sums: Floats) -> Floats:
        shares = ratio(sums[:, 2:], sums[:, 2:].sum(axis=1, keepdims=True))
        chance = ratio((shares * (1 - shares)).sum(axis=1), categories - 1)
        return ratio(ratio(sums[:, 1], sums[:, 0]) - chance, 1 - chance)

    return tallies.statistic(terms, formula, fewest=1)


def _agreeing(counts: Floats) -> Floats:
    sizes = counts.sum(axis=1)
    return ratio((counts * (counts - 1)).sum(axis=1), sizes * (sizes - 1))


def _fleiss_terms(counts: Floats) -> Floats:
    return np.column_stack([np.ones(len(counts)), _agreeing(counts), counts])
