"""Settled labels, beside the uploaded truth, as the file that `--truth` reads."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from judgecheck_core.model.panel import Panel
from judgecheck_core.readers.formats.documents import TRUTH_VERSION
from judgecheck_core.readers.spelling import label_key
from judgecheck_core.review.plan import set_apart
from judgecheck_core.review.progress import Progress, progress_now
from judgecheck_core.workspace.store import Project


def truth_rows(project: Project, panel: Panel) -> list[dict[str, Any]]:
    """Empty until a review has settled an item."""
    rows, reviewed = [], False
    for name, part in (panel.criteria or {"": panel}).items():
        progress = progress_now(project, part)
        settled = progress.settled if progress else {}
        reviewed |= bool(settled)
        uploaded = [*_uploaded(part)]
        if progress and settled:
            weights = _beside_a_review(progress, {item: mass or 1 for item, _, mass in uploaded})
            uploaded = [(item, label, weights[item]) for item, label, _ in uploaded]
        own = [(*row, "uploaded") for row in uploaded]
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


def _beside_a_review(progress: Progress, uploaded: Mapping[str, float]) -> dict[str, float]:
    """Uploaded truth stands for itself alone, unless the review has no sample of its own."""
    sample, weights = progress.sample, dict.fromkeys(uploaded, 1.0)
    if sample.plan.budget:
        return weights
    apart = set_apart(sample.strata, progress.seen, sample.plan.ahead) | progress.settled.keys()
    rest = set(sample.panel.items) - apart
    standing = {item: mass for item, mass in uploaded.items() if item in rest}
    scale = len(rest) / (sum(standing.values()) or 1)
    return weights | {item: mass * scale for item, mass in standing.items()}


def _before_map(label: str, mapping: Mapping[str, str]) -> str:
    """The file is read through --map like any other, which must not change the label again."""
    if label_key(label) not in map(label_key, mapping):
        return label
    return next((old for old, new in mapping.items() if label_key(new) == label_key(label)), label)
