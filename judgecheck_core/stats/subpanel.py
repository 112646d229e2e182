"""Smaller panels that vote by majority, grown one judge at a time."""

import numpy as np

from judgecheck_core.model.arrays import Floats
from judgecheck_core.stats.voting import WEIGHTED, Gold, accuracies, credit, scored, tally

LARGEST = 9
_CANDIDATES = 40
_NEGLIGIBLE = 0.01


def majority_credit(gold: Gold, members: list[int]) -> Floats:
    return credit(tally(gold.grid[:, members], np.ones(len(members)), gold.n_labels), gold.truth)


def grow(gold: Gold) -> list[int]:
    """Judges in the order in which each adds most to the majority's accuracy."""
    left = list(np.argsort(-accuracies(gold), kind="stable")[:_CANDIDATES])
    ballots = {judge: gold.grid[:, judge, None] == np.arange(gold.n_labels) for judge in left}
    votes = np.zeros((len(gold.truth), gold.n_labels), dtype=np.float32)
    chosen: list[int] = []
    while left and len(chosen) < LARGEST:
        gains = [gold.mean(credit(votes + ballots[judge], gold.truth)) for judge in left]
        chosen.append(int(left.pop(int(np.argmax(np.round(gains, 12))))))
        votes += ballots[chosen[-1]]
    return chosen


def cheapest(gold: Gold, grown: list[int], prices: Floats) -> list[int]:
    """The cheapest candidate within a standard error, or a point, of the best that was found."""
    everyone = list(range(gold.grid.shape[1]))
    accuracy = accuracies(gold)
    thrifty = sorted(everyone, key=lambda judge: (prices[judge], -accuracy[judge]))
    candidates = [order[:size] for order in (grown, thrifty) for size in range(1, len(grown) + 1)]
    candidates += [[judge] for judge in thrifty] + [everyone]
    credits = [majority_credit(gold, members) for members in candidates]
    best = max([*credits, scored(WEIGHTED, gold, gold)], key=lambda c: float(gold.mean(c)))
    ranked = sorted(
        zip(candidates, credits, strict=True),
        key=lambda pair: (round(prices[pair[0]].sum(), 12), -float(gold.mean(pair[1]))),
    )
    for members, own in ranked:
        if gold.mean(best - own) <= max(gold.standard_error(best - own), _NEGLIGIBLE):
            return members
    return max(ranked, key=lambda pair: float(gold.mean(pair[1])))[0]
