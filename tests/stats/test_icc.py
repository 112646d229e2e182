"""Intraclass correlations."""

import numpy as np
from pytest import approx

from judgecheck_core.stats.icc import intraclass


def test_icc_is_undefined_without_spread_or_size():
    for scores in ([[1, 1], [1, 1]], [[1, 2]], [[1], [2]]):
        assert np.isnan(intraclass(np.array(scores, dtype=float))).all()
    assert intraclass(np.array([[1.0, 1], [2, 2]])) == approx(np.ones(6))
    assert np.isnan(intraclass(np.array([[0.1, 0.7], [0.7, 0.1]]))[[3, 5]]).all()
