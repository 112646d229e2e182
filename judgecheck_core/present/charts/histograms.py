"""How a figure varies from draw to draw."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import Floats
from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts.base import (
    BLUE,
    GREY,
    ORANGE,
    Chart,
    Drawing,
    deferred,
    rule,
    value_axis,
)

# A mark further from the middle than this many half-widths would squeeze the bars.
_FAR = 2.5


@deferred
def distribution(
    draws: Floats, inside: tuple[float, float], title: str, marks: Mapping[str, float]
) -> Chart:
    """A histogram whose central 95% is coloured. An arrow points to a mark that is far off."""
    import altair as alt

    reach = max(float(np.ptp(draws)), 0.02) / 2
    middle = float(draws.min() + draws.max()) / 2
    counts, edges = np.histogram(draws, 36, (middle - reach - 1e-9, middle + reach + 1e-9))
    within = (edges[1:] >= inside[0]) & (edges[:-1] <= inside[1])
    frame = pd.DataFrame({"From": edges[:-1], "To": edges[1:], "Draws": counts, "within": within})
    scale = alt.Scale(zero=False, padding=25)
    # A figure at the very edge could be cut, so that 0.32 reads as 32.
    axis = value_axis(False, 4, labelBound=True)
    layers = [
        alt.Chart(frame)
        .mark_rect()
        .encode(
            alt.X("From:Q", title=title, scale=scale, axis=axis),
            alt.X2("To:Q"),
            alt.Y("Draws:Q", axis=None),
            y2=alt.datum(0),
            color=alt.when("datum.within").then(alt.value(BLUE)).otherwise(alt.value(GREY)),
            tooltip=[
                alt.Tooltip("From:Q", format=".3f"),
                alt.Tooltip("To:Q", format=".3f"),
                "Draws:Q",
            ],
        )
    ]
    for place, (name, at) in enumerate(marks.items()):
        colour, lift = GREY if name == "Estimate" else ORANGE, 14 * place
        if abs(at - middle) <= _FAR * reach:
            layers.append(rule(at, name, colour, lift))
            continue
        above = at > middle
        label = f"{name} is far off, at {at:z.2f}"
        layers.append(
            alt.Chart(pd.DataFrame({"label": [f"{label} →" if above else f"← {label}"]}))
            .mark_text(color=colour, dy=-7 - lift, fontSize=12, align="right" if above else "left")
            .encode(text="label:N", x=alt.value("width" if above else 0), y=alt.value(0))
        )
    return alt.layer(*layers).properties(height=260)


def bootstrap(interval: Interval, title: str, threshold: float | None) -> Drawing | None:
    if interval.draws is None or interval.low is None or interval.high is None:
        return None
    marks = {"Estimate": interval.point, "Threshold": threshold}
    shown = {name: at for name, at in marks.items() if at is not None}
    return distribution(interval.draws, (interval.low, interval.high), title, shown)
