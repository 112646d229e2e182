"""The runs inside one panel, whose items have a run or a date."""

from dataclasses import replace
from typing import TYPE_CHECKING

from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.panel import Panel
from judgecheck_core.readers.run_names import runs_among

if TYPE_CHECKING:
    from judgecheck_core.analysis.changes.results import Comparison

# Nobody has asked for this comparison, so it must be quick, and of runs that can show something.
_MOST_RUNS, _FEWEST_ITEMS = 30, 20


@once
def runs_within(analysis: Analysis) -> "Comparison | None":
    parts = analysis.criteria or {"": analysis}
    rows = {name: runs_among(part.panel.fields) for name, part in parts.items()}
    runs = max(rows.values(), key=len)
    if not 2 <= len(runs) <= _MOST_RUNS or min(map(len, runs.values())) < _FEWEST_ITEMS:
        return None

    def of_run(run: str) -> Analysis:
        if not analysis.criteria:
            return analysis.on_items(runs[run])
        own = {n: parts[n].panel.with_items(each[run]) for n, each in rows.items() if run in each}
        panel = replace(Panel.of_criteria(own), settings=analysis.panel.settings)
        return Analysis(panel, replace(analysis.settings, by=None))

    # Imported late, since most panels have no runs, and imports are most of a small report's time.
    from judgecheck_core.analysis.changes.comparison import compare

    try:
        return compare({run: of_run(run) for run in runs}, analysis.settings)
    except InputError:
        # The Changes page and the compare command say why.
        return None
