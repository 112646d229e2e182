"""Which function takes which option."""

import pytest

from judgecheck_core import InputError, build_report, load_panel
from tests.helpers.files import RATERS


def test_reading_options_belong_to_load_panel():
    with pytest.raises(InputError, match="give scale to load_panel"):
        build_report(load_panel(RATERS), scale="ordinal")
