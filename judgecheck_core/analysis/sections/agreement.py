"""The panel's agreement coefficients."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from judgecheck_core.analysis.sections.pairs import (
    PairKappa,
    all_pairs,
    by_rater,
    mean_or_none,
)
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import View, mirror
from judgecheck_core.model.arrays import Ints, figure, label_counts, tally
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Coefficient, band
from judgecheck_core.model.steps import step
from judgecheck_core.stats import alpha
from judgecheck_core.stats.agreement import Tallies, fleiss, gwet_ac1, raw_agreement
from judgecheck_core.stats.icc import FORMS, intraclass
from judgecheck_core.stats.sums import Statistic

_MOST_TABULATED_CELLS = 5_000_000


@dataclass(frozen=True)
class Icc:
    """Intraclass correlations, on the items that every rater scored."""

    n: int
    """Those items."""
    forms: dict[str, float | None]
    """Each of Shrout and Fleiss's forms, by name."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class Headline:
    """The two coefficients that the gates read."""

    fleiss_kappa: Coefficient
    """Agreement beyond chance, counting exact matches only."""
    krippendorff_alpha: Coefficient
    """Agreement beyond chance, on the panel's scale."""


@dataclass(frozen=True)
class Convention(Headline):
    """The figures under one way of counting abstentions."""

    pairwise_kappa: tuple[PairKappa, ...]
    """Each pair of raters."""
    mean_pairwise_kappa: dict[str, float | None]
    """Each rater's mean kappa with the others."""
    agreeing_pairs: int
    """The pairs of ratings that agree, abstentions included."""
    both_abstained: int
    """Those of them that are two abstentions."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class Agreement(Headline):
    """How far the raters agree."""

    covers: str
    """Either "everyone", or "judges" where people are read apart."""
    raw_agreement: Coefficient
    """How often two raters give the same label."""
    gwet_ac1: Coefficient
    """Agreement beyond chance, by a measure that stays high on lopsided labels."""
    label_shares: dict[str, float]
    """Each label's share of all ratings."""
    pairwise_kappa: tuple[PairKappa, ...]
    """Each pair of raters."""
    mean_pairwise_kappa: dict[str, float | None]
    """Each rater's mean kappa with the others."""
    omitted_pairs: int
    """In a crowd, the pairs with too few items in common."""
    icc: Icc | None = None
    """Intraclass correlations, on an ordered scale."""
    name_free: Headline | None = None
    """For pairwise verdicts, coefficients that do not depend on the systems' names."""
    decided: Convention | None = None
    """The figures with abstentions as missing."""
    abstentions_as_category: Convention | None = None
    """The figures with abstentions as a label, where the report drops them."""
    reason: str | None = None
    """Why a figure here is None."""


class Coefficients:
    """The statistics of one grid. With `opposites`, items count in both orientations."""

    def __init__(self, panel: Panel, level: str = "nominal", opposites: Ints | None = None) -> None:
        self.panel, self.opposites = panel, opposites
        self.level = "nominal" if panel.values is None else level

    @cached_property
    def tallies(self) -> Tallies:
        return Tallies(label_counts(self.panel.grid, len(self.panel.labels)), self.opposites)

    @cached_property
    def fleiss(self) -> Statistic | None:
        return None if self.panel.continuous else fleiss(self.tallies)

    @cached_property
    def alpha(self) -> Statistic:
        if self.panel.values is None or self.level == "nominal":
            return alpha.nominal_alpha(self.tallies)
        values = np.nan_to_num(self.panel.values)
        if (
            self.panel.continuous
            or len(values) ** 2 * max(len(self.tallies.distinct), 1000) > _MOST_TABULATED_CELLS
        ):
            return alpha.continuous_alpha(self.panel.grid, values, self.level)
        return alpha.ordered_alpha(self.tallies, values, self.level)

    @cached_property
    def paired_items(self) -> int:
        return int(np.count_nonzero(self.panel.ratings_per_item >= 2))

    def coefficient(
        self, statistic: Statistic | None, banded: bool = True, level: str | None = None
    ) -> Coefficient:
        n, raters = self.paired_items, len(self.panel.rater_names)
        value = figure(statistic.estimate()) if statistic and n else None
        reason = None
        if value is None:
            reason = "every rating is the same label" if n else "no item has two ratings"
            reason = reason if statistic else "the scores are continuous"
        return Coefficient(value, n, raters, band(value) if banded else None, level, reason)

    def headline(self) -> Headline:
        return Headline(
            self.coefficient(self.fleiss), self.coefficient(self.alpha, level=self.level)
        )


