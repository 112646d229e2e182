"""The one figure that pages and reports show for each thing: the assisted one, if there is one."""

from dataclasses import replace

from judgecheck_core.analysis.sections.assisted import assisted_rates
from judgecheck_core.analysis.sections.consensus import majority_accuracy
from judgecheck_core.analysis.sections.pass_rate import pass_rates
from judgecheck_core.analysis.sections.validity import (
    Validity,
    ValidityIntervals,
    f1_of,
    validity,
    validity_intervals,
)
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.results import Interval, Unavailable, available


def _assisted(analysis: Analysis, name: str, *rates: str) -> dict[str, Interval]:
    known = assisted_rates(analysis)
    intervals = {rate: known.get(rate, {}).get(name) for rate in rates}
    return {rate: each for rate, each in intervals.items() if each and each.point is not None}


@once
def leading_validity(analysis: Analysis) -> dict[str, Validity] | Unavailable:
    plain = validity(analysis)
    if isinstance(plain, Unavailable):
        return plain
    rates = ("accuracy", "recall", "precision", "precision_on_decided", "specificity")
    leading = {}
    for name, each in plain.items():
        points = {rate: i.point for rate, i in _assisted(analysis, name, *rates).items()}
        better = replace(each, **points)  # type: ignore[arg-type]
        leading[name] = replace(better, f1=f1_of(better.recall, better.precision))
    return leading


@once
def leading_intervals(analysis: Analysis) -> dict[str, ValidityIntervals]:
    return {
        name: replace(each, **_assisted(analysis, name, "accuracy", "recall", "precision"))
        for name, each in validity_intervals(analysis).items()
    }


def leading_majority_accuracy(analysis: Analysis) -> Interval | None:
    return _assisted(analysis, "majority", "panel").get("panel") or majority_accuracy(analysis)


def assisted_pass_rate(analysis: Analysis) -> Interval | None:
    return _assisted(analysis, "pass", "panel").get("panel")


def leading_pass_rate(analysis: Analysis) -> Interval | None:
    if (rates := available(pass_rates(analysis))) is None:
        return None
    plain = rates.panel or next(iter(rates.raters.values()))
    return assisted_pass_rate(analysis) or plain.corrected
