"""A policy's label for each item, and the chance that it is right."""

from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.analysis.estimate import MOST_LEARNED_LABELS
from judgecheck_core.analysis.evidence import evidence
from judgecheck_core.analysis.policies import chosen, gold, learnable
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import FEWEST_LABELS, NEEDS_THRESHOLD
from judgecheck_core.model.arrays import Bools, Floats, Ints
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Unavailable, needed
from judgecheck_core.stats import platt, voting
from judgecheck_core.stats.panel_model import Evidence, PanelModel
from judgecheck_core.stats.policies import LeastExpectedLoss, Policy

_NEEDS_TEACHING = Unavailable(
    f"truth on a fair sample of {FEWEST_LABELS} or more items, with up to {MOST_LEARNED_LABELS} "
    "different labels"
)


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

    def below(self, probability: float) -> list[str]:
        """The items whose label is less sure than that, the least sure first."""
        sure = np.nan_to_num(self.probabilities, nan=-1)
        rows = np.flatnonzero(sure < probability)
        return self.panel.items[rows[np.argsort(sure[rows], kind="stable")]].tolist()


@dataclass(frozen=True, eq=False)
class LearnedVote:
    """A fitted policy, and a panel model that says how sure each of its labels is."""

    policy: Policy
    # Those whom the policy hears, and those whom the model hears, who may be more.
    voters: tuple[str, ...]
    raters: tuple[str, ...]
    model: PanelModel
    # A shrunken model is less sure than it is right, and a clipped one can claim certainty.
    calibration: tuple[float, float] = (0, 0)

    def _scores(self, said: Evidence) -> Floats:
        heard = said.grid[:, np.isin(self.raters, self.voters)]
        return self.policy.predict(replace(said, grid=heard))

    def winners(self, said: Evidence, among: Evidence | None = None) -> tuple[Ints, Bools]:
        """A draw goes to the label that is commoner `among` some items, or else among these."""
        return voting.winners(self._scores(said), self._scores(among) if among else None)

    def labels(self, panel: Panel, said: Evidence) -> Labelled:
        codes, drawn = self.winners(said)
        sure = sureness(self.model.probabilities(said), codes)
        chances = platt.chance(sure, self.calibration).round(9)
        return Labelled(panel, codes, drawn, np.where(codes >= 0, chances, np.nan))


def sureness(probabilities: Floats, codes: Ints) -> Floats:
    """Rounded, so that items with the same votes are never parted by a rounding error."""
    return np.asarray(probabilities[np.arange(len(codes)), codes].round(9))


@once
def learned_vote(analysis: Analysis, lean: bool = False) -> LearnedVote | Unavailable:
    """The policy of the decision. A `lean` one does without the judges that it does not need."""
    if analysis.view.votes is None or analysis.view.mismatched:
        return NEEDS_THRESHOLD
    if not learnable(analysis):
        return _NEEDS_TEACHING
    best = chosen(analysis)
    raters = best.raters if lean else analysis.view.voting
    known = gold(analysis, raters)
    model, left_out = known.learned
    vote = LearnedVote(best.policy, best.raters, raters, model)
    codes = vote.winners(known.evidence)[0]
    voted = codes >= 0
    if isinstance(best.policy, LeastExpectedLoss):
        codes = best.policy.gains(left_out).argmax(axis=1)
    sure, right = sureness(left_out, codes)[voted], (codes == known.truth)[voted] * 1.0
    return replace(vote, calibration=platt.fit(sure, right, known.weights[voted]))


@once
def learned_labels(analysis: Analysis, lean: bool = False) -> Labelled:
    vote = needed(learned_vote(analysis, lean))
    return vote.labels(analysis.view.voters, evidence(analysis, vote.raters))
