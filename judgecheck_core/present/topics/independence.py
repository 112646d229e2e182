"""Whether the raters fail together."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from judgecheck_core.analysis.sections import items
from judgecheck_core.analysis.sections.independence import (
    coincident_error,
    independence,
    rater_errors,
)
from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Unavailable, available, needed
from judgecheck_core.present import charts
from judgecheck_core.present.blocks import Block, Topic
from judgecheck_core.present.charts import Drawing
from judgecheck_core.present.formats import UNDEFINED, needs, number, p_value, span, table


def independence_sentence(analysis: Analysis) -> str:
    worth = independence(analysis)
    if isinstance(worth, Unavailable):
        return needs(worth)
    if worth.effective_raters is None:
        return f"Shared errors cannot be measured: {worth.reason}."
    who = "votes on an item" if analysis.view.panel.crowd else "raters"
    said = (
        f"The {worth.raters:.3g} {who} are worth {number(worth.effective_raters, 1)} "
        "independent ones"
    )
    if not analysis.view.representative:
        return f"{said} on the items with truth, which are not a fair sample of the panel."
    if worth.null_efficiency is None or worth.p_value is None:
        return f"{said}."
    chance = number(worth.null_efficiency.median * worth.raters, 1)
    ending = "Their errors are linked." if worth.p_value <= 0.05 else "No link shows."
    return f"{said}; truly independent raters would score about {chance} here. {ending}"


def independence_table(analysis: Analysis, intervals: bool = True) -> pd.DataFrame:
    worth = needed(independence(analysis))
    interval = headline_intervals(analysis).effective_raters if intervals else None
    null = worth.null_efficiency
    band = (
        f"{number(null.low * worth.raters)} to {number(null.high * worth.raters)}"
        if null
        else UNDEFINED
    )
    rows: list[tuple[str, float | None, str]] = [
        ("Effective judges (the lower of the next two)", worth.effective_raters, span(interval)),
        ("By mean correlation (Kish)", worth.effective_raters_kish, UNDEFINED),
        ("By the largest eigenvalue", worth.effective_raters_eigen, UNDEFINED),
        ("Independent raters would score", null.median * worth.raters if null else None, band),
        ("p, against independent raters", worth.p_value, UNDEFINED),
        ("Mean error correlation (phi)", worth.mean_phi, UNDEFINED),
    ]
    return table(
        [{"Figure": name, "Value": value, "95% range": text} for name, value, text in rows]
    )


def error_pair_table(analysis: Analysis) -> pd.DataFrame:
    shared = needed(coincident_error(analysis))
    rows = [
        {
            "Rater": pair.a,
            "With": pair.b,
            "Phi": pair.phi,
            "Both wrong": pair.both_wrong,
            "Above chance": pair.excess,
            "Items": pair.n,
        }
        for pair in sorted(shared.pairs, key=lambda pair: -pair.excess)
    ]
    return table(rows)


def _phi_cells(analysis: Analysis) -> list[charts.Cell]:
    shared = available(coincident_error(analysis))
    return [(p.a, p.b, p.phi, p.n) for p in shared.pairs if p.phi is not None] if shared else []


def phi_heatmap(analysis: Analysis) -> Drawing | None:
    names, cells = needed(rater_errors(analysis)).panel.rater_names, _phi_cells(analysis)
    return charts.heatmap(cells, names, "Phi", warm=True) if cells else None


def error_map(analysis: Analysis) -> Drawing:
    errors = needed(rater_errors(analysis))
    order = charts.shown_raters(_phi_cells(analysis), errors.panel.rater_names)
    return charts.error_map(items.error_map(errors, order), order)


def null_chart(analysis: Analysis) -> Drawing | None:
    worth = needed(independence(analysis))
    null = worth.null_efficiency
    if null is None or null.values is None or not worth.effective_raters:
        return None
    return charts.distribution(
        null.values * worth.raters,
        (null.low * worth.raters, null.high * worth.raters),
        "Effective judges, if errors were unrelated",
        {"This panel": worth.effective_raters},
    )


def _blocks(analysis: Analysis, intervals: bool) -> Iterator[Block]:
    lead, shared = independence_sentence(analysis), available(coincident_error(analysis))
    if shared is None or (worst := shared.worst_pair) is None:
        yield Block("Independence", lead)
        return
    p = "" if shared.permutation_p is None else f" ({p_value(shared.permutation_p)})"
    points = (
        f"{worst.a} and {worst.b} share {number(worst.excess, 1)} more errors than chance{p}.",
        "Items that are hard for everyone also link the errors.",
    )
    frames = {
        "": independence_table(analysis, intervals),
        "Pairs that fail together most": error_pair_table(analysis).head(5),
    }
    yield Block("Independence", lead, points, frames, partial(phi_heatmap, analysis))


TOPIC = Topic(
    _blocks,
    tables={"independence": independence_table, "error_pairs": error_pair_table},
    charts={"phi": phi_heatmap, "errors": error_map, "independence": null_chart},
)
