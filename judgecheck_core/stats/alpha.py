"""Krippendorff's alpha at four levels of measurement."""

from collections.abc import Iterator

import numpy as np

from judgecheck_core.model.arrays import MISSING, Floats, Ints, ratio
from judgecheck_core.stats.agreement import DIVIDED_PSEUDO_ITEMS, UNANIMOUS_PSEUDO_ITEMS, Tallies
from judgecheck_core.stats.sums import Statistic, table_totals


def nominal_alpha(tallies: Tallies) -> Statistic:
    def terms(counts: Floats) -> Floats:
        sizes = counts.sum(axis=1)
        return np.column_stack([(sizes**2 - (counts**2).sum(axis=1)) / (sizes - 1), counts])

    def formula(sums: Floats) -> Floats:
        totals = sums[:, 1:]
        n = totals.sum(axis=1)
        return 1 - ratio((n - 1) * sums[:, 0], n**2 - (totals**2).sum(axis=1))

    return tallies.statistic(terms, formula)


def ordered_alpha(tallies: Tallies, values: Floats, level: str) -> Statistic:
    """From the coincidence matrix of a scale with few points, in ascending order."""
    k = len(values)

    def terms(counts: Floats) -> Floats:
        pairs = counts[:, :, None] * (counts[:, None, :] - np.eye(k))
        return ratio(pairs.reshape(len(counts), k * k), counts.sum(axis=1, keepdims=True) - 1)

    def formula(sums: Floats) -> Floats:
        coincidences = sums.reshape(len(sums), k, k)
        totals = coincidences.sum(axis=2)
        places = _midranks(totals) if level == "ordinal" else values[None, :]
        gaps = places[:, :, None] - places[:, None, :]
        if level == "ratio":
            gaps = np.nan_to_num(ratio(gaps, places[:, :, None] + places[:, None, :]))
        observed = (coincidences * gaps**2).sum(axis=(1, 2))
        expected = (totals[:, :, None] * totals[:, None, :] * gaps**2).sum(axis=(1, 2))
        return 1 - ratio((totals.sum(axis=1) - 1) * observed, expected)

    return tallies.statistic(terms, formula)


def continuous_alpha(grid: Ints, values: Floats, level: str) -> Statistic:
    """With no table over the distinct values.

    Each level's distance is a squared distance between coordinates, so moments are enough.
    """
    paired = (grid >= 0).sum(axis=1) >= 2
    patterns = np.where(paired, np.cumsum(paired) - 1, MISSING)
    items, raters = np.nonzero(grid[paired] >= 0)
    codes = grid[paired][items, raters]
    n = int(paired.sum())
    if len(np.unique(codes)) < 2:
        return Statistic(patterns, table_totals(np.zeros((n, 1))), lambda sums: sums[:, 0] * np.nan)

    # Three imagined items follow the real ones: all low, all high, and divided between the two.
    low, high = np.quantile(codes, [0.1, 0.9], method="nearest")
    if low == high:
        low, high = codes.min(), codes.max()
    size = max(2, round(len(codes) / n))
    totals = np.bincount(codes, minlength=len(values)).astype(float)
    items = np.concatenate([items, np.repeat(n + np.arange(3), size)])
    codes = np.concatenate([codes, [low] * size, [high] * size, np.resize([low, high], size)])

    sizes = np.bincount(items).astype(float)
    squares, firsts = np.zeros(n + 3), []
    for axis in _coordinates(values, totals, level):
        firsts.append(np.bincount(items, axis[codes]))
        squares += np.bincount(items, axis[codes] ** 2)
    within = (sizes * squares - sum(first**2 for first in firsts)) / (sizes - 1)
    terms = np.column_stack([within, sizes, squares, *firsts])

    def formula(sums: Floats) -> Floats:
        between = sums[:, 1] * sums[:, 2] - (sums[:, 3:] ** 2).sum(axis=1)
        return 1 - ratio((sums[:, 1] - 1) * sums[:, 0], between)

    counts = np.array([UNANIMOUS_PSEUDO_ITEMS / 2] * 2 + [DIVIDED_PSEUDO_ITEMS])
    return Statistic(patterns, table_totals(terms[:n]), formula, terms[n:], counts)


def _midranks(totals: Floats) -> Floats:
    return np.cumsum(totals, axis=-1) - totals / 2


def _coordinates(values: Floats, totals: Floats, level: str) -> Iterator[Floats]:
    if level != "ratio":
        places = _midranks(totals) if level == "ordinal" else values
        yield places - np.average(places, weights=totals)
        return
    # ((a - b) / (a + b))² = 1 - 4ab / (a + b)², and ab / (a + b)² is the integral over log t of
    # (at e^-at)(bt e^-bt). The trapezoid rule at this step is exact to about 1e-11.
    step = 0.3
    positive = values[values > 0]
    for log_t in np.arange(-13 - np.log(positive.max()), 3.2 - np.log(positive.min()), step):
        scaled = values * np.exp(log_t)
        yield 2 * np.sqrt(step) * scaled * np.exp(-scaled)
    yield (values == 0).astype(float)
