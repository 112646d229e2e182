"""The alternative annotator test of Calderon, Reichart and Dror (2025)."""

import numpy as np

from judgecheck_core.model.arrays import Bools, Floats, Ints

FEWEST_ITEMS = 30
FALSE_DISCOVERY_RATE = 0.05


def advantages(people: Ints, judge: Ints, values: Floats | None) -> list[Floats]:
    """For each person, item by item: +1 where the judge is nearer the other people, -1 where
    the person is, 0 for a draw."""
    rated = people >= 0
    usable = (judge >= 0) & (rated.sum(axis=1) >= 2)
    found = []
    for person in range(people.shape[1]):
        rows = np.flatnonzero(usable & rated[:, person])
        others = np.delete(people[rows], person, axis=1)
        own, judged = people[rows, person, None], judge[rows, None]
        if values is None:
            found.append(np.sign((others == judged).sum(axis=1) - (others == own).sum(axis=1)))
            continue
        theirs, its = (
            np.where(others >= 0, (values[others] - values[side]) ** 2, 0).sum(axis=1)
            for side in (own, judged)
        )
        # 0.1 and 0.3 are equally far from 0.2, whatever floating point says.
        drawn = np.isclose(theirs, its, rtol=1e-12, atol=0)
        found.append(np.where(drawn, 0, np.sign(theirs - its)))
    return found


def p_value(advantage: Floats, epsilon: float) -> float:
    """One-sided t-test that the person's lead over the judge is less than epsilon."""
    from scipy.special import stdtr

    lead, spread, n = -advantage.mean(), advantage.std(ddof=1), len(advantage)
    if spread == 0:
        return float(lead >= epsilon)
    return float(stdtr(n - 1, (lead - epsilon) / spread * np.sqrt(n)))


def benjamini_yekutieli(p_values: Floats) -> Bools:
    ranks = np.arange(1, len(p_values) + 1)
    ordered = np.sort(p_values)
    below = ordered <= ranks / len(ranks) * FALSE_DISCOVERY_RATE / (1 / ranks).sum()
    return np.asarray(p_values <= ordered[below].max(initial=-1))
