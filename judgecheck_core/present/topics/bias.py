"""What sways a judge besides the answer, and how steady and well calibrated it is."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import TypeVar

import pandas as pd

from judgecheck_core.analysis.sections.bias import length, position, probes, self_preference
from judgecheck_core.analysis.sections.calibration import calibration
from judgecheck_core.analysis.sections.retest import Retest, retest
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Interval, Probe, Unavailable, available, needed
from judgecheck_core.present.blocks import Block, Topic, tables_of
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.curves import reliability
from judgecheck_core.present.charts.rows import forest
from judgecheck_core.present.formats import UNDEFINED, listed, percent, span, table
from judgecheck_core.present.topics.people import one_judge_beside_people

T = TypeVar("T")
_OFTEN = 0.1


def _worst_first(figures: Mapping[str, Interval], clear_of: float | None = None) -> list[str]:
    """With `clear_of`, only the raters whose whole interval lies above it."""
    found = (n for n, each in figures.items() if clear_of is None or (each.low or 0) > clear_of)
    return sorted(found, key=lambda name: -(figures[name].point or 0))


def _also(others: list[str], verb: str, what: str) -> str:
    return f" {listed(others, 3)} also {verb}{'s' * (len(others) == 1)} {what}." if others else ""


def bias_sentences(analysis: Analysis, raters: Collection[str] = ()) -> list[str]:
    """One for each kind of bias that is clear of its interval, naming the worst rater first.

    Self-preference leads, since it can decide a ranking. With `raters`, only theirs count.
    """

    def of(section: Mapping[str, T] | Unavailable) -> dict[str, T]:
        return {n: each for n, each in (available(section) or {}).items() if n in (raters or [n])}

    said, swaps = [], of(position(analysis))
    if names := _worst_first({n: each.interval for n, each in swaps.items()}, _OFTEN):
        said.append(
            f"{names[0]} changes {percent(swaps[names[0]].inconsistency)} of its verdicts when the "
            f"answers swap places.{_also(names[1:], 'change', f'over {_OFTEN:.0%}')}"
        )
    lengths = of(length(analysis))
    if names := _worst_first({n: each.excess for n, each in lengths.items()}, 0):
        reference = "the truth does" if analysis.view.panel.truth else "the people do"
        prefer = "prefers" if len(names) == 1 else "prefer"
        said.append(f"{listed(names, 3)} {prefer} the longer answer more often than {reference}.")
    own = of(self_preference(analysis))
    if names := _worst_first({n: each.excess for n, each in own.items()}, 0):
        said.insert(
            0,
            f"{names[0]} favours answers by {own[names[0]].system}, its own model."
            + _also(names[1:], "favour", "answers by the same model"),
        )
    moved: dict[str, dict[str, Interval]] = {}
    for name, tried in of(probes(analysis)).items():
        for probe, each in tried.items():
            if each.found:
                moved.setdefault(probe, {})[name] = each.changed
    return said + [
        f"{listed(_worst_first(by), 3)} {'is' if len(by) == 1 else 'are'} moved by the "
        f"{probe} probe."
        for probe, by in moved.items()
    ]


def position_table(analysis: Analysis) -> pd.DataFrame:
    by_rater = needed(position(analysis))
    rows = [
        {
            "Rater": name,
            "Changed": each.inconsistency,
            "95% interval": span(each.interval, True),
            "First slot won twice": each.first_both,
            "Second slot won twice": each.second_both,
            "Changes favouring the first": span(each.first_slot_share, True),
            "Pairs": each.n,
        }
        for name in _worst_first({n: each.interval for n, each in by_rater.items()})
        for each in [by_rater[name]]
    ]
    return table(rows, ["Changed"])


def length_table(analysis: Analysis) -> pd.DataFrame:
    by_rater = needed(length(analysis))
    rows = [
        {
            "Rater": name,
            "Picks the longer": each.prefers_longer,
            "The truth does": each.truth_prefers_longer,
            "Excess": each.excess.point,
            "95% interval": span(each.excess, True),
            "Pairs": each.excess.n,
        }
        for name in _worst_first({n: each.excess for n, each in by_rater.items()})
        for each in [by_rater[name]]
    ]
    return table(rows, ["Picks the longer", "The truth does", "Excess"])


def self_preference_table(analysis: Analysis) -> pd.DataFrame:
    by_rater = needed(self_preference(analysis))
    rows = [
        {
            "Rater": name,
            "Own model": each.system,
            "Excess": each.excess.point,
            "95% interval": span(each.excess, True),
            "Items": each.excess.n,
        }
        for name in _worst_first({n: each.excess for n, each in by_rater.items()})
        for each in [by_rater[name]]
    ]
    return table(rows, ["Excess"])


def retest_table(analysis: Analysis) -> pd.DataFrame:
    by_rater = needed(retest(analysis))
    rows = [
        {
            "Rater": name,
            "Same label": each.agreement,
            "Kappa": each.kappa,
            "95% interval": span(each.interval),
            "Items": each.n,
        }
        for name, each in by_rater.items()
    ]
    return table(rows, ["Same label"])


def changed_labels(by_rater: Mapping[str, Retest]) -> pd.DataFrame:
    return table(
        [
            {"Rater": name, "Item": change.item, "First": change.first, "Second": change.second}
            for name, each in by_rater.items()
            for change in each.changed or ()
        ]
    )


def calibration_table(analysis: Analysis) -> pd.DataFrame:
    by_rater = needed(calibration(analysis))
    rows = [
        {
            "Rater": name,
            "Calibration error": each.ece,
            "Brier score": each.brier,
            "Items": each.n,
            "Note": each.reason or "",
        }
        for name, each in by_rater.items()
    ]
    return table(rows)


def probe_rows(by_rater: Mapping[str, Mapping[str, Probe]]) -> pd.DataFrame:
    rows = [
        {
            "Rater": name,
            "Probe": probe,
            "Changed": each.changed.point,
            "95% interval": span(each.changed, True),
            "Above a plain repeat": span(each.excess, True),
            "Net gain": each.gain.point if each.gain else None,
            "Bias": {True: "found", False: "not found", None: UNDEFINED}[each.found],
            "Items": each.changed.n,
        }
        for name, own in by_rater.items()
        for probe, each in own.items()
    ]
    return table(rows, ["Changed", "Net gain"])


def changed_label_table(analysis: Analysis) -> pd.DataFrame:
    return changed_labels({} if analysis.settings.no_items else needed(retest(analysis)))


def probe_table(analysis: Analysis) -> pd.DataFrame:
    return probe_rows(needed(probes(analysis)))


def position_chart(analysis: Analysis) -> Chart:
    changed = {name: each.interval for name, each in needed(position(analysis)).items()}
    ranked = {name: changed[name] for name in _worst_first(changed)}
    return forest(ranked, "Verdicts that change with the order", share=True)


def calibration_chart(analysis: Analysis) -> Chart | None:
    by_rater = needed(calibration(analysis))
    return reliability(by_rater) if any(each.bins for each in by_rater.values()) else None


_TABLES = {
    ("position", "Position"): position_table,
    ("length", "Length"): length_table,
    ("self_preference", "Self-preference"): self_preference_table,
    ("retest", "Retest"): retest_table,
    ("changed_labels", "Changed labels"): changed_label_table,
    ("calibration", "Calibration"): calibration_table,
    ("probes", "Probes"): probe_table,
}


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    if frames := tables_of(analysis, {caption: make for (_, caption), make in _TABLES.items()}):
        points, chart = tuple(bias_sentences(analysis)), partial(calibration_chart, analysis)
        yield Block("Bias and calibration", "", points, frames, chart)


TOPIC = Topic(
    _blocks,
    tables={name: make for (name, _), make in _TABLES.items()},
    charts={"position": position_chart, "calibration": calibration_chart},
    leads=one_judge_beside_people,
)
