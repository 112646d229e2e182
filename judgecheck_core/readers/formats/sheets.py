"""Excel workbooks and Parquet files."""

import io
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.sources import Source, opened_zip
from judgecheck_core.readers.formats.tables import Table, from_frame, text, under_header
from judgecheck_core.readers.log import ReadLog


def read_workbook(source: Source, log: ReadLog) -> list[Table]:
    """A table for each visible sheet that has content."""
    import openpyxl

    sheets = {}
    with opened_zip(source), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                log.note("passed-over", f"{source.name}:{sheet.title}", "A hidden sheet.")
                continue
            # Some writers record a wrong size, which would cut rows off.
            sheet.reset_dimensions()
            if len(cells := _cells(source, sheet.iter_rows(values_only=True))):
                sheets[sheet.title] = cells
    return [
        under_header(source.name if len(sheets) == 1 else f"{source.name}:{title}", cells, log)
        for title, cells in sheets.items()
    ]


def _cells(source: Source, rows: Iterable[tuple[Any, ...]]) -> pd.DataFrame:
    filled, width = {}, 0
    for line, row in enumerate(rows, 1):
        width = max(width, len(row))
        limits.refuse_over(limits.RATINGS, line * max(width, 1), f"cells in {source.name}")
        if any(cell is not None for cell in row):
            filled[line] = [text(cell) for cell in row]
    return pd.DataFrame(list(filled.values()), index=list(filled), dtype=str).fillna("")


def read_parquet(source: Source) -> Table:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(source.data))
        limits.refuse_over(limits.RATINGS, file.metadata.num_rows, f"rows in {source.name}")
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        limits.refuse_over(limits.BYTES, size, f"bytes in {source.name} once unpacked")
        table = file.read()
        while any(pa.types.is_struct(field.type) for field in table.schema):
            table = table.flatten()
        frame = table.to_pandas(integer_object_nulls=True)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{source.name} is not a readable Parquet file: {error}") from error
    said = file.schema_arrow.metadata or {}
    stated = {k.decode(errors="replace"): v.decode(errors="replace") for k, v in said.items()}
    return replace(from_frame(source.name, frame), stated={"parquet": stated})
