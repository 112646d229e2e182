"""Data goes to standard output; progress and notes go to standard error."""

import sys
from collections.abc import Sequence

import click

from judgecheck_core.cli.bar import BAR
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.results import Receipt
from judgecheck_core.present.formats import printable

_MOST_NOTES = 20


def say(message: str) -> None:
    with BAR.erased():
        click.echo(printable(message), err=True)


def emit(content: str | bytes) -> None:
    with BAR.erased():
        sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
        sys.stdout.buffer.flush()


def say_receipt(receipt: Receipt, asked: Sequence[Finding] = ()) -> None:
    """`asked` takes the place of the receipt's own doubts."""
    for doubt in asked or receipt.doubts:
        say(f"Doubt: {doubt.within(doubt.file).message} {doubt.fix}")
    for note in receipt.notes[:_MOST_NOTES]:
        lines = ", ".join(map(str, note.lines[:5])) + (", …" if len(note.lines) > 5 else "")
        rows = f" ({note.count:,} at line {lines})" if lines else ""
        say(f"Note: {note.file}{rows}: {note.message}")
    if len(receipt.notes) > _MOST_NOTES:
        say(f"Note: {len(receipt.notes) - _MOST_NOTES} more notes are in report --json.")
