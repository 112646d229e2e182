"""JSON and JSON Lines, and their flattening into a table with dotted column names."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.decoding import decode
from judgecheck_core.readers.formats.sources import Source, opened_zip
from judgecheck_core.readers.formats.tables import Table, stem, text, text_frame
from judgecheck_core.readers.log import ReadLog
from judgecheck_core.readers.names import NAMES, axis_named, plain

_RECORD_LISTS = ("verdicts", "ratings", "labels", "results", "records", "rows", "data", "items")
TRUTH_VERSION = 2


@dataclass(frozen=True, eq=False)
class Document:
    file: str
    content: Any
    lines: Sequence[int] | None = None

    def numbered(self, records: list[Any]) -> list[tuple[int, Any]]:
        return list(zip(self.lines or range(1, len(records) + 1), records, strict=True))


def read_json(source: Source, log: ReadLog) -> Document:
    content = decode(source, log)
    if source.suffix == ".json" or content.lstrip().startswith("["):
        value, rest = _first_value(source.name, content)
        if not rest:
            return Document(source.name, value)
    return _read_lines(source.name, content, log)


def parse_json(file: str, content: str) -> Any:
    value, rest = _first_value(file, content)
    if rest:
        line = content.count("\n", 0, -len(rest)) + 1
        raise InputError(f"{file}, line {line}: not valid JSON (Extra data).")
    return value


class _BrokenJsonError(InputError):
    """In JSON Lines this costs one line, and not the file."""


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    for key, value in pairs if len(merged) < len(pairs) else ():
        if text(merged[key]) != text(value) and merged[key] != value:
            raise KeyError(key)
    return merged


_DECODER = json.JSONDecoder(object_pairs_hook=_without_conflicts)


def _first_value(place: str, content: str) -> tuple[Any, str]:
    """The value that the text starts with, and what follows it."""
    try:
        value, end = _DECODER.raw_decode(content, len(content) - len(content.lstrip()))
    except KeyError as error:
        raise InputError(f"{place} gives the key {error} two different values.") from error
    except RecursionError as error:
        raise InputError(f"{place} is nested more than {limits.NESTING} levels deep.") from error
    except json.JSONDecodeError as error:
        raise _BrokenJsonError(
            f"{place}, line {error.lineno}: not valid JSON ({error.msg})."
        ) from error
    except ValueError as error:
        raise _BrokenJsonError(f"{place} holds a number too long to read.") from error
    return value, content[end:].lstrip()


def _read_lines(file: str, content: str, log: ReadLog) -> Document:
    records, lines, broken = [], [], []
    for line, row in enumerate(io.StringIO(content, newline=None), 1):
        if row := row.strip().lstrip("\ufeff"):
            try:
                record, rest = _first_value(f"{file}, line {line}", row)
            except _BrokenJsonError:
                record, rest = None, row
            if isinstance(record, dict) and not rest:
                records.append(record)
                lines.append(line)
            else:
                broken.append(line)
    if broken and not records:
        raise InputError(
            f"{file}, line {broken[0]}: not a JSON object, and neither is any other line. "
            "JSON Lines has one object on each line."
        )
    log.unreadable(file, "Not a complete JSON object.", broken)
    return Document(file, records, lines)


def read_inspect_archive(source: Source) -> Document:
    """An `.eval` log, in the shape of Inspect's JSON log."""
    with opened_zip(source) as archive:
        names = sorted(set(archive.namelist()))
        header = "header.json" if "header.json" in names else "_journal/start.json"
        samples = [json.loads(archive.read(name)) for name in names if name.startswith("samples/")]
        return Document(source.name, {**json.loads(archive.read(header)), "samples": samples})


def parts(document: Document) -> list[Document]:
    """An object with several lists of records, such as ratings and truth, is several tables."""
    content = document.content
    lists = (
        [key for key, value in content.items() if _is_records(value)]
        if isinstance(content, dict)
        else []
    )
    if len(lists) < 2 or not set(lists) & set(_RECORD_LISTS) or "triage" in content:
        return [document]
    return [Document(f"{document.file}:{text(key)}", content[key]) for key in lists]


