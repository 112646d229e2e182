"""Charts of cells: pairs of raters or of labels, and raters against items, systems or criteria."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts.base import (
    GREY,
    ORANGE,
    Chart,
    Spec,
    amount,
    category,
    chart,
    ends,
    mark,
    tips_of_ends,
)
from judgecheck_core.present.charts.names import (
    MOST_RATERS,
    legend_of,
    name_channel,
    notable,
    row_height,
    short_names,
)
from judgecheck_core.stats.ordering import block_order

PICK = "pick"
_MOST_LABELS = _MOST_SYSTEMS = 30
# From -1 to 1. Towards zero a cell fades into the page, be that light or dark.
_DIVERGING = [
    "rgba(200,84,0,1)",
    "rgba(226,110,20,0.5)",
    "rgba(138,146,156,0.06)",
    "rgba(43,131,198,0.5)",
    "rgba(22,112,190,1)",
]
_SIGNED = {
    "domain": [-1, -0.5, 0, 0.5, 1],
    "range": _DIVERGING,
    "clamp": True,
    "interpolate": "rgb",
}
# Streamlit would paint a large chart on a canvas, where the page's own ink is always black.
_AS_SVG = {"usermeta": {"embedOptions": {"renderer": "svg"}}}
_DARK_CELL = "abs(datum.value) > 0.85"

Cell = tuple[str, str, float | None, int]


def shown_raters(
    cells: Sequence[Cell], names: Sequence[str], keep: Sequence[str] = ()
) -> tuple[list[str], str]:
    """The raters, ordered so that blocks show, and a note if some are left out."""
    kept, note = list(names), ""
    if len(names) > MOST_RATERS:
        values: dict[str, list[float]] = {name: [] for name in names}
        load = dict.fromkeys(names, 0)
        for a, b, value, n in cells:
            for name in (a, b) if value is not None else ():
                values[name].append(value or 0)
                load[name] += n
        # In a crowd, most pairs never meet, and the extremes would be an empty grid.
        if 4 * len(cells) < len(names) ** 2:
            kept = sorted(names, key=lambda name: -load[name])[:MOST_RATERS]
            which = "those with the most items in common"
        else:
            kept, _ = notable({name: fmean(own) if own else None for name, own in values.items()})
            which = "the most and the least like the others"
        kept = list(dict.fromkeys([*kept, *keep]))
        note = f"{len(kept)} of {len(names):,} raters shown: {which}." * (len(kept) < len(names))
    kept.sort()
    places = {name: place for place, name in enumerate(kept)}
    matrix = np.eye(len(kept))
    for a, b, value, _n in cells:
        if a in places and b in places:
            matrix[places[a], places[b]] = matrix[places[b], places[a]] = value or 0
    return [kept[place] for place in block_order(matrix)], note


def _places(columns: Iterable[str], rows: Iterable[str], tips: list[Spec], **axis: Any) -> Spec:
    """The encoding that puts a cell into its `column` and `row`."""
    names = list(columns)
    slant = {"labelAngle": 0 if len(names) * max(map(len, names), default=0) <= 30 else -40}
    if len(names) > 14:
        slant = {"labelAngle": -90, "labelFontSize": 10 if len(names) <= 48 else 9}
    x, y = name_channel("column", names, **slant), name_channel("row", rows, **axis)
    return {"x": x, "y": y, "tooltip": tips}


def _cells(places: Spec, field: str, **colour: Any) -> Spec:
    return mark("rect", places | {"color": amount(field, **colour)}, cornerRadius=2)


def _figures(places: Spec, text: Spec, dark: str, letters: int = 5, shown: str = "true") -> Spec:
    """In a size at which so many letters fit a column, however wide the chart is drawn."""
    size = {"expr": f"min(12, bandwidth('x') / {0.6 * letters:.1f})"}
    ink = {"condition": {"test": dark, "value": "white"}, "value": "currentColor"}
    layer = mark("text", places | {"text": text, "color": ink}, fontSize=size)
    return layer | {"transform": [{"filter": shown}]}


def heatmap(
    cells: Sequence[Cell],
    names: Sequence[str],
    measure: str,
    warm: bool = False,
    marked: tuple[str, str, str] | None = None,
) -> Chart:
    """A click selects a pair. With `warm`, high values are the worrying ones.

    `marked` is a pair to outline, and what sets it apart."""
    pair = marked[:2] if marked else ()
    order, note = shown_raters(cells, names, pair)
    short, small, notes = short_names(order), len(order) <= 14, [note]
    rows = [
        {"row": short[x], "column": short[y], "Rater": x, "With": y, "value": value, "Items": n}
        | {"marked": x in pair and y in pair}
        for a, b, value, n in cells
        if a in short and b in short and value is not None
        for x, y in ((a, b), (b, a))
    ]
    figure = amount("value", title=measure, format=".3f")
    tips = [category("Rater"), category("With"), figure, amount("Items")]
    places = _places(short.values(), short.values(), tips, labelFontSize=12 if small else 10)
    scale = _SIGNED | {"range": _DIVERGING[:: -1 if warm else 1]}
    legend = {"orient": "right", "titleOrient": "right", "titleLimit": 0, "gradientLength": 130}
    edge = {"strokeWidth": {"condition": {"param": PICK, "empty": False, "value": 3}, "value": 0.3}}
    grid = _cells(places | edge, "value", scale=scale, title=measure, legend=legend)
    click = {"type": "point", "fields": ["Rater", "With"], "toggle": False, "clear": False}
    grid["mark"]["stroke"], grid["params"] = GREY, [{"name": PICK, "select": click}]
    layers = [grid, *[_figures(places, amount("value", format=".2f"), _DARK_CELL)] * small]
    if marked:
        # Black within white shows on any page.
        for colour, width in (("white", 4), ("black", 2)):
            outline = mark("rect", places, filled=False, stroke=colour, strokeWidth=width)
            layers.append(outline | {"transform": [{"filter": "datum.marked"}]})
        notes.append(f"Outlined: {marked[2]}.")
    for layer in layers:
        layer["mark"]["cursor"] = "pointer"
    if len(rows) < len(order) * (len(order) - 1):
        notes.append("A pair with an empty cell cannot be compared.")
    return chart(rows, layers, {"step": 44 if len(order) <= 8 else 30 if small else 14}, *notes)


def confusion(table: Mapping[str, Mapping[str, float]], rows: str, columns: str) -> Chart:
    use = {a: sum(table[a].values()) + sum(row[a] for row in table.values()) for a in table}
    used = [label for label in table if use[label]]
    common = set(sorted(used, key=lambda label: -use[label])[:_MOST_LABELS])
    short = short_names((label for label in used if label in common), 24)
    cells = [
        {"row": short[a], "column": short[b], "Row": a, "Column": b, "Items": table[a][b]}
        for a in short
        for b in short
    ]
    top = max((table[a][b] for a in short for b in short), default=1)
    sides, many, items = (
        short_names([rows, columns]),
        len(short) > 8,
        amount("Items", format=",.0f"),
    )
    places = _places(short.values(), short.values(), [category("Row"), category("Column"), items])
    scale = {"range": _DIVERGING[2:], "domainMin": 0, "interpolate": "rgb"}
    dark, shown = f"datum.Items > {top} * 0.85", f"datum.Items >= {0.5 * many}"
    layers = [
        _cells(places, "Items", scale=scale, legend=None),
        _figures(places, items, dark, len(f"{top:,.0f}"), shown),
    ]
    left = f"{len(short)} of {len(used):,} labels shown: the commonest." * (len(short) < len(used))
    notes = f"Rows: {sides[rows]}", f"Columns: {sides[columns]}", left
    return chart(cells, layers, {"step": 22 if many else 36}, *notes) | _AS_SVG


def error_map(cells: pd.DataFrame, raters: Sequence[str], notes: Sequence[str]) -> Chart:
    short, outcomes = short_names(raters), ["Wrong", "Right"]
    colours = {"domain": outcomes, "range": [ORANGE, "rgba(43,131,198,0.3)"]}
    bare = {"labels": False, "ticks": False, "domain": False}
    places = {
        "x": category(
            "Item", sort=None, title="Items, from the most errors to the fewest", axis=bare
        ),
        "y": name_channel("row", short.values()),
        "color": category("Outcome", scale=colours, legend=legend_of(outcomes)),
        "tooltip": [category(name) for name in ("Item", "Rater", "Outcome")],
    }
    rows = [
        {"row": short[rater], "Item": item, "Rater": rater, "Outcome": outcome}
        for item, rater, outcome in cells.itertuples(index=False)
    ]
    marks = mark("rect", places, width={"band": 0.92}, height={"band": 0.92})
    return chart(rows, [marks], {"step": 24 if len(raters) <= 14 else 15}, *notes)


def by_criterion(cells: Sequence[tuple[str, str, float, str]], who: str, note: str) -> Chart:
    """Each cell is a judge or a system, a criterion, its colour from -1 to 1, and its figure."""
    everyone = list(dict.fromkeys(name for name, *_ in cells))
    names, criteria = short_names(everyone[:MOST_RATERS]), short_names(cell[1] for cell in cells)
    rows = [
        {"column": names[a], "row": criteria[b], who: a, "Criterion": b, "value": v, "Figure": said}
        for a, b, v, said in cells
        if a in names
    ]
    tips = [category(name) for name in (who, "Criterion", "Figure")]
    places = _places(names.values(), criteria.values(), tips)
    layers = [_cells(places, "value", scale=_SIGNED, legend=None)]
    layers += [_figures(places, tips[-1], _DARK_CELL)] * (len(names) <= 16)
    left = f"The first {len(names)} of {len(everyone):,} are shown." * (len(names) < len(everyone))
    return chart(rows, layers, {"step": 28}, note, left) | _AS_SVG


def flattery(bias: Mapping[str, Mapping[str, Interval]], share: bool) -> Chart:
    """Judges against systems. A figure is written only where its interval clears zero."""
    cells = {(j, s): i for j, own in bias.items() for s, i in own.items() if i.point is not None}
    by_judge: dict[str, float] = {}
    by_system: dict[str, float] = {}
    for pair, each in cells.items():
        for largest, name in zip((by_judge, by_system), pair, strict=True):
            largest[name] = max(largest.get(name, 0), abs(each.point or 0))
    judges, of_judges = notable(by_judge, "largest bias")
    systems, of_systems = notable(by_system, "largest bias", _MOST_SYSTEMS)
    down, across = short_names(judges), short_names(systems)
    rows = [
        {"row": down[judge], "column": across[system], "Judge": judge, "System": system}
        | {**ends(each), "clear": each.low is not None and not each.holds(0)}
        for (judge, system), each in cells.items()
        if judge in down and system in across
    ]
    reach, form = max([*by_judge.values(), 0.1]), "+.0%" if share else "+.1f"
    figure, *others = tips_of_ends(form)
    tips = [category("Judge"), category("System"), figure | {"title": "Overrated"}, *others]
    places = _places(across.values(), down.values(), tips)
    scale = {"domain": [-reach, 0, reach], "range": _DIVERGING[3:0:-1], "interpolate": "rgb"}
    legend = {"format": form, "orient": "right", "titleOrient": "right", "gradientLength": 100}
    layers = [
        _cells(places, "Value", title="Overrated", scale=scale, legend=legend),
        _figures(places, figure, "false", shown="datum.clear"),
    ]
    notes = of_judges and f"Judges: {of_judges}", of_systems and f"Systems: {of_systems}"
    return chart(rows, layers, row_height(len(down)), *notes) | _AS_SVG
