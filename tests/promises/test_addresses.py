"""Bookmarks, and paths that the manual gave, still lead somewhere."""

import pytest

from tests.helpers.app import start
from tests.helpers.paths import ROOT
from tests.helpers.released import surface


def test_every_page_keeps_its_address():
    pages = start().session_state["pages"].values()
    # The page at the root has an empty address of its own.
    assert [page.title for page in pages if not page.url_path] == ["Overview"]
    assert set(surface()["pages"]) <= {page.url_path or "overview" for page in pages}


@pytest.mark.parametrize(
    "path", ["report.schema.json", "judging/rubric.md", "judging/fake_judges.toml"]
)
def test_documented_files_stay_where_they_were(path):
    assert (ROOT / "judgecheck_core" / path).read_text(encoding="utf-8").strip()
