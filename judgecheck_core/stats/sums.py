"""The idea that carries the statistics: each is a formula over weighted sums of item terms.

The estimate, a bootstrap draw, a cluster draw and review weights differ only in the weights.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from judgecheck_core.model.arrays import MISSING, Bools, Floats, Ints, ratio, tally

# (patterns, their weights, their groups, number of groups) -> groups × terms
Totals = Callable[[Ints, Floats, Ints, int], Floats]
# batch × terms -> batch, or batch × figures
Formula = Callable[[Floats], Floats]

_DENSE_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Statistic:
    # For each item. Items with one pattern add the same terms; MISSING adds nothing.
    patterns: Ints
    totals: Totals
    formula: Formula
    # Terms of imagined items, and how many of each, that keep small samples' intervals honest.
    pseudo_terms: Floats = field(default_factory=lambda: np.empty((0, 0)))
    pseudo_counts: Floats = field(default_factory=lambda: np.empty(0))

    # How many items have each pattern, where the maker already knows.
    known_counts: Ints | None = None
    # Where noise itself moves the figure: (the sample's sums, the draws' sums) -> the figures
    # that a calibrated interval reads in place of the formula's.
    debiased: Callable[[Floats, Floats], Floats] | None = None
    # Where a few labelled items carry most of the noise: those. Only their clusters then count.
    labelled: Ints | None = None

    @cached_property
    def counts(self) -> Floats:
        return self._mass(None) if self.known_counts is None else self.known_counts.astype(float)

    @property
    def n(self) -> int:
        return int(self.counts.sum())

    def _mass(self, weights: Floats | None) -> Floats:
        if weights is None:
            return tally(self.patterns).astype(float)
        # Shifted by one, so that MISSING falls into a bin that is dropped.
        return np.bincount(self.patterns + 1, weights)[1:].astype(float)

    def sums(self, weights: Floats | None = None) -> Floats:
        return self._unweighted if weights is None else self._summed(self._mass(weights))

    @cached_property
    def _unweighted(self) -> Floats:
        return self._summed(self.counts)

    def _summed(self, mass: Floats) -> Floats:
        used = np.flatnonzero(mass)
        return self.totals(used, mass[used], np.zeros_like(used), 1)

    def estimate(self, weights: Floats | None = None) -> Floats:
        return np.asarray(self.formula(self.sums(weights))[0])


def table_totals(terms: Floats) -> Totals:
    """Totals for a statistic whose terms fit in a patterns × terms table."""

    def totals(patterns: Ints, weights: Floats, groups: Ints, n_groups: int) -> Floats:
        cells = n_groups * len(terms)
        if cells <= _DENSE_CELLS:
            mass = np.bincount(groups * len(terms) + patterns, weights, cells)
            return mass.reshape(n_groups, len(terms)) @ terms
        columns = [np.bincount(groups, weights * term[patterns], n_groups) for term in terms.T]
        return np.column_stack(columns).astype(float)

    return totals


def share(hits: Bools, among: Bools) -> Statistic:
    """A proportion. Half an imagined hit and half a miss make its interval Jeffreys'."""
    terms = np.array([[0.0, 1.0], [1.0, 1.0]])
    hits = hits & among
    patterns = hits.astype(np.int8) + among + MISSING
    counts = np.array([np.count_nonzero(among) - np.count_nonzero(hits), np.count_nonzero(hits)])
    return Statistic(patterns, table_totals(terms), _mean, terms, np.full(2, 0.5), counts)


def mean(values: Floats, span: tuple[float, float]) -> Statistic:
    """The mean of per-item values within a span. NaN leaves an item out."""
    known = np.isfinite(values)
    distinct = np.unique(values[known])
    # Far faster than np.unique's own inverse, which sorts the items' places too.
    patterns = distinct.searchsorted(values)
    patterns[~known] = MISSING
    terms = np.column_stack([distinct, np.ones(len(distinct))])
    pseudo = np.column_stack([span, np.ones(2)])
    return Statistic(patterns, table_totals(terms), _mean, pseudo, np.full(2, 0.5))


def mean_of_cells(
    values: Floats, weights: Floats, counts: Floats, span: tuple[float, float]
) -> Statistic:
    """A weighted mean of items that come in cells, at a cost that hardly grows with the items."""
    known = np.isfinite(values)
    distinct, cells = np.unique(values[known] + 1j * weights[known], return_inverse=True)
    copies, mass = np.bincount(cells, counts[known]).astype(int), distinct.imag
    terms = np.column_stack([distinct.real * mass, mass])
    # An imagined item weighs as much as a typical one.
    pseudo = np.column_stack([span, np.ones(2)]) * ratio(copies @ mass**2, copies @ mass)
    patterns = np.repeat(np.arange(len(copies), dtype=np.int32), copies)
    return Statistic(patterns, table_totals(terms), _mean, pseudo, np.full(2, 0.5), copies)


def _mean(sums: Floats) -> Floats:
    return ratio(sums[:, 0], sums[:, 1])


def difference(after: Statistic, before: Statistic) -> Statistic:
    """after - before on the same items, so that each draw weighs both sides alike."""
    base = int(before.patterns.max(initial=0)) + 2
    pairs, places = np.unique(
        (after.patterns.astype(np.int64) + 1) * base + before.patterns + 1, return_inverse=True
    )
    sides = ((after, pairs // base - 1), (before, pairs % base - 1))
    widths = [after.sums().shape[1], before.sums().shape[1]]

    def totals(patterns: Ints, weights: Floats, groups: Ints, n_groups: int) -> Floats:
        parts = []
        for side, own in sides:
            used = own[patterns] >= 0
            parts.append(side.totals(own[patterns][used], weights[used], groups[used], n_groups))
        return np.hstack(parts)

    def formula(sums: Floats) -> Floats:
        return after.formula(sums[:, : widths[0]]) - before.formula(sums[:, widths[0] :])

    # Each side gets its own imagined items, at half strength, so "no change" keeps some doubt.
    pseudo = [
        np.pad(after.pseudo_terms.reshape(-1, widths[0]), ((0, 0), (0, widths[1]))),
        np.pad(before.pseudo_terms.reshape(-1, widths[1]), ((0, 0), (widths[0], 0))),
    ]
    counts = np.concatenate([after.pseudo_counts, before.pseudo_counts]) / 2
    patterns = np.where(pairs[places] > 0, places, MISSING)
    return Statistic(patterns, totals, formula, np.vstack(pseudo), counts)
