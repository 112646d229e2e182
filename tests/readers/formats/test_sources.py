"""Files and archives."""

import pytest

from judgecheck_core import InputError, load_panel
from judgecheck_core.model import limits
from tests.helpers.files import zipped


@pytest.mark.parametrize("name", ["p.zip", "p.xlsx", "p.eval"])
def test_an_archive_is_refused_by_its_unpacked_size(write, monkeypatch, name):
    monkeypatch.setattr(limits, "BYTES", 100_000)
    with pytest.raises(InputError, match="once unpacked"):
        load_panel(write(name, zipped({"p.csv": "0" * 1_000_000})))
