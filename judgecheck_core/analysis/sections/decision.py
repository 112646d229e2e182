"""The one decision: which policy to use, if any, with its figures and its rivals."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from judgecheck_core.analysis.estimate import known, true_labels
from judgecheck_core.analysis.loss import (
    CHANCE_BELOW,
    FEWEST_OF_A_LABEL,
    POOR_BELOW,
    constant_loss,
    costs,
    label_tally,
    loss_of,
    mean_loss,
    skill,
    stated_costs,
)
from judgecheck_core.analysis.policies import (
    Candidate,
    as_good,
    candidates,
    chosen,
    luck,
    plain_vote,
    scorable,
)
from judgecheck_core.analysis.quantities import Measure, Quantity
from judgecheck_core.analysis.sections.agreement import headline_alpha
from judgecheck_core.analysis.sections.humans import Replaces, humans
from judgecheck_core.analysis.sections.scores import mark_misleads, scores_lead
from judgecheck_core.analysis.sections.warnings import blocking_doubts, findings
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.arrays import ROUNDING
from judgecheck_core.model.results import Interval, available
from judgecheck_core.stats.policies import AtLeast, PolicyKind

Action = Literal["use", "label-more", "do-not-rely", "unknown"]
Basis = Literal["truth", "unfair-truth", "people", "agreement", "scores", "pass-mark", "reading"]
FEWEST_TO_DECIDE = 30
# With fewer items of a label, its recall is known only to within some 30 points.
_ENOUGH_OF_A_LABEL = 10
_MOST_JUDGES, _MOST_BOUNDED_LABELS = 12, 21
_SURELY_RIGHT, _STRONG_KAPPA = 0.8, 0.7
_BY_PEOPLE: dict[Replaces, Action] = {"yes": "use", "not proven": "label-more", "no": "do-not-rely"}


@dataclass(frozen=True)
class Rule:
    """A way to label an item."""

    kind: PolicyKind
    """judge, majority, median, at-least, weighted-vote, dawid-skene or panel-model."""
    raters: tuple[str, ...]
    """Those whose verdicts it needs."""
    votes: int | None = None
    """For at-least: how many of them must give `label`."""
    label: str | None = None
    """For at-least: the label that so many votes give an item."""


@dataclass(frozen=True, kw_only=True)
class Option:
    """A policy and its figures. One that learns is scored on items that it did not learn from."""

    policy: Rule | None = None
    """What to do with the verdicts."""
    loss: Interval | None = None
    """Its mean mistake, each weighed by its cost. No verdict is a mistake too."""
    balanced_accuracy: Interval | None = None
    """The mean of its recalls."""
    accuracy: Interval | None = None
    """The share of its labels that are right."""
    recall: dict[str, Interval] | None = None
    """For each true label, the share of such items that it gives that label."""
    distance: Interval | None = None
    """On a scale, how far its scores are from the truth on average."""
    candidate: Candidate | None = field(default=None, repr=False, compare=False)
    """The fitted policy."""


@dataclass(frozen=True, kw_only=True)
class Decision(Option):
    """What to do with the judges. It names the best policy, even one that is not to be used."""

    action: Action
    """use, label-more, do-not-rely or unknown."""
    basis: Basis
    """What that rests on: truth, people or agreement. Or what is in the way: unfair-truth, scores
    without pass marks, a pass-mark that does not fit, or a doubt about the reading."""
    alternatives: tuple[Option, ...] = ()
    """The other policies and up to 12 single judges, the least loss first."""
    costs: dict[str, float] | None = None
    """What a mistake weighs, by the item's true label."""
    more_labels: int | None = None
    """About how many more items to label, where there are too few to tell."""


@once
def decision(analysis: Analysis) -> Decision:
    """Which judge or vote to use, if any. Without its alternatives, which are most of the work."""
    action, basis, more = verdict(analysis)
    if not scorable(analysis):
        return Decision(action=action, basis=basis, policy=rule(analysis), more_labels=more)
    return Decision(
        **vars(_picked(analysis)),
        action=action,
        basis=basis,
        costs=dict(zip(analysis.view.voters.labels, costs(analysis), strict=True)),
        more_labels=more,
    )


