"""Charts with a row for each name. Given the same names, their rows line up."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, Literal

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
    rule,
    tips_of_ends,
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
_BETWEEN_ENDS = {"x": amount("Low"), "x2": {"field": "High"}}


def _dots(shared: Spec, title: str, share: bool, **scale: Any) -> tuple[Spec, Spec]:
    """The encoding of each row's dot, and the layer of its interval."""
    x = amount("Value", title=title, axis=value_axis(share), scale=scale)
    return shared | {"x": x}, mark("rule", shared | _BETWEEN_ENDS, color=BLUE, strokeWidth=2)


def forest(
    intervals: Mapping[str, Interval],
    title: str,
    share: bool = False,
    reference: tuple[str, Interval] | None = None,
    always: Collection[str] = (),
) -> Chart:
    """A dot and its interval for each name, against an optional reference band.

    Where there are too many, those named in `always` are shown besides the notable ones."""
    kept, note = notable({n: each.point for n, each in intervals.items() if n not in always})
    short = short_names(name for name in intervals if name in always or name in kept)
    rows = [
        {"row": short[name], "Name": name, **ends(intervals[name]), "Items": intervals[name].n}
        for name in short
    ]
    y = name_channel("row", short.values())
    tips = [category("Name"), *tips_of_ends(".1%" if share else ".3f"), amount("Items")]
    dots, spans = _dots({"y": y, "tooltip": tips}, title, share, zero=False, padding=12)
    layers = [mark("circle", dots, size=80, color=BLUE, opacity=1), spans]
    if empty := [row for row in rows if row["Value"] is None]:
        said = {"y": y, "x": {"value": 6}, "text": {"value": "no figure"}, "tooltip": tips[0]}
        layers.append(on(empty, mark("text", said, color=GREY, align="left")))
    if reference and (at := reference[1].point) is not None:
        band = mark("rect", _BETWEEN_ENDS, color=ORANGE, opacity=0.13)
        layers += [on([ends(reference[1])], band), *rule(at, reference[0], ORANGE)]
    return chart([row for row in rows if row not in empty], layers, row_height(len(rows)), note)


def mistakes(
    pairs: Mapping[str, tuple[Interval, Interval]],
    kinds: tuple[str, str],
    title: str,
    legend: Literal["top", "bottom"] = "top",
) -> Chart:
    """Two shares for each name, one above the other."""
    short = short_names(pairs)
    rows = [
        {"row": short[name], "Name": name, "Mistake": kind, **ends(each), "Items": each.n}
        for name, both in pairs.items()
        for kind, each in zip(kinds, both, strict=True)
    ]
    shared = {
        "y": name_channel("row", short.values()),
        "yOffset": category("Mistake", scale={"domain": list(kinds), "paddingOuter": 0.2}),
        "color": category(
            "Mistake",
            scale={"domain": list(kinds), "range": [ORANGE, BLUE]},
            legend={"title": None, "orient": legend, "labelLimit": 300},
        ),
        "tooltip": [category("Name"), category("Mistake"), *tips_of_ends(".1%"), amount("Items")],
    }
    dots, spans = _dots(shared, title, True)
    layers = [mark("circle", dots, size=55, opacity=1), spans]
    return chart(rows, layers, row_height(len(pairs)) | {"for": "position"})


def standings(
    scores: Mapping[str, Interval],
    judged: Mapping[str, float | None] | None,
    title: str,
    share: bool,
) -> Chart:
    """The systems' scores. Without `judged`, they are themselves the judges'."""
    names, note = notable({name: each.point for name, each in scores.items()})
    short, shown = short_names(names), slice(0 if judged else 1, None)
    kinds = ["Corrected", "By the judges"][shown]
    opinions = {name: Interval(value, None, None, 0) for name, value in (judged or {}).items()}
    rows = [
        {"row": short[name], "System": name, "Score": kind, **ends(each)}
        for kind, own in ((kinds[-1], opinions), (kinds[0], scores))
        for name, each in own.items()
        if name in short and each.point is not None
    ]
    colours = {"domain": kinds, "range": [BLUE, ORANGE][shown]}
    shared = {
        "y": name_channel("row", short.values()),
        "color": category("Score", scale=colours, title=None, legend=legend_of(kinds)),
        "tooltip": [
            category("System"),
            category("Score"),
            *tips_of_ends(".1%" if share else ".2f"),
        ],
    }
    dots, spans = _dots(shared, title, share, zero=False, padding=12)
    shapes = {"domain": kinds, "range": ["circle", "diamond"][shown]}
    dots["shape"] = category("Score", scale=shapes, title=None)
    layers = [mark("point", dots, size=90, filled=True, opacity=1), spans]
    return chart(rows, layers, row_height(len(names)), note)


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


def label_mix(
    distributions: Mapping[str, Mapping[str, int]],
    ordered: bool,
    accuracy: Mapping[str, float | None] | None = None,
) -> Chart:
    """With `accuracy`, it has the rows that `forest` gives those figures."""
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
    rows = [
        {"row": short[name], "Rater": name, "key": keys[g], "Label": g, "at": places[g], "Items": n}
        for (name, g), n in cells.items()
    ]
    colours = {"range": PALETTE} if len(keys) <= len(PALETTE) else {"scheme": "tableau20"}
    domain, titles = list(keys.values()), ["Share of its labels", *filter(None, [grouping])]
    bars = {
        "x": amount("Items", stack="normalize", title=titles, axis=value_axis(True, 4)),
        "y": name_channel("row", short.values()),
        "color": category(
            "key",
            type="ordinal" if ordered else "nominal",
            scale={"domain": domain, **({"scheme": "viridis"} if ordered else colours)},
            legend=legend_of(domain),
        ),
        "order": amount("at"),
        "tooltip": [category("Rater"), category("Label"), amount("Items")],
    }
    return chart(rows, [mark("bar", bars)], row_height(len(names)), note)
