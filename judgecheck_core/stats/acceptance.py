"""Which items a vote is surest of, and how often it is right on them."""

import numpy as np

from judgecheck_core.model.arrays import Floats
from judgecheck_core.stats import voting
from judgecheck_core.stats.panel_model import Evidence


def sureness(probabilities: Floats) -> Floats:
    """Rounded, so that items with the same votes are never parted by a rounding error."""
    return np.asarray(probabilities.max(axis=1).round(9))


def surer_share(sure: Floats, among: Floats) -> Floats:
    """For each item, the share of `among` that the vote is surer of."""
    return np.asarray(1 - np.searchsorted(np.sort(among), sure, side="right") / len(among))


def held_out_places(gold: voting.Gold, among: Evidence, seed: int) -> tuple[Floats, Floats]:
    """Each gold item's credit and its `surer_share`, under a model that did not see its truth.

    Places can be pooled over folds. Probabilities cannot: a fold that holds the errors gets a
    model that is too sure.
    """

    def score(train: voting.Gold, test: voting.Gold) -> Floats:
        assert test.evidence is not None
        model = train.learned[0]
        own = model.probabilities(test.evidence)
        places = surer_share(sureness(own), sureness(model.probabilities(among)))
        return np.array([voting.credit(own, test.truth), places])

    credit, places = voting.held_out(gold, score, seed)
    return credit, places
