"""How raters' errors go together."""

import numpy as np
from pytest import approx

from judgecheck_core.stats.errors import ErrorPairs


def test_imagined_errors_touch_only_the_pairs_that_are_defined():
    errors = np.array([[1, 1, 0], [0, 1, 0], [0, 0, 0], [1, 0, 0], [-1, 0, 0], [-1, -1, -1]])
    statistic = ErrorPairs(errors, np.array([0, 1]), np.array([1, 2]), np.array([4, 5])).statistic()
    assert statistic.sums().tolist() == [[1, 1, 1, 1, 3, 0, 2, 0]]
    assert statistic.pseudo_counts @ statistic.pseudo_terms == approx(
        [0.5, 0.1, 0.1, 0.5, 0, 0, 0, 0]
    )
    assert statistic.estimate() == approx([2, 0])
