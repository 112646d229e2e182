"""The decision's labels, beside those of every other way to vote."""

from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from judgecheck_core.analysis.evidence import MOST_WEIGHED_RATERS, evidence
from judgecheck_core.analysis.policies import (
    Candidate,
    candidate,
    candidates,
    chosen,
    gold,
    plain_vote,
    scorable,
)
from judgecheck_core.analysis.quantities import Verdicts
from judgecheck_core.analysis.sections.acceptance import Acceptance, acceptance
from judgecheck_core.analysis.sections.decision import Option, Rule, decision, option, rule
from judgecheck_core.analysis.sections.estimates import DawidSkeneFit, estimates
from judgecheck_core.analysis.sections.sub_panels import SubPanels, sub_panels
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import NEEDS_FAIR_TRUTH
from judgecheck_core.analysis.view import NEEDS_THRESHOLD
from judgecheck_core.model.arrays import Bools, Floats, Ints
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable, available
from judgecheck_core.model.steps import step
from judgecheck_core.stats import reliance
from judgecheck_core.stats.policies import (
    DawidSkene,
    LeastExpectedLoss,
    Policy,
    PolicyKind,
    WeightedVote,
)
from judgecheck_core.stats.voting import winners

_MOST_WEIGHED_ITEMS = 2_000
_ORDER = ("majority", "majority-of-kept", "best-judge", *get_args(PolicyKind)[2:])


@dataclass(frozen=True)
class Follows:
    """A vote that is in effect one rater."""

    rater: str
    """The one whose labels it repeats."""
    same: int
    """On how many items it does."""
    n: int
    """The items that the vote labels."""


@dataclass(frozen=True)
class Method:
    """One way to combine the votes."""

    name: str
    """best-judge, the kind of a vote, or majority-of-kept for one without the raters to drop."""
    accuracy: float | None
    """On items that took no part in its fit."""
    interval: Interval | None = None
    """The accuracy's interval."""
    reason: str | None = None
    """Why a figure here is None."""
    follows: Follows | None = None
    """Set where its labels are, on nearly every item, those of one rater."""
    option: Option | None = field(default=None, repr=False)
    """All of its figures."""


@dataclass(frozen=True)
class Advice:
    """How to turn the votes into one label for each item."""

    methods: tuple[Method, ...]
    """Each way of voting that was tried."""
    recommended: str
    """The name of the one to use."""
    ties_broken: int
    """How many drawn votes went to the commoner label."""
    labels: dict[str, str | None]
    """Each item's label under that vote."""
    recommended_accuracy: Interval | None = None
    """How often those labels are right: the accuracy of the decision."""
    weights: dict[str, float] | None = None
    """Each rater's share of that vote."""
    sub_panels: SubPanels | None = None
    """The best smaller panels."""
    estimates: DawidSkeneFit | None = None
    """The Dawid-Skene fit."""
    reason: str | None = None
    """Why a figure here is None."""
    acceptance: Acceptance | None = None
    """How many of those labels can be accepted without a person."""


@once
@step("Labelling the items")
def advice(analysis: Analysis) -> Advice | Unavailable:
    """The labels that the decision gives, the other ways to vote, and the best smaller panel."""
    view, decided = analysis.view, decision(analysis)
    if decided.policy is None:
        return NEEDS_THRESHOLD
    panel, results = view.voters, outcomes(analysis)
    if len(results) < 2 and not scorable(analysis):
        return Unavailable("labels from two or more judges to combine")
    reason = None if scorable(analysis) else f"it needs {NEEDS_FAIR_TRUTH.needs}"
    methods = []
    for name, each in results.items():
        own = option(analysis, each) if scorable(analysis) else None
        accuracy, follows = (
            own.accuracy if own else None,
            _follows(panel, labels_of(analysis, each)[0]),
        )
        point = accuracy.point if accuracy else None
        why = reason or (None if accuracy else "the truth cannot measure its accuracy")
        methods.append(Method(name, point, accuracy, why, follows, own))
    recommended = _name(analysis, decided.policy)
    recommended = recommended if recommended in results else next(iter(results))
    codes, drawn = labels_of(analysis, results[recommended])
    return Advice(
        tuple(methods),
        recommended,
        int(drawn.sum()),
        dict(zip(panel.items, map(panel.label, codes.tolist()), strict=True)),
        decided.accuracy,
        _weights(analysis, results[recommended]),
        available(sub_panels(analysis)),
        available(estimates(analysis, False, 0)),
        reason,
        available(acceptance(analysis)),
    )


def _name(analysis: Analysis, policy: Rule | None) -> str:
    assert policy is not None
    if policy.kind == "majority" and policy.raters != analysis.view.voting:
        return "majority-of-kept"
    return "best-judge" if policy.kind == "judge" else policy.kind


@once
def outcomes(analysis: Analysis) -> dict[str, Candidate]:
    """For each method that the data allows, the simplest first."""
    view, policy = analysis.view, rule(analysis)
    assert policy is not None
    if scorable(analysis):
        tried = [chosen(analysis), *candidates(analysis)]
    else:
        votes = [
            candidate(analysis, each, view.voting) for each in (Policy(), plain_vote(analysis))
        ]
        tried = [candidate(analysis, plain_vote(analysis), policy.raters), *votes]
    found = {_name(analysis, rule(analysis, each)): each for each in reversed(tried)}
    if len(view.voting) > 1 and (fit := available(estimates(analysis, False, 0))):
        posterior = fit.posterior.reindex(view.voters.items, columns=view.voters.labels)
        scores = posterior.fillna(0).to_numpy()
        found["dawid-skene"] = Candidate(
            DawidSkene(scores), view.voting, Verdicts.of_scores(scores)
        )
    return {name: found[name] for name in sorted(found, key=_ORDER.index)}


@once
def labels_of(analysis: Analysis, used: Candidate) -> tuple[Ints, Bools]:
    """Every item's label, and where that was a draw."""
    return winners(used.policy.predict(evidence(analysis, used.raters)))


def _weights(analysis: Analysis, used: Candidate) -> dict[str, float] | None:
    influence: Floats = np.ones(len(used.raters))
    policy = used.policy
    if isinstance(policy, WeightedVote):
        influence = policy.influence
    elif isinstance(policy, LeastExpectedLoss) and len(used.raters) <= MOST_WEIGHED_RATERS:
        known = gold(analysis, used.raters)
        some = known.evidence.on(slice(None, None, -(-len(known.truth) // _MOST_WEIGHED_ITEMS)))
        influence = reliance.shares_of_vote(known.learned[0], some, used.raters)
    elif policy.kind in ("dawid-skene", "panel-model"):
        return None
    shares = zip(used.raters, (influence / influence.sum()).tolist(), strict=True)
    return dict.fromkeys(analysis.view.voting, 0.0) | dict(shares)


def _follows(panel: Panel, codes: Ints) -> Follows | None:
    found = reliance.sole_voice(panel.grid, codes)
    return found and Follows(panel.rater_names[found[0]], found[1], int((codes >= 0).sum()))
