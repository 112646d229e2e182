"""The dashboard in Chromium, on servers bound to loopback."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from judgecheck_core.readers.formats.sources import read_paths
from judgecheck_core.review.progress import sample_of
from judgecheck_core.ui.widgets import PAGES
from judgecheck_core.workspace.store import ANNOTATOR, Workspace
from scripts.browser import JUDGECHECK, chromium, dashboard, free_port, go_to, listening, settle
from tests.conftest import skip_or_fail
from tests.degenerate import DEGENERATE, MARKUP
from tests.helpers import ROOT, SAMPLES
from tests.test_review import planned

TOKEN = "an-owner-token-for-these-tests"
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


def upload(page, files):
    go_to(page, "Load")
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.get_by_role("radio", name="Add to this panel")).to_be_attached()
    settle(page)


def download(page, label):
    # While the page still runs, the button belongs to the last run, whose file is gone.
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


def test_a_real_panel_from_upload_to_report(visit, cli, shared, tmp_path):
    folder = shared / "panels/code-review-7"
    with dashboard(tmp_path) as address:
        page = visit(f"{address}/independence")
        expect(page.get_by_text("Against independent raters", exact=True)).to_be_visible()
        go_to(page, "Load")
        click(page, "A folder")
        page.locator("input[type=file]").first.set_input_files(folder)
        expect(page.get_by_text("23 items × 7 raters")).to_be_visible()
        assert len(list(tour(page))) == 11
        assert download(page, "JSON report").decode() == cli("report", folder, "--json").out

        go_to(page, "Agreement")
        page.locator("svg text", has_text="0.42").first.click(force=True)
        expect(
            page.get_by_text("claude and gpt differ on 7 of 23 items. Kappa is 0.42")
        ).to_be_visible()
        page.get_by_text("Abstentions as missing", exact=True).click()
        go_to(page, "Overview")
        expect(page.get_by_test_id("stMetricValue").first).to_have_text("0.05")
        go_to(page, "Report")
        assert (
            download(page, "JSON report").decode()
            == cli("report", folder, "--json", "--abstain-as", "missing").out
        )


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


def test_two_annotators_a_conflict_and_the_same_figures_on_the_command_line(
    visit, cli, write, tmp_path
):
    with dashboard(tmp_path, "--share", JUDGECHECK_OWNER_TOKEN=TOKEN) as address:
        owner = visit(f"{address}/review?token={TOKEN}&panel=sample:no-truth")
        owner.get_by_label("How many items can the team label?").fill("12")
        owner.keyboard.press("Enter")
        settle(owner)
        click(owner, "Start the review")
        click(owner, "Team")
        annotators = []
        for name in ("first", "second"):
            owner.get_by_label("Link for").fill(name)
            click(owner, "Make a link")
            annotators.append(visit(owner.locator("code").inner_text()))
        for turn in range(12):
            items = {
                answer(page, "12"[(turn + (turn == 5) * place) % 2])
                for place, page in enumerate(annotators)
            }
            assert len(items) == 1

        click(owner, "Results")
        expect(owner.get_by_text("1 conflict to settle")).to_be_visible()
        owner.get_by_role("button", name="pass").click()
        expect(owner.get_by_text("12 items settled.")).to_be_visible()
        truth = write("truth.json", download(owner, "truth.json"))
        owner.reload()
        settle(owner)
        go_to(owner, "Report")
        ran = cli("report", SAMPLES / "no-truth", "--truth", truth, "--json")
        assert download(owner, "JSON report").decode() == ran.out
        assert ran.json["validity"]["alder"]["n"] == 12


def test_no_page_opens_without_its_token(visit, tmp_path):
    project, _ = planned(Workspace(tmp_path), read_paths([SAMPLES / "no-truth"], {}))
    token = project.add_link(ANNOTATOR, "first")
    with dashboard(tmp_path, "--share") as address:
        page = visit(f"{address}/report")
        for _, name, _ in PAGES.values():
            for query, words in (
                ("", "only from a valid link"),
                (f"?token={token}", "Labelling as first"),
            ):
                page.goto(f"{address}/{name}{query}")
                expect(page.get_by_text(words)).to_be_visible()
                assert "alder" not in page.content()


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


def test_fast_keys_and_a_killed_server_lose_and_misplace_nothing(visit, tmp_path):
    project, panel = planned(Workspace(tmp_path), read_paths([SAMPLES / "no-truth"], {}))
    with streamlit_run(tmp_path) as (address, server):
        page = visit(f"{address}/review?panel=project:{project.id}&name=first")
        page.wait_for_timeout(300)
        for _ in range(3):
            page.keyboard.press("2")
        settle(page, 500)
        assert [each.item for each in project.answers("")] == sample_of(project, panel).queue[:1]
        page.get_by_label("Note, saved with your label").fill("unsure")
        page.keyboard.press("Enter")
        settle(page)
        answer(page, "1")
        assert project.answers("")[-1].note == "unsure"
        confirmed = {answer(page, key): label for key, label in [("1", "fail"), ("2", "pass")] * 4}
        page.wait_for_timeout(300)
        page.keyboard.press("1")
        server.kill()
    assert confirmed.items() <= {each.item: each.label for each in project.answers("")}.items()


def test_a_proxied_visitor_gets_the_demo(visit, tmp_path):
    planned(Workspace(tmp_path), read_paths([SAMPLES / "no-truth"], {}))
    with dashboard(tmp_path) as address:
        page = visit(address, extra_http_headers={"X-Forwarded-For": "192.0.2.1"})
        expect(page.get_by_text("A demo: nothing is stored.")).to_be_visible()


def test_markup_stays_text_on_every_page_and_in_the_html_report(visit, write, tmp_path):
    with dashboard(tmp_path / "workspace") as address:
        page = visit(address)
        upload(page, write("![x](y).csv", DEGENERATE["markup"][0]))
        for title in tour(page):
            expect(
                page.get_by_test_id("stMain").locator("img, .katex, a[href*=':9/']")
            ).to_have_count(0)
            if title == "Review":
                expect(
                    page.locator(".votes").get_by_text(MARKUP[1], exact=True).first
                ).to_be_visible()
        report = write("report.html", download(page, "HTML report"))
    offline = visit(report.as_uri(), offline=True)
    assert MARKUP[1] in offline.locator("body").inner_text()
    expect(offline.locator("svg").first).to_be_visible()


def test_ten_visitors_each_see_only_their_own_upload(visit, write, tmp_path):
    with dashboard(tmp_path / "workspace") as address:
        pages = [visit(f"{address}/load") for _ in range(10)]
        for n, page in enumerate(pages):
            rows = "".join(f"q{item},own{n},other\n" for item in range(n + 2))
            page.locator("input[type=file]").first.set_input_files(
                write(f"{n}/panel.csv", f"item,judge_a,judge_b\n{rows}")
            )
        for n, page in enumerate(pages):
            expect(
                page.get_by_text(f"{n + 2} items × 2 raters × 2 labels (other and own{n})")
            ).to_be_visible()
    assert not (tmp_path / "workspace").exists()


INSTALLED = os.environ.get("JUDGECHECK_INSTALLED", "").split()


@pytest.mark.parametrize("command", [[each] for each in INSTALLED] or [JUDGECHECK])
def test_the_dashboard_starts_outside_the_checkout(visit, tmp_path, monkeypatch, command):
    """.ci/run names the commands that it installed from a wheel and from git."""
    monkeypatch.chdir(tmp_path)
    port = free_port()
    with listening([*command, "app", "--port", str(port)], port):
        page = visit(f"http://127.0.0.1:{port}/run")
        expect(page.get_by_text("calls to make")).to_be_visible()
        go_to(page, "Report")
        assert b"cedar-large" in download(page, "HTML report")
