"""Cohen's kappa for two columns of label codes: plain, linear and quadratic."""

from collections.abc import Callable

import numpy as np

from judgecheck_core.model.arrays import Floats, Ints, compress, ratio, row_blocks
from judgecheck_core.stats.sums import Formula, Statistic, table_totals

# Imagined items behind a calibrated interval, tuned by benchmarks/coverage.py.
AGREEING_PSEUDO_ITEMS = 1.3
DIFFERING_PSEUDO_ITEMS = 0.7
_MOST_ANCHORS = 20


class Crosstab:
    """The pairs of labels that two raters gave to the items they share."""

    def __init__(self, first: Ints, second: Ints, n_labels: int) -> None:
        self.shared = (first >= 0) & (second >= 0)
        # Key 0 stands for the items that are not shared.
        kind = np.min_scalar_type(-((n_labels + 1) ** 2))
        cells = first.astype(kind) * n_labels + second.astype(kind) + 1
        keys, places, counts = compress(cells * self.shared)
        unshared = int(not self.shared.all())
        self.patterns, self.counts = places - 1 if unshared else places, counts[unshared:]
        self.first, self.second = np.divmod(keys[unshared:] - 1, max(n_labels, 1))
        self.n_labels = n_labels
        self.n = int(self.counts.sum())

    def table(self, weights: Floats | None = None) -> Floats:
        table = np.zeros((self.n_labels, self.n_labels))
        table[self.first, self.second] = (
            self.counts if weights is None else np.bincount(self.patterns + 1, weights)[1:]
        )
        return table

    def by_label(
        self, labels: tuple[str, ...], weights: Floats | None = None
    ) -> dict[str, dict[str, float]]:
        """{first's label: {second's label: items}}"""
        cells = self.table().astype(int) if weights is None else self.table(weights)
        rows = (dict(zip(labels, row, strict=True)) for row in cells.tolist())
        return dict(zip(labels, rows, strict=True))

    def agreement(self) -> Floats:
        return np.asarray(self.counts @ (self.first == self.second) / self.n if self.n else np.nan)

    def kappa(self, mirror: Ints | None = None) -> Statistic:
        """`mirror` maps each label to its opposite, to count items in both orientations."""
        k = self.n_labels
        one_label = np.eye(k) if mirror is None else (np.eye(k) + np.eye(k)[mirror]) / 2

        def terms(first: Ints, second: Ints) -> Floats:
            return np.column_stack([first != second, one_label[first], one_label[second]])

        def formula(sums: Floats) -> Floats:
            return _kappa(sums[:, 0], sums[:, 1 : k + 1], sums[:, k + 1 :])

        return self._statistic(terms, formula)

    def plain_kappa(self) -> Floats:
        """The estimate alone, for a small part of what making its Statistic costs."""
        first = np.bincount(self.first, self.counts, self.n_labels).astype(float)
        second = np.bincount(self.second, self.counts, self.n_labels).astype(float)
        return _kappa(self.counts @ (self.first != self.second), first, second)

    def quadratic_kappa(self, values: Floats) -> Statistic:
        # Measured from a value in use, so that two constant raters have a spread of exactly 0.
        origin = values[self.first[0]] if self.n else 0.0

        def terms(first: Ints, second: Ints) -> Floats:
            a, b = values[first] - origin, values[second] - origin
            return np.column_stack([(a - b) ** 2, np.ones(len(a)), a, b, a**2 + b**2])

        def formula(sums: Floats) -> Floats:
            gaps, n, a, b, squares = sums.T
            return 1 - ratio(n * gaps, n * squares - 2 * a * b)

        return self._statistic(terms, formula)

    def linear_kappa(self, values: Floats) -> Floats:
        """|a - b| adds up the steps of the scale that lie between a and b."""
        used, places = np.unique(np.concatenate([self.first, self.second]), return_inverse=True)
        below_a, below_b = (
            np.cumsum(np.bincount(side, self.counts, len(used)))[:-1]
            for side in np.split(places, 2)
        )
        crossing = below_a * (self.n - below_b) + below_b * (self.n - below_a)
        observed = self.counts @ np.abs(values[self.first] - values[self.second])
        return 1 - ratio(self.n * observed, crossing @ np.diff(values[used]))

    def _statistic(self, terms: Callable[[Ints, Ints], Floats], formula: Formula) -> Statistic:
        totals = table_totals(terms(self.first, self.second))
        used = np.union1d(self.first, self.second)
        if len(used) < 2:
            return Statistic(self.patterns, totals, formula, known_counts=self.counts)
        used = used[:: -(-len(used) // _MOST_ANCHORS)]
        rows, columns = np.nonzero(np.less.outer(used, used))
        above, below = terms(used[rows], used[columns]), terms(used[columns], used[rows])
        pseudo = np.vstack([terms(used, used), above.mean(axis=0), below.mean(axis=0)])
        counts = [AGREEING_PSEUDO_ITEMS / len(used)] * len(used) + [DIFFERING_PSEUDO_ITEMS / 2] * 2
        return Statistic(self.patterns, totals, formula, pseudo, np.array(counts), self.counts)


def _kappa(differing: Floats, first: Floats, second: Floats) -> Floats:
    """`first` and `second` count each rater's labels, on the last axis."""
    expected = (first * (second.sum(axis=-1, keepdims=True) - second)).sum(axis=-1)
    return 1 - ratio(first.sum(axis=-1) * differing, expected)


def overlaps(grid: Ints) -> Ints:
    """Raters × raters: the number of items that both labelled."""
    rated = grid >= 0
    if 4 * np.count_nonzero(rated) > rated.size:
        # In blocks, which single precision counts exactly and the cache can hold.
        blocks = (block.astype(np.float32) for block in row_blocks(rated))
        return np.asarray(sum((block.T @ block).astype(np.int64) for block in blocks))
    # In a crowd, the work follows the number of ratings.
    by_item = np.ascontiguousarray(rated)
    return np.array([by_item[column].sum(axis=0) for column in rated.T]).reshape(
        rated.shape[1:] * 2
    )
