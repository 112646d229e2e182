"""The runs inside one panel, whose items have a run or a date."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.panel import Panel
from judgecheck_core.readers.run_names import runs_among

if TYPE_CHECKING:
    from judgecheck_core.analysis.changes.results import Comparison

# Nobody has asked for this comparison, so it must be quick, and of runs that can show something.
_MOST_RUNS, _FEWEST_ITEMS = 30, 20


@once
def rows_by_run(analysis: Analysis) -> dict[str, Ints]:
    return runs_among(analysis.panel.fields)


@once
def runs_within(analysis: Analysis) -> "Comparison | None":
    """A rubric is followed on the criteria that have enough items in every run."""
    parts = analysis.criteria or {"": analysis}
    rows = {name: rows_by_run(part) for name, part in parts.items()}
    runs = max(rows.values(), key=len)
    rows = {
        name: own
        for name, own in rows.items()
        if all(len(own.get(run, ())) >= _FEWEST_ITEMS for run in runs)
    }
    if not (rows and 2 <= len(runs) <= _MOST_RUNS):
        return None
    if not analysis.criteria:
        return compared({run: analysis.on_items(runs[run]) for run in runs}, analysis)
    settings = replace(analysis.settings, by=None)
    settings = settings if len(rows) == len(parts) else replace(settings, overall="none")

    def of_run(run: str) -> Analysis:
        own = {name: parts[name].panel.with_items(each[run]) for name, each in rows.items()}
        return Analysis(replace(Panel.of_criteria(own), settings=analysis.panel.settings), settings)

    return compared({run: of_run(run) for run in runs}, analysis)


def compared(runs: Mapping[str, Analysis], whole: Analysis) -> "Comparison | None":
    # Imported late, since most panels have no runs, and imports are most of a small report's time.
    from judgecheck_core.analysis.changes.comparison import compare

    accepted = tuple(each for each in whole.settings.accept_change if each in runs)
    try:
        return compare(runs, replace(whole.settings, accept_change=accepted))
    except InputError:
        # The Changes page and the compare command say why.
        return None
