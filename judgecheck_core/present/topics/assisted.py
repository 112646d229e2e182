"""What partial truth says of all the items, and what its labels are worth."""

from collections.abc import Iterator

import pandas as pd

from judgecheck_core.analysis.estimate import estimate
from judgecheck_core.analysis.quantities import Quantity
from judgecheck_core.analysis.sections.assisted import assisted, finest_margin, labels_to_narrow
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import available, needed
from judgecheck_core.present.blocks import Block, Topic
from judgecheck_core.present.formats import count, span, table, with_span

HOW_ASSISTED = (
    "Accuracy, recall, precision and shares are estimates for all items, from the labels and from "
    "the votes on the rest. Kappa and counts are of the labelled items alone."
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


def precision_sentence(name: str, quantity: Quantity, points: int, analysis: Analysis) -> str:
    said = f"{name} is {with_span(needed(estimate(analysis, quantity)))}."
    wanted, more = f"±{points} points", labels_to_narrow(analysis, quantity, points / 100)
    if more is None:
        unit = "line" if analysis.panel.checklist else "item"
        return (
            f"{said} Labels alone cannot reach {wanted}: truth on all "
            f"{count(len(analysis.panel.items), unit)} would give about "
            f"±{100 * finest_margin(analysis, quantity):.1f}. That takes more {unit}s."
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
