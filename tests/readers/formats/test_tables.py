"""A DataFrame's values as text."""

import pandas as pd
import pytest

from judgecheck_core.readers.formats.tables import from_frame


@pytest.mark.parametrize("height", [1, 9])
def test_values_are_spelt_alike_in_wide_and_tall_frames(height):
    row = {"a": 1, "b": 2.5, "c": True, "d": " x ", "e": None, "f": float("nan")}
    found = from_frame("p", pd.DataFrame([row] * height)).frame
    assert found.to_numpy().tolist() == [["1", "2.5", "true", "x", "", ""]] * height
