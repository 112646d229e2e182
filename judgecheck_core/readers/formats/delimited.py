"""CSV and TSV, with any of the usual separators."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from judgecheck_core.model import limits
from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.decoding import as_utf8
from judgecheck_core.readers.formats.grids import HEADER_SEARCH_ROWS, Grid, OneHeader, under_header
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.formats.tables import Table
from judgecheck_core.readers.log import ReadLog

_SEPARATORS = "\t;,|"
_QUOTED = re.compile(r'(?<![^\t;,|\r\n]) *+"[^"]*+(?:""[^"]*+)*+"?')
_ROW = re.compile(rf"(?:{_QUOTED.pattern}|[^\t;,|\r\n]++|[\t;,|])++".encode())
_SNIFFED_CHARACTERS_A_ROW = 300
_WORTH_THREADS = 4_000_000
# A cell after the file's last. It is found again unless an open quote has swallowed it.
_END = "\0"


def read_delimited(source: Source, log: ReadLog, one_header: OneHeader | None = None) -> Table:
    content = as_utf8(source, log).removeprefix(BOM_UTF8)
    if not content or content.isspace():
        return Table(source.name, pd.DataFrame())
    separator = _separator(content)
    columns, widths = _cells(source.name, content, separator)
    lines = np.arange(1, len(widths) + 1, dtype=np.int32)
    if b'"' in content:
        breaks = sum(pc.count_substring(cells, "\n").to_numpy() for cells in columns)
        lines += np.cumsum(breaks) - breaks
    guarded = b"'" in content
    for place, cells in enumerate(columns):
        if any(map(_may_hold_spaces, cells.chunks)):
            columns[place] = pc.utf8_trim_whitespace(cells)
        if guarded:
            # The apostrophe that keeps a spreadsheet from running text as a formula.
            columns[place] = pc.replace_substring_regex(columns[place], r"^'('*[=+\-@])", r"\1")
    return under_header(source.name, Grid(columns, lines, widths), log, one_header)


def _may_hold_spaces(cells: pa.Array) -> bool:
    """Looking costs far less than trimming. As signed bytes, all beyond ASCII lie below a space."""
    return bool(np.frombuffer(cells.buffers()[2], np.int8).min(initial=127) <= ord(" "))


def _first_rows(content: bytes) -> list[str]:
    """With quoted cells emptied: code or tables in them mislead a sniffer, as does a cut in one."""
    rows = islice(_ROW.finditer(content), HEADER_SEARCH_ROWS)
    return [_QUOTED.sub('""', row[0].decode()) for row in rows]


def _separator(content: bytes) -> str:
    rows = _first_rows(content)
    split = [row for row in rows if any(mark in row for mark in _SEPARATORS)]
    if not split or (split[0] != rows[0] and len(split) * 10 < len(rows)):
        return "\x1f"  # one column, so a character that no text holds
    reach = {mark: sum(mark in row for row in split) for mark in _SEPARATORS}
    everywhere = [mark for mark in reach if reach[mark] == len(split)]
    candidates = everywhere or [mark for mark in reach if reach[mark] * 2 > max(reach.values())]
    if len(candidates) > 1:
        from clevercsv import Sniffer

        sample = "\n".join(row[:_SNIFFED_CHARACTERS_A_ROW] for row in split)
        dialect = Sniffer().sniff(sample, delimiters=candidates)
        if dialect and dialect.delimiter in candidates:
            return str(dialect.delimiter)
    return max(candidates, key=reach.__getitem__)


def _cells(file: str, content: bytes, separator: str) -> tuple[list[pa.ChunkedArray], Ints]:
    """The columns, and how many cells each row has."""
    content += b"" if content.endswith(b"\n") else b"\n"
    usual, others = _usual_rows(content, separator) or (pa.table({}), None)
    if others == {}:
        return usual.columns, np.broadcast_to(usual.num_columns, len(usual))
    rest = "".join(f"{row}\n" for row in others.values()) if others else content.decode()
    rows = list(_rows(file, rest, separator))
    odd = np.array(list(others or range(len(rows))), dtype=int)
    widths = np.full(len(usual) + len(rows), usual.num_columns)
    widths[odd] = list(map(len, rows))

    first = islice((row for row in rows if any(map(str.strip, row))), HEADER_SEARCH_ROWS)
    width = max([usual.num_columns, *map(len, first)])
    limits.refuse_over(limits.GRID_CELLS, width * len(widths), f"cells in {file}")
    # What lies beyond any possible header becomes one cell, so one row cannot widen them all.
    columns = [[row[n] if n < len(row) else "" for row in rows] for n in range(width)]
    columns.append(["".join(row[width:]) for row in rows])
    empty = pa.chunked_array([pa.repeat(pa.scalar("", pa.large_string()), len(usual))])
    order = np.insert(
        np.arange(len(usual)), odd - np.arange(len(odd)), len(usual) + np.arange(len(odd))
    )
    merged = [
        pa.chunked_array([*above.chunks, pa.array(below, pa.large_string())]).take(order)
        for above, below in zip_longest(usual.columns, columns, fillvalue=empty)
    ]
    return merged, widths


def _usual_rows(content: bytes, separator: str) -> tuple[pa.Table, dict[int, str]] | None:
    """Arrow is fast, but reads rows of one width. The others come back as text, by their place."""
    counts = [row.count(separator) for row in _first_rows(content)]
    names = [str(n) for n in range(max(counts, key=counts.count) + 1)]
    others = {}
    last_row = separator.join(_END * len(names)).encode() if b'"' in content else b""

    def set_aside(row: Any) -> str:
        others[row.number - 1] = row.text
        return "skip"

    def read(threads: bool) -> pa.Table | None:
        with suppress(pa.ArrowException):
            return arrow_csv.read_csv(
                pa.BufferReader(content + last_row),
                arrow_csv.ReadOptions(column_names=names, use_threads=threads),
                arrow_csv.ParseOptions(
                    delimiter=separator,
                    newlines_in_values=bool(last_row),
                    ignore_empty_lines=False,
                    invalid_row_handler=None if threads else set_aside,
                ),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
                ),
            )
        return None

    # Threads cannot number the rows of another width, so those take a second reading.
    table = read(threads=True) if len(content) > _WORTH_THREADS else None
    if table is None and (table := read(threads=False)) is None:
        return None
    height = len(table) - bool(last_row)
    if height < 1 or (last_row and table.column(0)[-1].as_py() != _END):
        return None
    # Arrow takes a quote after a space for text.
    if (
        last_row
        and b' "' in content
        and (
            any(re.search(f'(^|[{separator}]) +"', row) for row in others.values())
            or any(pc.any(pc.match_substring_regex(each, '^ +"')).as_py() for each in table.columns)
        )
    ):
        return None
    return table.slice(0, height), others


def _rows(file: str, content: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.BYTES))
    lines = io.StringIO(content + _END, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for row in reader:
        if row == [_END]:
            return
        if row and row[-1].endswith(_END):
            raise InputError(
                f"{file}, line {line} has a quote that never closes. Close it, and write any "
                "quote inside quoted text twice."
            )
        yield row
        line = reader.line_num + 1
