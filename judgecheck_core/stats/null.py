"""What independent raters with the same error rates and coverage would show."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from judgecheck_core.model.arrays import ROUNDING, Floats, or_zero, ratio
from judgecheck_core.stats.errors import FEWEST_SHARED, ErrorPairs, excess

NULL_DRAWS = 500
PERMUTATIONS = 2000
# Larger panels draw each pair's table directly, at a cost that ignores the number of items.
LARGE_FROM = 200
MOST_SHUFFLED_CELLS = 20_000
# A draw costs the square of the raters or more, so a panel that is no crowd gets fewer past this.
MANY_RATERS = 100
DRAWS_FOR_MANY = 200
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class NullDraws:
    method: str
    efficiency: Floats
    worst_excess: Floats


def draw_null(
    pairs: ErrorPairs, rng: np.random.Generator, shuffle: bool | None = None
) -> NullDraws:
    if shuffle is None:
        items, raters = int((pairs.errors >= 0).any(axis=1).sum()), pairs.errors.shape[1]
        shuffle = items < max(LARGE_FROM, 15 * raters) and items * raters <= MOST_SHUFFLED_CELLS
    efficiency: list[Floats] = []
    worst = []
    for tables in _shuffled(pairs, rng) if shuffle else _drawn(pairs, rng):
        worst.append(excess(tables)[:, pairs.shared >= FEWEST_SHARED].max(axis=1, initial=-np.inf))
        if (wanted := NULL_DRAWS - sum(map(len, efficiency))) > 0:
            phis = pairs.phis(tables[:wanted])
            if not shuffle and pairs.crowd_size is None:
                phis = _coupled(pairs, phis)
            effective = pairs.effective(phis)
            efficiency.append(ratio(effective.lower, effective.raters))
    method = "shuffle" if shuffle else "large-sample"
    return NullDraws(method, np.concatenate(efficiency), np.concatenate(worst))


def p_value(observed: float, draws: Floats) -> float:
    """The chance of a draw at least this large. Undefined draws are left out."""
    draws = draws[np.isfinite(draws)]
    return (1 + int((draws >= observed - ROUNDING).sum())) / (1 + len(draws))


def _batches(cells_each: int, draws: int = PERMUTATIONS) -> Iterator[int]:
    size = max(1, _CELLS_AT_ONCE // max(cells_each, 1))
    return (min(size, draws - start) for start in range(0, draws, size))


def _tables(shared: Floats, first: Floats, second: Floats, both: Floats) -> Floats:
    cells = [shared - first - second + both, second - both, first - both, both]
    return np.moveaxis(np.array(cells, dtype=float), 0, -1)


def _shuffled(pairs: ErrorPairs, rng: np.random.Generator) -> Iterator[Floats]:
    """Shuffle each rater's errors among the items that it scored."""
    errors = pairs.errors[(pairs.errors >= 0).any(axis=1)].T
    scored = (errors >= 0).astype(np.float32)
    k, n = errors.shape
    a, b = pairs.first, pairs.second
    for size in _batches(k * max(n, k)):
        wrong = np.zeros((size, k, n), dtype=np.float32)
        for rater, row in enumerate(errors):
            items = np.flatnonzero(row >= 0)
            if count := int((row == 1).sum()):
                chosen = rng.random((size, len(items))).argpartition(count - 1)[:, :count]
                wrong[np.arange(size)[:, None], rater, items[chosen]] = 1
        both = wrong @ wrong.transpose(0, 2, 1)
        on_shared = (wrong.reshape(-1, n) @ scored.T).reshape(size, k, k)
        shared = pairs.shared.astype(float)
        yield _tables(shared, on_shared[:, a, b], on_shared[:, b, a], both[:, a, b])


def _drawn(pairs: ErrorPairs, rng: np.random.Generator) -> Iterator[Floats]:
    """Each pair's table from the very distribution that shuffling gives it."""
    wrong, right = (pairs.errors == 1).sum(axis=0), (pairs.errors == 0).sum(axis=0)
    shared = pairs.shared
    k = pairs.errors.shape[1]
    cells = 4 * len(shared) if pairs.crowd_size else max(k * k, 4 * len(shared))
    draws = DRAWS_FOR_MANY if k > MANY_RATERS and not pairs.crowd_size else PERMUTATIONS
    for size in _batches(cells, draws):
        first, second = (
            rng.hypergeometric(wrong[side], right[side], shared, (size, len(shared)))
            for side in (pairs.first, pairs.second)
        )
        both = rng.hypergeometric(first, shared - first, second)
        yield _tables(*(each.astype(float) for each in (shared, first, second, both)))


def _coupled(pairs: ErrorPairs, phis: Floats) -> Floats:
    """Tie separately drawn correlations together, as Bartlett's decomposition does.

    Left independent they understate the largest eigenvalue, and the test rejects too often.
    """
    lower = np.tril(pairs.matrices(or_zero(phis)), -1)
    diagonal = np.arange(lower.shape[1])
    lower[:, diagonal, diagonal] = np.sqrt(np.clip(1 - (lower**2).sum(axis=2), 0, 1))
    product = lower @ lower.transpose(0, 2, 1)
    return np.where(np.isnan(phis), np.nan, product[:, pairs.first, pairs.second])
