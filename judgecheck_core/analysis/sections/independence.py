"""Whether the raters make their own mistakes, or the same ones."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from judgecheck_core.analysis.sections.pairs import pairs_with
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import TruthSample, truth_sample
from judgecheck_core.analysis.view import View
from judgecheck_core.model.arrays import Floats, defined_mean, figure, ratio
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Unavailable
from judgecheck_core.model.steps import step
from judgecheck_core.stats.cohen import overlaps
from judgecheck_core.stats.errors import FEWEST_SHARED, ErrorPairs, error_grid, excess
from judgecheck_core.stats.null import NullDraws, draw_null, p_value
from judgecheck_core.stats.sums import Statistic

EXCHANGEABLE_WITHIN = 1.25
CAUTION_BELOW = 0.5
NEAR_INDEPENDENT_FROM = 0.75
_NO_PAIR = "no two raters both made and avoided errors on three or more shared items"
_NO_NULL = "shuffling is no fair comparison when items got truth because of their votes"


@dataclass(frozen=True)
class NullEfficiency:
    """The efficiency that raters with unrelated errors would show on these items."""

    median: float
    """Its median."""
    low: float
    """The lower end of its central 95%."""
    high: float
    """The upper end of its central 95%."""
    draws: int
    """How many such panels were drawn."""
    method: str
    """How they were drawn."""
    values: Floats | None = field(default=None, repr=False, compare=False)
    """The efficiency of each."""


@dataclass(frozen=True)
class Independence:
    """How much of the panel is lost to shared errors."""

    basis: str
    """What the figures rest on."""
    n: int
    """The items with truth and two or more ratings."""
    raters: float
    """The raters that could be compared, or in a crowd the mean votes on an item."""
    excluded_raters: list[str]
    """Those that could not, such as one without errors."""
    comparable_pairs: int
    """The pairs whose errors have a correlation."""
    incomparable_pairs: int
    """The other pairs."""
    mean_phi: float | None
    """The mean correlation of two raters' errors."""
    phi_sd: float | None
    """Its spread over the pairs."""
    effective_raters_kish: float | None
    """Effective judges, from the mean correlation."""
    effective_raters_eigen: float | None
    """Effective judges, from the largest eigenvalue."""
    effective_raters: float | None
    """The lower of the two: how many raters with unrelated errors the panel is worth."""
    efficiency: float | None
    """That number over the number of raters."""
    exchangeable: bool | None
    """Whether the two estimates are close, as when all pairs are about equally alike."""
    saturated: bool
    """Whether the mean correlation is zero or less."""
    null_efficiency: NullEfficiency | None
    """What unrelated errors would give."""
    p_value: float | None
    """The chance of so low an efficiency, were the errors unrelated."""
    interpretation: str
    """The finding in a few words."""
    caution_below: float
    """The efficiency under which the verdict warns of shared errors."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class PairErrors:
    """The errors of two raters."""

    a: str
    """One rater."""
    b: str
    """The other."""
    n: int
    """The items with truth that both labelled."""
    a_wrong: int
    """The items that `a` got wrong."""
    b_wrong: int
    """The items that `b` got wrong."""
    both_wrong: int
    """The items that both got wrong."""
    observed: float
    """The share that both got wrong."""
    expected: float
    """The share that unrelated errors would give."""
    lift: float | None
    """Observed over expected."""
    excess: float
    """How many more items both got wrong than unrelated errors would give."""
    phi: float | None
    """The correlation of their errors."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class WorstPair:
    """The two raters who share the most errors beyond chance."""

    a: str
    """One rater."""
    b: str
    """The other."""
    excess: float
    """How many more items both got wrong than unrelated errors would give."""
    lift: float | None
    """Their shared errors over those expected by chance."""
    phi: float | None
    """The correlation of their errors."""


@dataclass(frozen=True)
class CoincidentError:
    """Which raters are wrong together."""

    mean_phi: float | None
    """The mean correlation of two raters' errors."""
    permutation_p: float | None
    """The chance that some pair would look as bad as the worst, were errors unrelated."""
    worst_pair: WorstPair | None
    """The pair with the largest excess."""
    pairs: tuple[PairErrors, ...]
    """Every pair with three or more items in common."""
    reason: str | None = None
    """Why a figure here is None."""


class Errors:
    """The raters' errors, and the costly things computed from them, each once."""

    def __init__(self, view: View, graded: Panel, sample: TruthSample) -> None:
        self.view, self.panel, self.sample = view, view.decided(graded), sample
        assert self.panel.truth is not None
        self.grid = error_grid(self.panel.grid, self.panel.truth.codes)
        shared = overlaps(self.grid)
        first, second = pairs_with(shared, FEWEST_SHARED)
        per_item = (self.grid >= 0).sum(axis=1)
        crowd_size = float(per_item[per_item > 0].mean()) if graded.crowd and len(first) else None
        self.pairs = ErrorPairs(self.grid, first, second, shared[first, second], crowd_size)
        self.n = int(np.count_nonzero(per_item >= 2))

    @cached_property
    def statistic(self) -> Statistic:
        return self.pairs.statistic()

    def tables(self, weights: Floats | None) -> Floats:
        return (
            self.statistic.sums(weights).reshape(1, -1, 4)
            if len(self.pairs.first)
            else np.empty((1, 0, 4))
        )

    @cached_property
    def weighted(self) -> Floats:
        return self.tables(self.sample.weights)

    @cached_property
    def phis(self) -> Floats:
        return self.pairs.phis(self.weighted)

    @cached_property
    def null(self) -> NullDraws | None:
        if self.sample.weights is not None or not self.sample.fair:
            return None
        rng = np.random.default_rng(self.view.settings.seed)
        return draw_null(self.pairs, rng) if np.isfinite(self.phis).any() else None


