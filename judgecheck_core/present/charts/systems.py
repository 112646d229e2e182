"""The charts of the systems under test."""

from collections.abc import Mapping

import pandas as pd

from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts.base import (
    AS_SVG,
    BLUE,
    DIVERGING,
    INK,
    ORANGE,
    Chart,
    deferred,
    noted,
    value_axis,
)
from judgecheck_core.present.charts.grids import fitting_text
from judgecheck_core.present.charts.names import (
    legend_of,
    name_channel,
    notable,
    row_height,
    short_names,
    slant,
)

_MOST_COLUMNS = 30


@deferred
def standings(
    scores: Mapping[str, Interval],
    judged: Mapping[str, float | None] | None,
    title: str,
    share: bool,
) -> Chart:
    """Without `judged`, the scores are themselves the judges'."""
    import altair as alt

    rows = [(name, "By the judges", value, None, None) for name, value in (judged or {}).items()]
    kind = "Corrected" if judged else "By the judges"
    frame = pd.DataFrame(
        [*rows, *((name, kind, i.point, i.low, i.high) for name, i in scores.items())],
        columns=["System", "Score", "Value", "Low", "High"],
    ).dropna(subset="Value")
    names, note = notable({name: each.point for name, each in scores.items()})
    short = short_names(names)
    frame = frame.assign(row=frame["System"].map(short)).dropna(subset="row")
    kinds = slice(0 if judged else 1, None)
    domain = ["Corrected", "By the judges"][kinds]
    colours = alt.Scale(domain=domain, range=[BLUE, ORANGE][kinds])
    shapes = alt.Scale(domain=domain, range=["circle", "diamond"][kinds])
    form = ".1%" if share else ".2f"
    base = alt.Chart(frame).encode(
        name_channel(alt.Y, "row", short.values()),
        alt.Color("Score:N", scale=colours, title=None, legend=legend_of(domain)),
        tooltip=[
            "System:N",
            "Score:N",
            *(alt.Tooltip(f"{n}:Q", format=form) for n in ("Value", "Low", "High")),
        ],
    )
    x = alt.X(
        "Value:Q", title=title, axis=value_axis(share), scale=alt.Scale(zero=False, padding=12)
    )
    layers = alt.layer(
        base.mark_point(size=90, filled=True, opacity=1).encode(
            x, alt.Shape("Score:N", scale=shapes, title=None)
        ),
        base.mark_rule(strokeWidth=2).encode(x="Low:Q", x2="High:Q"),
    )
    return noted(layers.properties(height=row_height(len(names))), note)


@deferred
def flattery(bias: Mapping[str, Mapping[str, Interval]], share: bool) -> Chart:
    """A figure is written only where its interval clears zero."""
    import altair as alt

    frame = pd.DataFrame(
        [
            (
                judge,
                system,
                each.point,
                each.low,
                each.high,
                each.low is not None and not each.holds(0),
            )
            for judge, own in bias.items()
            for system, each in own.items()
            if each.point is not None
        ],
        columns=["Judge", "System", "Overrated", "Low", "High", "clear"],
    )
    reach, form = max(frame["Overrated"].abs().max(), 0.1), "+.0%" if share else "+.1f"
    sizes = frame["Overrated"].abs()
    judges, of_judges = notable(
        {n: sizes[frame["Judge"] == n].max() for n in frame["Judge"].unique()}, "largest bias"
    )
    systems, of_systems = notable(
        {n: sizes[frame["System"] == n].max() for n in frame["System"].unique()},
        "largest bias",
        _MOST_COLUMNS,
    )
    rows, columns = short_names(judges), short_names(systems)
    frame = frame.assign(row=frame["Judge"].map(rows), column=frame["System"].map(columns))
    labels = list(columns.values())
    base = alt.Chart(frame.dropna(subset=["row", "column"])).encode(
        name_channel(alt.X, "column", labels, **slant(labels)),
        name_channel(alt.Y, "row", rows.values()),
        tooltip=[
            "Judge:N",
            "System:N",
            *(alt.Tooltip(f"{n}:Q", format=form) for n in ("Overrated", "Low", "High")),
        ],
    )
    scale = alt.Scale(
        domain=[-reach, 0, reach],
        range=[DIVERGING[3], DIVERGING[2], DIVERGING[1]],
        interpolate="rgb",
    )
    legend = alt.Legend(format=form, orient="right", titleOrient="right", gradientLength=100)
    layers = alt.layer(
        base.mark_rect(cornerRadius=2).encode(alt.Color("Overrated:Q", scale=scale, legend=legend)),
        base.mark_text(color=INK, fontSize=fitting_text(5))
        .encode(alt.Text("Overrated:Q", format=form))
        .transform_filter("datum.clear"),
    )
    notes = of_judges and f"Judges: {of_judges}", of_systems and f"Systems: {of_systems}"
    return noted(layers.properties(height=row_height(len(rows)), usermeta=AS_SVG), *notes)
