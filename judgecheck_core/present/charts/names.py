"""Which names a chart shows, and how it writes them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count, takewhile
from typing import Any

from judgecheck_core.present.charts.base import Spec, category

MOST_RATERS = 60
LONGEST_NAME = 32


def short_names(names: Iterable[str], most: int = LONGEST_NAME) -> dict[str, str]:
    """Each name in at most `most` letters, and no two alike."""
    every = list(dict.fromkeys(names))
    short = {name: name for name in every if len(name) <= most}
    cuts = {name: _cuts(name, every, most) for name in every if name not in short}
    # A cut that could stand for two names is given to neither.
    claims, taken = Counter(cut for own in cuts.values() for cut in set(own)), set(short)
    for name, own in cuts.items():
        numbered = (f"{name[: most - len(str(n)) - 4]}… ({n})" for n in count(1))
        choices = chain((cut for cut in own if claims[cut] == 1), numbered)
        short[name] = next(cut for cut in choices if cut not in taken)
        taken.add(short[name])
    return {name: short[name] for name in every}


def _shared_start(a: str, b: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, a, b)))


def _cuts(name: str, every: Sequence[str], most: int) -> list[str]:
    """Both ends; the start; and the place where it parts from the name most like it."""
    head = most // 4
    parts = max((_shared_start(name, other) for other in every if other != name), default=0)
    start = max(head, parts - head)
    return [
        f"{name[:head]}…{name[head + 1 - most :]}",
        f"{name[: most - 1]}…",
        f"{name[:head]}…{name[start : start + most - head - 2]}…",
    ]


def notable(
    values: Mapping[str, float | None], by: str = "", most: int = MOST_RATERS
) -> tuple[list[str], str]:
    """The names to show, in their order, and a note if some are left out: the middle ones."""
    if len(values) <= most:
        return list(values), ""
    ranked = sorted((n for n in values if values[n] is not None), key=lambda n: values[n] or 0)
    if len(ranked) <= most:
        kept, which = set(ranked), "the others have no figure"
    else:
        half = most // 2
        kept = {*ranked[:half], *ranked[-half:]}
        which = f"the {half} highest and {half} lowest{by and f' by {by}'}"
    return [n for n in values if n in kept], f"{len(kept)} of {len(values):,} shown: {which}."


def name_channel(field: str, order: Iterable[str], **axis: Any) -> Spec:
    """An axis of names that are short already, so it cuts and skips none."""
    # Streamlit's theme would push the first name out of line with its row.
    whole = {"labelLimit": 0, "labelOverlap": False, "labelFlush": False}
    labels = {"ticks": False, "domain": False, "maxExtent": 400, "labelPadding": 6, **whole, **axis}
    return category(field, scale={"domain": list(order)}, title=None, axis=labels)


def legend_of(names: Sequence[str]) -> Spec:
    """Under the chart, in as many columns as fit half of the page."""
    columns = max(1, 42 // (max(map(len, names), default=0) + 5))
    whole = {"symbolLimit": 0, "labelLimit": 0, "symbolOpacity": 1}
    return {"title": None, "orient": "bottom", "columns": columns, "offset": 4, **whole}


def row_height(rows: int) -> Spec:
    return {"step": 28 if rows <= 14 else 17}
