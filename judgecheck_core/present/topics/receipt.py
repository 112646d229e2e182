"""What was read, and what was left out."""

from collections.abc import Sequence

import pandas as pd

from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.clusters import UNCLUSTERED
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import OF_A_REVIEW
from judgecheck_core.model.results import Receipt
from judgecheck_core.present.blocks import Block
from judgecheck_core.present.formats import count, listed, table

NO_VERDICT_YET = "No verdict until the doubts about the reading are answered."


def note_table(receipt: Receipt) -> pd.DataFrame:
    rows = [
        {
            "File": note.file,
            "What happened": note.message,
            "Count": note.count,
            "Lines": ", ".join(map(str, note.lines[:8])) + (", …" if len(note.lines) > 8 else ""),
        }
        for note in receipt.notes
    ]
    return table(rows)


def plan_table(receipt: Receipt) -> pd.DataFrame:
    return table(
        [
            {"File": p.file, "Read as": p.layout, "Rater": p.rater, "Why": p.reason}
            for p in receipt.plan
        ]
    )


def truth_sentence(panel: Panel) -> str:
    parts = panel.criteria.values() or [panel]
    known = {item for p in parts if p.truth for item in p.items[p.truth.codes >= 0]}
    return (
        f"Truth was read for {count(len(known), 'item')}." if known else "The files hold no truth."
    )


def cast_sentence(analysis: Analysis) -> str:
    """Who was read as a judge, and what as the truth."""
    panel, views = analysis.panel, [each.view for each in analysis.criteria.values() or [analysis]]
    sources = ["the people's vote"] * analysis.settings.truth_from_humans
    for plan in () if sources else panel.receipt.plan:
        columns = plan.having("truth")
        whole = plan.layout == "truth" or len(columns) > 1
        reviewed = OF_A_REVIEW.issubset(each.name for each in plan.columns)
        file = f"a review's labels, in {plan.file}" if reviewed else plan.file
        sources += [file] if whole and columns else columns
        sources += filter(None, [plan.true_rater])
    sources = sources or [name for name, role in analysis.settings.role.items() if role == "truth"]
    cast = {
        "judge": list(dict.fromkeys(name for view in views for name in view.judges)),
        "person": sorted({name for view in views for name in view.people} - set(sources)),
        "criterion": list(panel.criteria),
    }
    plurals = {"judge": "judges", "person": "people", "criterion": "criteria"}
    said = [
        f"{(plurals[word] if names[1:] else word).capitalize()}: {listed(names, 6)}."
        for word, names in cast.items()
        if names
    ]
    known = any(view.everyone.truth for view in views)
    given = listed(list(dict.fromkeys(sources))) if sources else "marked in the files"
    return " ".join([*said, f"Truth: {given if known else 'none'}."])


def doubt_blocks(doubts: Sequence[Finding]) -> list[Block]:
    points = tuple(f"{each.within(each.file).message} {each.fix}" for each in doubts)
    lead = "Settle this first, since the figures depend on the answer."
    if doubts and doubts[0].code == "unfinished-run":
        lead, points = doubts[0].message, (doubts[0].fix, *points[1:])
    return [Block("Doubts", lead, points, tone="mixed")] if points else []


def receipt_block(analysis: Analysis) -> Block:
    receipt, parts = analysis.panel.receipt, analysis.criteria.values() or [analysis]
    lead = f"{receipt.rows_used:,} of {count(receipt.rows_read, 'rating')} were used."
    points = tuple(
        f"Items with the same {field} vary together, and intervals allow for that. To treat them "
        f"as unrelated, say {flag('cluster', UNCLUSTERED)}."
        for field in dict.fromkeys(p.view.clustering.field for p in parts if p.view.clustering)
    )
    return Block("What was read", lead, points, {"": note_table(receipt)} if receipt.notes else {})
