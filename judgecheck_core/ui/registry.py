"""The dashboard's pages, in order. The body of each is the script `pages/ADDRESS.py`."""

from typing import NamedTuple

from judgecheck_core.ui import options


class Page(NamedTuple):
    section: str
    address: str
    icon: str

    @property
    def path(self) -> str:
        return str(options.ROOT / "pages" / f"{self.address}.py")


PAGES = {
    "Overview": Page("", "overview", "dashboard"),
    "Load": Page("", "load", "upload_file"),
    "Agreement": Page("Diagnose", "agreement", "grid_on"),
    "Independence": Page("Diagnose", "independence", "hub"),
    "Uncertainty": Page("Diagnose", "uncertainty", "bar_chart"),
    "Raters": Page("Diagnose", "raters", "fact_check"),
    "People and bias": Page("Diagnose", "people", "balance"),
    "Systems": Page("Decide", "systems", "leaderboard"),
    "Changes": Page("Decide", "changes", "timeline"),
    "Advice": Page("Decide", "advice", "lightbulb"),
    "Review": Page("Act", "review", "rate_review"),
    "Run": Page("Act", "run", "play_circle"),
    "Report": Page("Share", "report", "download"),
}
