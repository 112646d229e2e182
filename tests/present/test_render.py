"""The written reports."""

from bs4 import BeautifulSoup

from tests.helpers.degenerate import DEGENERATE, MARKUP


def test_markup_stays_text_in_every_report(cli, write, tmp_path):
    html, markdown = tmp_path / "r.html", tmp_path / "r.md"
    ran = cli(
        "report", write("p.csv", DEGENERATE["markup"][0]), "--html", html, "--markdown", markdown
    )
    assert (ran.code, "\x1b" in ran.out) == (0, False)
    page = BeautifulSoup(html.read_text(), "html.parser")
    assert not page.select("script, img, image, a, link, iframe")
    assert len(page.select("svg")) >= 3
    assert MARKUP[1] in page.get_text()
    assert not any(
        mark in markdown.read_text().replace("\\<", "")
        for mark in ("<img", "![", "**b**", "http://")
    )
