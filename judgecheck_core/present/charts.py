"""Altair charts. Each gets aggregated data, so none ships a row for each item."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, ParamSpec

import numpy as np
import pandas as pd

from judgecheck_core.analysis.sections.calibration import Calibration
from judgecheck_core.model.arrays import Floats
from judgecheck_core.model.results import Interval
from judgecheck_core.stats.ordering import block_order

# From Okabe and Ito's colour-blind-safe set. They read on light and on dark.
BLUE, ORANGE, GREY = "#2b83c6", "#d55e00", "#8a929c"
PALETTE = [BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", ORANGE, "#f0e442", GREY]
DIVERGING = ["#a33f00", "#f0a55f", "#f4f4f2", "#74b2df", "#0b4f8a"]
MOST_RATERS = 40
PICK = "pick"

Chart = Any
# A chart that is drawn when it is called. Until then, Altair is not even imported.
Drawing = Callable[[], Chart]
P = ParamSpec("P")
Cell = tuple[str, str, float | None, int]


def deferred(draw: Callable[P, Chart]) -> Callable[P, Drawing]:
    def drawing(*arguments: P.args, **named: P.kwargs) -> Drawing:
        return cache(lambda: draw(*arguments, **named))

    return drawing


def shown_raters(cells: Sequence[Cell], names: Sequence[str]) -> list[str]:
    """The busiest raters, ordered so that blocks show."""
    load = dict.fromkeys(names, 0)
    for a, b, _, n in cells:
        load[a], load[b] = load[a] + n, load[b] + n
    kept = sorted(sorted(names, key=lambda name: -load[name])[:MOST_RATERS])
    places = {name: place for place, name in enumerate(kept)}
    matrix = np.eye(len(kept))
    for a, b, value, _ in cells:
        if a in places and b in places:
            matrix[places[a], places[b]] = matrix[places[b], places[a]] = value or 0
    return [kept[place] for place in block_order(matrix)]


def name_axis(limit: int = 170, **axis: Any) -> Any:
    import altair as alt

    # Streamlit's theme would push the first name out of line with its row.
    return alt.Axis(labelLimit=limit, labelOverlap=False, labelFlush=False, **axis)


def _names(
    field: str, order: Sequence[str], channel: Any, title: str | None = None, **axis: Any
) -> Any:
    import altair as alt

    labels = name_axis(ticks=False, domain=False, **axis)
    return channel(f"{field}:N", scale=alt.Scale(domain=list(order)), title=title, axis=labels)


def _ink(dark_fill: str) -> Any:
    import altair as alt

    return alt.when(dark_fill).then(alt.value("white")).otherwise(alt.value("#14181d"))


@deferred
def heatmap(cells: Sequence[Cell], names: Sequence[str], measure: str, warm: bool = False) -> Chart:
    """A click selects a pair. With `warm`, high values are the worrying ones."""
    import altair as alt

    order = shown_raters(cells, names)
    rows = [
        {"Rater": x, "With": y, "value": value, "Items": n}
        for a, b, value, n in cells
        if a in order and b in order and value is not None
        for x, y in ((a, b), (b, a))
    ]
    small = len(order) <= 14
    size = 12 if small else 10
    base = alt.Chart(pd.DataFrame(rows, columns=["Rater", "With", "value", "Items"])).encode(
        _names("With", order, alt.X, labelAngle=-40, labelFontSize=size),
        _names("Rater", order, alt.Y, labelFontSize=size),
        tooltip=[
            "Rater:N",
            "With:N",
            alt.Tooltip("value:Q", title=measure, format=".3f"),
            "Items:Q",
        ],
    )
    pick = alt.selection_point(name=PICK, fields=["Rater", "With"], toggle=False)
    scale = alt.Scale(
        domain=[-1, -0.5, 0, 0.5, 1],
        range=DIVERGING[:: -1 if warm else 1],
        clamp=True,
        interpolate="rgb",
    )
    squares = (
        base.mark_rect(cornerRadius=2, cursor="pointer", stroke=GREY)
        .encode(
            color=alt.Color("value:Q", scale=scale, title=measure),
            strokeWidth=alt.when(pick, empty=False).then(alt.value(3)).otherwise(alt.value(0.3)),
        )
        .add_params(pick)
    )
    figures = base.mark_text(fontSize=12, cursor="pointer").encode(
        text=alt.Text("value:Q", format=".2f"), color=_ink("abs(datum.value) > 0.7")
    )
    step = 44 if len(order) <= 8 else 30 if small else 14
    return (squares + figures if small else squares).properties(height=alt.Step(step))


@deferred
def confusion(table: Mapping[str, Mapping[str, float]], rows: str, columns: str) -> Chart:
    import altair as alt

    used = [a for a in table if any(table[a].values()) or any(row[a] for row in table.values())]
    cells = [{"row": a, "column": b, "Items": table[a][b]} for a in used[:30] for b in used[:30]]
    frame = pd.DataFrame(cells, columns=["row", "column", "Items"])
    top = max((n for row in table.values() for n in row.values()), default=1)
    slant = -30 if any(len(label) > 5 for label in used) else 0
    base = alt.Chart(frame).encode(
        _names("column", used[:30], alt.X, columns[:40], labelAngle=slant),
        _names("row", used[:30], alt.Y, rows[:40]),
        tooltip=[
            alt.Tooltip("row:N", title="Row"),
            alt.Tooltip("column:N", title="Column"),
            alt.Tooltip("Items:Q", format=",.0f"),
        ],
    )
    shade = alt.Color(
        "Items:Q",
        scale=alt.Scale(range=DIVERGING[2:], domainMin=0, interpolate="rgb"),
        legend=None,
    )
    figures = base.mark_text().encode(
        text=alt.Text("Items:Q", format=",.0f"), color=_ink(f"datum.Items > {top} * 0.6")
    )
    return (base.mark_rect(cornerRadius=2).encode(color=shade) + figures).properties(
        height=alt.Step(36)
    )


def _rule(value: float, label: str, colour: str, lift: int = 0) -> Chart:
    import altair as alt

    mark = alt.Chart(pd.DataFrame({"at": [value], "label": [label]})).encode(x="at:Q")
    text = mark.mark_text(color=colour, dy=-7 - lift, fontSize=12).encode(
        text="label:N", y=alt.value(0)
    )
    return mark.mark_rule(color=colour, strokeWidth=2, strokeDash=[5, 3]) + text


@deferred
def forest(
    intervals: Mapping[str, Interval],
    title: str,
    share: bool = False,
    reference: tuple[str, Interval] | None = None,
) -> Chart:
    """A dot and its interval for each name, against an optional reference band."""
    import altair as alt

    rows = [
        {"Name": name, "Value": each.point, "Low": each.low, "High": each.high, "Items": each.n}
        for name, each in intervals.items()
        if each.point is not None
    ][:MOST_RATERS]
    form = ".1%" if share else ".3f"
    base = alt.Chart(pd.DataFrame(rows, columns=["Name", "Value", "Low", "High", "Items"])).encode(
        alt.Y("Name:N", sort=None, title=None, axis=name_axis(260)),
        tooltip=[
            "Name:N",
            *(alt.Tooltip(f"{n}:Q", format=form) for n in ("Value", "Low", "High")),
            "Items:Q",
        ],
    )
    axis = alt.Axis(format="~%" if share else "~f", tickCount=6)
    x = alt.X("Value:Q", title=title, axis=axis, scale=alt.Scale(zero=False, padding=12))
    layers = [
        base.mark_circle(size=80, color=BLUE, opacity=1).encode(x),
        base.mark_rule(color=BLUE, strokeWidth=2).encode(x="Low:Q", x2="High:Q"),
    ]
    if reference and (mark := reference[1]).point is not None:
        band = alt.Chart(pd.DataFrame({"Low": [mark.low], "High": [mark.high]}))
        layers += [band.mark_rect(color=ORANGE, opacity=0.13).encode(x="Low:Q", x2="High:Q")]
        layers += [_rule(mark.point, reference[0], ORANGE)]
    return alt.layer(*layers).properties(height=alt.Step(28 if len(rows) <= 14 else 17))


@deferred
def distribution(
    draws: Floats, inside: tuple[float, float], title: str, marks: Mapping[str, float]
) -> Chart:
    """A histogram whose central 95% is coloured."""
    import altair as alt

    reach = max(float(np.ptp(draws)), 0.02) / 2
    middle = float(draws.min() + draws.max()) / 2
    counts, edges = np.histogram(draws, 36, (middle - reach - 1e-9, middle + reach + 1e-9))
    within = (edges[1:] >= inside[0]) & (edges[:-1] <= inside[1])
    frame = pd.DataFrame({"From": edges[:-1], "To": edges[1:], "Draws": counts, "within": within})
    bars = (
        alt.Chart(frame)
        .mark_rect()
        .encode(
            alt.X(
                "From:Q",
                title=title,
                scale=alt.Scale(zero=False, padding=25),
                axis=alt.Axis(tickCount=6),
            ),
            alt.X2("To:Q"),
            alt.Y("Draws:Q", axis=None),
            y2=alt.datum(0),
            color=alt.when("datum.within").then(alt.value(BLUE)).otherwise(alt.value("#b9c0c8")),
            tooltip=[
                alt.Tooltip("From:Q", format=".3f"),
                alt.Tooltip("To:Q", format=".3f"),
                "Draws:Q",
            ],
        )
    )
    rules = [
        _rule(at, name, GREY if name == "Estimate" else ORANGE, 14 * n)
        for n, (name, at) in enumerate(marks.items())
    ]
    return alt.layer(bars, *rules).properties(height=260)


def bootstrap(interval: Interval, title: str, threshold: float | None) -> Drawing | None:
    if interval.draws is None or interval.low is None or interval.high is None:
        return None
    marks = {"Estimate": interval.point, "Threshold": threshold}
    shown = {name: at for name, at in marks.items() if at is not None}
    return distribution(interval.draws, (interval.low, interval.high), title, shown)


@deferred
def label_mix(distributions: Mapping[str, Mapping[str, int]], ordered: bool) -> Chart:
    import altair as alt

    rows = [
        {"Rater": rater, "Label": label, "Items": n, "place": place}
        for rater, counts in list(distributions.items())[:MOST_RATERS]
        for place, (label, n) in enumerate(counts.items())
        if n
    ]
    frame = pd.DataFrame(rows, columns=["Rater", "Label", "Items", "place"])
    labels = frame.sort_values("place")["Label"].unique().tolist()
    colours: dict[str, Any] = (
        {"range": PALETTE} if len(labels) <= len(PALETTE) else {"scheme": "tableau20"}
    )
    colours = {"scheme": "viridis"} if ordered else colours
    legend = alt.Legend(title=None, symbolLimit=12, labelLimit=150)
    return (
        alt.Chart(frame)
        .mark_bar()
        .encode(
            alt.X(
                "Items:Q",
                stack="normalize",
                title="Share of its labels",
                axis=alt.Axis(tickCount=4),
            ),
            alt.Y("Rater:N", sort=None, title=None, axis=name_axis()),
            alt.Color(
                "Label:O" if ordered else "Label:N",
                scale=alt.Scale(domain=labels, **colours),
                legend=legend,
            ),
            alt.Order("place:Q"),
            tooltip=["Rater:N", "Label:N", "Items:Q"],
        )
        .properties(height=alt.Step(28 if len(distributions) <= 14 else 17))
    )


@deferred
def error_map(cells: pd.DataFrame, raters: Sequence[str]) -> Chart:
    import altair as alt

    colours = alt.Scale(domain=["Wrong", "Right"], range=[ORANGE, "#bcd6ea"])
    return (
        alt.Chart(cells)
        .mark_rect()
        .encode(
            alt.X(
                "Item:N",
                sort=None,
                title="Items, from the most errors to the fewest",
                scale=alt.Scale(paddingInner=0.08),
                axis=alt.Axis(labels=False, ticks=False, domain=False),
            ),
            alt.Y(
                "Rater:N",
                title=None,
                scale=alt.Scale(domain=list(raters), paddingInner=0.08),
                axis=name_axis(),
            ),
            alt.Color("Outcome:N", scale=colours, title=None),
            tooltip=["Item:N", "Rater:N", "Outcome:N"],
        )
        .properties(height=alt.Step(24 if len(raters) <= 14 else 14))
    )


@deferred
def reliability(by_rater: Mapping[str, Calibration]) -> Chart:
    import altair as alt

    rows = [
        {"Rater": name, "Confidence": each.confidence, "Accuracy": each.accuracy, "Items": each.n}
        for name, calibration in list(by_rater.items())[: len(PALETTE)]
        for each in calibration.bins
    ]
    unit, axis = alt.Scale(domain=[0, 1]), alt.Axis(format=".0%", tickCount=5)
    base = alt.Chart(
        pd.DataFrame(rows, columns=["Rater", "Confidence", "Accuracy", "Items"])
    ).encode(
        alt.X("Confidence:Q", scale=unit, axis=axis, title="Stated confidence"),
        alt.Y("Accuracy:Q", scale=unit, axis=axis, title="Share right"),
        alt.Color("Rater:N", scale=alt.Scale(range=PALETTE), title=None),
        tooltip=[
            "Rater:N",
            *(alt.Tooltip(f"{n}:Q", format=".0%") for n in ("Confidence", "Accuracy")),
            "Items:Q",
        ],
    )
    ideal = alt.Chart(pd.DataFrame({"Confidence": [0, 1], "Accuracy": [0, 1]}))
    return alt.layer(
        base.mark_line(opacity=0.5),
        base.mark_circle(opacity=0.9).encode(
            alt.Size("Items:Q", legend=None, scale=alt.Scale(range=[25, 300]))
        ),
        ideal.mark_line(color=GREY, strokeDash=[5, 3]).encode(x="Confidence:Q", y="Accuracy:Q"),
    ).properties(height=300)


@deferred
def narrowing(steps: Sequence[Interval], title: str) -> Chart:
    import altair as alt

    rows = [{"Items": s.n, "Value": s.point, "Low": s.low, "High": s.high} for s in steps]
    base = alt.Chart(pd.DataFrame(rows)).encode(
        alt.X("Items:Q", title="Items reviewed", axis=alt.Axis(tickMinStep=1))
    )
    y = alt.Y("Value:Q", title=title, axis=alt.Axis(format=".0%"), scale=alt.Scale(zero=False))
    tips = [
        "Items:Q",
        *(alt.Tooltip(f"{name}:Q", format=".0%") for name in ("Value", "Low", "High")),
    ]
    return alt.layer(
        base.mark_line(color=BLUE, point=True).encode(y, tooltip=tips),
        base.mark_area(color=BLUE, opacity=0.2).encode(y="Low:Q", y2="High:Q"),
    ).properties(height=220)


@deferred
def acceptance(by_share: Mapping[float, Interval]) -> Chart:
    import altair as alt

    names = ["Accepted", "Accuracy", "Low", "High"]
    rows = [(share, each.point, each.low, each.high) for share, each in by_share.items()]
    axis = alt.Axis(format=".0%", tickCount=5)
    base = alt.Chart(pd.DataFrame(rows, columns=names)).encode(
        alt.X(
            "Accepted:Q",
            title="Items accepted, surest first",
            axis=axis,
            scale=alt.Scale(domain=[0, 1]),
        )
    )
    y = alt.Y("Accuracy:Q", title="Held-out accuracy", axis=axis, scale=alt.Scale(zero=False))
    tips = [alt.Tooltip(f"{name}:Q", format=".1%") for name in names]
    return alt.layer(
        base.mark_line(color=BLUE, point=True).encode(y, tooltip=tips),
        base.mark_area(color=BLUE, opacity=0.2).encode(y="Low:Q", y2="High:Q"),
    ).properties(height=240)
