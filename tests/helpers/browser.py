"""What a person does in the browser."""

import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from judgecheck_core.ui.registry import PAGES
from scripts.browser import free_port, go_to, listening, settle
from tests.helpers.paths import ROOT

TOKEN = "an-owner-token-for-these-tests"


def upload(page, files):
    go_to(page, "Load")
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.get_by_role("radio", name="Add to this panel")).to_be_attached()
    settle(page)


def download(page, label):
    settle(page)
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return Path(started.value.path()).read_bytes()


def click(page, text):
    page.get_by_test_id("stMain").get_by_text(text, exact=True).first.click()
    settle(page)


def tour(page):
    for title in PAGES:
        go_to(page, title)
        expect(page.get_by_test_id("stException")).to_have_count(0)
        yield title


def item_on(page):
    return page.get_by_test_id("stMain").locator("h3").first.inner_text()


def answer(page, key):
    """Reads the item as a person would, presses its key, and waits for the page to move on."""
    item = item_on(page)
    page.wait_for_timeout(300)
    page.keyboard.press(key)
    expect(page.get_by_text(f"Saved: {item} as")).to_be_visible()
    settle(page, 20)
    return item


@contextmanager
def streamlit_run(workspace):
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(ROOT / "app.py"),
        f"--server.port={port}",
        "--server.headless=true",
    ]
    with listening(command, port, JUDGECHECK_WORKSPACE=str(workspace)) as server:
        yield f"http://127.0.0.1:{port}", server
