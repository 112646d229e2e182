"""How much can be accepted without a person."""

from collections.abc import Iterator

import pandas as pd

from judgecheck_core.analysis.sections.acceptance import DEPENDABLE, Cut, acceptance
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Unavailable, needed
from judgecheck_core.present.blocks import Block, Topic
from judgecheck_core.present.charts import curves
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.formats import percent, span, table
from judgecheck_core.present.topics.policy import words

ACCEPTING = "Accepting without a person"


def _figures(analysis: Analysis, cut: Cut) -> str:
    right = f"{percent(cut.accuracy.point)} right ({span(cut.accuracy, share=True)})"
    said = words(analysis)
    return (
        f"{right}, and let {percent(cut.missed)} of all {said.watched} through"
        if said and cut.missed is not None
        else right
    )


def cut_sentence(analysis: Analysis, cut: Cut) -> str:
    which = (
        "all of the labels"
        if cut.share == 1
        else f"the surest {percent(cut.share)} of the labels, and send the rest to review"
    )
    return f"Accept {which}. The accepted ones are {_figures(analysis, cut)}."


def acceptance_sentence(analysis: Analysis) -> str:
    found = needed(acceptance(analysis))
    if found.suggested:
        return cut_sentence(analysis, found.suggested)
    first = found.curve[0]
    return (
        f"No share of the labels is surely {percent(DEPENDABLE)} right, once mistakes are weighed "
        f"by their cost. The surest {percent(first.share)} are {_figures(analysis, first)}."
    )


def acceptance_table(analysis: Analysis) -> pd.DataFrame:
    rows = [
        {
            "Accepted": cut.share,
            "Accuracy on unseen items": cut.accuracy.point,
            "95% interval": span(cut.accuracy, True),
            "Missed": cut.missed,
            "Items with truth": cut.accuracy.n,
            "Least probability": cut.probability,
        }
        for cut in needed(acceptance(analysis)).curve
    ]
    return table(rows, ["Accepted", "Missed", "Accuracy on unseen items"])


def acceptance_chart(analysis: Analysis) -> Chart:
    return curves.acceptance({c.share: c.accuracy for c in needed(acceptance(analysis)).curve})


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    if analysis.settings.advice and not isinstance(acceptance(analysis), Unavailable):
        yield Block(
            ACCEPTING,
            acceptance_sentence(analysis),
            tables={"": acceptance_table(analysis)},
            chart=lambda: acceptance_chart(analysis),
        )


TOPIC = Topic(
    _blocks, tables={"acceptance": acceptance_table}, charts={"acceptance": acceptance_chart}
)
