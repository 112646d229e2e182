"""What partial truth says of all the items, and what its labels are worth."""

from collections.abc import Iterator

import pandas as pd

from judgecheck_core.analysis.sections.assisted import assisted
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Interval, available, needed
from judgecheck_core.present.blocks import Block, Topic
from judgecheck_core.present.formats import count, percent, span, table
from judgecheck_core.stats.assisted import finest_margin, labels_for

HOW_ASSISTED = (
    "Accuracy, recall, precision and shares are estimates for all items, from the labels and from "
    "the votes on the rest. They hold if the labelled items were drawn by chance. Kappa and counts "
    "are of the labelled items alone."
)


def worth_sentence(analysis: Analysis) -> str | None:
    helped = available(assisted(analysis))
    if helped is None or helped.worth is None:
        return None
    # It is itself an estimate, so two digits are plenty.
    worth = int(float(f"{helped.worth:.2g}"))
    return (
        f"For the raters' accuracy, your {count(helped.n, 'label')} equal about {worth:,} random "
        "ones used without the judges' votes."
    )


def precision_sentence(name: str, interval: Interval, points: int, analysis: Analysis) -> str:
    items = len(analysis.panel.items)
    said, wanted = (
        f"{name} is {percent(interval.point)} ({span(interval, True)}).",
        f"±{points} points",
    )
    if analysis.settings.cluster:
        return f"{said} With clusters, its width depends more on them than on the number of labels."
    more = labels_for(points / 100, interval, interval.n, items)
    if more is None:
        return (
            f"{said} Labels alone cannot reach {wanted}: truth on all {items:,} items would give "
            f"about ±{100 * finest_margin(interval, items):.1f}. That takes more items."
        )
    if not more:
        return f"{said} That is within {wanted}."
    return f"{said} About {count(more, 'more label')} would bring it within {wanted}."


def share_table(analysis: Analysis) -> pd.DataFrame:
    rows = [
        {"Label": label, "True share": each.point, "95% interval": span(each, True)}
        for label, each in needed(assisted(analysis)).label_shares.items()
    ]
    return table(rows, ["True share"])


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    if worth := worth_sentence(analysis):
        yield Block(
            "From the labels to all items", worth, (HOW_ASSISTED,), {"": share_table(analysis)}
        )


TOPIC = Topic(_blocks, {"label_shares": share_table}, {})
