"""Numbers and cells as they are shown."""

import csv
import io

import pandas as pd

from judgecheck_core import load_panel
from judgecheck_core.model.results import Interval
from judgecheck_core.present.formats import csv_bytes, percent, span
from tests.helpers.panels import ratings


def test_a_formula_stays_text_in_a_spreadsheet_and_reads_back(write):
    frame = pd.DataFrame({"item": ["@a", "-1", "'=b"], "rater": "+r", "label": "=1+1"})
    cells = list(csv.reader(io.StringIO(csv_bytes(frame).decode())))[1:]
    assert cells == [["'@a", "'+r", "'=1+1"], ["-1", "'+r", "'=1+1"], ["''=b", "'+r", "'=1+1"]]
    assert ratings(load_panel(write("p.csv", csv_bytes(frame)))) == set(
        frame.itertuples(index=False, name=None)
    )


def test_rounding_never_claims_all_or_none():
    assert [percent(share) for share in (0, 0.004, 0.5, 0.996, 1, None)] == [
        "0%",
        "0.4%",
        "50%",
        "99.6%",
        "100%",
        "–",
    ]


def test_a_narrow_interval_is_written_with_the_digits_that_tell_its_ends_apart():
    assert span(Interval(1, 0.9996, 1, 9000), share=True) == "99.96% to 100.00%"
    assert span(Interval(0.5, 0.498, 0.502, 9000)) == "0.498 to 0.502"