@once
def rater_errors(analysis: Analysis) -> Errors | Unavailable:
    graded = analysis.view.graded
    if isinstance(graded, Unavailable):
        return graded
    if len(graded.rater_names) < 2:
        return Unavailable("two or more raters to hold against the truth")
    return Errors(analysis.view, graded, truth_sample(analysis))


@once
@step("Comparing the raters' mistakes")
def independence(analysis: Analysis) -> Independence | Unavailable:
    """How many raters with unrelated errors would be worth as much as this panel."""
    errors = rater_errors(analysis)
    if isinstance(errors, Unavailable):
        return errors
    pairs, names, phis = errors.pairs, errors.panel.rater_names, errors.phis[0]
    defined = np.isfinite(phis)
    effective = pairs.effective(errors.phis)
    kish, eigen, lower = map(figure, (effective.kish, effective.eigen, effective.lower))
    raters = effective.raters[0].item()
    efficiency = None if lower is None else lower / raters
    exchangeable = None
    if kish is not None and eigen is not None:
        exchangeable = max(kish, eigen) / min(kish, eigen) <= EXCHANGEABLE_WITHIN

    null = p = None
    if errors.null and efficiency is not None:
        draws = errors.null.efficiency[np.isfinite(errors.null.efficiency)]
        if len(draws):
            median, low, high = np.quantile(draws, [0.5, 0.025, 0.975]).tolist()
            null = NullEfficiency(median, low, high, len(draws), errors.null.method, draws)
            p = p_value(-efficiency, -draws)
    reasons = (
        (lower is None, _NO_PAIR),
        (null is None, _NO_NULL),
        (eigen is None, "a crowd has only the estimate from the average pair"),
        (defined.sum() == 1, "one pair has no spread"),
    )
    compared = {*pairs.first[defined].tolist(), *pairs.second[defined].tolist()}
    return Independence(
        basis="error correlation vs adjudicated truth",
        n=errors.n,
        raters=raters,
        excluded_raters=[name for place, name in enumerate(names) if place not in compared],
        comparable_pairs=int(defined.sum()),
        incomparable_pairs=len(names) * (len(names) - 1) // 2 - int(defined.sum()),
        mean_phi=figure(effective.mean_phi),
        phi_sd=float(phis[defined].std(ddof=1)) if defined.sum() > 1 else None,
        effective_raters_kish=kish,
        effective_raters_eigen=eigen,
        effective_raters=lower,
        efficiency=efficiency,
        exchangeable=exchangeable,
        saturated=bool(effective.mean_phi[0] <= 0),
        null_efficiency=null,
        p_value=p,
        interpretation=_interpretation(efficiency, exchangeable),
        caution_below=CAUTION_BELOW,
        reason=next((reason for applies, reason in reasons if applies), None),
    )


def _interpretation(efficiency: float | None, exchangeable: bool | None) -> str:
    if efficiency is None:
        return "not measurable"
    if exchangeable is False:
        return "not exchangeable (estimators disagree)"
    if efficiency < CAUTION_BELOW:
        return "highly correlated"
    return "moderately correlated" if efficiency < NEAR_INDEPENDENT_FROM else "near independent"


@once
def coincident_error(analysis: Analysis) -> CoincidentError | Unavailable:
    """For each pair of raters: how often both are wrong on the same item."""
    errors = rater_errors(analysis)
    if isinstance(errors, Unavailable):
        return errors
    names, tables = errors.panel.rater_names, errors.weighted[0]
    counts = (tables if errors.sample.weights is None else errors.tables(None)[0]).astype(int)
    totals = tables.sum(axis=1)
    observed = tables[:, 3] / totals
    expected = (tables[:, 2] + tables[:, 3]) * (tables[:, 1] + tables[:, 3]) / totals**2
    # In items, so that weights do not inflate it.
    excesses = excess(tables) * (errors.pairs.shared / totals)
    lifts = ratio(observed, expected)
    pairs = tuple(
        PairErrors(
            names[errors.pairs.first[place]],
            names[errors.pairs.second[place]],
            neither + second + first + both,
            first + both,
            second + both,
            both,
            float(observed[place]),
            float(expected[place]),
            figure(lifts[place]),
            float(excesses[place]),
            phi := figure(errors.phis[0, place]),
            "one of them is always right, or always wrong" if phi is None else None,
        )
        for place, (neither, second, first, both) in enumerate(counts.tolist())
    )
    mean_phi = figure(defined_mean(errors.phis))
    if mean_phi is None:
        return CoincidentError(None, None, None, pairs, _NO_PAIR)
    worst = max((pair for pair in pairs if pair.phi is not None), key=lambda pair: pair.excess)
    p = p_value(float(excesses.max()), errors.null.worst_excess) if errors.null else None
    summary = WorstPair(worst.a, worst.b, worst.excess, worst.lift, worst.phi)
    return CoincidentError(mean_phi, p, summary, pairs, _NO_NULL if p is None else None)
