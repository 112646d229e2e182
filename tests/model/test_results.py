"""The result types."""

import pytest

from judgecheck_core.model.results import band


@pytest.mark.parametrize(
    ("kappa", "name"),
    [
        (0.199, "poor"),
        (0.2, "fair"),
        (0.4, "moderate"),
        (0.599, "moderate"),
        (0.6, "substantial"),
        (0.8, "near perfect"),
        (None, "undefined"),
    ],
)
def test_bands(kappa, name):
    assert band(kappa) == name
