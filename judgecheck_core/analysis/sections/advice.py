"""The best way to combine the votes, and the best smaller panel."""

from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.analysis.sections.agreement import Coefficients
from judgecheck_core.analysis.sections.estimates import DawidSkeneFit, estimates
from judgecheck_core.analysis.sections.independence import Errors, rater_errors
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import NEEDS_THRESHOLD, View, mirror
from judgecheck_core.model.arrays import Floats, Ints, figure
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable, available
from judgecheck_core.stats import subpanel, voting
from judgecheck_core.stats.sums import mean

FEWEST_GOLD = 10
_MOST_GOLD = 20_000
_MOST_JUDGES = 100


@dataclass(frozen=True)
class Method:
    """One way to combine the votes."""

    name: str
    """majority, best-judge, weighted-vote or dawid-skene."""
    accuracy: float | None
    """On items that took no part in its fit."""
    interval: Interval | None = None
    """The accuracy's interval."""
    reason: str | None = None
    """Why a figure here is None."""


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


class _Scoring:
    """The gold items, and intervals for what is scored on them."""

    def __init__(self, view: View, panel: Panel, posterior: Floats | None = None) -> None:
        self.view = view
        truth = np.full(len(panel.items), -1) if panel.truth is None else panel.truth.codes
        rows: Ints = np.flatnonzero((truth >= 0) & (panel.grid >= 0).any(axis=1))
        if len(rows) > _MOST_GOLD:
            rng = np.random.default_rng(view.settings.seed)
            rows = np.sort(rng.choice(rows, _MOST_GOLD, replace=False))
        self.rows = rows
        weights = np.ones(len(rows)) if view.weights is None else view.weights[rows]
        held = None if posterior is None else posterior[rows]
        self.gold = voting.Gold(panel.grid[rows], truth[rows], weights, len(panel.labels), held)
        self.lacks = None
        if len(rows) < FEWEST_GOLD or not view.representative:
            self.lacks = f"it needs truth on a fair sample of {FEWEST_GOLD} or more items"

    def interval(self, credit: Floats) -> Interval:
        values = np.full(len(self.view.panel.items), np.nan)
        values[self.rows] = credit
        return self.view.resampler.interval(mean(values, (0, 1)), self.view.weights)


@once
def advice(analysis: Analysis) -> Advice | Unavailable:
    """The best way to combine the votes, its labels, and the best smaller panel."""
    view = analysis.view
    if view.votes is None:
        return NEEDS_THRESHOLD
    if (view.voters.grid >= 0).any(axis=0).sum() < 2:
        return Unavailable("labels from two or more judges to combine")
    fit = available(estimates(analysis, False, 0))
    smaller = available(sub_panels(view, available(rater_errors(analysis))))
    return replace(best_vote(view, fit), sub_panels=smaller, estimates=fit)


def best_vote(view: View, fit: DawidSkeneFit | None) -> Advice:
    panel, seed, posterior = view.voters, view.settings.seed, None
    if fit is not None:
        posterior = fit.posterior.reindex(panel.items, columns=panel.labels).fillna(0).to_numpy()
    scoring = _Scoring(view, panel, posterior)
    gold, accuracy = scoring.gold, None
    if scoring.lacks:
        names = (voting.MAJORITY, *([voting.DAWID_SKENE] if fit else []))
        methods = tuple(Method(name, None, reason=scoring.lacks) for name in names)
        # Dawid-Skene helps crowds of people, and often hurts panels of correlated models.
        people = panel.crowd or not view.judges
        chosen = voting.DAWID_SKENE if fit and people else voting.MAJORITY
    else:
        measured = {name: scoring.interval(c) for name, c in voting.compare(gold, seed).items()}
        methods = tuple(Method(name, each.point, each) for name, each in measured.items())
        chosen = voting.recommend(gold, seed)
        accuracy = scoring.interval(
            voting.held_out(gold, lambda a, b: voting.scored(voting.recommend(a, seed), a, b), seed)
        )
    weights = None
    if chosen == voting.DAWID_SKENE and posterior is not None:
        scores = posterior
    else:
        influence = voting.influence(chosen, gold)
        scores = voting.tally(panel.grid, influence, len(panel.labels))
        weights = dict(zip(panel.rater_names, (influence / influence.sum()).tolist(), strict=True))
    codes, drawn = voting.winners(scores, scores.sum(axis=0))
    labels = dict(zip(panel.items, map(panel.label, codes.tolist()), strict=True))
    return Advice(
        methods, chosen, int(drawn.sum()), labels, accuracy, weights, reason=scoring.lacks
    )


def sub_panels(view: View, errors: Errors | None) -> SubPanels | Unavailable:
    panel = view.voters
    names = panel.rater_names
    if panel.crowd or not 2 <= len(names) <= _MOST_JUDGES:
        return Unavailable(f"2 to {_MOST_JUDGES} raters who label the same items")
    scoring = _Scoring(view, panel)
    without = tuple(_without(view, scoring, errors, names, name) for name in (None, *names))
    if scoring.lacks:
        return SubPanels(without, (), reason=scoring.lacks)
    stated = view.settings.prices
    if stated and (unpriced := [name for name in names if not stated.get(name, -1) >= 0]):
        raise InputError(
            flag("prices") + f" needs a price of 0 or more for {', '.join(unpriced[:10])}."
        )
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
            _effective(view, errors, members),
        )
        for members, credit in zip(teams(scoring.gold), credits, strict=True)
    )
    return SubPanels(without, tuple(by_size), recommended)


def _without(
    view: View, scoring: _Scoring, errors: Errors | None, names: tuple[str, ...], name: str | None
) -> Without:
    kept = [place for place, each in enumerate(names) if each != name]
    rest = view.scores.with_raters(tuple(names[place] for place in kept))
    coefficients = Coefficients(rest, view.settings.scale, mirror(rest))
    alpha = coefficients.coefficient(coefficients.alpha).value
    accuracy, effective = None, _effective(view, errors, kept)
    if not scoring.lacks:
        accuracy = figure(scoring.gold.mean(subpanel.majority_credit(scoring.gold, kept)))
    found = Without(name, accuracy, alpha, effective)
    undefined = None in (accuracy, alpha, effective)
    return replace(found, reason="too little truth, or too few raters left") if undefined else found


def _effective(view: View, errors: Errors | None, kept: list[int]) -> float | None:
    if errors is None or not view.representative:
        return None
    stays = np.isin(errors.pairs.first, kept) & np.isin(errors.pairs.second, kept)
    return figure(errors.pairs.effective(np.where(stays, errors.phis, np.nan)).lower)
