"""Ways to combine votes."""

import numpy as np
from pytest import approx

from judgecheck_core.stats import voting
from judgecheck_core.stats.consensus import plurality


def test_a_draw_earns_its_share_and_goes_to_the_commoner_label():
    scores = np.array([[2.0, 1, 0], [1, 1, 0], [0, 0, 0], [0.1 + 0.2, 0, 0.3]])
    assert voting.credit(scores, np.zeros(4, dtype=int)) == approx([1, 1 / 2, 1 / 3, 1 / 2])
    labels, drawn = voting.winners(scores)
    assert (labels.tolist(), drawn.tolist()) == ([0, 0, -1, 0], [False, True, False, True])
    assert plurality(np.array([[0, 0], [1, 0], [2, 2]])).tolist() == [-1, 0, -1]
    assert plurality(np.array([[0], [1]])).tolist() == [-1, 0]
    assert plurality(np.zeros((2, 0), dtype=int)).tolist() == [-1, -1]
