"""Input that is too large."""

import pytest

from judgecheck_core import InputError, load_panel
from judgecheck_core.model import limits
from tests.helpers.files import LAYOUTS


@pytest.mark.parametrize(
    ("limit", "value"),
    [("RATERS", 1), ("RATINGS", 6), ("LABELS", 1), ("GRID_CELLS", 7), ("BYTES", 50)],
)
def test_limits_are_enforced(write, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"the limit is {value}"):
        load_panel(write("p.csv", LAYOUTS["long.csv"]))
