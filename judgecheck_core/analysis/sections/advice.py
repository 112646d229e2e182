"""The best way to combine the votes, and the best smaller panel."""

from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.analysis.estimate import estimate
from judgecheck_core.analysis.evidence import MOST_WEIGHED_RATERS
from judgecheck_core.analysis.learned_vote import learned_labels
from judgecheck_core.analysis.quantities import Quantity, Verdicts
from judgecheck_core.analysis.scoring import Scoring, learning, uncombinable
from judgecheck_core.analysis.sections.acceptance import Acceptance, acceptance
from judgecheck_core.analysis.sections.agreement import Coefficients
from judgecheck_core.analysis.sections.estimates import DawidSkeneFit, estimates
from judgecheck_core.analysis.sections.independence import Errors, rater_errors
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import View, mirror
from judgecheck_core.model.arrays import Bools, Floats, Ints, figure, label_counts
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import first_few, flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable, available, needed
from judgecheck_core.stats import reliance, subpanel, voting

_MOST_WEIGHED_ITEMS = 2_000
_MOST_JUDGES = 100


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
    """majority, best-judge, weighted-vote, dawid-skene or panel-model."""
    accuracy: float | None
    """On items that took no part in its fit."""
    interval: Interval | None = None
    """The accuracy's interval."""
    reason: str | None = None
    """Why a figure here is None."""
    follows: Follows | None = None
    """Set where its labels are, on nearly every item, those of one rater."""


@dataclass(frozen=True)
class Team:
    """Chosen on all the truth. `accuracy` is that of the same choice, made on other items."""

    raters: tuple[str, ...]
    """Its members, in the order in which they were chosen."""
    accuracy: Interval
    """How often its majority is right, on held-out items."""
    price: float | None = None
    """The sum of its members' prices."""
    effective_raters: float | None = None
    """How many raters with unrelated errors it is worth."""


@dataclass(frozen=True)
class Without:
    """The panel without one rater, or whole where `rater` is null. Accuracy is the majority's."""

    rater: str | None
    """The one that is left out."""
    accuracy: float | None
    """How often the others' majority is right."""
    alpha: float | None
    """The others' agreement."""
    effective_raters: float | None
    """How many raters with unrelated errors the others are worth."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class SubPanels:
    """What would happen with fewer judges."""

    without: tuple[Without, ...]
    """The whole panel, and then the panel without each rater."""
    by_size: tuple[Team, ...]
    """The best team of each size."""
    recommended: Team | None = None
    """The smallest or cheapest team that is about as accurate as the best."""
    reason: str | None = None
    """Why a figure here is None."""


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
    """How often to expect those labels to be right, allowing for luck in the choice."""
    weights: dict[str, float] | None = None
    """Each rater's share of that vote."""
    sub_panels: SubPanels | None = None
    """The best smaller panels."""
    estimates: DawidSkeneFit | None = None
    """The Dawid-Skene fit."""
    reason: str | None = None
    """Why a figure here is None."""
    acceptance: Acceptance | None = None
    """How many of the panel model's labels can be accepted without a person."""


@once
def advice(analysis: Analysis) -> Advice | Unavailable:
    """The best way to combine the votes, its labels, and the best smaller panel."""
    view = analysis.view
    if lacking := uncombinable(view):
        return lacking
    return replace(
        best_vote(analysis),
        sub_panels=available(sub_panels(analysis, available(rater_errors(analysis)))),
        estimates=available(estimates(analysis, False, 0)),
        acceptance=available(acceptance(analysis)),
    )


@once
def _posterior(analysis: Analysis) -> Floats | None:
    fit, panel = available(estimates(analysis, False, 0)), analysis.view.voters
    if fit is None:
        return None
    return fit.posterior.reindex(panel.items, columns=panel.labels).fillna(0).to_numpy()


@once
def outcomes(analysis: Analysis) -> dict[str, tuple[Ints, Bools]]:
    """For each method that the data allows: every item's label, and where that was a draw."""
    panel, scoring = analysis.view.voters, Scoring(analysis)
    tallied = [voting.MAJORITY, *([] if scoring.lacks else [voting.BEST_JUDGE, voting.WEIGHTED])]
    scores = {
        name: voting.tally(panel.grid, voting.influence(name, scoring.gold), len(panel.labels))
        for name in tallied
    }
    if (posterior := _posterior(analysis)) is not None:
        scores[voting.DAWID_SKENE] = posterior
    found = {name: voting.winners(each, each.sum(axis=0)) for name, each in scores.items()}
    if available(learning(analysis)):
        learned = learned_labels(analysis)
        found[voting.PANEL_MODEL] = learned.codes, learned.drawn
    return found


