"""The items with truth on which the ways of voting are learned and scored."""

from dataclasses import replace

import numpy as np

from judgecheck_core.analysis.estimate import MOST_LEARNED_LABELS
from judgecheck_core.analysis.evidence import evidence
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import FEWEST_LABELS, NEEDS_THRESHOLD, View
from judgecheck_core.model.arrays import Floats, Ints
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.stats import voting
from judgecheck_core.stats.sums import mean

FAIR_TRUTH = f"truth on a fair sample of {FEWEST_LABELS} or more items"
_MOST_GOLD = 20_000


class Scoring:
    """The gold items, and intervals for what is scored on them."""

    def __init__(self, analysis: Analysis) -> None:
        view, panel = analysis.view, analysis.view.voters
        truth = np.full(len(panel.items), -1) if panel.truth is None else panel.truth.codes
        rows: Ints = np.flatnonzero((truth >= 0) & (panel.grid >= 0).any(axis=1))
        if len(rows) > _MOST_GOLD:
            rng = np.random.default_rng(view.settings.seed)
            rows = np.sort(rng.choice(rows, _MOST_GOLD, replace=False))
        self.rows = rows
        weights = truth_sample(analysis).mass_on(rows)
        clusters = view.resampler.on(rows).clusters
        self.gold = voting.Gold(
            panel.grid[rows], truth[rows], weights, len(panel.labels), clusters=clusters
        )
        self.analysis, self.lacks = analysis, None
        if len(rows) < FEWEST_LABELS or not truth_sample(analysis).fair:
            self.lacks = f"it needs {FAIR_TRUTH}"

    def interval(self, credit: Floats) -> Interval:
        """NaN leaves an item out."""
        values = np.full(len(self.analysis.panel.items), np.nan)
        values[self.rows] = credit
        return self.analysis.view.resampler.interval(
            mean(values, (0, 1)), truth_sample(self.analysis).weights
        )


def uncombinable(view: View) -> Unavailable | None:
    if view.votes is None:
        return NEEDS_THRESHOLD
    if (view.voters.grid >= 0).any(axis=0).sum() < 2:
        return Unavailable("labels from two or more judges to combine")
    return None


@once
def learning(analysis: Analysis) -> Scoring | Unavailable:
    """With the evidence that the panel model learns from."""
    if lacking := uncombinable(analysis.view):
        return lacking
    scoring = Scoring(analysis)
    if scoring.lacks:
        return Unavailable(FAIR_TRUTH)
    if scoring.gold.n_labels > MOST_LEARNED_LABELS:
        return Unavailable(f"{MOST_LEARNED_LABELS} labels or fewer")
    scoring.gold = replace(scoring.gold, evidence=evidence(analysis).on(scoring.rows))
    return scoring
