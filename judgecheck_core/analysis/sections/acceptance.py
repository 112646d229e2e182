"""How many of the recommended labels can be accepted without a person."""

from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.analysis.estimate import known
from judgecheck_core.analysis.evidence import evidence
from judgecheck_core.analysis.learned_vote import (
    LearnedVote,
    learned_labels,
    learned_vote,
    sureness,
)
from judgecheck_core.analysis.loss import costs, watched_labels
from judgecheck_core.analysis.policies import held_out
from judgecheck_core.analysis.quantities import Quantity, Verdicts, distances
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import FEWEST_LABELS
from judgecheck_core.model.arrays import MISSING, ROUNDING, Bools, Floats, Ints
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.model.steps import step
from judgecheck_core.stats.panel_model import Evidence
from judgecheck_core.stats.policies import Gold

DEPENDABLE = 0.9
_STEPS = 10
_MOST_RANKED = 20_000


@dataclass(frozen=True)
class Cut:
    """Accept the surest labels, and send the rest to review."""

    share: float
    """The share of all items that is accepted."""
    probability: float
    """The least probability among them."""
    accuracy: Interval
    """How often such labels are right, on held-out items."""
    loss: Interval
    """Their mean mistake, each weighed by its cost."""
    missed: float | None = None
    """Of two labels, the share of all failures that is accepted as good."""


@dataclass(frozen=True)
class Acceptance:
    """Accuracy against the share of items that no person looks at."""

    curve: tuple[Cut, ...]
    """From the fewest accepted items to the most."""
    suggested: Cut | None = None
    """The largest cut that is surely 90% right, both plainly and with the mistakes' costs."""


@once
@step("Finding the items to accept")
def acceptance(analysis: Analysis, lean: bool = False) -> Acceptance | Unavailable:
    if isinstance(vote := learned_vote(analysis, lean), Unavailable):
        return vote
    panel, every = analysis.view.voters, learned_labels(analysis, lean).probabilities
    voted = np.flatnonzero(np.isfinite(every))
    sure, (codes, places) = every[voted], _held_out_places(analysis, vote, voted)
    ahead, watched = _surer_share(sure, sure), watched_labels(analysis)

    def verdicts(within: Bools, otherwise: int) -> Verdicts:
        return Verdicts.of_codes(np.where(within, codes, otherwise), len(panel.labels))

    bars = {float(sure[ahead < (n + 1) / _STEPS - ROUNDING].min()) for n in range(_STEPS)}
    curve = []
    for bar in sorted(bars, reverse=True):
        count = int((sure >= bar).sum())
        within = (codes >= 0) & ((places < count / len(sure) - ROUNDING) | (count == len(sure)))
        accepted = verdicts(within, MISSING)
        accuracy = known(analysis, Quantity("accuracy", accepted))
        loss = known(analysis, Quantity("distance", accepted, costs=costs(analysis)))
        caught = None
        if watched:
            checked = verdicts(within, panel.labels.index(watched[0]))
            caught = known(analysis, Quantity("recall", checked, watched[0]), False)
        if accuracy and loss and (accuracy.n >= FEWEST_LABELS or count == len(sure)):
            missed = 1 - (caught.point or 0) if caught else None
            curve.append(Cut(count / len(every), bar, accuracy, loss, missed))
    if not curve:
        return Unavailable("truth on the items that have a verdict")
    worst = (1 - DEPENDABLE) * distances(panel).max()
    dependable = [
        cut
        for cut in curve
        if (cut.accuracy.low or 0) >= DEPENDABLE
        and cut.loss.high is not None
        and cut.loss.high <= worst + ROUNDING
    ]
    return Acceptance(tuple(curve), dependable[-1] if dependable else None)


def _surer_share(sure: Floats, among: Floats) -> Floats:
    """For each item, the share of `among` that the vote is surer of."""
    return np.asarray(1 - np.searchsorted(np.sort(among), sure, side="right") / len(among))


def _held_out_places(analysis: Analysis, vote: LearnedVote, voted: Ints) -> tuple[Ints, Floats]:
    """Each item's label and its `_surer_share`, by what was learned without its truth.

    Places can be pooled over folds. Probabilities cannot: a fold that holds the errors gets a
    model that is too sure.
    """
    ranked = np.random.default_rng(analysis.settings.seed).permutation(voted)[:_MOST_RANKED]
    among = evidence(analysis, vote.raters).on(ranked)

    def predict(train: Gold, test: Evidence) -> Floats:
        refitted, model = replace(vote, policy=vote.policy.fit(train)), train.learned[0]
        if vote.policy.kind == "judge":
            # The pick of the judge is part of what is learned.
            refitted = replace(refitted, voters=(vote.raters[train.rater_losses().argmin()],))
        codes, others = (refitted.winners(each, among)[0] for each in (test, among))
        sure = sureness(model.probabilities(test), codes)
        return np.column_stack(
            [codes, _surer_share(sure, sureness(model.probabilities(among), others))]
        )

    found, rows = held_out(analysis, vote.raters, predict)
    codes, places = found[rows].T
    return codes.astype(int), places


def left_for_review(analysis: Analysis, cut: Cut) -> list[str]:
    """The items that are not accepted and have no truth, the least sure first."""
    panel = analysis.view.panel
    assert panel.truth is not None
    known = set(panel.items[panel.truth.codes >= 0])
    return [item for item in learned_labels(analysis).below(cut.probability) if item not in known]
