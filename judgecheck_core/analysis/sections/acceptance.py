"""How many of the panel model's labels can be accepted without a person."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.evidence import evidence
from judgecheck_core.analysis.learned_vote import learned_labels
from judgecheck_core.analysis.scoring import learning
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import FEWEST_LABELS
from judgecheck_core.model.arrays import ROUNDING
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.stats.acceptance import held_out_places, surer_share

DEPENDABLE = 0.9
_STEPS = 10
_MOST_RANKED = 20_000


@dataclass(frozen=True)
class Cut:
    """Accept the labels that the panel model is surest of, and send the rest to review."""

    share: float
    """The share of all items that is accepted."""
    probability: float
    """The least probability among them."""
    accuracy: Interval
    """How often such labels are right, on held-out items."""


@dataclass(frozen=True)
class Acceptance:
    """Accuracy against the share of items that no person looks at."""

    curve: tuple[Cut, ...]
    """From the fewest accepted items to the most."""
    suggested: Cut | None = None
    """The largest cut whose accuracy's interval starts at 90% or more, if there is one."""


@once
def acceptance(analysis: Analysis) -> Acceptance | Unavailable:
    scoring = learning(analysis)
    if isinstance(scoring, Unavailable):
        return scoring
    every, seed = learned_labels(analysis).probabilities, analysis.settings.seed
    voted = np.flatnonzero(np.isfinite(every))
    sure, ranked = every[voted], np.random.default_rng(seed).permutation(voted)[:_MOST_RANKED]
    credit, places = held_out_places(scoring.gold, evidence(analysis).on(ranked), seed)
    ahead = surer_share(sure, sure)
    bars = {float(sure[ahead < (n + 1) / _STEPS - ROUNDING].min()) for n in range(_STEPS)}
    curve = []
    for bar in sorted(bars, reverse=True):
        accepted = int((sure >= bar).sum())
        within = (places < accepted / len(sure) - ROUNDING) | (accepted == len(sure))
        if within.sum() >= FEWEST_LABELS:
            accuracy = scoring.interval(np.where(within, credit, np.nan)).without_draws()
            curve.append(Cut(accepted / len(every), bar, accuracy))
    dependable = [cut for cut in curve if (cut.accuracy.low or 0) >= DEPENDABLE]
    return Acceptance(tuple(curve), dependable[-1] if dependable else None)


def not_accepted(analysis: Analysis, cut: Cut) -> list[str]:
    """Least sure first."""
    sure = np.nan_to_num(learned_labels(analysis).probabilities, nan=-1)
    rows = np.flatnonzero(sure < cut.probability)
    return analysis.view.panel.items[rows[np.argsort(sure[rows], kind="stable")]].tolist()


def left_for_review(analysis: Analysis, cut: Cut) -> list[str]:
    """Those of them without truth."""
    panel = analysis.view.panel
    assert panel.truth is not None
    known = set(panel.items[panel.truth.codes >= 0])
    return [item for item in not_accepted(analysis, cut) if item not in known]
