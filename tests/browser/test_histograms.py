"""How the histograms are drawn."""

import random

from scripts.browser import dashboard

INTENTS = (
    "billing refund shipping login password cancel upgrade downgrade bug feature praise complaint "
    "legal privacy spam sales other"
)
TEXTS_AND_OVERHANGS = """() => [...document.querySelectorAll('svg.marks text:not([opacity="0"])')]
    .map(text => {
        const own = text.getBoundingClientRect()
        const chart = text.ownerSVGElement.getBoundingClientRect()
        return [text.textContent, Math.max(chart.left - own.left, own.right - chart.right)]
    })"""


def test_no_figure_on_an_axis_loses_digits_at_the_edge(visit, tmp_path):
    # On this panel, and at this width, the first tick of a histogram falls on its very edge.
    chance, labels = random.Random(5), INTENTS.split()
    rows = ["item,truth,a,b,c"]
    for n in range(3000):
        truth = chance.choice(labels)
        votes = [truth if chance.random() < p else chance.choice(labels) for p in (0.8, 0.6, 0.4)]
        rows.append(",".join([f"q{n}", truth, *votes]))
    (tmp_path / "p.csv").write_text("\n".join(rows))
    with dashboard(tmp_path / "workspace", str(tmp_path / "p.csv")) as address:
        texts = visit(f"{address}/uncertainty?panel=path:0").evaluate(TEXTS_AND_OVERHANGS)
    assert sum(text.startswith("0.") for text, _ in texts) >= 4
    assert [text for text, overhang in texts if overhang > 1.5] == []
