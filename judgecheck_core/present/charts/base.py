"""What every chart is made of. A chart is a Vega-Lite specification, as plain data."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from judgecheck_core.model.results import Interval

# From Okabe and Ito's colour-blind-safe set. They read on light and on dark.
BLUE, ORANGE, GREY = "#2b83c6", "#d55e00", "#8a929c"
PALETTE = [BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", ORANGE, "#f0e442", GREY]
# As many letters as fit above a chart that has half of the page.
_NOTE_WIDTH = 68

Chart = dict[str, Any]
# A part of a chart, such as a layer, a channel or an axis.
Spec = dict[str, Any]


def amount(field: str, **how: Any) -> Spec:
    return {"field": field, "type": "quantitative", **how}


def category(field: str, **how: Any) -> Spec:
    return {"field": field, "type": "nominal", **how}


def mark(kind: str, encoding: Mapping[str, Any], **style: Any) -> Spec:
    return {"mark": {"type": kind, **style}, "encoding": dict(encoding)}


def on(rows: Iterable[Mapping[str, Any]], layer: Spec) -> Spec:
    """A layer with rows of its own."""
    return layer | {"data": {"values": list(rows)}}


def chart(
    rows: Iterable[Mapping[str, Any]], layers: list[Spec], height: int | Spec, *notes: str
) -> Chart:
    """The notes are part of the chart, so they reach every medium that it does."""
    whole = on(rows, {"layer": layers} if layers[1:] else layers[0]) | {"height": height}
    lines = [line for note in notes for line in textwrap.wrap(note, _NOTE_WIDTH)]
    style = {"anchor": "start", "offset": 8, "fontSize": 12, "fontWeight": "normal"}
    return whole | {"title": {"text": lines, **style}} if lines else whole


def ends(interval: Interval) -> Spec:
    """An interval as part of a row."""
    return {"Value": interval.point, "Low": interval.low, "High": interval.high}


def tips_of_ends(form: str) -> list[Spec]:
    return [amount(name, format=form) for name in ("Value", "Low", "High")]


def rule(value: float, label: str, colour: str, lift: int = 0) -> list[Spec]:
    at, rows = {"x": amount("at")}, [{"at": value, "label": label}]
    words = at | {"text": category("label"), "y": {"value": 0}}
    return [
        on(rows, mark("rule", at, color=colour, strokeWidth=2, strokeDash=[5, 3])),
        on(rows, mark("text", words, color=colour, dy=-7 - lift, fontSize=12)),
    ]


def value_axis(share: bool, ticks: int = 6) -> Spec:
    spacing = {"labelOverlap": True, "labelSeparation": 8, "labelFlush": False}
    return {"format": "~%" if share else "~f", "tickCount": ticks, **spacing}
