"""What was read, and what was left out."""

import pandas as pd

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


def receipt_block(receipt: Receipt) -> Block:
    lead = f"{receipt.rows_used:,} of {count(receipt.rows_read, 'rating')} were used."
    return Block("What was read", lead, tables={"": note_table(receipt)} if receipt.notes else {})
