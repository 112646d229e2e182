"""Whether two systems' gap comes from their having had other questions, or other judges."""

from statistics import NormalDist

import numpy as np

from judgecheck_core.analysis.contest import Contest
from judgecheck_core.model.arrays import Floats, compress, ratio

_FEWEST_SHARED, _NEGLIGIBLE, _BY_CHANCE = 5, 0.01, 0.05


def like_for_like(held: Contest) -> Floats:
    """Systems × systems: how far the gap moves if only the verdicts that both have are counted.

    It is 0 where chance explains the move, and NaN where no judge has rated both.
    """
    size, complete = len(held.lineup.names), np.isfinite(held.truth).all()
    values = held.truth if complete else held.panel_mean
    systems, questions = held.lineup.systems[held.rows], held.lineup.questions[held.rows]
    items, recurring = np.bincount(systems, minlength=size), np.bincount(questions)[questions] > 1
    columns = [values] if complete or held.crowd else held.judged.T
    whole = len(values) == size * np.count_nonzero(np.bincount(questions))
    if held.standings.pairwise or not recurring.any() or (whole and np.isfinite(columns).all()):
        return np.zeros((size, size))
    asked, places, _ = compress(questions[recurring])

    def on_shared(column: Floats) -> Floats:
        """The sum and the count of one system's values, on the questions that the other has."""
        laid = np.zeros((2, size, len(asked)), dtype=np.float32)
        laid[:, systems[recurring], places] = (
            np.nan_to_num(column[recurring]),
            np.isfinite(column[recurring]),
        )
        return np.asarray(laid @ laid[1].T, dtype=float)

    each_judge = np.array([on_shared(column) for column in columns])
    sums, counts = each_judge.sum(axis=0)
    shared, known = on_shared(values)[1], np.isfinite(values)
    overall = ratio(*(np.bincount(systems, each, size) for each in (np.nan_to_num(values), known)))
    moves = ratio(sums, counts) - overall[:, None]
    moves -= moves.T

    def doubt(kept: Floats) -> Floats:
        """The variance, in units of one value's, of a mean of so many of a system's items."""
        return np.maximum(1 / np.maximum(kept, 1) - 1 / np.maximum(items, 1)[:, None], 0)

    # Whole questions may be missing by chance, and so may single verdicts.
    parts = each_judge[:, 1] / np.maximum(counts, 1)
    variance = np.maximum(
        np.nanvar(values) * doubt(shared),
        np.nanvar(columns) * (parts**2 * doubt(each_judge[:, 1])).sum(axis=0),
    )
    bar = NormalDist().inv_cdf(1 - _BY_CHANCE / (size * (size - 1)))
    chance = bar * np.sqrt(variance + variance.T)
    slight = (shared < _FEWEST_SHARED) | (np.abs(moves) <= np.maximum(chance, _NEGLIGIBLE))
    return np.where(slight, 0, moves)
