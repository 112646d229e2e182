"""The largest eigenvalue of symmetric matrices."""

import numpy as np

from judgecheck_core.model.arrays import Floats

# Up to this size, LAPACK finds all the eigenvalues faster than Lanczos' method finds one.
_SMALL = 100
_STEPS_AT_ONCE = 8
# The eigenvalue is off by about the square of this, over its gap to the next.
_RESIDUAL = 1e-9


def largest_eigenvalues(matrices: Floats) -> Floats:
    if matrices.shape[1] <= _SMALL:
        return np.asarray(np.linalg.eigvalsh(matrices).max(axis=1, initial=-np.inf))
    # A plain start, such as all ones, can be at right angles to the leading direction.
    start = np.random.default_rng(0).normal(size=matrices.shape[1])
    return np.array([_lanczos(matrix, start / np.linalg.norm(start)) for matrix in matrices])


def _lanczos(matrix: Floats, start: Floats) -> float:
    """Projects the matrix on start, matrix @ start and so on, until its top eigenvalue settles."""
    size = len(matrix)
    basis, projected = np.empty((size, size)), np.zeros((size, size))
    basis[0] = start
    for steps in range(1, size + 1):
        known = basis[:steps]
        rest = matrix @ known[-1]
        projected[steps - 1, :steps] = along = known @ rest
        rest -= along @ known
        rest -= (known @ rest) @ known  # again, for what rounding left
        length = np.sqrt(rest @ rest)
        exhausted = steps == size or length <= _RESIDUAL
        if exhausted or steps % _STEPS_AT_ONCE == 0:
            values, vectors = np.linalg.eigh(projected[:steps, :steps])
            if exhausted or length * abs(vectors[-1, -1]) <= _RESIDUAL * abs(values[-1]):
                break
        basis[steps] = rest / length
    return float(values[-1])
