"""The report for a terminal, and for a pull-request comment."""

import textwrap
from collections.abc import Iterable

import pandas as pd

from judgecheck_core.analysis.state import Analysis
from judgecheck_core.present.blocks import Block, Document
from judgecheck_core.present.formats import cells, literal, printable, shortened
from judgecheck_core.present.outline import outline

_WIDTH = 100


def text_report(analysis: Analysis, name: str | None = None) -> str:
    return as_text(outline(analysis, analysis.settings.intervals or analysis.settings.gated, name))


def as_text(document: Document) -> str:
    blocks = text_blocks([*document.opening, *document.evidence])
    return f"judgecheck: {printable(document.name)}\n\n{blocks}"


def text_blocks(blocks: Iterable[Block]) -> str:
    lines: list[str] = []
    for block in blocks:
        title = printable(block.title)
        lines += [title, "-" * len(title), *_wrapped(block.lead, "")]
        lines += [line for point in block.points for line in _wrapped(point, "* ")]
        for caption, frame in block.tables.items():
            shown, more = shortened(frame)
            lines += ["", *filter(None, [printable(caption), *_aligned(shown), more])]
        lines.append("")
    return "\n".join(lines)


def _wrapped(text: str, bullet: str) -> list[str]:
    indent = " " * len(bullet)
    return textwrap.wrap(
        printable(text),
        _WIDTH,
        initial_indent=bullet,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )


def _aligned(frame: pd.DataFrame) -> list[str]:
    rows = [[printable(cell) for cell in row] for row in cells(frame)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = [">" if pd.api.types.is_numeric_dtype(kind) else "<" for kind in frame.dtypes]
    return [
        "".join(f"  {c:{s}{w}}" for c, s, w in zip(row, sides, widths, strict=True)).rstrip()
        for row in rows
    ]


def markdown_report(analysis: Analysis, name: str | None = None) -> str:
    return as_markdown(outline(analysis, True, name))


def as_markdown(document: Document) -> str:
    """The verdict, the gate and the warnings are open; the evidence folds away."""
    return "\n".join(
        [
            *(f"## judgecheck: {literal(document.name)}", ""),
            *(line for block in document.opening for line in _markdown(block)),
            *("<details>", "<summary>Evidence and method</summary>", ""),
            *(line for block in document.evidence for line in _markdown(block)),
            *("</details>", ""),
        ]
    )


def _markdown(block: Block) -> list[str]:
    lead = f"**{literal(block.lead)}**" if block.tone else literal(block.lead)
    lines = [f"### {literal(block.title)}", "", *([lead, ""] if lead else [])]
    lines += [*(f"- {literal(point)}" for point in block.points), ""] if block.points else []
    for caption, frame in block.tables.items():
        shown, more = shortened(frame)
        header, *rows = (f"| {' | '.join(map(literal, row))} |" for row in cells(shown))
        lines += [f"**{literal(caption)}**", ""] if caption else []
        lines += [header, "|" + "---|" * len(frame.columns), *rows, ""]
        lines += [more, ""] if more else []
    return lines
