"""What each visitor may see."""

import sys

from playwright.sync_api import expect

from judgecheck_core.readers.formats.sources import read_paths
from judgecheck_core.ui.registry import PAGES
from judgecheck_core.workspace.folder import Workspace
from judgecheck_core.workspace.store import ANNOTATOR
from scripts.browser import dashboard, free_port, listening
from tests.helpers.accounts import NOBODY, needs_root
from tests.helpers.browser import streamlit_run
from tests.helpers.paths import ROOT, SAMPLES
from tests.helpers.reviews import planned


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


def test_a_proxied_visitor_gets_the_demo(visit, tmp_path):
    planned(Workspace(tmp_path), read_paths([SAMPLES / "no-truth"], {}))
    with dashboard(tmp_path) as address:
        page = visit(address, extra_http_headers={"X-Forwarded-For": "192.0.2.1"})
        expect(page.get_by_text("A demo: nothing is stored.")).to_be_visible()


@needs_root
def test_another_account_gets_the_demo_and_our_own_tunnel_does_not(visit, tmp_path):
    planned(Workspace(tmp_path), read_paths([SAMPLES / "no-truth"], {}))
    with streamlit_run(tmp_path) as (address, _):
        for uid, seen in ((NOBODY, (1, 0)), (0, (0, 1))):
            port = free_port()
            ends = [str(uid), str(port), address.rpartition(":")[2]]
            with listening([sys.executable, "-P", ROOT / "tests/helpers/tunnel.py", *ends], port):
                page = visit(
                    f"http://127.0.0.1:{port}/load",
                    extra_http_headers={"X-Judgecheck-Own-Account": "yes"},
                )
                words = ("A demo: nothing is stored.", "Your projects")
                assert tuple(page.get_by_text(each).count() for each in words) == seen


def test_ten_demo_visitors_each_see_only_their_own_upload(visit, write, tmp_path):
    with dashboard(tmp_path / "workspace") as address:
        proxied = {"X-Forwarded-For": "192.0.2.1"}
        # Tabs of one browser, which share even their cookies.
        pages = [visit(f"{address}/load", extra_http_headers=proxied)]
        for _ in range(9):
            pages.append(pages[0].context.new_page())
            pages[-1].goto(f"{address}/load")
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


_FAILING = """
from judgecheck_core.cli import run
from judgecheck_core.ui import state
import sys
state.whole_analysis = lambda *_, **__: {}["a private detail"]
run(sys.argv[1:])
"""


def test_an_unexpected_exception_shows_our_message_and_no_detail(visit, tmp_path):
    port = free_port()
    options = ["app", "--port", str(port), "--workspace", str(tmp_path)]
    with listening([sys.executable, "-c", _FAILING, *options], port):
        shown = visit(f"http://127.0.0.1:{port}").get_by_test_id("stApp").inner_text()
    assert "Something went wrong in judgecheck" in shown
    assert "private" not in shown and "Streamlit" not in shown
