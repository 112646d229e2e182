"""The dashboard in Chromium, on servers bound to loopback."""

import pytest
from playwright.sync_api import Error, expect

from scripts.browser import chromium, settle
from tests.helpers.skipping import skip_or_fail

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    try:
        with chromium() as running:
            yield running
    except Error as error:
        skip_or_fail(f"Chromium did not start: {error.message.splitlines()[0]}")


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor, who must meet no traceback and fetch nothing outside."""
    pages, faults = [], []

    def open_page(address, **context):
        page = browser.new_context(viewport={"width": 1280, "height": 800}, **context).new_page()
        own = ("/".join(address.split("/")[:3]) + "/", "blob:", "data:")
        page.on(
            "request", lambda request: request.url.startswith(own) or faults.append(request.url)
        )
        page.on(
            "console",
            lambda said: "Content Security Policy" in said.text and faults.append(said.text),
        )
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        pages.append(page)
        page.goto(address)
        if address.startswith("http"):
            settle(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert faults == []
