"""A dashboard on loopback and a Chromium to drive it, for tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

JUDGECHECK = (sys.executable, "-m", "judgecheck_core")
# The headless shell is the same engine without a window's toolbars, and so opens a page sooner.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_IDLE = """() =>
    document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('[data-testid=stMain] :is(h1, [data-testid=stAlert])')
    && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]')"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def listening(
    command: Sequence[str], port: int, **environment: str
) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, env=os.environ | environment) as server:
        try:
            deadline = time.monotonic() + 180
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command} did not start")
                time.sleep(0.1)
            yield server
        finally:
            server.kill()


@contextmanager
def dashboard(workspace: Path, *arguments: str, **environment: str) -> Iterator[str]:
    port = free_port()
    command = [*JUDGECHECK, "app", "--port", str(port), "--workspace", str(workspace), *arguments]
    with listening(command, port, **environment):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's, or else the one from `playwright install chromium`."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


def settle(page: Page, pause: int = 250) -> None:
    """Wait until the script has run, and has stayed at rest."""
    for _ in range(2):
        page.wait_for_timeout(pause)
        page.wait_for_function(_IDLE, timeout=90_000)


def go_to(page: Page, title: str, pause: int = 250) -> None:
    page.get_by_test_id("stSidebarNavLink").get_by_text(title, exact=True).click()
    settle(page, pause)
