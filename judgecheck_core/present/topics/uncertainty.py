"""How sure the headline figures are."""

from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Interval
from judgecheck_core.present.blocks import Topic
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.histograms import bootstrap
from judgecheck_core.present.formats import count, number, span
from judgecheck_core.stats.planning import items_to_settle, would_settle


def uncertainty_sentence(analysis: Analysis) -> str:
    alpha = headline_intervals(analysis).krippendorff_alpha
    if alpha.low is None:
        return f"There is no interval: {alpha.reason}."
    return (
        f"On these {count(alpha.n, 'item')}, agreement (alpha) is {number(alpha.point)}. "
        "On many more "
        f"items like them, it would probably lie from {span(alpha)}."
    )


def against_threshold(interval: Interval, threshold: float | None) -> str:
    said = f"It is {number(interval.point)}, and probably from {span(interval)}."
    if threshold is None or interval.point is None:
        return said
    side = "above" if interval.point >= threshold else "below"
    more = items_to_settle(interval, threshold)
    if more == 0:
        return f"{said} That is clearly {side} {threshold:g}."
    remedy = would_settle(interval, more) if more else "The estimate sits on the threshold."
    return f"{said} That is too close to {threshold:g} to call. {remedy}"


def _alpha_draws(analysis: Analysis) -> Chart | None:
    alpha = headline_intervals(analysis).krippendorff_alpha
    return bootstrap(alpha, "Krippendorff's alpha", analysis.settings.fail_under)


TOPIC = Topic(charts={"bootstrap": _alpha_draws})
