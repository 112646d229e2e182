"""Array types, and the few array helpers that every layer needs."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]
Kind = TypeVar("Kind", bound=np.generic)

MISSING = -1
# Thresholds are compared with this slack, so that 0.6 computed as 0.5999999999999999 is 0.6.
ROUNDING = 1e-12
_FEW_KINDS, _MANY_CODES = 16, 10_000
_BLOCK_CELLS = 500_000


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """top / bottom, and NaN where the bottom is not positive."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.greater(bottom, 0), np.true_divide(top, bottom), np.nan)


def or_zero(values: Floats) -> Floats:
    """0 for NaN. np.nan_to_num also looks for infinities, and takes several times as long."""
    return np.where(np.isnan(values), 0, values)


def defined_mean(values: Floats, axis: int = -1) -> Floats:
    return ratio(np.nansum(values, axis=axis), np.isfinite(values).sum(axis=axis))


def figure(value: ArrayLike) -> float | None:
    """Arrays mark an undefined figure as NaN; results mark it as None."""
    number = float(np.asarray(value).item())
    return number if math.isfinite(number) else None


def translate(codes: Ints, table: ArrayLike) -> Ints:
    """Look codes up in a table, keeping MISSING as it is."""
    return np.append(table, MISSING).astype(np.int32)[codes]


def distinct_rows(matrix: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in sorted order, and each row's place among them."""
    keys = np.zeros(len(matrix), dtype=np.int64)
    base, span = int(matrix.max(initial=0)) + 2, 1
    for column in matrix.T:
        if span * base >= 2**62:
            keys, span = np.unique(keys, return_inverse=True)[1], len(matrix)
        keys *= base
        keys += column
        keys += 1
        span *= base
    distinct, places, _ = compress(keys)
    examples = np.empty(len(distinct), dtype=np.int64)
    examples[places] = np.arange(len(matrix))
    return matrix[examples], places


def row_blocks(array: NDArray[Kind]) -> list[NDArray[Kind]]:
    """Work on a large array is faster in parts whose temporary copies fit in the cache."""
    rows = max(1, _BLOCK_CELLS * len(array) // max(array.size, 1))
    return [array[start : start + rows] for start in range(0, max(len(array), 1), rows)]


def tally(codes: Ints, length: int = 0) -> Ints:
    """np.bincount without MISSING. Many codes of few kinds are faster compared than binned."""
    length = max(length, int(codes.max(initial=MISSING)) + 1)
    if length <= _FEW_KINDS and len(codes) >= _MANY_CODES:
        return np.array([np.count_nonzero(codes == code) for code in range(length)], dtype=np.intp)
    return np.bincount(np.add(codes, 1, dtype=np.intp), minlength=length + 1)[1:]


def compress(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """np.unique with its inverse and counts, without the sort where the keys are small."""
    if len(keys) and keys.max() < 4 * len(keys):
        counts = tally(keys)
        used = counts.nonzero()[0]
        if len(used) <= _FEW_KINDS and len(keys) >= _MANY_CODES:
            places = np.zeros(len(keys), dtype=np.int8)
            for key in used[1:].tolist():
                places += (keys >= key).view(np.int8)
            return used, places.astype(np.int32), counts[used]
        return used, (np.cumsum(counts > 0, dtype=np.int32) - 1).take(keys), counts[used]
    return np.unique(keys, return_inverse=True, return_counts=True)


def label_counts(grid: Ints, n_labels: int) -> Ints:
    """Items × labels: how many raters gave each label."""
    counts = np.zeros((len(grid), n_labels), dtype=np.int32, order="F")
    for label in range(int(grid.max(initial=MISSING)) + 1):
        counts[:, label] = (grid == label).sum(axis=1, dtype=np.int16)
    return counts


def as_python(value: Any) -> Any:
    """NumPy's and pandas' scalars and columns as Python's own, with None for a missing value."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    missing = type(value).__name__ in ("NAType", "NaTType")
    return None if missing or (isinstance(value, float) and np.isnan(value)) else value


def are_verdicts(scores: Floats) -> bool:
    """Whether all are 0 or 1, and so stand for fail and pass."""
    return bool(np.isin(scores[np.isfinite(scores)], (0, 1)).all())
