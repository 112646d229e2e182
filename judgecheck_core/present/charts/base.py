"""What every chart shares: colours, late drawing, marked values and notes."""

import hashlib
import pickle
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ParamSpec

import pandas as pd

# From Okabe and Ito's colour-blind-safe set. They read on light and on dark.
BLUE, ORANGE, GREY = "#2b83c6", "#d55e00", "#8a929c"
PALETTE = [BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", ORANGE, "#f0e442", GREY]
# From -1 to 1. Towards zero a cell fades into the page, be that light or dark.
DIVERGING = [
    "rgba(200,84,0,1)",
    "rgba(226,110,20,0.5)",
    "rgba(138,146,156,0.06)",
    "rgba(43,131,198,0.5)",
    "rgba(22,112,190,1)",
]
# The colour of the page's own text.
INK = "currentColor"
# Streamlit would paint a large chart on a canvas, where INK is always black.
AS_SVG = {"embedOptions": {"renderer": "svg"}}
# As many letters as fit above a chart that has half of the page.
_NOTE_WIDTH = 68

Chart = Any
P = ParamSpec("P")


@dataclass(frozen=True, eq=False)
class Drawing:
    """A chart that is drawn when it is called. Until then, Altair is not even imported."""

    draw: Callable[..., Chart]
    arguments: tuple[Any, ...]
    named: Mapping[str, Any]

    def __call__(self) -> Chart:
        return self.draw(*self.arguments, **self.named)

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same chart of the same figures."""
        made_of = self.draw.__module__, self.draw.__name__, self.arguments, self.named
        return hashlib.sha256(pickle.dumps(made_of)).hexdigest()


def deferred(draw: Callable[P, Chart]) -> Callable[P, Drawing]:
    return lambda *arguments, **named: Drawing(draw, arguments, named)


def noted(chart: Chart, *notes: str) -> Chart:
    """The notes are part of the chart, so they reach every medium that it does."""
    import altair as alt

    lines = [line for note in notes for line in textwrap.wrap(note, _NOTE_WIDTH)]
    if not lines:
        return chart
    style: dict[str, Any] = {"fontSize": 12, "fontWeight": "normal"}
    return chart.properties(title=alt.Title(lines, anchor="start", offset=8, **style))


def rule(value: float, label: str, colour: str, lift: int = 0) -> Chart:
    import altair as alt

    mark = alt.Chart(pd.DataFrame({"at": [value], "label": [label]})).encode(x="at:Q")
    text = mark.mark_text(color=colour, dy=-7 - lift, fontSize=12).encode(
        text="label:N", y=alt.value(0)
    )
    return mark.mark_rule(color=colour, strokeWidth=2, strokeDash=[5, 3]) + text


def value_axis(share: bool, ticks: int = 6, **axis: Any) -> Any:
    import altair as alt

    form = "~%" if share else "~f"
    return alt.Axis(
        format=form, tickCount=ticks, labelOverlap=True, labelSeparation=8, labelFlush=False, **axis
    )
