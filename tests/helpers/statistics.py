"""Small inputs for the statistics."""

import numpy as np

from judgecheck_core.stats.panel_model import Evidence
from judgecheck_core.stats.policies import Gold
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.sums import share

SEEDS = range(4)


MANY = Resampler(draws=40_000)


def hits(right, n):
    return share(np.arange(n) < right, np.ones(n, dtype=bool))


def gold(*columns, truth=None, weights=None, costs=(1.0, 1.0)):
    """Each column is a string of 0, 1 and "." for no verdict. Without `truth`, 1 is right."""
    grid = np.array([[-1 if c == "." else int(c) for c in column] for column in columns]).T
    n = len(grid)
    return Gold(
        Evidence(np.full((n, 2), 0.5), (), grid),
        np.array(list(truth or "1" * n), dtype=int),
        np.ones(n) if weights is None else np.array(weights),
        np.array([[0.0, 1], [1, 0], [1, 1]]),
        np.array(costs),
    )
