import json

import pytest

from judgecheck_core import load_panel


@pytest.fixture
def load(write):
    return lambda content, **options: load_panel(write("x.json", json.dumps(content)), **options)
