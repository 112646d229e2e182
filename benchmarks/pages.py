"""Page switches in Chromium, beside a release: `python -m benchmarks.pages PATH/TO/CHECKOUT`"""

import re
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.speed import ROOT, released_checkout, write_panel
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
# Enough for every figure against the truth.
_LABELS = 40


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


def after_one_label(page: Page) -> float:
    page.bring_to_front()
    go_to(page, "Review")
    page.keyboard.press("1")
    settle(page)
    return switch(page, "Overview")


def show(name: str, rounds: list[list[float]]) -> None:
    ours, released = map(median, zip(*rounds, strict=True))
    print(f"| {name} | {ours:.2f} s | {released:.2f} s | {ours / released:.2f} |", flush=True)


def main() -> None:
    checkouts = ROOT, released_checkout(sys.argv[1])
    print("| Page | Ours | Released | Ratio |\n|---|---|---|---|")
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        browser = stack.enter_context(chromium())
        write_panel(large := scratch / "large", 5, 50_000, as_csv=True)
        (large / "truth.csv").unlink()
        paths = [str(large), *(str(SHARED / "panels" / name) for name in PANELS)]
        addresses = [
            stack.enter_context(
                dashboard(scratch / str(n), *paths, PYTHONPATH=str(each), PYTHONSAFEPATH="1")
            )
            for n, each in enumerate(checkouts)
        ]
        pages = [browser.new_page(viewport={"width": 1280, "height": 800}) for _ in addresses]

        def open_panel(place: int) -> None:
            for page, address in zip(pages, addresses, strict=True):
                page.goto(f"{address}/?panel=path:{place}")
                settle(page)

        open_panel(0)
        for page in pages:
            page.bring_to_front()
            go_to(page, "Review")
            page.get_by_role("button", name="Start the review").click()
            for number in range(_LABELS):
                settle(page)
                page.keyboard.press("12"[number % 2])
            settle(page)
            go_to(page, "Overview")
        rounds = [[after_one_label(page) for page in pages] for _ in range(5)]
        show("Overview after a label, 50,000 items", rounds)

        for place, name in enumerate(PANELS, 1):
            open_panel(place)
            # The first round computes the figures.
            _, *tours = [{t: [switch(p, t) for p in pages] for t in PAGES} for _ in range(6)]
            for title in PAGES:
                show(f"{title}, {name}", [each[title] for each in tours])


if __name__ == "__main__":
    main()
