"""Charts of one figure against another, or over the runs."""

from collections.abc import Mapping, Sequence

from judgecheck_core.analysis.sections.calibration import Calibration
from judgecheck_core.model.results import Interval
from judgecheck_core.present.charts.base import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    Chart,
    Spec,
    amount,
    category,
    chart,
    ends,
    mark,
    on,
    tips_of_ends,
)
from judgecheck_core.present.charts.names import (
    legend_of,
    notable,
    short_names,
)

_MOST_BANDS = 6
_SHARES = {"format": ".0%", "tickCount": 5}
_ZERO_TO_ONE = {"domain": [0, 1]}
_BETWEEN_ENDS = {"y": amount("Low"), "y2": {"field": "High"}}


def reliability(by_rater: Mapping[str, Calibration]) -> Chart:
    errors = {name: each.ece if each.bins else None for name, each in by_rater.items()}
    names, note = notable(errors, "calibration error", len(PALETTE))
    short = short_names(name for name in names if by_rater[name].bins)
    rows = [
        {
            "key": key,
            "Rater": name,
            "Confidence": b.confidence,
            "Accuracy": b.accuracy,
            "Items": b.n,
        }
        for name, key in short.items()
        for b in by_rater[name].bins
    ]
    legend = {"title": None, "orient": "right", "labelLimit": 0, "symbolOpacity": 1}
    shares = [amount(name, format=".0%") for name in ("Confidence", "Accuracy")]
    shared = {
        "x": amount("Confidence", scale=_ZERO_TO_ONE, axis=_SHARES, title="Stated confidence"),
        "y": amount("Accuracy", scale=_ZERO_TO_ONE, axis=_SHARES, title="Share right"),
        "color": category(
            "key", scale={"domain": [*short.values()], "range": PALETTE}, legend=legend
        ),
        "tooltip": [category("Rater"), *shares, amount("Items")],
    }
    sized = shared | {"size": amount("Items", legend=None, scale={"range": [25, 300]})}
    diagonal = {"x": amount("Confidence"), "y": amount("Accuracy")}
    ideal = mark("line", diagonal, color=GREY, strokeDash=[5, 3])
    layers = [
        mark("line", shared, opacity=0.5),
        mark("circle", sized, opacity=0.9),
        on(({"Confidence": end, "Accuracy": end} for end in (0, 1)), ideal),
    ]
    lacking = len(names) - len(short)
    few = f"{lacking} of the raters have too little data for a line." * bool(lacking)
    return chart(rows, layers, 380, note, few)


def _band(rows: list[Spec], x: Spec, form: str, title: str, height: int) -> Chart:
    """A share and its interval along `x`, whose values are written in that `form`."""
    y = amount("Value", title=title, axis=_SHARES, scale={"zero": False})
    tips = [amount(x["field"], format=form), *tips_of_ends(".1%")]
    layers = [
        mark("line", {"x": x, "y": y, "tooltip": tips}, color=BLUE, point=True),
        mark("area", {"x": x, **_BETWEEN_ENDS}, color=BLUE, opacity=0.2),
    ]
    return chart(rows, layers, height)


def narrowing(steps: Sequence[Interval], title: str) -> Chart:
    x = amount("Items", title="Items reviewed", axis={"tickMinStep": 1})
    rows = [{"Items": each.n, **ends(each)} for each in steps]
    return _band(rows, x, ",", short_names([title])[title], 220)


def acceptance(by_share: Mapping[float, Interval]) -> Chart:
    x = amount("Accepted", title="Items accepted, surest first", axis=_SHARES, scale=_ZERO_TO_ONE)
    rows = [{"Accepted": share, **ends(each)} for share, each in by_share.items()]
    return _band(rows, x, ".1%", "Accuracy on unseen items", 240)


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
    many = len(lines) > len(PALETTE)
    coloured = short_names(
        [name for name in dict.fromkeys(notable) if name in lines][: len(PALETTE) - 1]
        if many
        else lines
    )
    rest, ticks = f"({len(lines) - len(coloured)} judges)", short_names(runs, 24)
    rows = [
        {
            "Name": name,
            "key": coloured.get(name, rest),
            "Run": run,
            "tick": ticks[run],
            **ends(each),
        }
        for name, line in sorted(lines.items(), key=lambda each: each[0] in coloured)
        for run, each in line.items()
        if each.point is not None
    ]
    axis = {"labelAngle": -30 * (len(runs) > 5), "labelLimit": 0, "labelOverlap": len(runs) > 30}
    x = category("tick", scale={"domain": list(ticks.values())}, title=None, axis=axis)
    names = [*coloured.values(), *[rest] * many]
    colours = {"domain": names, "range": [*PALETTE[: len(coloured)], GREY]}
    shared = {
        "x": x,
        "color": category(
            "key", scale=colours, legend=legend_of(names) if len(lines) > 1 else None
        ),
        "detail": category("Name"),
        "tooltip": [category("Name"), category("Run"), *tips_of_ends(".1%" if share else ".2f")],
    }
    values = {"format": "~%" if share else "~f", "tickCount": 5}
    y = amount("Value", title=title, axis=values, scale={"zero": False})
    spread, opacity = ("area", 0.14) if len(lines) <= _MOST_BANDS else ("rule", 0.4)
    causes = [{"tick": ticks[run], "Run": run, "Cause": cause} for run, cause in marks.items()]
    changed = {"x": x, "tooltip": [category("Run"), category("Cause")]}
    named = changed | {"text": category("Cause"), "y": {"value": 0}}
    layers = [
        mark("line", shared | {"y": y}, point=not many, strokeWidth=1.2 if many else 2),
        mark(spread, shared | _BETWEEN_ENDS, opacity=opacity),
        on(causes, mark("rule", changed, color=GREY, strokeDash=[5, 3], strokeWidth=1.5)),
        on(causes, mark("text", named, color=ORANGE, dy=-8, fontSize=12, limit=130)),
    ]
    return chart(rows, layers, 380)
