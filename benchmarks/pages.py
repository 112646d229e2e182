"""Page switches in Chromium, beside a release: `python -m benchmarks.pages PATH/TO/CHECKOUT`"""

import re
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.speed import ROOT, released_checkout
from scripts.browser import chromium, dashboard, go_to, settle
from scripts.shared_data import SHARED

PAGES = {
    "Agreement": "Agreement",
    "Independence": "Independence",
    "Uncertainty": "Uncertainty",
    "Raters": "Raters",
    "Advice": "Advice",
    "Overview": "Overview|Can this panel",
}


PANELS = ("code-review-7", "trec-relevance")


def switch(page: Page, title: str) -> float:
    """From the click until the new page has run and its elements are in place."""
    page.bring_to_front()
    start = time.perf_counter()
    go_to(page, title, pause=0)
    page.locator("h1", has_text=re.compile(PAGES[title])).wait_for()
    settle(page, pause=0)
    seconds = time.perf_counter() - start
    settle(page)
    return seconds


def main() -> None:
    checkouts = ROOT, released_checkout(sys.argv[1])
    paths = [str(SHARED / "panels" / name) for name in PANELS]
    rows: dict[str, list[str]] = {title: [] for title in PAGES}
    with ExitStack() as stack:
        scratch, browser = (
            Path(stack.enter_context(tempfile.TemporaryDirectory())),
            stack.enter_context(chromium()),
        )
        addresses = [
            stack.enter_context(
                dashboard(scratch / str(n), *paths, PYTHONPATH=str(each), PYTHONSAFEPATH="1")
            )
            for n, each in enumerate(checkouts)
        ]
        for place in range(len(paths)):
            pages = [browser.new_page(viewport={"width": 1280, "height": 800}) for _ in addresses]
            for page, address in zip(pages, addresses, strict=True):
                page.goto(f"{address}/?panel=path:{place}")
                settle(page)
            # The first round computes the figures.
            rounds = [
                {title: [switch(page, title) for page in pages] for title in PAGES}
                for _ in range(6)
            ][1:]
            for title, row in rows.items():
                ours, released = (median(each[title][side] for each in rounds) for side in (0, 1))
                row += [f"{ours:.2f} s", f"{ours / released:.2f}"]
            for page in pages:
                page.close()
    print(
        "| Page | " + " | ".join(f"{name} | Ratio" for name in PANELS) + " |\n" + "|---" * 5 + "|"
    )
    for title, row in rows.items():
        print(f"| {title} | {' | '.join(row)} |")


if __name__ == "__main__":
    main()
