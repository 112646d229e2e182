"""Each rater's scores against the truth, on whatever scale it uses."""

from dataclasses import dataclass, field, replace

import numpy as np

from judgecheck_core.analysis.loss import FEWEST_OF_A_LABEL, balancing, costs
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import NEEDS_TRUTH, View
from judgecheck_core.model.arrays import Bools, Floats, Ints, are_verdicts
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import THRESHOLD_LABELS
from judgecheck_core.model.results import Interval, Unavailable, available
from judgecheck_core.model.steps import step
from judgecheck_core.model.verdict_words import PASSES
from judgecheck_core.stats.pass_mark import best_mark, held_out_hits
from judgecheck_core.stats.ranks import auc, spearman
from judgecheck_core.stats.resample import Resampler
from judgecheck_core.stats.sums import mean

_WORTH_MOVING = 0.05
_NEEDS_SCORES = Unavailable("raters that give scores (" + flag("scale") + ")")


@dataclass(frozen=True)
class Score:
    """One rater's scores against the truth. Every figure honours the truth's weights."""

    auc: Interval | None
    """How often it scores a true pass above a true fail, a tie counting half."""
    spearman: Interval
    """The correlation of its ranks with the truth's."""
    threshold: float | None
    """Its pass mark with the least loss: scores at or above this are a pass."""
    accuracy: float | None
    """The share right, each item being judged by a mark that was chosen without it."""
    baseline: float | None = None
    """The share right of always giving the commoner true label."""
    mark_fits: bool | None = None
    """False where its scores tell passes from fails, and the pass mark in use wastes that."""
    reason: str | None = None
    """Why a figure here is None."""
    recall: dict[str, float] | None = None
    """At such marks, the shares of the true fails and of the true passes that it gets right."""
    votes_are_chance: bool = field(default=False, repr=False)
    """Whether, at the mark in use, it passes true fails as often as true passes."""


@once
@step("Finding the pass marks")
def scores(analysis: Analysis) -> dict[str, Score] | Unavailable:
    """For each rater: how well its scores order the items, and its best pass mark."""
    view, written = analysis.view, analysis.view.written
    if written is None:
        return _NEEDS_SCORES
    if not len(rows := np.flatnonzero(np.isfinite(view.true_scores))):
        return NEEDS_TRUTH
    truth, graded = view.true_scores[rows], available(view.graded)
    voted = graded is not None and len(graded.labels) == 2 and graded.positive is not None
    passes = truth if are_verdicts(truth) else None
    if voted and graded and graded.truth:
        passes = _passes(graded, graded.truth.codes[rows])
    weights = truth_sample(analysis).weights_on(rows)
    resampler = view.resampler.on(rows)
    found = {}
    for name in _marked_raters(view):
        given = written.numbers(written.grid[:, written.rater_names.index(name)])
        ranked = resampler.interval(spearman(given[rows], truth, weights), weights).without_draws()
        if passes is None:
            reason = "auc, threshold, accuracy: they need truth that is pass or fail"
            found[name] = Score(None, ranked, None, None, reason=reason)
            continue
        votes = None
        if voted and graded:
            votes = _passes(graded, graded.grid[rows, graded.rater_names.index(name)])
        area = resampler.interval(auc(given[rows], passes, weights), weights).without_draws()
        found[name] = _with_mark(
            Score(area, ranked, None, None),
            _Marking(given[rows], passes, weights, resampler, _costs(analysis, passes, weights)),
            votes,
            are_verdicts(given),
        )
    return found


def misfits(analysis: Analysis) -> dict[str, Score]:
    """The raters whose scale the pass mark in use does not fit."""
    marked = analysis.settings.threshold is not None or analysis.settings.pass_mark
    found = available(scores(analysis)) if marked else None
    return {name: each for name, each in (found or {}).items() if each.mark_fits is False}


def _marked_raters(view: View) -> tuple[str, ...]:
    # People cannot be marked against their own plurality.
    return (view.people_are_truth and view.judges) or view.panel.rater_names


def _passes(votes: Panel, codes: Ints) -> Floats:
    return np.where(codes >= 0, codes == votes.code(votes.positive), np.nan)


