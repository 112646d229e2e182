"""CSV and TSV, with any of the usual separators."""

import csv
import io
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa

from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.decoding import decode
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.formats.tables import Table, under_header
from judgecheck_core.readers.log import ReadLog

_SAMPLE_CHARACTERS = 100_000


def read_delimited(source: Source, log: ReadLog) -> Table:
    content = decode(source)
    if not content or content.isspace():
        return Table(source.name, pd.DataFrame())
    widths = {mark: _widths(content[:_SAMPLE_CHARACTERS], mark) for mark in "\t;,|"}
    separator = max(widths, key=lambda mark: _regularity(widths[mark]))
    quoted, guarded = '"' in content, "'" in content
    try:
        cells = pd.read_csv(
            io.BytesIO(content.encode(errors="replace")),
            sep=separator,
            header=None,
            names=range(max(widths[separator])),
            # Several times faster than dtype=str, which makes a Python object of every cell.
            dtype=pd.ArrowDtype(pa.large_string()),
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        cause = str(error).split("C error: ")[-1].strip()
        raise InputError(
            f"{source.name} is not a well-formed table ({cause}). Look there for a quote that "
            "never closes, or for text that holds the separator and is not quoted."
        ) from error
    if not isinstance(cells.index, pd.RangeIndex):
        raise InputError(f"{source.name}, line 1 is too long to be a header.")
    cells = cells.astype(str).fillna("")
    cells.index += 1
    if quoted:
        breaks = sum(cells[name].str.count("\n").to_numpy() for name in cells)
        cells.index += np.cumsum(breaks) - breaks
    for name in cells:
        cells[name] = cells[name].str.strip()
        if guarded:
            # The apostrophe that keeps a spreadsheet from running text as a formula.
            cells[name] = cells[name].str.replace(r"^'('*[=+\-@])", r"\1", regex=True)
    return under_header(source.name, cells, log)


def _widths(sample: str, separator: str) -> list[int]:
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    return [max(len(row), 1) for row in rows]


def _regularity(widths: list[int]) -> int:
    """How many rows a separator cuts into the same number of cells."""
    return max(Counter(width for width in widths if width > 1).values(), default=0)
