"""A figure over the runs."""

from collections.abc import Mapping, Sequence

import pandas as pd

from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts import GREY, ORANGE, PALETTE, Chart, deferred

_MOST_BANDS = 6


@deferred
def over_runs(
    lines: Mapping[str, Mapping[str, Interval]],
    runs: Sequence[str],
    marks: Mapping[str, str],
    title: str,
    share: bool,
) -> Chart:
    """`lines` is {name: {run: its figure}}, and `marks` is {run: the cause of its change}."""
    import altair as alt

    rows = [
        (name, run, each.point, each.low, each.high)
        for name, line in lines.items()
        for run, each in line.items()
        if each.point is not None
    ]
    frame = pd.DataFrame(rows, columns=["Name", "Run", "Value", "Low", "High"])
    axis = alt.Axis(
        labelAngle=-30 if len(runs) > 5 else 0, labelLimit=180, labelOverlap=len(runs) > 30
    )
    x = alt.X("Run:N", scale=alt.Scale(domain=list(runs)), title=None, axis=axis)
    palette = {"range": PALETTE} if len(lines) <= len(PALETTE) else {"scheme": "tableau20"}
    legend = (
        alt.Legend(
            title=None, orient="bottom", columns=4, symbolLimit=0, labelLimit=240, symbolOpacity=1
        )
        if len(lines) > 1
        else None
    )
    form = ".1%" if share else ".2f"
    base = alt.Chart(frame).encode(
        x,
        alt.Color("Name:N", scale=alt.Scale(domain=list(lines), **palette), legend=legend),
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
    changed = alt.Chart(pd.DataFrame(marks.items(), columns=["Run", "Cause"])).encode(
        x, tooltip=["Run:N", "Cause:N"]
    )
    return alt.layer(
        base.mark_line(point=True).encode(y),
        spread.encode(y="Low:Q", y2="High:Q"),
        changed.mark_rule(color=GREY, strokeDash=[5, 3], strokeWidth=1.5),
        changed.mark_text(color=ORANGE, dy=-8, fontSize=12, limit=130).encode(
            text="Cause:N", y=alt.value(0)
        ),
    ).properties(height=380)
