"""What would happen with fewer judges."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.estimate import estimate_or_count
from judgecheck_core.analysis.learned_vote import learned_vote
from judgecheck_core.analysis.loss import loss_of, ranked_raters
from judgecheck_core.analysis.policies import (
    as_good,
    chosen,
    gold,
    held_out,
    kept_judges,
    learnable,
    plain_vote,
    price,
)
from judgecheck_core.analysis.quantities import Quantity, Verdicts
from judgecheck_core.analysis.sections.agreement import Coefficients
from judgecheck_core.analysis.sections.independence import rater_errors
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import mirror
from judgecheck_core.model.arrays import Floats, figure, label_counts
from judgecheck_core.model.messages import first_few
from judgecheck_core.model.results import Interval, Unavailable, available
from judgecheck_core.model.steps import step
from judgecheck_core.stats import subpanel
from judgecheck_core.stats.panel_model import Evidence
from judgecheck_core.stats.policies import Gold

_MOST_JUDGES = 100
NEEDS_A_PANEL = Unavailable(f"2 to {_MOST_JUDGES} raters who label the same items")


@dataclass(frozen=True)
class Team:
    """Chosen on all the truth. `accuracy` is that of the same choice, made on other items."""

    raters: tuple[str, ...]
    """Its members, in the order in which they were chosen."""
    accuracy: Interval
    """How often its vote is right, on held-out items."""
    loss: Interval
    """Its mean mistake on those, each weighed by its cost."""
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
    loss: float | None
    """Its mean mistake, each weighed by its cost."""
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
    """The cheapest team that is as good as the decision's policy, or else that policy's own."""
    reason: str | None = None
    """Why a figure here is None."""


@once
@step("Trying smaller panels")
def sub_panels(analysis: Analysis) -> SubPanels | Unavailable:
    voting, stated = analysis.view.voting, analysis.settings.prices
    if (
        analysis.view.votes is None
        or analysis.view.voters.crowd
        or not 2 <= len(voting) <= _MOST_JUDGES
    ):
        return NEEDS_A_PANEL
    without = tuple(_without(analysis, name) for name in (None, *voting))
    if isinstance(vote := learned_vote(analysis), Unavailable):
        return SubPanels(without, (), reason=f"it needs {vote.needs}")
    names, policy = kept_judges(analysis), plain_vote(analysis)
    first = next(name for name in ranked_raters(analysis) if name in names)
    grown = subpanel.grow(gold(analysis, names), policy, names.index(first))

    def votes(train: Gold, test: Evidence) -> Floats:
        order = subpanel.grow(train, policy)
        sizes = range(1, len(order) + 1)
        return np.stack([subpanel.vote_of(order[:size], policy, test) for size in sizes], axis=1)

    scores, rows = held_out(analysis, names, votes)
    teams: dict[tuple[str, ...], str | Verdicts | None] = {}
    for size in range(1, len(grown) + 1):
        teams[tuple(names[each] for each in grown[:size])] = Verdicts.of_scores(
            scores[:, size - 1], rows
        )
    best = chosen(analysis)
    # The decision has already turned down every single judge, or taken one.
    cheaper = [
        raters
        for raters, verdicts in teams.items()
        if len(raters) > 1
        and price(analysis, raters) < price(analysis, best.raters)
        and as_good(analysis, verdicts, best.verdicts)
    ]
    recommended = (cheaper[0], teams[cheaper[0]]) if cheaper else (best.raters, best.verdicts)
    # A judge may have joined, or come back, since the prices were set.
    unpriced = [name for name in voting if name not in stated] if stated else []
    return SubPanels(
        without,
        tuple(_team(analysis, *each) for each in teams.items()),
        _team(analysis, *recommended),
        f"there is none for {first_few(unpriced)}" if unpriced else None,
    )


def _team(analysis: Analysis, raters: tuple[str, ...], verdicts: str | Verdicts | None) -> Team:
    priced = analysis.settings.prices.keys() >= set(analysis.view.voting)
    return Team(
        raters,
        estimate_or_count(analysis, Quantity("accuracy", verdicts)),
        estimate_or_count(analysis, loss_of(analysis, verdicts)),
        float(price(analysis, raters)) if priced else None,
        _effective(analysis, raters),
    )


def _without(analysis: Analysis, name: str | None) -> Without:
    view = analysis.view
    kept = tuple(each for each in view.voting if each != name)
    rest = view.scores.with_raters(kept)
    coefficients = Coefficients(rest, view.settings.level, mirror(rest))
    alpha, accuracy, loss = coefficients.coefficient(coefficients.alpha).value, None, None
    if learnable(analysis):
        votes = Verdicts.of_scores(
            label_counts(view.voters.with_raters(kept).grid, len(view.voters.labels))
        )
        accuracy = estimate_or_count(analysis, Quantity("accuracy", votes), False).point
        loss = estimate_or_count(analysis, loss_of(analysis, votes), False).point
    figures = accuracy, loss, alpha, _effective(analysis, kept)
    return Without(
        name, *figures, "too little truth, or too few raters left" if None in figures else None
    )


def _effective(analysis: Analysis, raters: tuple[str, ...]) -> float | None:
    errors = available(rater_errors(analysis))
    if errors is None or not errors.sample.fair:
        return None
    kept = [analysis.view.voters.rater_names.index(name) for name in raters]
    stays = np.isin(errors.pairs.first, kept) & np.isin(errors.pairs.second, kept)
    return figure(errors.pairs.effective(np.where(stays, errors.phis, np.nan)).lower)
