"""Charts of one figure against another."""

from collections.abc import Mapping, Sequence

import pandas as pd

from judgecheck_core.analysis.sections.calibration import Calibration
from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts.base import BLUE, GREY, PALETTE, Chart, deferred, noted
from judgecheck_core.present.charts.names import notable, short_names


@deferred
def reliability(by_rater: Mapping[str, Calibration]) -> Chart:
    import altair as alt

    errors = {name: each.ece if each.bins else None for name, each in by_rater.items()}
    names, note = notable(errors, "calibration error", len(PALETTE))
    short = short_names(name for name in names if by_rater[name].bins)
    lacking = len(names) - len(short)
    rows = [
        (short[name], name, each.confidence, each.accuracy, each.n)
        for name in short
        for each in by_rater[name].bins
    ]
    keys, legend = (
        list(short.values()),
        alt.Legend(title=None, orient="right", labelLimit=0, symbolOpacity=1),
    )
    unit, axis = alt.Scale(domain=[0, 1]), alt.Axis(format=".0%", tickCount=5)
    base = alt.Chart(
        pd.DataFrame(rows, columns=["key", "Rater", "Confidence", "Accuracy", "Items"])
    ).encode(
        alt.X("Confidence:Q", scale=unit, axis=axis, title="Stated confidence"),
        alt.Y("Accuracy:Q", scale=unit, axis=axis, title="Share right"),
        alt.Color("key:N", scale=alt.Scale(domain=keys, range=PALETTE), legend=legend),
        tooltip=[
            "Rater:N",
            *(alt.Tooltip(f"{n}:Q", format=".0%") for n in ("Confidence", "Accuracy")),
            "Items:Q",
        ],
    )
    ideal = alt.Chart(pd.DataFrame({"Confidence": [0, 1], "Accuracy": [0, 1]}))
    lines = alt.layer(
        base.mark_line(opacity=0.5),
        base.mark_circle(opacity=0.9).encode(
            alt.Size("Items:Q", legend=None, scale=alt.Scale(range=[25, 300]))
        ),
        ideal.mark_line(color=GREY, strokeDash=[5, 3]).encode(x="Confidence:Q", y="Accuracy:Q"),
    ).properties(height=380)
    return noted(
        lines, note, f"{lacking} of the raters have too little data for a line." * bool(lacking)
    )


@deferred
def narrowing(steps: Sequence[Interval], title: str) -> Chart:
    import altair as alt

    rows = [{"Items": s.n, "Value": s.point, "Low": s.low, "High": s.high} for s in steps]
    base = alt.Chart(pd.DataFrame(rows)).encode(
        alt.X("Items:Q", title="Items reviewed", axis=alt.Axis(tickMinStep=1))
    )
    y = alt.Y(
        "Value:Q",
        title=short_names([title])[title],
        axis=alt.Axis(format=".0%"),
        scale=alt.Scale(zero=False),
    )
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
    y = alt.Y(
        "Accuracy:Q", title="Accuracy on unseen items", axis=axis, scale=alt.Scale(zero=False)
    )
    tips = [alt.Tooltip(f"{name}:Q", format=".1%") for name in names]
    return alt.layer(
        base.mark_line(color=BLUE, point=True).encode(y, tooltip=tips),
        base.mark_area(color=BLUE, opacity=0.2).encode(y="Low:Q", y2="High:Q"),
    ).properties(height=240)
