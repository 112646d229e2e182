"""Cohen's kappa for every pair of raters, and its means by rater and by group."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from judgecheck_core.analysis.view import View, mirror
from judgecheck_core.model import limits
from judgecheck_core.model.arrays import Ints, figure
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Unavailable, band
from judgecheck_core.stats.cohen import Crosstab, overlaps
from judgecheck_core.stats.sums import Statistic

FEWEST_IN_COMMON = 8


@dataclass(frozen=True)
class PairKappa:
    a: str
    b: str
    kappa: float | None
    agreement: float | None
    n: int
    interpretation: str
    linear_kappa: float | None = None
    quadratic_kappa: float | None = None
    name_free_kappa: float | None = None
    reason: str | None = None

    @property
    def on_scale(self) -> float | None:
        """The kappa that suits the panel's kind of labels."""
        fitting = (self.quadratic_kappa, self.name_free_kappa, self.kappa)
        return next((kappa for kappa in fitting if kappa is not None), None)


@dataclass(frozen=True)
class Groups:
    members: dict[str, list[str]]
    ungrouped: list[str]
    within_pairs: int
    between_pairs: int
    within_kappa: float | None
    between_kappa: float | None
    delta: float | None
    reason: str | None = None


def kappa_on_scale(table: Crosstab, panel: Panel) -> Statistic:
    return (
        table.kappa(mirror(panel)) if panel.values is None else table.quadratic_kappa(panel.values)
    )


def pair_kappa(a: str, b: str, first: Ints, second: Ints, panel: Panel) -> PairKappa:
    table = Crosstab(first, second, len(panel.labels))
    if not table.n:
        return PairKappa(a, b, None, None, 0, band(None), reason="no item in common")
    kappa = None if panel.continuous else figure(table.kappa().estimate())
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
    limits.refuse_over(limits.RATER_PAIRS, len(first), "pairs of raters", "Choose with --raters.")
    return first, second


def all_pairs(panel: Panel) -> tuple[PairKappa, ...]:
    """In a crowd, only the pairs with enough in common."""
    first, second = pairs_with(overlaps(panel.grid), FEWEST_IN_COMMON if panel.crowd else 0)
    names, columns = panel.rater_names, np.ascontiguousarray(panel.grid.T)
    rated = [np.flatnonzero(column >= 0) if panel.crowd else slice(None) for column in columns]
    return tuple(
        pair_kappa(names[a], names[b], columns[a, rated[a]], columns[b, rated[a]], panel)
        for a, b in zip(first, second, strict=True)
    )


def mean_or_none(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def by_rater(pairs: Iterable[PairKappa], fewest: int) -> dict[str, list[tuple[str, PairKappa]]]:
    """Each rater's partners, among the pairs with at least `fewest` items."""
    partners = defaultdict(list)
    for pair in pairs:
        if pair.n >= fewest:
            partners[pair.a].append((pair.b, pair))
            partners[pair.b].append((pair.a, pair))
    return partners


def groups(view: View, pairs: tuple[PairKappa, ...]) -> Groups | Unavailable:
    names = view.panel.rater_names
    stated = {name.casefold(): group for name, group in view.settings.groups.items()}
    of = {n: stated[n.casefold()] for n in names if n.casefold() in stated}
    if stated and not stated.keys() & {name.casefold() for name in view.uploaded.rater_names}:
        raise InputError(f"--groups names none of the raters: {', '.join(names[:20])}.")
    of = of if stated else {n: view.panel.vendors[n] for n in names if n in view.panel.vendors}
    if not of:
        return Unavailable("a group for each rater (--groups, or a vendor column)")
    fewest = FEWEST_IN_COMMON if view.drops_abstentions else 1
    usable = [p for p in pairs if p.a in of and p.b in of and p.kappa is not None and p.n >= fewest]
    within = [pair.kappa for pair in usable if of[pair.a] == of[pair.b]]
    between = [pair.kappa for pair in usable if of[pair.a] != of[pair.b]]
    inside, across = mean_or_none(within), mean_or_none(between)
    delta = None if inside is None or across is None else inside - across
    return Groups(
        {group: [n for n in of if of[n] == group] for group in sorted(set(of.values()))},
        [name for name in names if name not in of],
        len(within),
        len(between),
        inside,
        across,
        delta,
        f"no pair {'between groups' if within else 'within a group'}" if delta is None else None,
    )
