"""What was read, and what was left out."""

import pandas as pd

from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Receipt
from judgecheck_core.present.blocks import Block
from judgecheck_core.present.formats import count, table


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
    return f"Truth was read for {count(len(known), 'item')}." if known else "No truth was read."


def doubt_blocks(receipt: Receipt) -> list[Block]:
    if not receipt.doubts:
        return []
    points = tuple(f"{each.file}: " + each.message + " " + each.fix for each in receipt.doubts)
    lead = "Settle this first: the files may not have been read as you meant."
    return [Block("Doubts", lead, points, tone="mixed")]


def receipt_block(receipt: Receipt) -> Block:
    lead = f"{receipt.rows_used:,} of {count(receipt.rows_read, 'rating')} were used."
    return Block("What was read", lead, tables={"": note_table(receipt)} if receipt.notes else {})
