"""Other tools' exports. An adapter has `recognises(first record)` and `read(records, rows)`."""

from dataclasses import dataclass
from typing import Any, Protocol

import pandas as pd

from judgecheck_core.model.errors import InputError, message_of
from judgecheck_core.model.messages import flag
from judgecheck_core.readers.exports import (
    argilla,
    deepeval,
    inspect_ai,
    label_studio,
    langfuse,
    mlflow,
    mturk,
    prodigy,
    promptfoo,
)
from judgecheck_core.readers.exports.rows import Numbered, Record, Rows
from judgecheck_core.readers.formats.documents import Document
from judgecheck_core.readers.formats.tables import Table, text_frame
from judgecheck_core.readers.formats.tables import stem as stem
from judgecheck_core.readers.gathered import Gathered as Gathered
from judgecheck_core.readers.names import NAMES as NAMES
from judgecheck_core.readers.names import plain


class Adapter(Protocol):
    def recognises(self, record: Record) -> bool: ...
    def read(self, records: Numbered, rows: Rows) -> None: ...


EXPORTS: dict[str, Adapter] = {
    "label-studio": label_studio,
    "langfuse": langfuse,
    "promptfoo": promptfoo,
    "inspect": inspect_ai,
    "mlflow": mlflow,
    "deepeval": deepeval,
    "argilla": argilla,
    "prodigy": prodigy,
    "mturk": mturk,
}

# As the tools spell them, for a sheet whose header was retyped.
_COLUMNS = {
    plain(name): name
    for name in (
        *("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"),
        *("traceId", "observationId", "source", "name", "dataType", "value", "stringValue"),
        *("timestamp", "comment", "authorUserName", "HITId", "WorkerId", "AssignmentStatus"),
    )
}


@dataclass(frozen=True, eq=False)
class Export:
    """A tool's file as tables of text, indexed by line. `fields` has each item's id in ITEM."""

    tool: str
    ratings: pd.DataFrame
    truth: pd.DataFrame
    fields: pd.DataFrame
    # The lines that hold no rating, by the reason.
    skipped: dict[str, list[int]]
    cautions: tuple[str, ...]
    # The one rater whom the tool does not name, and for whom the file's name may stand.
    anonymous: str | None
    # Whether the tool's answer had further pages.
    paged: bool


def recognised(content: Table | Document) -> str | None:
    sample = [record for _, record in _records(content, 20) if isinstance(record, dict)]
    return next(
        iter([name for name, tool in EXPORTS.items() if any(map(tool.recognises, sample))]), None
    )


def convert(content: Table | Document, tool: str, wanted: tuple[str, ...]) -> Export:
    """`wanted` names the columns of answers, for the tools whose files do not mark them."""
    rows = Rows(wanted)
    try:
        EXPORTS[tool].read(_records(content), rows)
    except InputError as refusal:
        raise InputError(f"{content.file}: " + message_of(refusal)) from refusal
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise InputError(
            f"{content.file} is not laid out as a {tool} export should be ({type(error).__name__}: "
            f"{error}). Export it again, or read it as a plain table with "
            + flag("format")
            + " long."
        ) from error
    ratings, truth, fields = (
        text_frame([row for _, row in each], [line for line, _ in each])
        for each in (rows.ratings, rows.truth, rows.fields)
    )
    cautions = tuple(dict.fromkeys(rows.cautions))
    return Export(
        tool, ratings, truth, fields, rows.skipped, cautions, rows.anonymous, _is_one_page(content)
    )


def _records(content: Table | Document, most: int | None = None) -> list[tuple[int, Any]]:
    if isinstance(content, Table):
        frame = content.frame.iloc[:most].rename(columns=lambda n: _COLUMNS.get(plain(n), n))
        frame = frame.loc[:, ~frame.columns.duplicated()]
        return list(zip(frame.index, frame.to_dict("records"), strict=True))
    data = content.content
    # Langfuse's API wraps its scores in a page.
    if isinstance(data, dict) and isinstance(data.get("data"), list):
        data = data["data"]
    elif isinstance(data, dict) and (by_row := _transposed(data)):
        data = by_row
    return content.numbered(data if isinstance(data, list) else [data])[:most]


def _transposed(data: Record) -> list[Record] | None:
    """Argilla's to_dict() and pandas' to_json() go column by column."""
    ids = data.get("id", data.get("trace_id"))
    if not isinstance(ids, list | dict) or any(
        type(each) is not type(ids) or len(each) != len(ids) for each in data.values()
    ):
        return None
    if isinstance(ids, list):
        return [dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True)]
    return [{name: cells.get(row) for name, cells in data.items()} for row in ids]


def _is_one_page(content: Table | Document) -> bool:
    data = content.content if isinstance(content, Document) else None
    meta = data.get("meta") if isinstance(data, dict) else None
    return isinstance(meta, dict) and (
        bool(meta.get("cursor")) or meta.get("totalPages") not in (None, 0, 1)
    )
