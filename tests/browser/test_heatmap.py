"""Choosing a pair on the heatmap."""

from playwright.sync_api import expect

from scripts.browser import dashboard, settle

NAMES = [f"openrouter/meta-llama/llama-3.1-{size}b-instruct" for size in (405, 70, 8)]


def test_a_click_selects_its_pair_also_after_the_menu(visit, tmp_path):
    rows = [
        f"i{n},{name},{('pass', 'fail')[(n + (n in own)) % 2]}"
        for name, own in zip(NAMES, [(), (0, 1), (2, 3, 4)], strict=True)
        for n in range(20)
    ]
    (tmp_path / "p.csv").write_text("\n".join(["item,rater,label", *rows]))
    with dashboard(tmp_path / "workspace", str(tmp_path / "p.csv")) as address:
        page = visit(f"{address}/agreement?panel=path:0")
        cell = page.locator(f"path[aria-label*='Rater: {NAMES[0]}; With: {NAMES[1]}']").first
        for clicks in (1, 2):
            cell.click(force=True, click_count=clicks)
            expect(page.get_by_text(f"{NAMES[0]} and {NAMES[1]} differ on 2 of 20")).to_be_visible()
            settle(page)
            page.get_by_role("combobox", name="Click a cell").click()
            page.get_by_role("option", name=f"{NAMES[0]} and {NAMES[2]}").click()
            expect(page.get_by_text(f"{NAMES[0]} and {NAMES[2]} differ on 3 of 20")).to_be_visible()
            settle(page)
