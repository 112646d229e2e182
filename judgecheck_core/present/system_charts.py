"""The charts of the systems under test."""

from collections.abc import Mapping

import pandas as pd

from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts import BLUE, DIVERGING, ORANGE, Chart, deferred, name_axis


@deferred
def standings(
    judged: Mapping[str, float | None], true: Mapping[str, Interval], title: str, share: bool
) -> Chart:
    import altair as alt

    rows = [(name, "By the judges", value, None, None) for name, value in judged.items()]
    frame = pd.DataFrame(
        [*rows, *((name, "Corrected", i.point, i.low, i.high) for name, i in true.items())],
        columns=["System", "Score", "Value", "Low", "High"],
    ).dropna(subset="Value")
    kinds = slice(0 if "Corrected" in set(frame["Score"]) else 1, None)
    domain = ["Corrected", "By the judges"][kinds]
    colours = alt.Scale(domain=domain, range=[BLUE, ORANGE][kinds])
    shapes = alt.Scale(domain=domain, range=["circle", "diamond"][kinds])
    form = ".1%" if share else ".2f"
    base = alt.Chart(frame).encode(
        alt.Y("System:N", sort=list(judged), title=None, axis=name_axis(260)),
        alt.Color("Score:N", scale=colours, title=None),
        tooltip=[
            "System:N",
            "Score:N",
            *(alt.Tooltip(f"{n}:Q", format=form) for n in ("Value", "Low", "High")),
        ],
    )
    axis = alt.Axis(format="~%" if share else "~f", tickCount=6)
    x = alt.X("Value:Q", title=title, axis=axis, scale=alt.Scale(zero=False, padding=12))
    return alt.layer(
        base.mark_point(size=90, filled=True, opacity=1).encode(
            x, alt.Shape("Score:N", scale=shapes, title=None)
        ),
        base.mark_rule(strokeWidth=2).encode(x="Low:Q", x2="High:Q"),
    ).properties(height=alt.Step(30 if len(judged) <= 14 else 18))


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
    base = alt.Chart(frame).encode(
        alt.X("System:N", sort=None, title=None, axis=name_axis(labelAngle=-30)),
        alt.Y("Judge:N", sort=None, title=None, axis=name_axis()),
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
    return alt.layer(
        base.mark_rect(cornerRadius=2).encode(
            alt.Color("Overrated:Q", scale=scale, legend=alt.Legend(format=form))
        ),
        base.mark_text(color="#14181d")
        .encode(alt.Text("Overrated:Q", format=form))
        .transform_filter("datum.clear"),
    ).properties(height=alt.Step(30))
