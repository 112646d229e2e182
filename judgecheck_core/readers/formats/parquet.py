"""Parquet files, whose size once unpacked is checked before they are read."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.formats.tables import Table, from_frame

_VALUE_BYTES = {"BOOLEAN": 1, "INT32": 4, "FLOAT": 4, "BYTE_ARRAY": 4, "INT96": 12}


def read_parquet(source: Source) -> Table:
    try:
        file = parquet.ParquetFile(pa.BufferReader(source.data))
        limits.refuse_over(limits.RATINGS, file.metadata.num_rows, f"rows in {source.name}")
        depth = _depth(pa.struct(file.schema_arrow))
        limits.refuse_over(limits.NESTING, depth, f"levels of nesting in {source.name}")
        for size in accumulate(_unpacked_sizes(source, file)):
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


def _depth(kind: pa.DataType) -> int:
    depth, level = 0, [kind]
    while level := [each.field(n).type for each in level for n in range(each.num_fields)]:
        depth += 1
    return depth


def _unpacked_sizes(source: Source, file: Any) -> Iterator[int]:
    """Bytes, piece by piece, so that the caller can stop before a piece is too large to read."""
    chunks = [
        (group, place, file.metadata.row_group(group).column(place))
        for group in range(file.num_row_groups)
        for place in range(file.metadata.num_columns)
    ]
    for _, place, chunk in chunks:
        each = file.schema.column(place).length or _VALUE_BYTES.get(chunk.physical_type, 8)
        yield max(chunk.total_uncompressed_size, chunk.num_values * each)
    # Repeated text is stored once, so its size shows only in the values.
    texts = [each for each in chunks if each[2].physical_type == "BYTE_ARRAY"]
    if sum(c.num_values * c.total_uncompressed_size for *_, c in texts) < limits.BYTES // 2:
        return
    places = sorted({place for _, place, _ in texts})
    coded = parquet.ParquetFile(pa.BufferReader(source.data), read_dictionary=places)
    for group, _, chunk in texts:
        columns, stored = [chunk.path_in_schema], chunk.total_uncompressed_size
        if "DELTA_BYTE_ARRAY" in chunk.encodings:
            # Arrow cannot leave these coded. No value is longer than its chunk.
            batches = file.iter_batches(max(1, limits.BYTES // 4 // stored), [group], columns)
        elif chunk.has_dictionary_page:
            batches = coded.read_row_group(group, columns).to_batches()
        else:
            continue
        yield -stored
        yield from (_text_bytes(column) for batch in batches for column in batch.columns)


def _text_bytes(values: pa.Array) -> int:
    if isinstance(values, pa.ExtensionArray):
        return _text_bytes(values.storage)
    if isinstance(values, pa.DictionaryArray):
        return int(pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0)
    if isinstance(values, pa.StructArray):
        return sum(map(_text_bytes, values.flatten()))
    return _text_bytes(values.values) if values.type.num_fields else int(values.nbytes)
