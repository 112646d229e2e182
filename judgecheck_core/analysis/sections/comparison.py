"""Two runs of a panel on the same items, with paired intervals on the differences."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.sections.agreement import gated_coefficients
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.arrays import figure
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval
from judgecheck_core.stats.sums import Statistic, difference, share


@dataclass(frozen=True)
class Shift:
    figure: str
    rater: str | None
    before: float | None
    after: float | None
    change: Interval

    @property
    def clear(self) -> bool:
        return self.change.low is not None and not self.change.holds(0)


@dataclass(frozen=True)
class Comparison:
    items: int
    items_left_out: int
    shifts: tuple[Shift, ...]


def compare(first: Analysis, second: Analysis) -> Comparison:
    """Accuracy is against the first run's truth."""
    shared = first.panel.items.intersection(second.panel.items).sort_values()
    if shared.empty:
        raise InputError("The two runs have no item id in common, so they cannot be paired.")
    before, after = (
        Analysis(run.view.uploaded.with_items(run.panel.items.get_indexer(shared)), run.settings)
        for run in (first, second)
    )
    shifts = []
    for name, rater, old, new, weighted in _figures(before, after):
        weights = before.view.weights if weighted else None
        change = before.view.resampler.interval(difference(new, old), weights)
        was, now = figure(old.estimate(weights)), figure(new.estimate(weights))
        shifts.append(Shift(name, rater, was, now, change))
    left_out = len(first.panel.items) + len(second.panel.items) - 2 * len(shared)
    return Comparison(len(shared), left_out, tuple(shifts))


def _figures(
    before: Analysis, after: Analysis
) -> Iterator[tuple[str, str | None, Statistic, Statistic, bool]]:
    old, new = gated_coefficients(before), gated_coefficients(after)
    yield "Krippendorff's alpha", None, old.alpha, new.alpha, False
    if old.fleiss and new.fleiss:
        yield "Fleiss' kappa", None, old.fleiss, new.fleiss, False
    was, now = before.view.votes, after.view.votes
    if was is None or now is None:
        return
    truth = None if was.truth is None else _spelt(was)[was.truth.codes]
    for rater in (name for name in was.rater_names if name in now.rater_names):
        a, b = (_spelt(each)[each.grid[:, each.rater_names.index(rater)]] for each in (was, now))
        both = (a != "") & (b != "")
        if truth is not None:
            known = both & (truth != "")
            yield "Accuracy", rater, share(a == truth, known), share(b == truth, known), True
        if was.positive is not None:
            positive = was.positive.casefold()
            rates = share(a == positive, both), share(b == positive, both)
            yield f"Share labelled {was.positive}", rater, *rates, False


def _spelt(panel: Panel) -> "np.ndarray":
    """Labels by code, since the two runs' codes may differ. MISSING is ""."""
    return np.array([*(label.casefold() for label in panel.labels), ""])
