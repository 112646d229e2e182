"""Labelling with the keyboard, alone and in a team."""

from playwright.sync_api import expect

from judgecheck_core.readers.formats.sources import read_paths
from judgecheck_core.review.progress import sample_of
from judgecheck_core.workspace.folder import Workspace
from scripts.browser import dashboard, go_to, settle
from tests.helpers.browser import TOKEN, answer, click, download, streamlit_run
from tests.helpers.paths import SAMPLES
from tests.helpers.reviews import planned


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
