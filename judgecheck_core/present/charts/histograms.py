"""How a figure varies from draw to draw."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from judgecheck_core.model.arrays import Floats
from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts.base import (
    BLUE,
    GREY,
    ORANGE,
    Chart,
    amount,
    category,
    chart,
    mark,
    on,
    rule,
    value_axis,
)

# A mark further from the middle than this many half-widths would squeeze the bars.
_FAR = 2.5


def distribution(
    draws: Floats, inside: tuple[float, float], title: str, marks: Mapping[str, float]
) -> Chart:
    """A histogram whose central 95% is coloured. An arrow points to a mark that is far off."""
    reach = max(float(np.ptp(draws)), 0.02) / 2
    middle = float(draws.min() + draws.max()) / 2
    counts, edges = np.histogram(draws, 36, (middle - reach - 1e-9, middle + reach + 1e-9))
    rows = [
        {
            "From": low,
            "To": high,
            "Draws": n,
            "within": bool(high >= inside[0] and low <= inside[1]),
        }
        for (low, high), n in zip(pairwise(edges.tolist()), counts.tolist(), strict=True)
    ]
    # A figure at the very edge could be cut, so that 0.32 reads as 32.
    axis = value_axis(False, 4) | {"labelBound": True}
    bars = {
        "x": amount("From", title=title, scale={"zero": False, "padding": 25}, axis=axis),
        "x2": {"field": "To"},
        "y": amount("Draws", axis=None),
        "y2": {"datum": 0},
        "color": {"condition": {"test": "datum.within", "value": BLUE}, "value": GREY},
        "tooltip": [amount("From", format=".3f"), amount("To", format=".3f"), amount("Draws")],
    }
    layers = [mark("rect", bars)]
    for place, (name, at) in enumerate(marks.items()):
        colour, lift = GREY if name == "Estimate" else ORANGE, 14 * place
        if abs(at - middle) <= _FAR * reach:
            layers += rule(at, name, colour, lift)
            continue
        label = f"{name} is far off, at {at:z.2f}"
        label, x, side = (
            (f"{label} →", "width", "right") if at > middle else (f"← {label}", 0, "left")
        )
        said = {"text": category("label"), "x": {"value": x}, "y": {"value": 0}}
        arrow = mark("text", said, color=colour, dy=-7 - lift, fontSize=12, align=side)
        layers.append(on([{"label": label}], arrow))
    return chart(rows, layers, 260)


def bootstrap(interval: Interval, title: str, threshold: float | None) -> Chart | None:
    if interval.draws is None or interval.low is None or interval.high is None:
        return None
    marks = {"Estimate": interval.point, "Threshold": threshold}
    shown = {name: at for name, at in marks.items() if at is not None}
    return distribution(interval.draws, (interval.low, interval.high), title, shown)
