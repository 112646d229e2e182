"""95% intervals for the headline figures and for each pair."""

from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.analysis.sections.agreement import agreement, gated_coefficients
from judgecheck_core.analysis.sections.independence import rater_errors
from judgecheck_core.analysis.sections.pairs import kappa_on_scale
from judgecheck_core.analysis.sections.validity import ValidityIntervals, validity_intervals
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import View
from judgecheck_core.model.results import Interval, available
from judgecheck_core.model.steps import step
from judgecheck_core.stats.cohen import Crosstab
from judgecheck_core.stats.resample import CONFIDENCE, MOST_UNITS

MOST_PAIRS = 1000


@dataclass(frozen=True)
class PairInterval:
    """Of quadratic kappa on an ordered scale, and of name-free kappa for pairwise verdicts."""

    a: str
    """One rater."""
    b: str
    """The other."""
    point: float | None
    """Their kappa."""
    low: float | None
    """The lower end of its 95% interval."""
    high: float | None
    """The upper end."""
    n: int
    """The items that both labelled."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class Intervals:
    """The 95% intervals of a report."""

    method: str
    """How they were made."""
    draws: int
    """How many bootstrap draws they rest on."""
    confidence: float
    """Always 0.95."""
    fleiss_kappa: Interval
    """Of Fleiss' kappa."""
    krippendorff_alpha: Interval
    """Of alpha."""
    effective_raters: Interval | None
    """Of the effective judges, where there is truth."""
    mean_phi: Interval | None = None
    """Of the mean correlation of errors."""
    pairwise_kappa: tuple[PairInterval, ...] | None = None
    """Of each pair's kappa."""
    validity: dict[str, ValidityIntervals] | None = None
    """Of each rater's figures against the truth."""
    shortcut: str | None = None
    """Set where a large panel was resampled in buckets."""
    reason: str | None = None
    """Why a figure here is None."""


@once
@step("Working out the intervals")
def headline_intervals(analysis: Analysis) -> Intervals:
    """Without the cost of every pair and every rater."""
    view, gated = analysis.view, gated_coefficients(analysis)
    errors = available(rater_errors(analysis))
    resampler, settings = view.resampler, view.settings
    fleiss = Interval(None, None, None, gated.paired_items, 0, "the scores are continuous")
    effective = mean_phi = None
    if errors and np.isfinite(errors.phis).any():
        effective, mean_phi = resampler.intervals(errors.statistic, truth_sample(analysis).weights)
        if effective.low is not None and effective.high is not None:
            # Widening for few clusters knows nothing of this figure's range.
            raters = float(errors.pairs.effective(errors.phis).raters[0])
            effective = replace(
                effective, low=max(effective.low, 1.0), high=min(effective.high, raters)
            )
    unit = view.resampled_unit
    kind = "percentile" if settings.interval_method == "percentile" else "calibrated Bayesian"
    shortcut = f"past {MOST_UNITS:,} distinct {unit}, random buckets of them are resampled"
    return Intervals(
        method=f"{kind} bootstrap over {unit}",
        draws=settings.draws,
        confidence=CONFIDENCE,
        fleiss_kappa=resampler.interval(gated.fleiss) if gated.fleiss else fleiss,
        krippendorff_alpha=alpha_interval(analysis),
        effective_raters=effective,
        mean_phi=mean_phi,
        shortcut=shortcut if len(view.panel.items) > MOST_UNITS else None,
        reason=None if effective else "effective raters need truth, and errors to compare",
    )


def pair_interval(view: View, a: str, b: str) -> PairInterval:
    panel = view.scores
    first, second = (panel.grid[:, panel.rater_names.index(name)] for name in (a, b))
    statistic = kappa_on_scale(Crosstab(first, second, len(panel.labels)), panel)
    found = view.resampler.interval(statistic)
    return PairInterval(a, b, found.point, found.low, found.high, found.n, found.reason)


@once
def alpha_interval(analysis: Analysis) -> Interval:
    """For slices and criteria side by side, without the cost of their errors."""
    return analysis.view.resampler.interval(gated_coefficients(analysis).alpha)


@once
@step("Working out the intervals")
def intervals(analysis: Analysis) -> Intervals:
    """95% intervals for the headline figures, for each pair, and for each rater's accuracy."""
    view, headline = analysis.view, headline_intervals(analysis)
    pairs, validity = agreement(analysis).pairwise_kappa, validity_intervals(analysis) or None
    if len(pairs) > MOST_PAIRS:
        reasons = [headline.reason, f"pairs get no intervals past {MOST_PAIRS:,} pairs"]
        return replace(headline, validity=validity, reason="; ".join(filter(None, reasons)))
    each = tuple(pair_interval(view, pair.a, pair.b) for pair in pairs)
    return replace(headline, validity=validity, pairwise_kappa=each)
