"""Settled labels, beside the uploaded truth, as the file that `--truth` reads."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from judgecheck_core.model.panel import Panel
from judgecheck_core.readers.formats.documents import TRUTH_VERSION
from judgecheck_core.readers.spelling import label_key
from judgecheck_core.review.progress import progress_now
from judgecheck_core.workspace.store import Project


def truth_rows(project: Project, panel: Panel) -> list[dict[str, Any]]:
    """Empty until a review has settled an item."""
    rows, reviewed = [], False
    for name, part in (panel.criteria or {"": panel}).items():
        progress = progress_now(project, part)
        settled = progress.settled if progress else {}
        reviewed |= bool(settled)
        # Beside a review of the other items, uploaded truth stands for itself alone.
        own = [
            (item, label, 1.0 if settled else weight, "uploaded")
            for item, label, weight in _uploaded(part)
        ]
        if progress:
            own += [
                (item, label, progress.weights[item], "review") for item, label in settled.items()
            ]
        rows += [
            {"findingId": item, "label": _before_map(label, part.settings.map)}
            | ({"criterion": name} if name else {})
            | {"weight": weight, "origin": origin}
            | (
                {"blind": False}
                if progress and origin == "review" and item in progress.not_blind
                else {}
            )
            for item, label, weight, origin in sorted(own)
        ]
    return rows if reviewed else []


def truth_json(rows: list[dict[str, Any]]) -> bytes:
    content = {"schemaVersion": TRUTH_VERSION, "verdicts": rows}
    return (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode()


def _uploaded(panel: Panel) -> Iterator[tuple[str, str, float | None]]:
    if (truth := panel.truth) is None:
        return
    for row in np.flatnonzero(truth.codes >= 0).tolist():
        weight = None if truth.weights is None else float(truth.weights[row])
        yield panel.items[row], panel.labels[truth.codes[row]], weight
    for item, code, mass in zip(
        truth.unrated_ids, truth.unrated, truth.unrated_weights, strict=True
    ):
        yield item, panel.labels[code], None if truth.weights is None else float(mass)


def _before_map(label: str, mapping: Mapping[str, str]) -> str:
    """The file is read through --map like any other, which must not change the label again."""
    if label_key(label) not in map(label_key, mapping):
        return label
    return next((old for old, new in mapping.items() if label_key(new) == label_key(label)), label)