def rivals(analysis: Analysis) -> tuple[Candidate, ...]:
    if not scorable(analysis):
        return ()
    best, tried = chosen(analysis), candidates(analysis)
    hidden = [each for each in tried if each.policy.kind == "judge"][_MOST_JUDGES:]
    return tuple(each for each in tried if each is not best and each not in hidden)


def plain_rival(analysis: Analysis) -> Candidate | None:
    """The vote that a reader might have used instead: the median, or else the majority."""
    kinds = {each.policy.kind: each for each in reversed(rivals(analysis))}
    return kinds.get("median") or kinds.get("majority")


@once
def with_alternatives(analysis: Analysis) -> Decision:
    """Which judge or vote to use, if any, by the mistakes that matter."""
    others = tuple(option(analysis, each) for each in rivals(analysis))
    return replace(decision(analysis), alternatives=others)


@once
def _picked(analysis: Analysis) -> Option:
    """The winner of a contest looks better than it is, so its intervals reach further that way."""
    picked = option(analysis, chosen(analysis))
    lucky = luck(analysis, tuple(each for each in candidates(analysis) if each.eligible))
    loss, balanced = picked.loss, picked.balanced_accuracy
    if loss and loss.high is not None:
        loss = replace(loss, high=loss.high + lucky)
    if balanced and balanced.low is not None:
        balanced = replace(balanced, low=max(balanced.low - lucky, 0))
    return replace(picked, loss=loss, balanced_accuracy=balanced)


def rule(analysis: Analysis, of: Candidate | None = None) -> Rule | None:
    """That of a candidate, or else the one to follow."""
    view = analysis.view
    if of or scorable(analysis):
        of = of or chosen(analysis)
        if isinstance(policy := of.policy, AtLeast):
            return Rule(policy.kind, of.raters, policy.votes, view.voters.labels[policy.label])
        return Rule(policy.kind, of.raters)
    if view.votes is None or view.mismatched:
        return None
    raters = view.voting
    if (replacing := _against_people(analysis, "yes")) or len(raters) == 1:
        return Rule("judge", (replacing or raters)[:1])
    # Dawid-Skene helps crowds of people, and often hurts panels of correlated models.
    people = view.voters.crowd or not view.judges
    return Rule(
        "dawid-skene" if people and not view.voters.scaled else plain_vote(analysis).kind, raters
    )


@once
def option(analysis: Analysis, of: Candidate, resampled: bool = True) -> Option:
    labels, scaled = true_labels(analysis), analysis.view.voters.scaled

    def figure(measure: Measure, label: str | None = None) -> Interval | None:
        bounded = label is None or len(labels) <= _MOST_BOUNDED_LABELS
        return known(analysis, Quantity(measure, of.verdicts, label), bounded and resampled)

    recall = {label: each for label in labels if not scaled and (each := figure("recall", label))}
    return Option(
        policy=rule(analysis, of),
        loss=known(analysis, loss_of(analysis, of.verdicts), resampled),
        balanced_accuracy=None if scaled else figure("balanced accuracy"),
        accuracy=figure("accuracy"),
        recall=recall or None,
        distance=figure("distance") if scaled else None,
        candidate=of,
    )


@once
def verdict(analysis: Analysis) -> tuple[Action, Basis, int | None]:
    """The action, its basis, and how many more labels it needs."""
    view, sample = analysis.view, truth_sample(analysis)
    if blocking_doubts(analysis):
        return "unknown", "reading", None
    if scores_lead(analysis) or mark_misleads(analysis):
        return "unknown", "scores" if scores_lead(analysis) else "pass-mark", None
    if any(each.code == "no-overlap" for each in findings(analysis)):
        return "unknown", "reading", None
    more = _more_labels(analysis) if scorable(analysis) else FEWEST_TO_DECIDE
    if not more:
        return "use" if _good_enough(analysis) else "do-not-rely", "truth", None
    if not scorable(analysis):
        for result, action in _BY_PEOPLE.items():
            if _against_people(analysis, result):
                return action, "people", None
    if sample.n and view.votes:
        return "label-more", "truth" if scorable(analysis) else "unfair-truth", more
    alpha = headline_alpha(analysis)
    if len(view.voting) > 1 and (alpha.value is None or alpha.n < FEWEST_OF_A_LABEL):
        return "unknown", "agreement", None
    poor = len(view.voting) > 1 and (alpha.value or 0) < POOR_BELOW
    return "do-not-rely" if poor else "label-more", "agreement", more


