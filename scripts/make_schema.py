"""Writes the JSON Schema from the report's dataclasses: `python -m scripts.make_schema`."""

import json
from collections.abc import Iterator
from dataclasses import is_dataclass, make_dataclass
from pathlib import Path
from types import GenericAlias, NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from judgecheck_core.analysis.registry import PLAIN_SECTIONS
from judgecheck_core.model.findings import JSON_KEYS, Finding
from judgecheck_core.model.results import Unavailable
from judgecheck_core.present.render.json_report import INLINE, Whole, camel, written_fields

PATH = Path(__file__).parents[1] / "judgecheck_core" / "report.schema.json"
_SIMPLE = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def _keys(kind: type) -> Iterator[tuple[str, Any, bool]]:
    """Each key of a result, its type, and whether it is always written."""
    hints = get_type_hints(kind)
    for key, field in written_fields(kind):
        if keys := field.metadata.get(JSON_KEYS):
            view = make_dataclass(camel(f"finding_in_{key}"), [(n, _of_finding(n)) for n in keys])
            yield key, GenericAlias(list, view), True
            continue
        if field.name != INLINE:
            yield key, hints[field.name], field.default is not None
            continue
        for name, compute in PLAIN_SECTIONS.items():
            yield camel(name), get_type_hints(compute)["return"], False


def _of_finding(name: str) -> Any:
    return get_type_hints(Finding).get(name) or get_type_hints(vars(Finding)[name].fget)["return"]


def schema() -> str:
    definitions: dict[str, Any] = {}

    def describe(kind: Any, nullable: bool = True) -> dict[str, Any]:
        origin, parts = get_origin(kind), get_args(kind)
        if origin is UnionType:
            options = [
                describe(part) for part in parts if nullable or part not in (NoneType, Unavailable)
            ]
            return {"anyOf": options} if len(options) > 1 else options[0]
        if origin is dict:
            return {"type": "object", "additionalProperties": describe(parts[1])}
        if origin in (list, tuple):
            return {"type": "array", "items": describe(parts[0])}
        if origin is Literal or (isinstance(kind, type) and issubclass(kind, str)):
            # Later releases may add codes, so the schema does not list them.
            return {"type": "string"}
        if not (isinstance(kind, type) and is_dataclass(kind)):
            return {} if kind is Any else {"type": _SIMPLE[kind]}
        if kind.__name__ not in definitions:
            entry = definitions.setdefault(kind.__name__, {"type": "object"})
            entry["properties"], entry["required"] = {}, []
            for key, hint, required in _keys(kind):
                entry["properties"][key] = describe(hint, required)
                entry["required"] += [key] * required
        return {"$ref": f"#/$defs/{kind.__name__}"}

    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "judgecheck report"}
    return json.dumps(head | describe(Whole) | {"$defs": definitions}, indent=1) + "\n"


if __name__ == "__main__":
    PATH.write_text(schema(), encoding="utf-8")
