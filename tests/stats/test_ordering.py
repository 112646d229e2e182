"""The order of raters in a heatmap."""

import numpy as np

from judgecheck_core.stats.ordering import block_order


def test_blocks_of_alike_raters_stay_together():
    family = np.array([0, 1, 0, 1, 0, 1])
    similarity = np.where(family[:, None] == family, 0.8, -0.2)
    similarity[0, 1] = similarity[1, 0] = np.nan
    assert np.abs(np.diff(family[block_order(similarity)])).sum() == 1
    assert block_order(np.eye(2)) == [0, 1]
    assert block_order(np.array([[1, 0, 0.9], [0, 1, 0.1], [0.9, 0.1, 1]]))[1] != 1