@once
def gated_coefficients(analysis: Analysis) -> Coefficients:
    """What the gates and the intervals read: name-free for pairwise verdicts."""
    scores = analysis.view.scores
    return Coefficients(scores, analysis.settings.level, mirror(scores))


@once
@step("Comparing the raters")
def agreement(analysis: Analysis) -> Agreement:
    """How far the raters agree: the panel's coefficients, and each pair's kappa."""
    view, gated = analysis.view, gated_coefficients(analysis)
    panel = view.scores
    own = gated if gated.opposites is None else Coefficients(panel)
    pairs, headline = all_pairs(panel), own.headline()
    means = _means(panel, pairs, view.drops_abstentions)
    raw = ac1 = None
    shares: dict[str, float] = {}
    if not panel.continuous:
        totals = tally(panel.grid.ravel("K"), len(panel.labels))
        declared = len(panel.labels) - view.drops_abstentions if panel.settings.labels else 0
        raw = raw_agreement(own.tallies)
        ac1 = gwet_ac1(own.tallies, declared or int(np.count_nonzero(totals)))
        shares = dict(zip(panel.labels, (totals / max(totals.sum(), 1)).tolist(), strict=True))
    decided = as_category = None
    if panel.abstention is not None and not panel.continuous:
        decided = _convention(view, True, headline, pairs)
        if view.drops_abstentions and panel.values is None:
            as_category = _convention(view, False, headline, pairs)
    k = len(panel.rater_names)
    return Agreement(
        headline.fleiss_kappa,
        headline.krippendorff_alpha,
        covers=view.covers,
        raw_agreement=own.coefficient(raw, banded=False),
        gwet_ac1=own.coefficient(ac1, banded=False),
        label_shares=shares,
        pairwise_kappa=pairs,
        mean_pairwise_kappa=means,
        omitted_pairs=k * (k - 1) // 2 - len(pairs),
        icc=None if panel.values is None else _icc(panel),
        name_free=None if own is gated else gated.headline(),
        decided=decided,
        abstentions_as_category=as_category,
        reason=_why_no_mean(means),
    )


def _means(panel: Panel, pairs: tuple[PairKappa, ...], decided: bool) -> dict[str, float | None]:
    partners = by_rater(pairs, decided)
    return {
        name: mean_or_none(pair.kappa for pair in partners[name].values())
        for name in panel.rater_names
    }


def _why_no_mean(means: dict[str, float | None]) -> str | None:
    undefined = None in means.values()
    return "a rater without a usable pair has no mean pairwise kappa" if undefined else None


def _convention(
    view: View, decided: bool, headline: Headline, pairs: tuple[PairKappa, ...]
) -> Convention:
    """`headline` and `pairs` are the report's own, and serve where they would be the same."""
    panel = view.panel
    if decided != view.drops_abstentions and (panel.grid == panel.code(panel.abstention)).any():
        other = panel.without_abstentions() if decided else panel
        headline, pairs = Coefficients(other, view.settings.level).headline(), all_pairs(other)
    counts = label_counts(view.panel.grid, len(panel.labels))
    agreeing = (counts * (counts - 1)).sum(axis=0, dtype=np.int64) // 2
    means = _means(panel, pairs, decided)
    return Convention(
        headline.fleiss_kappa,
        headline.krippendorff_alpha,
        pairs,
        means,
        int(agreeing.sum()),
        int(agreeing[panel.code(panel.abstention)]),
        _why_no_mean(means),
    )


def _icc(panel: Panel) -> Icc:
    assert panel.values is not None
    complete = panel.grid[(panel.grid >= 0).all(axis=1)]
    forms = dict(zip(FORMS, map(figure, intraclass(panel.values[complete])), strict=True))
    reason = "it needs two items that every rater scored, and scores that vary"
    return Icc(len(complete), forms, reason if None in forms.values() else None)


@once
def kappa_with_others(analysis: Analysis) -> dict[str, dict[str, float]]:
    """As in the heatmap: {rater: {other: their kappa}}."""
    partners = by_rater(agreement(analysis).pairwise_kappa, analysis.view.drops_abstentions)
    return {
        name: {other: pair.on_scale for other, pair in own.items() if pair.on_scale is not None}
        for name, own in partners.items()
    }


def mean_kappas(analysis: Analysis) -> dict[str, float | None]:
    """Each rater's mean kappa with the others."""
    return {name: mean_or_none(own.values()) for name, own in kappa_with_others(analysis).items()}


def headline_alpha(analysis: Analysis) -> Coefficient:
    return (agreement(analysis).name_free or agreement(analysis)).krippendorff_alpha
