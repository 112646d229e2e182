"""Every layout gives the same ratings."""

import pytest

from judgecheck_core import load_panel
from tests.helpers.files import LAYOUTS, WANT
from tests.helpers.panels import ratings


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts_agree(write, name):
    assert ratings(load_panel(write(name, LAYOUTS[name]))) == WANT
