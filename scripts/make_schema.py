"""Writes the JSON Schema from the report's dataclasses: `python -m scripts.make_schema`."""

import json
from dataclasses import is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from judgecheck_core.present.render.json_report import Whole, written_fields

PATH = Path(__file__).parents[1] / "judgecheck_core" / "report.schema.json"
_SIMPLE = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def schema() -> str:
    definitions: dict[str, Any] = {}

    def describe(kind: Any, nullable: bool = True) -> dict[str, Any]:
        origin, parts = get_origin(kind), get_args(kind)
        if origin is UnionType:
            options = [describe(part) for part in parts if nullable or part is not NoneType]
            return {"anyOf": options} if len(options) > 1 else options[0]
        if origin is dict:
            return {"type": "object", "additionalProperties": describe(parts[1])}
        if origin in (list, tuple):
            return {"type": "array", "items": describe(parts[0])}
        if not (isinstance(kind, type) and is_dataclass(kind)):
            return {} if kind is Any else {"type": _SIMPLE[kind]}
        if kind.__name__ not in definitions:
            entry = definitions.setdefault(kind.__name__, {"type": "object"})
            types, written = get_type_hints(kind), written_fields(kind)
            entry["properties"] = {
                k: describe(types[f.name], f.default is not None) for k, f in written
            }
            entry["required"] = [key for key, field in written if field.default is not None]
        return {"$ref": f"#/$defs/{kind.__name__}"}

    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "judgecheck report"}
    return json.dumps(head | describe(Whole) | {"$defs": definitions}, indent=1) + "\n"


if __name__ == "__main__":
    PATH.write_text(schema(), encoding="utf-8")
