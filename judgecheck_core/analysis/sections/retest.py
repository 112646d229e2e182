"""A rater against itself: repeats, or two passes in separate files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.sections.pairs import kappa_on_scale
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.arrays import MISSING, Ints
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.stats.cohen import Crosstab

_PASS = re.compile(r"(.*?)[\W_]*(?:pass|run|round)[\W_]*([12])", re.IGNORECASE)


@dataclass(frozen=True)
class Change:
    """An item that a rater labelled differently the second time."""

    item: str
    """Its id."""
    first: str
    """The first label."""
    second: str
    """The second label."""


@dataclass(frozen=True)
class Retest:
    """A rater against its own second pass."""

    raters: tuple[str, ...]
    """The rater, or the two names under which its passes were read."""
    n: int
    """The items that it labelled twice."""
    agreement: float
    """How often both labels are the same."""
    kappa: float | None
    """That agreement beyond chance; quadratic on an ordered scale."""
    interval: Interval
    """The interval of `kappa`."""
    confusion: dict[str, dict[str, float]]
    """`{first label: {second label: items}}`."""
    changed: tuple[Change, ...] | None = None
    """The items whose label changed."""
    reason: str | None = None
    """Why a figure here is None."""


@once
def retest(analysis: Analysis) -> dict[str, Retest] | Unavailable:
    """For each rater that was asked twice: how well it agrees with itself."""
    view = analysis.view
    panel, found = view.decided(view.everyone), {}
    for name, raters, first, second in _passes(panel):
        table = Crosstab(first, second, len(panel.labels))
        if not table.n:
            continue
        interval = view.resampler.interval(kappa_on_scale(table, panel))
        found[name] = Retest(
            raters,
            table.n,
            float(table.agreement()),
            interval.point,
            interval,
            {} if panel.continuous else table.by_label(panel.labels),
            tuple(
                Change(panel.items[row], panel.labels[first[row]], panel.labels[second[row]])
                for row in np.flatnonzero(table.shared & (first != second)).tolist()
            ),
            "one label throughout" if interval.point is None else None,
        )
    return found or Unavailable(
        "a second label from the same rater (a repeat column, or two passes)"
    )


def _passes(panel: Panel) -> Iterator[tuple[str, tuple[str, ...], Ints, Ints]]:
    again = panel.details[(panel.details["repeat"] == 1) & ~panel.details["swapped"]]
    for rater in np.unique(again["rater"]):
        own, second = again[again["rater"] == rater], np.full(len(panel.items), MISSING)
        second[own["item"]] = own["label"]
        yield panel.rater_names[rater], (panel.rater_names[rater],), panel.grid[:, rater], second
    passes = {
        m.groups(): n for n, name in enumerate(panel.rater_names) if (m := _PASS.fullmatch(name))
    }
    for (name, number), one in passes.items():
        if number == "1" and (two := passes.get((name, "2"))) is not None:
            raters = panel.rater_names[one], panel.rater_names[two]
            yield name or "passes", raters, panel.grid[:, one], panel.grid[:, two]
