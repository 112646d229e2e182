"""The runs inside one panel, whose items have a run or a date."""

from typing import TYPE_CHECKING

from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.run_names import runs_among

if TYPE_CHECKING:
    from judgecheck_core.analysis.changes.results import Comparison

# Nobody has asked for this comparison, so it must be quick, and of runs that can show something.
_MOST_RUNS, _FEWEST_ITEMS = 30, 20


@once
def runs_within(analysis: Analysis) -> "Comparison | None":
    runs = runs_among(analysis.panel.fields)
    if not 2 <= len(runs) <= _MOST_RUNS or min(map(len, runs.values())) < _FEWEST_ITEMS:
        return None
    # Imported late, since most panels have no runs, and imports are most of a small report's time.
    from judgecheck_core.analysis.changes.comparison import compare

    try:
        return compare(
            {name: analysis.on_items(rows) for name, rows in runs.items()}, analysis.settings
        )
    except InputError:
        # The Changes page and the compare command say why.
        return None
