"""The panel model's label for each item."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.evidence import evidence
from judgecheck_core.analysis.scoring import learning
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.arrays import Bools, Floats, Ints
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import needed
from judgecheck_core.stats import platt, voting
from judgecheck_core.stats.acceptance import sureness
from judgecheck_core.stats.panel_model import Evidence, PanelModel


@dataclass(frozen=True, eq=False)
class Labelled:
    """What a vote makes of a panel. An item without votes has no label and no probability."""

    panel: Panel
    """The items and the labels."""
    codes: Ints
    """Each item's label."""
    drawn: Bools
    """Where the commoner label won a draw."""
    probabilities: Floats
    """The estimated chance that the label is right."""


def labelled(
    panel: Panel, model: PanelModel, calibration: tuple[float, float], said: Evidence
) -> Labelled:
    voted = panel.ratings_per_item > 0
    scores = model.probabilities(said) * voted[:, None]
    codes, drawn = voting.winners(scores, scores.sum(axis=0))
    chances = platt.chance(sureness(scores), calibration).round(9)
    return Labelled(panel, codes, drawn, np.where(voted, chances, np.nan))


@once
def calibration(analysis: Analysis) -> tuple[float, float]:
    """A shrunken model is less sure than it is right, and a clipped one can claim certainty."""
    gold = needed(learning(analysis)).gold
    left_out = gold.learned[1]
    return platt.fit(sureness(left_out), voting.credit(left_out, gold.truth), gold.weights)


@once
def learned_labels(analysis: Analysis) -> Labelled:
    model = needed(learning(analysis)).gold.learned[0]
    return labelled(analysis.view.voters, model, calibration(analysis), evidence(analysis))
