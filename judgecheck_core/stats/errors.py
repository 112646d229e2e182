"""How raters' errors go together: phi, and the effective number of judges."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise, starmap

import numpy as np

from judgecheck_core.model.arrays import (
    MISSING,
    ROUNDING,
    Floats,
    Ints,
    defined_mean,
    distinct_rows,
    or_zero,
    ratio,
    row_blocks,
)
from judgecheck_core.stats.eigen import largest_eigenvalues
from judgecheck_core.stats.sampling import CLEARLY
from judgecheck_core.stats.sums import Statistic

FEWEST_SHARED = 3
# Few items understate how much weaker a link could be. Tuned by benchmarks/effective.py.
_STRETCH = 1.75


def error_grid(grid: Ints, truth: Ints) -> Ints:
    """1 for an error, 0 for the right label, MISSING without a verdict or without truth."""
    scored = (grid >= 0) & (truth >= 0)[:, None]
    return np.where(scored, grid != truth[:, None], np.int8(MISSING)).astype(np.int8)


def phi(tables: Floats) -> Floats:
    """From counts of (neither, only the second, only the first, both) wrong, on the last axis."""
    neither, second, first, both = np.moveaxis(tables, -1, 0)
    spread = (both + first) * (second + neither) * (both + second) * (first + neither)
    return ratio(both * neither - first * second, np.sqrt(spread))


def excess(tables: Floats) -> Floats:
    """Joint errors above what independent raters with these error rates would make."""
    neither, second, first, both = np.moveaxis(tables, -1, 0)
    return ratio(both * neither - first * second, neither + second + first + both)


def kish_effective(mean_phi: Floats, raters: Floats) -> Floats:
    """Independent judges that this panel is worth, if all pairs correlate alike."""
    return ratio(raters, 1 + (raters - 1) * np.clip(mean_phi, 0, 1))


def _stretched_down(draws: Floats, point: float, times: float) -> Floats:
    """Draws below the point move that many times as far from it."""
    return np.asarray(np.minimum(draws, point + times * (draws - point)))


@dataclass(frozen=True)
class Effective:
    """Each array has one figure for each table in a batch."""

    raters: Floats
    mean_phi: Floats
    kish: Floats
    eigen: Floats

    @property
    def lower(self) -> Floats:
        return np.fmin(self.kish, self.eigen)


@dataclass(frozen=True, eq=False)
class ErrorPairs:
    """The pairs of raters whose errors are compared."""

    errors: Ints
    first: Ints
    second: Ints
    shared: Ints
    # In a crowd, the mean number of ratings an item takes the place of the number of raters.
    crowd_size: float | None = None

    def statistic(self) -> Statistic:
        """Its figures are the effective number of judges and the mean phi."""
        distinct, places = distinct_rows(self.errors)
        patterns = np.where(distinct.max(axis=1, initial=MISSING)[places] >= 0, places, MISSING)
        by_rater = np.ascontiguousarray(distinct.T)

        def totals(patterns: Ints, weights: Floats, groups: Ints, n_groups: int) -> Floats:
            tables = np.zeros((n_groups, len(self.first), 4))
            errors = by_rater.take(patterns, axis=1)
            # The pairs come in runs that share their first rater.
            bounds = np.flatnonzero(np.diff(self.first, prepend=MISSING, append=MISSING))
            for pairs in starmap(slice, pairwise(bounds)):
                rater = self.first[pairs.start]
                rows = np.flatnonzero(errors[rater] >= 0)
                # Six cells to a group: the partner may also have no verdict.
                own, mass = groups[rows] * 6 + errors[rater, rows] * 3 + 1, weights[rows]
                partners = errors[self.second[pairs]].take(rows, axis=1)
                counted = [np.bincount(own + each, mass, n_groups * 6) for each in partners]
                cells = np.reshape(counted, (len(partners), n_groups, 2, 3))[..., 1:]
                tables[:, pairs] = cells.reshape(len(partners), n_groups, 4).swapaxes(0, 1)
            return tables.reshape(n_groups, -1)

        def formula(sums: Floats) -> Floats:
            effective = self.effective(self.phis(sums.reshape(len(sums), -1, 4)))
            return np.column_stack([effective.lower, effective.mean_phi])

        # Imagined items: all right, all wrong, and one on which each pair is divided.
        # They touch only the pairs whose phi is defined, in proportion to each pair's overlap.
        bare = Statistic(patterns, totals, formula)
        defined = np.isfinite(self.phis(bare.sums().reshape(1, -1, 4))[0])
        reach = defined * self.shared / max(bare.n, 1)
        cells = np.array([[1, 0, 0, 0], [0, 0, 0, 1], [0.25, 0.25, 0.25, 0.25]])
        pseudo = (cells[:, None, :] * reach[None, :, None]).reshape(3, -1)
        # A crowd has no eigenvalue to correct.
        debiased = None if self.crowd_size else partial(self._debiased, max(bare.n, 1))
        return Statistic(patterns, totals, formula, pseudo, np.full(3, 0.5), debiased=debiased)

    def _debiased(self, items: int, sample: Floats, sums: Floats) -> Floats:
        """Noise raises the largest eigenvalue, in the sample and once more in each draw.

        Along the sample's own leading direction, a draw gains nothing from its noise. What it
        gains by choosing another is taken as what the sample gained, and comes off.
        """
        table, tables = sample.reshape(-1, 4), sums.reshape(len(sums), -1, 4)
        seen, phis = self.phis(table[None]), self.phis(tables)
        mean_phi = defined_mean(phis)
        # A pair that never differed differs only on its part of an imagined item. Jeffreys'
        # interval for a count of none takes a whole one.
        alike = ~table[:, 1:3].any(axis=1)
        alike &= self.shared >= FEWEST_SHARED
        parted = tables[:, alike]
        parted[..., 1:3] *= 2 * items / self.shared[alike, None]
        phis[:, alike] = phi(parted)
        drawn = self.effective(phis)
        values, vectors = np.linalg.eigh(self.matrices(or_zero(seen))[0])
        largest, leading = values[-1], vectors[:, -1]
        along = 1 + or_zero(phis) @ (2 * leading[self.first] * leading[self.second])
        gain = ratio(drawn.raters, drawn.eigen) - along
        stretch = 1 + _STRETCH / np.sqrt(items)
        corrected = _stretched_down(along, largest, stretch) - stretch * gain
        closest = np.nan_to_num(seen[0], nan=-1).argmax()
        if self._plainly_linked(table[closest], self.shared[closest]):
            # Twins must not drown in the others' noise: the eigenvalue is at least 1 + their phi.
            link = _stretched_down(phis[:, closest], seen[0, closest], stretch)
            corrected = np.fmax(corrected, 1 + link - 1 / np.sqrt(items))
        effective = ratio(drawn.raters, np.maximum(corrected, 1))
        # Kish's figure gains nothing from noise. It counts where it undercuts the sample's.
        own = self.effective(seen)
        counts = (drawn.kish < own.eigen) | (own.kish < own.eigen - ROUNDING)
        effective = np.where(counts, np.fmin(effective, drawn.kish), effective)
        return np.column_stack([np.maximum(effective, 1), mean_phi])

    def _plainly_linked(self, table: Floats, items: int) -> bool:
        """A likelihood-ratio test, which allows for the pair being the closest of many."""
        shares = ratio(table, table.sum()).reshape(2, 2)
        apart, seen = np.outer(shares.sum(axis=1), shares.sum(axis=0)), shares > 0
        evidence = 2 * items * shares[seen] @ np.log(shares[seen] / apart[seen])
        return bool(evidence > CLEARLY**2 + 2 * np.log(len(self.first)))

    def phis(self, tables: Floats) -> Floats:
        phis = np.concatenate([phi(block) for block in row_blocks(tables)])
        phis[:, self.shared < FEWEST_SHARED] = np.nan
        return phis

    def matrices(self, phis: Floats, empty: float = 0) -> Floats:
        """Batch × raters × raters, with ones on the diagonal."""
        cells = np.column_stack([phis, np.full(len(phis), empty, dtype=float), np.ones(len(phis))])
        return cells.take(self._places, axis=1)

    @cached_property
    def _places(self) -> Ints:
        """Each cell's pair. After the pairs come the empty cell and the diagonal."""
        pairs = len(self.first)
        places = pairs + np.eye(self.errors.shape[1], dtype=np.intp)
        places[self.first, self.second] = places[self.second, self.first] = np.arange(pairs)
        return places

    def effective(self, phis: Floats) -> Effective:
        mean_phi = defined_mean(phis)
        if self.crowd_size is not None:
            raters = np.full(len(phis), self.crowd_size)
            return Effective(raters, mean_phi, kish_effective(mean_phi, raters), raters * np.nan)
        compared, eigenvalues = [], []
        for block in row_blocks(phis):
            matrices = self.matrices(block, np.nan)
            undefined = np.isnan(matrices)
            matrices[undefined] = 0
            compared.append((undefined.sum(axis=2) < len(self._places) - 1).sum(axis=1))
            eigenvalues.append(largest_eigenvalues(matrices))
        raters, largest = np.concatenate(compared), np.maximum(np.concatenate(eigenvalues), 1)
        eigen = np.where(raters > 0, np.clip(raters / largest, 1, raters), np.nan)
        return Effective(raters, mean_phi, kish_effective(mean_phi, raters), eigen)
