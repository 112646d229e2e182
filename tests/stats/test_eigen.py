"""The largest eigenvalue of a large matrix, against LAPACK."""

import numpy as np
import pytest
from pytest import approx

from judgecheck_core.stats.eigen import largest_eigenvalues

SIZE = 120
NOISE = np.random.default_rng(0).normal(size=(SIZE, 200))
SIDES = np.resize([1.0, -1.0], SIZE)
MATRICES = {
    "unrelated": np.corrcoef(NOISE),
    "linked": np.corrcoef(NOISE + NOISE[0]),
    "no pair": np.eye(SIZE),
    "copies": np.ones((SIZE, SIZE)),
    "opposed camps": np.outer(SIDES, SIDES),
    "two like families": np.kron(np.diag([1, 1 + 1e-7]), np.corrcoef(NOISE[: SIZE // 2])),
    "a larger negative one": 2 * np.eye(SIZE) - np.corrcoef(NOISE + NOISE[0]),
}


@pytest.mark.parametrize("kind", MATRICES)
def test_it_is_what_lapack_finds(kind):
    matrix = MATRICES[kind]
    assert largest_eigenvalues(matrix[None]) == approx(np.linalg.eigvalsh(matrix)[-1:], rel=1e-11)