def tabulate(document: Document, layout: str | None, log: ReadLog) -> Table | None:
    """None for a document that holds nothing like a table."""
    records = _records(document, layout)
    if records is None:
        return None
    numbered = document.numbered(records)
    broken = [line for line, record in numbered if not isinstance(record, dict)]
    if broken and len(broken) == len(records):
        return None
    log.unreadable(document.file, "Not a JSON object.", broken)
    rows = {line: flatten(record) for line, record in numbered if isinstance(record, dict)}
    return Table(document.file, text_frame(list(rows.values()), list(rows), document.file))


def flatten(record: dict[str, Any], prefix: str = "", depth: int = 1) -> dict[str, Any]:
    limits.refuse_over(limits.NESTING, depth, "levels of nesting")
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update(flatten(value, f"{prefix}{key}.", depth + 1))
        else:
            if isinstance(value, list):
                _require_shallow(value, depth + 1)
            flat[f"{prefix}{key}"] = value
    return flat


def _require_shallow(holder: list[Any] | dict[str, Any], depth: int) -> None:
    limits.refuse_over(limits.NESTING, depth, "levels of nesting")
    for value in holder.values() if isinstance(holder, dict) else holder:
        if isinstance(value, (list, dict)):
            _require_shallow(value, depth + 1)


def _records(document: Document, layout: str | None) -> list[Any] | None:
    content = document.content
    if isinstance(content, list):
        return content
    if not isinstance(content, dict) or not content or {"agreement", "triage"} <= content.keys():
        return None
    if "verdicts" in content and content.get("schemaVersion", 1) not in (1, TRUTH_VERSION):
        raise InputError(f"{document.file} comes from a newer judgecheck. Upgrade to read it.")
    values = list(content.values())
    lists = [key for key, value in content.items() if _is_records(value)]
    if len(lists) == 1:
        return list(content[lists[0]])
    if lists:
        return [{"rater": rater, **record} for rater in lists for record in content[rater]]
    if isinstance(rows := content.get("data"), list) and isinstance(content.get("columns"), list):
        names = [text(name) for name in content["columns"]]
        return [
            dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in rows
        ]
    if all(isinstance(value, list) for value in values):
        if len(set(map(len, values))) > 1:
            raise InputError(f"{document.file}: its lists differ in length, so rows are unclear.")
        return [dict(zip(content, row, strict=True)) for row in zip(*values, strict=True)]
    if all(isinstance(value, dict) for value in values):
        return _nested_mapping(document, layout)
    if any(isinstance(value, dict | list) for value in values):
        # Records by their ids, beside some words on the whole run.
        keyed = [content[key] for key in _RECORD_LISTS if isinstance(content.get(key), dict)]
        return _records(Document(document.file, keyed[0]), layout) if len(keyed) == 1 else None
    if any(plain(key) in NAMES["label"] for key in content):
        return [content]
    return [{"item": item, stem(document.file): label} for item, label in content.items()]


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(x, dict) for x in value)


def _nested_mapping(document: Document, layout: str | None) -> list[dict[str, Any]]:
    content = document.content
    inner = {key for value in content.values() for key in value}
    if any(plain(key) in NAMES["item"] for key in content) and all(map(str.isdigit, inner)):
        # pandas' to_json(): {column: {row number: value}}
        return [
            {name: cells.get(row) for name, cells in content.items()}
            for row in sorted(inner, key=lambda r: (len(r), r))
        ]
    nested = all(isinstance(each, dict) for value in content.values() for each in value.values())
    outer, within = (
        2 * sum(axis_named(key) == "rater" for key in islice(keys, 99)) >= min(len(keys), 99)
        for keys in (content, inner)
    )
    by_item = within > outer or (within == outer and len(content) > len(inner))
    by_item = layout == "wide" or (by_item and layout != "raters-as-rows")
    if any(plain(key) in NAMES["label"] for key in inner) or (by_item and not (nested and within)):
        return [{"item": item, **value} for item, value in content.items()]
    return [
        {"rater": key if by_item else name, "item": name if by_item else key}
        | (label if isinstance(label, dict) else {"label": label})
        for name, labels in content.items()
        for key, label in labels.items()
    ]