def best_vote(analysis: Analysis) -> Advice:
    view, posterior, results = analysis.view, _posterior(analysis), outcomes(analysis)
    panel, seed = view.voters, view.settings.seed
    scoring = available(learning(analysis)) or Scoring(analysis)
    gold = replace(scoring.gold, posterior=None if posterior is None else posterior[scoring.rows])
    accuracy = None
    if scoring.lacks:
        methods = [Method(name, None, reason=scoring.lacks) for name in results]
        # Dawid-Skene helps crowds of people, and often hurts panels of correlated models.
        people = panel.crowd or not view.judges
        chosen = voting.DAWID_SKENE if posterior is not None and people else voting.MAJORITY
    else:
        measured = {name: scoring.interval(c) for name, c in voting.compare(gold, seed).items()}
        measured[voting.MAJORITY] = needed(estimate(analysis, Quantity("accuracy")))
        methods = [Method(name, each.point, each) for name, each in measured.items()]
        chosen = voting.recommend(gold, seed)
        accuracy = scoring.interval(
            voting.held_out(gold, lambda a, b: voting.scored(voting.recommend(a, seed), a, b), seed)
        )
    codes, drawn = results[chosen]
    return Advice(
        tuple(replace(each, follows=_follows(panel, results[each.name][0])) for each in methods),
        chosen,
        int(drawn.sum()),
        dict(zip(panel.items, map(panel.label, codes.tolist()), strict=True)),
        accuracy,
        _weights(chosen, gold, panel.rater_names),
        reason=scoring.lacks,
    )


def _follows(panel: Panel, codes: Ints) -> Follows | None:
    found = reliance.sole_voice(panel.grid, codes)
    return found and Follows(panel.rater_names[found[0]], found[1], int((codes >= 0).sum()))


def _weights(method: str, gold: voting.Gold, raters: tuple[str, ...]) -> dict[str, float] | None:
    if method == voting.DAWID_SKENE:
        return None
    if method != voting.PANEL_MODEL:
        influence = voting.influence(method, gold)
    elif gold.evidence is not None and len(raters) <= MOST_WEIGHED_RATERS:
        some = gold.evidence.on(slice(None, None, -(-len(gold.truth) // _MOST_WEIGHED_ITEMS)))
        influence = reliance.shares_of_vote(gold.learned[0], some, raters)
    else:
        return None
    return dict(zip(raters, (influence / influence.sum()).tolist(), strict=True))


def sub_panels(analysis: Analysis, errors: Errors | None) -> SubPanels | Unavailable:
    view, panel = analysis.view, analysis.view.voters
    names = panel.rater_names
    if panel.crowd or not 2 <= len(names) <= _MOST_JUDGES:
        return Unavailable(f"2 to {_MOST_JUDGES} raters who label the same items")
    scoring = Scoring(analysis)
    without = tuple(_without(view, scoring, errors, names, name) for name in (None, *names))
    if scoring.lacks:
        return SubPanels(without, (), reason=scoring.lacks)
    stated = view.settings.prices
    if negative := [name for name in names if not stated.get(name, 0) >= 0]:
        raise InputError(flag("prices") + f" needs a price of 0 or more for {first_few(negative)}.")
    # A judge may have joined, or come back, since the prices were set.
    unpriced = [name for name in names if name not in stated] if stated else []
    reason = f"there is none for {first_few(unpriced)}" if unpriced else None
    stated = {} if unpriced else stated
    prices = np.array([stated.get(name, 1.0) for name in names])

    def teams(gold: voting.Gold) -> list[list[int]]:
        grown = subpanel.grow(gold)
        return [grown[: size + 1] for size in range(len(grown))] + [
            subpanel.cheapest(gold, grown, prices)
        ]

    credits = voting.held_out(
        scoring.gold,
        lambda train, test: np.array([subpanel.majority_credit(test, t) for t in teams(train)]),
        view.settings.seed,
    )
    *by_size, recommended = (
        Team(
            tuple(names[member] for member in members),
            scoring.interval(credit),
            float(prices[members].sum()) if stated else None,
            _effective(errors, members),
        )
        for members, credit in zip(teams(scoring.gold), credits, strict=True)
    )
    return SubPanels(without, tuple(by_size), recommended, reason)


def _without(
    view: View, scoring: Scoring, errors: Errors | None, names: tuple[str, ...], name: str | None
) -> Without:
    kept = [place for place, each in enumerate(names) if each != name]
    rest = view.scores.with_raters(tuple(names[place] for place in kept))
    coefficients = Coefficients(rest, view.settings.scale, mirror(rest))
    alpha = coefficients.coefficient(coefficients.alpha).value
    accuracy, effective = None, _effective(errors, kept)
    if not scoring.lacks:
        votes = Verdicts.of_scores(label_counts(view.voters.grid[:, kept], len(view.voters.labels)))
        accuracy = needed(estimate(scoring.analysis, Quantity("accuracy", votes), False)).point
    found = Without(name, accuracy, alpha, effective)
    undefined = None in (accuracy, alpha, effective)
    return replace(found, reason="too little truth, or too few raters left") if undefined else found


def _effective(errors: Errors | None, kept: list[int]) -> float | None:
    if errors is None or not errors.sample.fair:
        return None
    stays = np.isin(errors.pairs.first, kept) & np.isin(errors.pairs.second, kept)
    return figure(errors.pairs.effective(np.where(stays, errors.phis, np.nan)).lower)
