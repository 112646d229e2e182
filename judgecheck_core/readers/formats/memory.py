"""DataFrames, mappings, lists and arrays, as tables."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.frames import STATED
from judgecheck_core.readers.formats.tables import Table, from_frame, text_frame

_BY_PLACE = (list, tuple, range, np.ndarray, pd.Index, pd.api.extensions.ExtensionArray)


def is_grid(data: Any) -> bool:
    """Whether this has a row for each item, and in it a label for each rater."""
    if isinstance(data, np.ndarray):
        return data.ndim == 2
    rows = data if isinstance(data, list | tuple) else ()
    return bool(rows) and all(isinstance(row, _BY_PLACE) for row in rows)


def in_memory(name: str, data: Any, role: str | None) -> Table:
    if isinstance(data, pd.DataFrame):
        return replace(from_frame(name, data), stated=data.attrs.get(STATED, {}))
    if is_grid(data) and not role:
        if len({len(row) for row in data}) > 1:
            raise InputError("The rows differ in length. Write None where a rater gave no label.")
        data = {f"rater-{n}": labels for n, labels in enumerate(zip(*data, strict=True))}
    if role == "truth" and _are_labels(data):
        rows = [{"item": item, "label": label} for item, label in _by_item(data)]
    elif isinstance(data, Mapping) and all(map(_are_labels, data.values())):
        _require_pairing(data)
        rows = [
            {"item": item, "rater": rater, "label": label}
            for rater, labels in data.items()
            for item, label in _by_item(labels)
        ]
    else:
        raise InputError(
            f"Cannot read a panel from this {type(data).__name__}. Give a path, a list of paths, "
            "a DataFrame, an array of items × raters, or {rater: labels}."
        )
    return Table(name, text_frame(rows, range(1, len(rows) + 1)))


def _are_labels(data: Any) -> bool:
    return hasattr(data, "items") or (isinstance(data, _BY_PLACE) and getattr(data, "ndim", 1) == 1)


def _by_item(labels: Any) -> Any:
    return labels.items() if hasattr(labels, "items") else enumerate(labels)


def _require_pairing(raters: Mapping[Any, Any]) -> None:
    """Labels that are paired by place must be equally many, and not meet others paired by id."""
    placed = [len(labels) for labels in raters.values() if not hasattr(labels, "items")]
    if len(set(placed)) > 1:
        raise InputError(
            f"The lists differ in length ({min(placed):,} and {max(placed):,}), so they cannot be "
            "paired. Write None where a rater gave no label."
        )
    keyed = (labels for labels in raters.values() if hasattr(labels, "items"))
    if placed and any(list(labels.keys()) != list(range(placed[0])) for labels in keyed):
        raise InputError(
            "Some labels have item ids and some are plain lists, so they cannot be paired. Give "
            "all of them as lists, or all with their ids."
        )
