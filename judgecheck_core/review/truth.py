"""Settled labels, beside the uploaded truth, as the file that `--truth` reads."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import CONFLICT, CORRECTED_FROM, SKIPPED
from judgecheck_core.readers.formats.documents import TRUTH_VERSION
from judgecheck_core.readers.spelling import label_key
from judgecheck_core.review.plan import set_apart
from judgecheck_core.review.progress import Progress
from judgecheck_core.review.review import progress_by_criterion
from judgecheck_core.stats.sampling import effective_size
from judgecheck_core.workspace.store import Project


def truth_rows(project: Project, panel: Panel) -> list[dict[str, Any]]:
    """Empty until a review has settled an item, or the owner has corrected one."""
    reviewed = progress_by_criterion(project, panel)
    rows = [
        row
        for name, part in (panel.criteria or {"": panel}).items()
        for row in _rows_of(project, part, name, reviewed.get(part.criterion or ""))
    ]
    return rows if any(row["origin"] != "uploaded" for row in rows) else []


def _rows_of(
    project: Project, panel: Panel, criterion: str, progress: Progress | None
) -> Iterator[dict[str, Any]]:
    rulings = standing_rulings(project, panel)
    settled = progress.settled if progress else {}
    labels = {item: label for item, label, _ in _uploaded(panel)} | settled
    weights: Mapping[str, float | None] = {item: mass for item, _, mass in _uploaded(panel)}
    if progress and settled:
        weights = truth_weights(progress)

    notes = progress.reasons if progress else {}

    def row(item: str, label: str | None, weight: float | None, origin: str) -> dict[str, Any]:
        return (
            {"findingId": item, "label": label and _before_map(label, panel.settings.map)}
            | ({"criterion": criterion} if criterion else {})
            | {"weight": weight, "origin": origin}
            | ({"blind": False} if progress and item in progress.not_blind else {})
            | ({"note": notes[item]} if item in notes else {})
        )

    overruled = {item: labels[item] for item in rulings} | (progress.overruled if progress else {})
    for item, label in sorted((labels | rulings).items()):
        origin = "review" if item in settled else "uploaded"
        before = overruled.get(item, label)
        yield row(
            item, label, weights[item], origin if before == label else CORRECTED_FROM + before
        )
    if not (progress and settled):
        return
    for item in progress.conflicts:
        votes = Counter(progress.votes[item].values())
        for label, n in sorted(votes.items()):
            yield row(item, label, (weights[item] or 1) * n / votes.total(), CONFLICT)
    with_skips = truth_weights(progress, with_skips=True) if progress.skipped else {}
    yield from (row(item, None, with_skips[item], SKIPPED) for item in progress.skipped)


def standing_rulings(project: Project, panel: Panel) -> dict[str, str]:
    """The owner's rulings on uploaded truth. One lapses when a new upload changes its item."""
    rulings = project.corrections(panel.criterion or "")
    spellings = {label_key(label): label for label in panel.labels} if rulings else {}
    return {
        item: spellings[label_key(rulings[item][1])]
        for item, label, _ in (_uploaded(panel) if rulings else ())
        if item in rulings
        and label_key(rulings[item][0]) == label_key(label)
        and label_key(rulings[item][1]) in spellings
    }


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


def truth_weights(
    progress: Progress, later: Collection[str] = (), with_skips: bool = False
) -> dict[str, float]:
    """Of the uploaded and the answered items, as they were before the `later` ones were settled.

    Uploaded truth stands for itself alone, unless it is pooled or the review has no sample.
    """
    sample, reviewed = progress.sample, progress.weights_without(later, with_skips)
    uploaded = {item: mass or 1 for item, _, mass in _uploaded(progress.panel)}
    weights = dict.fromkeys(uploaded, 1.0) | reviewed
    if sample.plan.budget and not sample.plan.pooled:
        return weights
    apart = set_apart(progress.strata, progress.seen.difference(later), progress.ahead)
    rest = set(progress.panel.items.tolist()) - apart - reviewed.keys()
    standing = {item: mass for item, mass in uploaded.items() if item in rest}
    if not standing:
        return weights
    # The two samples share the unlabelled items in proportion to their sizes.
    drawn = sum(mass > 1 for mass in reviewed.values())
    part = drawn / (drawn + effective_size(np.array([*standing.values()])))
    weights |= {item: 1 + (mass - 1) * part for item, mass in reviewed.items()}
    taken = sum(weights[item] - 1 for item in reviewed)
    scale = (len(rest) - taken) / sum(standing.values())
    return weights | {item: mass * scale for item, mass in standing.items()}


def _before_map(label: str, mapping: Mapping[str, str]) -> str:
    """The file is read through --map like any other, which must not change the label again."""
    if label_key(label) not in map(label_key, mapping):
        return label
    return next((old for old, new in mapping.items() if label_key(new) == label_key(label)), label)
