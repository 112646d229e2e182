"""95% intervals for the headline figures and for each pair."""

from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.analysis.sections.agreement import Coefficients
from judgecheck_core.analysis.sections.independence import Errors
from judgecheck_core.analysis.sections.pairs import PairKappa, kappa_on_scale
from judgecheck_core.analysis.sections.validity import ValidityIntervals
from judgecheck_core.analysis.view import View
from judgecheck_core.model.results import Interval
from judgecheck_core.stats.cohen import Crosstab
from judgecheck_core.stats.resample import CONFIDENCE, MOST_UNITS

MOST_PAIRS = 1000


@dataclass(frozen=True)
class PairInterval:
    """Of quadratic kappa on an ordered scale, and of name-free kappa for pairwise verdicts."""

    a: str
    b: str
    point: float | None
    low: float | None
    high: float | None
    n: int
    reason: str | None = None


@dataclass(frozen=True)
class Intervals:
    method: str
    draws: int
    confidence: float
    fleiss_kappa: Interval
    krippendorff_alpha: Interval
    effective_raters: Interval | None
    mean_phi: Interval | None = None
    pairwise_kappa: tuple[PairInterval, ...] | None = None
    validity: dict[str, ValidityIntervals] | None = None
    shortcut: str | None = None
    reason: str | None = None


def intervals(view: View, gated: Coefficients, errors: Errors | None) -> Intervals:
    resampler, settings = view.resampler, view.settings
    fleiss = Interval(None, None, None, gated.paired_items, 0, "the scores are continuous")
    effective = mean_phi = None
    if errors and np.isfinite(errors.phis).any():
        effective, mean_phi = resampler.intervals(errors.statistic, view.weights)
    unit = f"clusters of {settings.cluster}" if settings.cluster else "items"
    kind = "percentile" if settings.interval_method == "percentile" else "calibrated Bayesian"
    shortcut = f"past {MOST_UNITS:,} distinct {unit}, random buckets of them are resampled"
    return Intervals(
        method=f"{kind} bootstrap over {unit}",
        draws=settings.draws,
        confidence=CONFIDENCE,
        fleiss_kappa=resampler.interval(gated.fleiss) if gated.fleiss else fleiss,
        krippendorff_alpha=resampler.interval(gated.alpha),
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


def with_details(
    view: View,
    headline: Intervals,
    pairs: tuple[PairKappa, ...],
    validity: dict[str, ValidityIntervals] | None,
) -> Intervals:
    if len(pairs) > MOST_PAIRS:
        reasons = [headline.reason, f"pairs get no intervals past {MOST_PAIRS:,} pairs"]
        return replace(headline, validity=validity, reason="; ".join(filter(None, reasons)))
    each = tuple(pair_interval(view, pair.a, pair.b) for pair in pairs)
    return replace(headline, validity=validity, pairwise_kappa=each)
