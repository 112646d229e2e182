"""Whether a saved report's figures still hold."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.results import SCHEMA_VERSION

_TOLERANCE = 1e-9
# Wording and provenance may change without any figure moving.
_OF_THE_DATA = ("dataFingerprint", "contextFingerprint")
_NOT_FIGURES = ("panel", "fingerprint", *_OF_THE_DATA, "settings", "import", "warnings")
_PROSE = ("reason", "flags", "failures", "notes", "unavailable", "message", "shortcut")
_IDENTIFIERS = (("a", "b"), ("findingId",), ("name",), ("item",), ("rater", "field", "value"))


@dataclass(frozen=True)
class Drift:
    data_changed: bool
    # (path, saved value, value now)
    moved: tuple[tuple[str, Any, Any], ...]


def saved_options(saved: dict[str, Any], file: str) -> dict[str, Any]:
    if not isinstance(saved.get("settings"), dict) or "dataFingerprint" not in saved:
        raise InputError(f"{file} is not a report from judgecheck report --json.")
    if saved.get("schemaVersion") != SCHEMA_VERSION:
        raise InputError(f"{file} comes from a newer judgecheck. Upgrade to check it.")
    return {re.sub("[A-Z]", r"_\g<0>", key).lower(): v for key, v in saved["settings"].items()}


def drift(saved: dict[str, Any], now: dict[str, Any]) -> Drift:
    """Keys that only the new report has are additions, not drift."""
    figures = {key: value for key, value in saved.items() if key not in _NOT_FIGURES}
    moved = tuple(_moved("", figures, now))
    changed = any(saved.get(key) != now.get(key) for key in _OF_THE_DATA)
    return Drift(changed, moved)


def _moved(path: str, old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(old, list) and isinstance(new, list) and any(isinstance(x, dict) for x in old):
        old, new = _by_identity(old), _by_identity(new)
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if not _is_prose(key, value):
                yield from _moved(f"{path}.{key}" if path else key, value, new.get(key))
    elif not _same(old, new):
        yield path, old, new


def _is_prose(key: str, value: Any) -> bool:
    # A rater or a criterion may have one of these names, but its value is an object of figures.
    words = not isinstance(value, dict | int | float) or key == "unavailable"
    return words and key in (*_PROSE, "panel", "warnings")


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_same, old, new))
    if isinstance(old, int | float) and isinstance(new, int | float):
        return math.isclose(old, new, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
    return bool(old == new)


def _by_identity(entries: list[Any]) -> dict[str, Any]:
    def identity(place: int, entry: Any) -> str:
        known = (
            keys for keys in _IDENTIFIERS if isinstance(entry, dict) and set(keys) <= set(entry)
        )
        return "|".join(str(entry[key]) for key in next(known, ())) or str(place)

    return {identity(place, entry): entry for place, entry in enumerate(entries)}
