"""The share of items that really pass."""

from collections.abc import Iterator

import pandas as pd

from judgecheck_core.analysis.sections.pass_rate import PassRate, pass_rates, true_pass_rate
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.results import Interval, available, needed
from judgecheck_core.present.blocks import Block, Topic
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.rows import forest
from judgecheck_core.present.formats import percent, span, table, with_span

_TRUTH, _MAJORITY = "(the truth)", "(the majority)"
_SAMPLED = {
    "random": "at random",
    "weighted": "as its weights say",
    "by-votes": "by the judges' verdicts",
    "by-class": "by its own label",
}


def pass_rate_sentence(analysis: Analysis) -> str:
    rates = needed(pass_rates(analysis))
    name, rate = ("The majority", rates.panel) if rates.panel else next(iter(rates.raters.items()))
    said = f"{name} passes {percent(rate.judged)} of the items."
    if rate.corrected.point is None:
        return f"{said} That cannot be corrected: {rate.corrected.reason}."
    how = _SAMPLED.get(truth_sample(analysis).kind)
    given = f", if the truth was picked {how}" if how else ""
    return f"{said} The true rate is about {with_span(rate.corrected)}{given}."


def _by_voter(analysis: Analysis) -> dict[str, PassRate]:
    rates = needed(pass_rates(analysis))
    return ({_MAJORITY: rates.panel} if rates.panel else {}) | rates.raters


def pass_rate_table(analysis: Analysis) -> pd.DataFrame:
    rows = [
        {
            "Rater": name,
            "As judged": rate.judged,
            "Corrected": rate.corrected.point,
            "95% interval": span(rate.corrected, True),
            "With truth": rate.corrected.n,
        }
        for name, rate in _by_voter(analysis).items()
    ]
    return table(rows, ["As judged", "Corrected"])


def pass_rate_chart(analysis: Analysis) -> Chart:
    true = true_pass_rate(analysis)
    rates = {_TRUTH: true} if true else {}
    rates |= {n: Interval(r.judged, None, None, r.n) for n, r in _by_voter(analysis).items()}
    return forest(rates, "Pass rate", share=True, always=(_TRUTH, _MAJORITY))


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    rates = available(pass_rates(analysis))
    if rates and truth_sample(analysis).kind != "complete":
        yield Block(
            "Pass rate", pass_rate_sentence(analysis), tables={"": pass_rate_table(analysis)}
        )


TOPIC = Topic(_blocks, {"pass_rate": pass_rate_table}, {"pass_rate": pass_rate_chart})
