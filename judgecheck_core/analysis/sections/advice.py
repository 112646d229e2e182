"""The best way to combine the votes, and the best smaller panel."""

from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.analysis.sections.agreement import Coefficients
from judgecheck_core.analysis.sections.estimates import DawidSkeneFit
from judgecheck_core.analysis.sections.independence import Errors
from judgecheck_core.analysis.view import View, mirror
from judgecheck_core.model.arrays import Floats, Ints, figure
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.stats import subpanel, voting
from judgecheck_core.stats.sums import mean

FEWEST_GOLD = 10
_MOST_GOLD = 20_000
_MOST_JUDGES = 100


@dataclass(frozen=True)
class Method:
    name: str
    accuracy: float | None
    interval: Interval | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Team:
    """Chosen on all the truth. `accuracy` is that of the same choice, made on other items."""

    raters: tuple[str, ...]
    accuracy: Interval
    price: float | None = None
    effective_raters: float | None = None


@dataclass(frozen=True)
class Without:
    """The panel without one rater, or whole where `rater` is null. Accuracy is the majority's."""

    rater: str | None
    accuracy: float | None
    alpha: float | None
    effective_raters: float | None
    reason: str | None = None


@dataclass(frozen=True)
class SubPanels:
    without: tuple[Without, ...]
    by_size: tuple[Team, ...]
    recommended: Team | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Advice:
    methods: tuple[Method, ...]
    recommended: str
    ties_broken: int
    labels: dict[str, str | None]
    # Of recommending, as a whole: the choice is made again without each item that is scored.
    recommended_accuracy: Interval | None = None
    weights: dict[str, float] | None = None
    sub_panels: SubPanels | None = None
    estimates: DawidSkeneFit | None = None
    reason: str | None = None


def voters(view: View) -> Panel:
    assert view.votes is not None
    return view.votes if isinstance(view.graded, Unavailable) else view.decided(view.graded)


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


def advice(view: View, fit: DawidSkeneFit | None) -> Advice:
    panel, seed, posterior = voters(view), view.settings.seed, None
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
    panel = voters(view)
    names = panel.rater_names
    if panel.crowd or not 2 <= len(names) <= _MOST_JUDGES:
        return Unavailable(f"2 to {_MOST_JUDGES} raters who label the same items")
    scoring = _Scoring(view, panel)
    without = tuple(_without(view, scoring, errors, names, name) for name in (None, *names))
    if scoring.lacks:
        return SubPanels(without, (), reason=scoring.lacks)
    stated = view.settings.prices
    if stated and (unpriced := [name for name in names if not stated.get(name, -1) >= 0]):
        raise InputError(f"--prices needs a price of 0 or more for {', '.join(unpriced[:10])}.")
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
