"""Cohen's kappa for every pair of raters, and each rater's partners."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from judgecheck_core.analysis.view import mirror
from judgecheck_core.model import limits
from judgecheck_core.model.arrays import Ints, figure
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import band
from judgecheck_core.model.steps import counted
from judgecheck_core.stats.cohen import Crosstab, overlaps
from judgecheck_core.stats.sums import Statistic

FEWEST_IN_COMMON = 8


@dataclass(frozen=True)
class PairKappa:
    """How far two raters agree."""

    a: str
    """One rater."""
    b: str
    """The other."""
    kappa: float | None
    """Cohen's kappa: agreement beyond chance, from 0 (chance) to 1 (perfect)."""
    agreement: float | None
    """How often they give the same label."""
    n: int
    """The items that both labelled."""
    interpretation: str
    """A word for the size of kappa."""
    linear_kappa: float | None = None
    """On an ordered scale: a miss counts by its distance."""
    quadratic_kappa: float | None = None
    """On an ordered scale: a miss counts by the square of its distance."""
    name_free_kappa: float | None = None
    """For pairwise verdicts, a kappa that does not depend on the systems' names."""
    reason: str | None = None
    """Why a figure here is None."""

    @property
    def on_scale(self) -> float | None:
        """The kappa that suits the panel's kind of labels."""
        fitting = (self.quadratic_kappa, self.name_free_kappa, self.kappa)
        return next((kappa for kappa in fitting if kappa is not None), None)


def kappa_on_scale(table: Crosstab, panel: Panel) -> Statistic:
    return (
        table.kappa(mirror(panel)) if panel.values is None else table.quadratic_kappa(panel.values)
    )


def pair_kappa(a: str, b: str, first: Ints, second: Ints, panel: Panel) -> PairKappa:
    table = Crosstab(first, second, len(panel.labels))
    if not table.n:
        return PairKappa(a, b, None, None, 0, band(None), reason="no item in common")
    kappa = None if panel.continuous else figure(table.plain_kappa())
    fitting = {}
    if panel.values is not None:
        fitting["linear_kappa"] = figure(table.linear_kappa(panel.values))
        fitting["quadratic_kappa"] = figure(table.quadratic_kappa(panel.values).estimate())
    elif panel.pairwise:
        fitting["name_free_kappa"] = figure(table.kappa(mirror(panel)).estimate())
    reason = "the scores are continuous" if panel.continuous else "both gave one label throughout"
    agreement = figure(table.agreement())
    return PairKappa(
        a,
        b,
        kappa,
        agreement,
        table.n,
        band(kappa),
        reason=reason if kappa is None else None,
        **fitting,
    )


def pairs_with(shared: Ints, fewest: int) -> tuple[Ints, Ints]:
    first, second = np.nonzero(np.triu(shared >= fewest, 1))
    limits.refuse_over(
        limits.RATER_PAIRS, len(first), "pairs of raters", "Choose with " + flag("raters") + "."
    )
    return first, second


def all_pairs(panel: Panel) -> tuple[PairKappa, ...]:
    """In a crowd, only the pairs with enough in common."""
    first, second = pairs_with(overlaps(panel.grid), FEWEST_IN_COMMON if panel.crowd else 0)
    names, columns = panel.rater_names, np.ascontiguousarray(panel.grid.T)
    rated = [np.flatnonzero(column >= 0) if panel.crowd else slice(None) for column in columns]
    return tuple(
        pair_kappa(names[a], names[b], columns[a, rated[a]], columns[b, rated[a]], panel)
        for a, b in counted(list(zip(first, second, strict=True)), "Pair")
    )


def mean_or_none(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def usable(pairs: Iterable[PairKappa], decided: bool) -> list[PairKappa]:
    """Those that count toward a mean. Without abstentions, two raters may share hardly any item."""
    return [pair for pair in pairs if pair.n >= (FEWEST_IN_COMMON if decided else 1)]


def by_rater(pairs: Iterable[PairKappa], decided: bool) -> dict[str, dict[str, PairKappa]]:
    """{rater: {partner: their pair}}, among the usable pairs."""
    partners: dict[str, dict[str, PairKappa]] = defaultdict(dict)
    for pair in usable(pairs, decided):
        partners[pair.a][pair.b] = partners[pair.b][pair.a] = pair
    return partners
