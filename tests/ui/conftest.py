import pytest

from judgecheck_core.readers.formats.sources import read_paths
from judgecheck_core.ui import options
from tests.helpers.app import OWNER_TOKEN
from tests.helpers.paths import SAMPLES
from tests.helpers.reviews import planned


@pytest.fixture
def project(monkeypatch):
    monkeypatch.setenv(options.TOKEN, OWNER_TOKEN)
    return planned(options.workspace(), read_paths([SAMPLES / "no-truth"], {}))[0]
