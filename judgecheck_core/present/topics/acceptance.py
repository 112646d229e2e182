"""How much can be accepted without a person."""

from collections.abc import Iterator

import pandas as pd

from judgecheck_core.analysis.sections.acceptance import DEPENDABLE, Acceptance, Cut, acceptance
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import available, needed
from judgecheck_core.present import charts
from judgecheck_core.present.blocks import Block, Topic
from judgecheck_core.present.charts import Drawing
from judgecheck_core.present.formats import percent, span, table

ACCEPTING = "Accepting without a person"


def cut_sentence(cut: Cut) -> str:
    accuracy = f"{percent(cut.accuracy.point)} accuracy ({span(cut.accuracy, share=True)})"
    if cut.share == 1:
        return f"Accept all of the panel model's labels at {accuracy}."
    return (
        f"Accept the {percent(cut.share)} of items that the panel model is surest of at "
        f"{accuracy}, and send the rest to review."
    )


def acceptance_sentence(found: Acceptance) -> str:
    if found.suggested:
        return cut_sentence(found.suggested)
    first = found.curve[0]
    return (
        f"The {percent(first.share)} of items that the panel model is surest of are right about "
        f"{percent(first.accuracy.point)} of the time ({span(first.accuracy, share=True)}). Accept "
        f"with care: however few you accept, they are not surely {percent(DEPENDABLE)} right."
    )


def acceptance_table(analysis: Analysis) -> pd.DataFrame:
    rows = [
        {
            "Accepted": cut.share,
            "Accuracy on unseen items": cut.accuracy.point,
            "95% interval": span(cut.accuracy, True),
            "Items with truth": cut.accuracy.n,
            "Least probability": cut.probability,
        }
        for cut in needed(acceptance(analysis)).curve
    ]
    return table(rows, ["Accepted", "Accuracy on unseen items"])


def acceptance_chart(analysis: Analysis) -> Drawing:
    return charts.acceptance({c.share: c.accuracy for c in needed(acceptance(analysis)).curve})


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    if analysis.settings.advice and (found := available(acceptance(analysis))):
        yield Block(
            ACCEPTING,
            acceptance_sentence(found),
            tables={"": acceptance_table(analysis)},
            chart=lambda: acceptance_chart(analysis),
        )


TOPIC = Topic(
    _blocks, tables={"acceptance": acceptance_table}, charts={"acceptance": acceptance_chart}
)