def _costs(analysis: Analysis, passes: Floats, weights: Floats | None) -> Floats:
    """Of a mistake on a true fail, and on a true pass."""
    votes = analysis.view.votes
    if votes and len(votes.labels) == 2 and votes.positive and available(analysis.view.graded):
        return np.array(costs(analysis))[:: 1 if votes.code(votes.positive) else -1]
    if stated := {PASSES.get(name.casefold()): n for name, n in analysis.settings.cost.items()}:
        return np.array([stated.get(label, 1.0) for label in THRESHOLD_LABELS])
    known = np.isfinite(passes)
    mass = np.bincount(passes[known].astype(int), None if weights is None else weights[known], 2)
    return balancing(mass / (mass.sum() or 1), int(known.sum()))


class _Marking:
    """The items that have both a score and a true pass or fail."""

    def __init__(
        self,
        given: Floats,
        passes: Floats,
        weights: Floats | None,
        resampler: Resampler,
        costs: Floats,
    ) -> None:
        self.known = known = np.isfinite(given) & np.isfinite(passes)
        self.given, self.passes = given[known], passes[known] == 1
        self.weights = np.ones(known.sum()) if weights is None else weights[known]
        self.stakes = self.weights * costs[self.passes.astype(int)]
        self.resampler = resampler.on(np.flatnonzero(known))
        clusters = self.resampler.clusters
        self.groups = np.arange(known.sum()) if clusters is None else clusters

    def share(self, hits: Floats | Bools, among: Bools | slice = slice(None)) -> float:
        return float(np.average(hits[among], weights=self.weights[among]))

    def obstacle(self) -> str | None:
        if min(self.passes.sum(), (~self.passes).sum()) < FEWEST_OF_A_LABEL:
            return f"they need {FEWEST_OF_A_LABEL} true passes and as many fails"
        if np.ptp(self.given) == 0:
            return "its score is always the same"
        return "they need two clusters" if np.ptp(self.groups) == 0 else None


def _with_mark(score: Score, items: _Marking, votes: Floats | None, gives_labels: bool) -> Score:
    passes, weights = items.passes, items.stakes
    called = None if votes is None else votes[items.known] == 1
    if called is not None and passes.any() and not passes.all():
        chance = items.share(called, passes) <= items.share(called, ~passes)
        score = replace(score, votes_are_chance=chance)
    if len(passes):
        score = replace(score, baseline=max(items.share(passes), items.share(~passes)))
    if gives_labels and len(passes):
        right = items.share((items.given == 1) == passes)
        return replace(score, accuracy=right, reason="threshold: it gives labels")
    assert score.auc is not None
    separates = (score.auc.low or 0) > 0.5
    if obstacle := items.obstacle():
        fits = False if separates and score.votes_are_chance else None
        return replace(score, mark_fits=fits, reason=f"threshold, accuracy: {obstacle}")
    hits = held_out_hits(items.given, passes, weights, items.groups, items.resampler.seed)
    fits = None
    if called is not None:
        gain = items.resampler.interval(mean(hits - (called == passes), (-1, 1)), weights)
        better = (gain.low or 0) > 0 and (gain.point or 0) >= _WORTH_MOVING
        fits = not (separates and (better or score.votes_are_chance))
    mark = best_mark(items.given, passes, weights)
    recall = {"fail": items.share(hits, ~passes), "pass": items.share(hits, passes)}
    return replace(score, threshold=mark, accuracy=items.share(hits), mark_fits=fits, recall=recall)


def scores_lead(analysis: Analysis) -> bool:
    """Whether the scores say more of this panel than its votes can."""
    view = analysis.view
    return view.mismatched or (view.votes is None and available(scores(analysis)) is not None)


def mark_misleads(analysis: Analysis) -> bool:
    """Whether the pass mark spoils the votes. One lenient judge among many does not."""
    unfit = misfits(analysis)
    most = 2 * len(unfit) > len(analysis.view.panel.rater_names)
    return most or any(each.votes_are_chance for each in unfit.values())
