"""Small inputs for the statistics."""

import numpy as np

from judgecheck_core.stats import voting
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.sums import share

SEEDS = range(4)


MANY = Resampler(draws=40_000)


def hits(right, n):
    return share(np.arange(n) < right, np.ones(n, dtype=bool))


def gold(*columns, weights=None, posterior=None):
    """Each column is a string: 1 is right, 0 is wrong, "." is no verdict."""
    grid = np.array([[-1 if c == "." else int(c) for c in column] for column in columns]).T
    n = len(grid)
    return voting.Gold(
        grid,
        np.ones(n, dtype=int),
        np.ones(n) if weights is None else np.array(weights),
        2,
        posterior,
    )
