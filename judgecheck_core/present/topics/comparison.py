"""Two runs side by side."""

import pandas as pd

from judgecheck_core.analysis.sections.comparison import Comparison
from judgecheck_core.present.formats import span, table


def comparison_rows(compared: Comparison) -> pd.DataFrame:
    rows = [
        {
            "Figure": shift.figure,
            "Rater": shift.rater or "(the panel)",
            "Before": shift.before,
            "After": shift.after,
            "Change": shift.change.point,
            "95% interval": span(shift.change),
            "Clear of zero": "yes" if shift.clear else "no",
        }
        for shift in compared.shifts
    ]
    return table(rows)
