"""Other tools' exports. An adapter has `recognises(first record)` and `read(records, rows)`."""

from typing import Any, Protocol

from judgecheck_core.model.errors import InputError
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
from judgecheck_core.readers.formats.tables import Table, stem, text_frame
from judgecheck_core.readers.gathered import Gathered
from judgecheck_core.readers.names import NAMES, plain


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


def recognised(content: Table | Document) -> str | None:
    sample = [record for _, record in _records(content, 20) if isinstance(record, dict)]
    return next(
        iter([name for name, tool in EXPORTS.items() if any(map(tool.recognises, sample))]), None
    )


def read_export(content: Table | Document, gathered: Gathered) -> bool:
    """False where the file is no tool's export."""
    settings, file = gathered.settings, content.file
    name = settings.format or recognised(content)
    if name not in EXPORTS:
        return False
    rows = Rows(stem(file) if gathered.tables > 1 else None, settings.label_key)
    try:
        EXPORTS[name].read(_records(content), rows)
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise InputError(
            f"{file} is not laid out as a {name} export should be ({type(error).__name__}: "
            f"{error}). Export it again, or read it as a plain table with "
            + flag("format")
            + " long."
        ) from error
    for reason, lines in rows.skipped.items():
        gathered.log.rows_read += len(lines)
        gathered.log.rows_left_out += len(lines)
        gathered.log.note("not-a-rating", file, reason, dict.fromkeys(lines), len(lines))
    if gathered.tables == 1 and _is_one_page(content):
        rows.cautions.append("This is one page of a longer answer. Give all of the pages.")
    for caution in dict.fromkeys(rows.cautions):
        gathered.log.note("export-limit", file, caution)
    gathered.describe(file, name, _add(rows, file, gathered))
    return True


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


def _add(rows: Rows, file: str, gathered: Gathered) -> dict[str, str]:
    """Hand the rows over. The user's keys may name any of the items' fields."""
    ratings, truth, fields = (
        text_frame([row for _, row in each], [line for line, _ in each])
        for each in (rows.ratings, rows.truth, rows.fields)
    )
    settings, parts = gathered.settings, {f"label {n}": key for n, key in enumerate(rows.wanted)}
    if len(fields):
        ids = fields.pop("\0item")
        by_name = {plain(name): name for name in fields.columns}
        if key := by_name.get(plain(settings.item_key or "")):
            renamed = dict(zip(ids, fields[key], strict=True))
            ratings, truth = (
                each.assign(item=each["item"].map(renamed).fillna("")) if len(each) else each
                for each in (ratings, truth)
            )
            ids, parts["item"] = fields[key], key
        names = [plain(settings.truth_key)] if settings.truth_key else NAMES["truth"]
        if key := next((by_name[name] for name in names if name in by_name), None):
            known = fields.pop(key).to_frame("label").assign(item=ids)
            gathered.add_truth(file, known[known["label"] != ""])
            parts["truth"] = key
        gathered.add_fields(file, ids, fields)
    if len(ratings):
        gathered.add_ratings(file, ratings)
    if len(truth):
        gathered.add_truth(file, truth)
    return parts
