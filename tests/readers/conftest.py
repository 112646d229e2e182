import pytest

from judgecheck_core import load_panel


@pytest.fixture
def export(shared):
    return lambda name, **options: load_panel(shared / "exports" / name, **options)