def _against_people(analysis: Analysis, result: Replaces) -> tuple[str, ...]:
    compared = available(humans(analysis))
    return compared.whose_result_is(result) if compared else ()


def scarce_label(analysis: Analysis) -> tuple[str, int] | None:
    """The second commonest true label and its count, where that is too few to measure."""
    panel, tally = analysis.view.voters, label_tally(analysis)
    if analysis.view.meaning.interchangeable or len(tally) < 2:
        return None
    code = int(np.argsort(-tally, kind="stable")[1])
    return (panel.labels[code], int(tally[code])) if tally[code] < _ENOUGH_OF_A_LABEL else None


def _more_labels(analysis: Analysis) -> int:
    n, scarce = int(label_tally(analysis).sum()), scarce_label(analysis)
    more = max(FEWEST_TO_DECIDE - n, 0)
    if scarce and (
        more or scarce[1] < FEWEST_OF_A_LABEL or _could_go_either_way(analysis, scarce[0])
    ):
        more = max(more, math.ceil((_ENOUGH_OF_A_LABEL - scarce[1]) * n / max(scarce[1], 1)))
    one_sided = len(true_labels(analysis)) < 2
    if not more and (one_sided or (_good_enough(analysis) and _could_be_luck(analysis))):
        more = n
    return math.ceil(more / 10) * 10


def _could_be_luck(analysis: Analysis) -> bool:
    """Among many useless judges, one looks good on a few labels."""
    if analysis.view.voters.scaled or stated_costs(analysis):
        return False
    loss = _picked(analysis).loss
    return loss is None or (loss.high or 0) >= (1 - CHANCE_BELOW) * constant_loss(analysis)


def _could_go_either_way(analysis: Analysis, scarce: str) -> bool:
    caught = known(analysis, Quantity("recall", chosen(analysis).verdicts, scarce))
    if caught and caught.holds(0.5):
        return True
    loss = _picked(analysis).loss
    bar = (1 - POOR_BELOW) * constant_loss(analysis)
    return loss is None or (loss.low or 0) <= bar <= (loss.high or 0)


def dependable(analysis: Analysis) -> bool:
    """Whether the policy is surely good, and not merely good enough to use."""
    decided = decision(analysis)
    if decided.action != "use" or decided.candidate is None:
        return False
    if decided.balanced_accuracy is None:
        return (skill(analysis, decided.candidate.verdicts) or 0) >= _STRONG_KAPPA
    return (decided.balanced_accuracy.low or 0) >= _SURELY_RIGHT


def _good_enough(analysis: Analysis) -> bool:
    """Whether the judges tell the labels apart, and the policy beats a constant label."""
    best = chosen(analysis).verdicts
    # Stated costs may favour a policy that leans far to one side, which is no fault of the judges.
    tried = [each.verdicts for each in candidates(analysis)] if stated_costs(analysis) else [best]
    telling = max(skill(analysis, each) or 0 for each in tried) >= POOR_BELOW - ROUNDING
    if analysis.view.voters.scaled and not stated_costs(analysis):
        return telling
    # Skipped items count here, as they do not in skill.
    lead = 0 if stated_costs(analysis) else POOR_BELOW / 2
    return telling and mean_loss(analysis, best) < (1 - lead) * constant_loss(analysis)


def flattered_judge(analysis: Analysis) -> Option | None:
    """The most accurate judge, where it is clearly worse than the policy by what matters."""

    def accuracy(of: Candidate) -> float:
        found = known(analysis, Quantity("accuracy", of.verdicts), False)
        return (found.point or 0) if found else 0

    judges = (each for each in rivals(analysis) if each.policy.kind == "judge")
    best, used = max(judges, key=accuracy, default=None), decision(analysis).candidate
    if not (best and used) or accuracy(best) <= accuracy(used):
        return None
    return (
        None if as_good(analysis, best.verdicts, used.verdicts) else option(analysis, best, False)
    )


def ahead_of(rival: Option, decided: Decision) -> bool:
    """Whether a rival has the lower loss, and was turned down for a cheaper or simpler policy."""
    losses = [each.loss.point or 0 for each in (rival, decided) if each.loss]
    return len(losses) == 2 and losses[0] < losses[1]
