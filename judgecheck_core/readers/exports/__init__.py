"""Other tools' exports. An adapter is a module with `read(records, rows)`."""

import json
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import pandas as pd

from judgecheck_core.model.errors import InputError, message_of
from judgecheck_core.model.messages import flag
from judgecheck_core.readers.exports.rows import Record, Rows
from judgecheck_core.readers.exports.signatures import EXPORTS
from judgecheck_core.readers.formats.documents import Document
from judgecheck_core.readers.formats.tables import Table, text, text_frame
from judgecheck_core.readers.names import plain

# As the tools spell them, for a sheet whose header was retyped.
_COLUMNS = {
    plain(name): name
    for name in (
        *("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"),
        *("traceId", "observationId", "source", "name", "dataType", "value", "stringValue"),
        *("timestamp", "comment", "authorUserName", "HITId", "WorkerId", "AssignmentStatus"),
        "assessments",
    )
}
_OF_A_PAGE = {"data", "meta", "_deprecation"}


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
    # What each page of an API's answer says of its place among the others.
    pages: list[Record]
    # Row for row with `fields`, where a tool runs the systems itself. See `Rows.describe`.
    origins: pd.DataFrame


def recognised(content: Table | Document) -> str | None:
    sample = [record for _, record in _records(content, 20) if isinstance(record, dict)]
    return next((tool for tool, (_, fits) in EXPORTS.items() if any(map(fits, sample))), None)


def convert(content: Table | Document, tool: str, wanted: tuple[str, ...]) -> Export:
    """`wanted` names the columns of answers, for the tools whose files do not mark them."""
    try:
        content, untyped = _as_declared(content) if isinstance(content, Table) else (content, set())
        rows = Rows(wanted, untyped)
        import_module(f"{__name__}.{EXPORTS[tool][0]}").read(_records(content), rows)
    except InputError as refusal:
        raise InputError(f"{content.file}: {message_of(refusal)}") from refusal
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise InputError(
            f"{content.file} is not laid out as a {tool} export should be ({type(error).__name__}: "
            f"{error}). Export it again, or read it as a plain table with {flag('format')} long."
        ) from error
    ratings, truth, fields, origins = (
        text_frame([row for _, row in each], [line for line, _ in each])
        for each in (rows.ratings, rows.truth, rows.fields, rows.origins)
    )
    cautions, pages = tuple(dict.fromkeys(rows.cautions)), _pages(content)
    return Export(
        tool, ratings, truth, fields, rows.skipped, cautions, rows.anonymous, pages, origins
    )


def _records(content: Table | Document, most: int | None = None) -> list[tuple[int, Any]]:
    if isinstance(content, Table):
        names = pd.Index([_COLUMNS.get(plain(name), name) for name in content.columns])
        frame, first = content.frame.iloc[:most], ~names.duplicated()
        rows, keys = frame.to_numpy()[:, first].tolist(), names[first].tolist()
        return list(
            zip(frame.index, (dict(zip(keys, row, strict=True)) for row in rows), strict=True)
        )
    data = content.content
    records = content.numbered(data if isinstance(data, list) else _unwrapped(data))[:most]
    if isinstance(data, list) and _pages(content, 1):
        return [(line, record) for line, page in records for record in _unwrapped(page)][:most]
    return records


def _unwrapped(data: Any) -> list[Any]:
    """The records of a page of Langfuse's API, of Argilla's to_dict() or of pandas' to_json()."""
    if not isinstance(data, dict):
        return []
    if isinstance(page := data.get("data"), list):
        return page
    parts = list(data.values())
    if all(isinstance(each, dict) and ("id" in each or "trace_id" in each) for each in parts):
        return parts
    ids = data.get("id", data.get("trace_id"))
    if isinstance(ids, list | dict) and all(
        type(each) is type(ids) and len(each) == len(ids) for each in parts
    ):
        return pd.DataFrame(data, dtype=object).to_dict("records")
    return [data]


def _as_declared(table: Table) -> tuple[Table, set[str]]:
    """With Hugging Face's class indexes as their labels; and the columns not known to be text."""
    said = {
        key: table.stated.get("parquet", {}).get(key, "{}") for key in ("huggingface", "pandas")
    }
    features = json.loads(said["huggingface"]).get("info", {}).get("features", {})
    stored = json.loads(said["pandas"]).get("columns", [])
    texts = {c["name"] for c in stored if c["pandas_type"] == "unicode" or "str" in c["numpy_type"]}
    frame = table.frame.copy(deep=False)
    for name in features.keys() & set(frame.columns):
        feature = features[name] if isinstance(features[name], dict) else {}
        if feature.get("_type") == "ClassLabel":
            labels = {"": "", "-1": ""} | {str(n): text(v) for n, v in enumerate(feature["names"])}
            frame[name] = [labels[index] for index in frame[name]]
        if feature.get("_type") == "ClassLabel" or "string" in feature.get("dtype", ""):
            texts.add(name)
    return replace(table, frame=frame), set(frame.columns) - texts


def _pages(content: Table | Document, most: int | None = None) -> list[Record]:
    """The `meta` of each page of Langfuse's API. A file is one page, or lists several."""
    data = content.content if isinstance(content, Document) else None
    listed = data[:most] if isinstance(data, list) else [data]
    pages = [each for each in listed if isinstance(each, dict) and each.keys() <= _OF_A_PAGE]
    return [page["meta"] for page in pages if isinstance(page.get("meta"), dict)]
