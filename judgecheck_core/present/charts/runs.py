"""A figure over the runs."""

from collections.abc import Mapping, Sequence

import pandas as pd

from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts.base import GREY, ORANGE, PALETTE, Chart, deferred
from judgecheck_core.present.charts.names import legend_of, short_names

_MOST_BANDS = 6


@deferred
def over_runs(
    lines: Mapping[str, Mapping[str, Interval]],
    runs: Sequence[str],
    marks: Mapping[str, str],
    title: str,
    share: bool,
    notable: Sequence[str],
) -> Chart:
    """`lines` is {name: {run: its figure}}, and `marks` is {run: the cause of its change}.

    With more lines than colours, the `notable` ones get a colour and the rest are grey.
    """
    import altair as alt

    many = len(lines) > len(PALETTE)
    coloured = short_names(
        [name for name in dict.fromkeys(notable) if name in lines][: len(PALETTE) - 1]
        if many
        else lines
    )
    rest, ticks = f"({len(lines) - len(coloured)} judges)", short_names(runs, 24)
    rows = [
        (name, coloured.get(name, rest), run, ticks[run], each.point, each.low, each.high)
        for name, line in sorted(lines.items(), key=lambda each: each[0] in coloured)
        for run, each in line.items()
        if each.point is not None
    ]
    frame = pd.DataFrame(rows, columns=["Name", "colour", "Run", "tick", "Value", "Low", "High"])
    axis = alt.Axis(
        labelAngle=-30 if len(runs) > 5 else 0, labelLimit=0, labelOverlap=len(runs) > 30
    )
    x = alt.X("tick:N", scale=alt.Scale(domain=list(ticks.values())), title=None, axis=axis)
    names = [*coloured.values(), *[rest] * many]
    colours = alt.Scale(domain=names, range=[*PALETTE[: len(coloured)], GREY])
    form = ".1%" if share else ".2f"
    base = alt.Chart(frame).encode(
        x,
        alt.Color("colour:N", scale=colours, legend=legend_of(names) if len(lines) > 1 else None),
        alt.Detail("Name:N"),
        tooltip=[
            "Name:N",
            "Run:N",
            *(alt.Tooltip(f"{n}:Q", format=form) for n in ("Value", "Low", "High")),
        ],
    )
    y = alt.Y(
        "Value:Q",
        title=title,
        axis=alt.Axis(format="~%" if share else "~f", tickCount=5),
        scale=alt.Scale(zero=False),
    )
    spread = (
        base.mark_area(opacity=0.14) if len(lines) <= _MOST_BANDS else base.mark_rule(opacity=0.4)
    )
    causes = [(ticks[run], run, cause) for run, cause in marks.items()]
    changed = alt.Chart(pd.DataFrame(causes, columns=["tick", "Run", "Cause"])).encode(
        x, tooltip=["Run:N", "Cause:N"]
    )
    return alt.layer(
        base.mark_line(point=not many, strokeWidth=1.2 if many else 2).encode(y),
        spread.encode(y="Low:Q", y2="High:Q"),
        changed.mark_rule(color=GREY, strokeDash=[5, 3], strokeWidth=1.5),
        changed.mark_text(color=ORANGE, dy=-8, fontSize=12, limit=130).encode(
            text="Cause:N", y=alt.value(0)
        ),
    ).properties(height=380)
