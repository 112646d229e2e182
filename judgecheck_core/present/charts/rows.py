"""Charts with a row for each name. Given the same names, their rows line up."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, Literal

import pandas as pd

from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts.base import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    Chart,
    deferred,
    noted,
    rule,
    value_axis,
)
from judgecheck_core.present.charts.names import (
    legend_of,
    name_channel,
    notable,
    row_height,
    short_names,
)

_MOST_COLOURS = 20


@deferred
def forest(
    intervals: Mapping[str, Interval],
    title: str,
    share: bool = False,
    reference: tuple[str, Interval] | None = None,
    always: Collection[str] = (),
) -> Chart:
    """A dot and its interval for each name, against an optional reference band.
    Where there are too many, those named in `always` are shown besides the notable ones."""
    import altair as alt

    kept, note = notable({n: each.point for n, each in intervals.items() if n not in always})
    names = [name for name in intervals if name in always or name in kept]
    short = short_names(names)
    frame = pd.DataFrame(
        [(short[n], n, i.point, i.low, i.high, i.n) for n in names for i in [intervals[n]]],
        columns=["row", "Name", "Value", "Low", "High", "Items"],
    )
    empty, y = frame["Value"].isna(), name_channel(alt.Y, "row", short.values())
    form = ".1%" if share else ".3f"
    base = alt.Chart(frame[~empty]).encode(
        y,
        tooltip=[
            "Name:N",
            *(alt.Tooltip(f"{n}:Q", format=form) for n in ("Value", "Low", "High")),
            "Items:Q",
        ],
    )
    scale = alt.Scale(zero=False, padding=12)
    x = alt.X("Value:Q", title=title, axis=value_axis(share), scale=scale)
    layers = [
        base.mark_circle(size=80, color=BLUE, opacity=1).encode(x),
        base.mark_rule(color=BLUE, strokeWidth=2).encode(x="Low:Q", x2="High:Q"),
    ]
    if empty.any():
        lacking = alt.Chart(frame.loc[empty, ["row", "Name"]]).mark_text(color=GREY, align="left")
        layers += [lacking.encode(y, x=alt.value(6), text=alt.value("no figure"), tooltip="Name:N")]
    if reference and (mark := reference[1]).point is not None:
        band = alt.Chart(pd.DataFrame({"Low": [mark.low], "High": [mark.high]}))
        layers += [band.mark_rect(color=ORANGE, opacity=0.13).encode(x="Low:Q", x2="High:Q")]
        layers += [rule(mark.point, reference[0], ORANGE)]
    return noted(alt.layer(*layers).properties(height=row_height(len(names))), note)


def _colour_groups(totals: Mapping[str, int], ordered: bool) -> tuple[dict[str, str], str]:
    """{label: the name of its colour}, since an eye tells only so many colours apart."""
    labels = [label for label, n in totals.items() if n]
    if len(labels) <= _MOST_COLOURS:
        return {label: label for label in labels}, ""
    if ordered:
        size = -(-len(labels) // _MOST_COLOURS)
        runs = [labels[start : start + size] for start in range(0, len(labels), size)]
        groups = {n: " to ".join(dict.fromkeys([run[0], run[-1]])) for run in runs for n in run}
        return groups, f"The {len(labels):,} scores are shown in {len(runs)} ranges."
    common = sorted(labels, key=lambda label: -totals[label])[: _MOST_COLOURS - 1]
    rest = len(labels) - len(common)
    groups = {n: n for n in common} | {n: f"({rest:,} others)" for n in labels if n not in common}
    return groups, f"The {rest:,} rarest labels share one colour."


@deferred
def label_mix(
    distributions: Mapping[str, Mapping[str, int]],
    ordered: bool,
    accuracy: Mapping[str, float | None] | None = None,
) -> Chart:
    """With `accuracy`, it has the rows that `forest` gives those figures."""
    import altair as alt

    totals: Counter[str] = Counter()
    for counts in distributions.values():
        totals.update(counts)
    if accuracy is None:
        top = max(totals, key=totals.__getitem__, default="")
        shares = {n: own.get(top, 0) / (sum(own.values()) or 1) for n, own in distributions.items()}
        names, note = notable(shares, "use of the commonest label")
    else:
        names, note = notable(accuracy, "accuracy")
    groups, grouping = _colour_groups(totals, ordered)
    short, keys = short_names(names), short_names(groups.values())
    places = {group: place for place, group in enumerate(keys)}
    cells: Counter[tuple[str, str]] = Counter()
    for name in names:
        for label, n in distributions.get(name, {}).items():
            if n:
                cells[name, groups[label]] += n
    frame = pd.DataFrame(
        [(short[name], name, keys[g], g, places[g], n) for (name, g), n in cells.items()],
        columns=["row", "Rater", "key", "Label", "place", "Items"],
    )
    colours: dict[str, Any] = (
        {"range": PALETTE} if len(keys) <= len(PALETTE) else {"scheme": "tableau20"}
    )
    colours = {"scheme": "viridis"} if ordered else colours
    domain, axis_title = list(keys.values()), ["Share of its labels", *filter(None, [grouping])]
    bars = (
        alt.Chart(frame)
        .mark_bar()
        .encode(
            alt.X("Items:Q", stack="normalize", title=axis_title, axis=value_axis(True, 4)),
            name_channel(alt.Y, "row", short.values()),
            alt.Color(
                "key:O" if ordered else "key:N",
                scale=alt.Scale(domain=domain, **colours),
                legend=legend_of(domain),
            ),
            alt.Order("place:Q"),
            tooltip=["Rater:N", "Label:N", "Items:Q"],
        )
    )
    return noted(bars.properties(height=row_height(len(names))), note)


@deferred
def mistakes(
    pairs: Mapping[str, tuple[Interval, Interval]],
    kinds: tuple[str, str],
    title: str,
    legend: Literal["top", "bottom"] = "top",
) -> Chart:
    """Two shares for each name, one above the other."""
    import altair as alt

    short = short_names(pairs)
    frame = pd.DataFrame(
        [
            (short[name], name, kind, each.point, each.low, each.high, each.n)
            for name, both in pairs.items()
            for kind, each in zip(kinds, both, strict=True)
        ],
        columns=["row", "Name", "Mistake", "Value", "Low", "High", "Items"],
    )
    colours = alt.Scale(domain=kinds, range=[ORANGE, BLUE])
    figures = (alt.Tooltip(f"{n}:Q", format=".1%") for n in ("Value", "Low", "High"))
    base = alt.Chart(frame).encode(
        name_channel(alt.Y, "row", short.values()),
        alt.YOffset("Mistake:N", scale=alt.Scale(domain=kinds, paddingOuter=0.2)),
        alt.Color(
            "Mistake:N", scale=colours, legend=alt.Legend(title=None, orient=legend, labelLimit=300)
        ),
        tooltip=["Name:N", "Mistake:N", *figures, "Items:Q"],
    )
    x = alt.X("Value:Q", title=title, axis=value_axis(True))
    return alt.layer(
        base.mark_circle(size=55, opacity=1).encode(x),
        base.mark_rule(strokeWidth=2).encode(x="Low:Q", x2="High:Q"),
    ).properties(height={"step": row_height(len(pairs)).step, "for": "position"})
