"""From a question about systems or runs to its answer."""

import re

from playwright.sync_api import expect

from scripts.browser import dashboard, go_to, settle
from tests.helpers.browser import click


def test_a_review_for_two_systems_survives_a_double_click_a_reload_and_a_second_tab(
    visit, tmp_path
):
    with dashboard(tmp_path) as address:
        page = visit(f"{address}/systems?panel=sample:pairwise")
        expect(page.get_by_text("In the judges' opinion")).to_be_visible()
        page.get_by_role("button", name="Plan a review of 100 items").dblclick()
        settle(page)
        page.reload()
        settle(page)
        other = visit(page.url)
        other.get_by_role("button", name="Plan a review of 100 items").click()
        settle(other)
        go_to(page, "Review")
        expect(page.get_by_test_id("stMain")).not_to_contain_text(re.compile("alder|maple|rowan"))
        click(page, "Plan")
        expect(page.get_by_label("How many items can the team label?")).to_have_value("100")
    assert len(list(tmp_path.glob("*.sqlite"))) == 1
