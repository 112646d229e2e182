"""The share of items that really pass."""

from collections.abc import Iterator

import pandas as pd

from judgecheck_core.analysis.leading import assisted_pass_rate
from judgecheck_core.analysis.sections.pass_rate import PassRate, pass_rates
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Interval, available, needed
from judgecheck_core.present import charts
from judgecheck_core.present.blocks import Block, Topic
from judgecheck_core.present.charts import Drawing
from judgecheck_core.present.formats import percent, span, table

_TRUTH, _MAJORITY = "(the truth)", "(the majority)"
_SOURCES = {
    "ppi++": "a random sample",
    "ppi++ (Wilson)": "a small or one-sided random sample",
    "rogan-gladen": "chosen passes and fails",
}


def pass_rate_sentence(analysis: Analysis) -> str:
    rates = needed(pass_rates(analysis))
    name, rate = ("The majority", rates.panel) if rates.panel else next(iter(rates.raters.items()))
    said = f"{name} passes {percent(rate.judged)} of the items."
    corrected = assisted_pass_rate(analysis) or rate.corrected
    if corrected.point is None:
        return f"{said} That cannot be corrected: {rate.reason}."
    sampled = (
        "as so many passes and so many fails" if rate.method == "rogan-gladen" else "at random"
    )
    return (
        f"{said} The true rate is about {percent(corrected.point)} "
        f"({span(corrected, share=True)}), if the truth was sampled {sampled}."
    )


def _by_voter(analysis: Analysis) -> dict[str, PassRate]:
    rates = needed(pass_rates(analysis))
    return ({_MAJORITY: rates.panel} if rates.panel else {}) | rates.raters


def pass_rate_table(analysis: Analysis) -> pd.DataFrame:
    if true := assisted_pass_rate(analysis):
        judged = [
            {"Rater": name, "As judged": rate.judged} for name, rate in _by_voter(analysis).items()
        ]
        corrected = {"Corrected": true.point, "95% interval": span(true, True)}
        basis = {"Corrected from": "the labels and all the votes", "With truth": true.n}
        return table([row | corrected | basis for row in judged], ["As judged", "Corrected"])
    rows = [
        {
            "Rater": name,
            "As judged": rate.judged,
            "Corrected": rate.corrected.point,
            "95% interval": span(rate.corrected, True),
            "Corrected from": _SOURCES.get(rate.method, ""),
            "Why not corrected": rate.reason or "",
            "With truth": rate.corrected.n,
        }
        for name, rate in _by_voter(analysis).items()
    ]
    return table(rows, ["As judged", "Corrected"])


def pass_rate_chart(analysis: Analysis) -> Drawing:
    if true := assisted_pass_rate(analysis):
        judged = {
            name: Interval(rate.judged, None, None, rate.n)
            for name, rate in _by_voter(analysis).items()
        }
        return charts.forest(
            {_TRUTH: true} | judged, "Pass rate", share=True, always=(_TRUTH, _MAJORITY)
        )
    corrected = {name: rate.corrected for name, rate in _by_voter(analysis).items()}
    return charts.forest(corrected, "Corrected pass rate", share=True, always=[_MAJORITY])


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    rates = available(pass_rates(analysis))
    if rates and any(rate.n != rate.corrected.n for rate in rates.raters.values()):
        yield Block(
            "Pass rate", pass_rate_sentence(analysis), tables={"": pass_rate_table(analysis)}
        )


TOPIC = Topic(_blocks, {"pass_rate": pass_rate_table}, {"pass_rate": pass_rate_chart})
