"""Hashes that say whether two reports saw the same data and settings."""

import hashlib
import json

import numpy as np

from judgecheck_core.analysis.sections.bias import AUTHOR_FIELDS, length_gaps
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.arrays import Floats, Ints, row_blocks

_DETAILS = ["item", "rater", "label", "repeat", "swapped", "inconsistent", "confidence"]


@once
def data_fingerprint(analysis: Analysis) -> str:
    """A hash of the ratings and the truth, blind to row order, file names and spelling."""
    panel, settings = analysis.panel, analysis.settings
    digest = hashlib.sha256()
    for name, each in (panel.criteria or {"": panel}).items():
        part = each.as_given
        labels = [label.casefold() for label in part.labels]
        digest.update(json.dumps([name, part.rater_names, labels, sorted(part.people)]).encode())
        digest.update("\0".join(part.items.tolist()).encode())
        for block in row_blocks(part.grid):
            digest.update(np.ascontiguousarray(block, dtype="<i4").tobytes())
        rows = part.details
        telling = (rows["repeat"] > 0) | rows["swapped"] | rows["inconsistent"]
        arrays = [rows.loc[telling | rows["confidence"].notna(), _DETAILS].to_numpy(dtype=float)]
        if truth := part.truth:
            arrays += [truth.codes, np.sort(truth.unrated)]
            arrays += [] if truth.weights is None else [truth.weights]
        arrays += [part.field_codes(settings.by, "by")[0]] if settings.by else []
        if settings.cluster and settings.cluster in part.fields:
            arrays.append(part.field_codes(settings.cluster, "cluster")[0])
        for array in arrays:
            digest.update(np.nan_to_num(array, nan=-1).astype("<f8", order="C").tobytes())
    return digest.hexdigest()


def fingerprint(analysis: Analysis) -> str:
    """A hash of the data and the settings."""
    # Only the choices made, so that a new setting in a later release changes no fingerprint.
    return _hashed([data_fingerprint(analysis), analysis.settings.chosen()])


@once
def context_fingerprint(analysis: Analysis) -> str | None:
    """A hash of all else that a figure can depend on, and None where there is nothing else."""
    parts = analysis.criteria or {"": analysis}
    contexts = {name: _context(part) for name, part in parts.items()}
    return _hashed(contexts) if any(contexts.values()) else None


def _context(analysis: Analysis) -> dict[str, object]:
    panel, settings, grouped = analysis.panel, analysis.settings, analysis.view.clustering
    gaps, rows, truth = length_gaps(panel.fields), panel.details, panel.truth
    scored = panel.scored
    weighted = truth is not None and truth.weights is not None
    context = {
        "vendors": dict(panel.vendors),
        "models": dict(panel.models),
        "probes": repr(sorted(panel.probes.items())) if panel.probes else None,
        "lengths": None if gaps is None else gaps.tolist(),
        "authors": [
            panel.fields[n].fillna("").tolist() for n in AUTHOR_FIELDS if n in panel.fields
        ],
        "slices": panel.field_codes(settings.by, "by")[1] if settings.by else None,
        "orders": np.flatnonzero(rows["flipped"] != rows["swapped"]).tolist(),
        "scores": _digest(scored.numbers(scored.grid)) if settings.pass_mark and scored else None,
        "clusters": grouped and _digest(grouped.codes),
        "unsettled": truth and truth.unsettled.to_numpy().tolist(),
        "rulings": truth and truth.before_rulings is not None and _digest(truth.before_rulings),
        "unrated": sorted(truth.unrated_weights.tolist()) if truth and weighted else None,
    }
    return {name: value for name, value in context.items() if value}


def _digest(values: Floats | Ints) -> str:
    return hashlib.sha256(values.astype("<f8", order="C").data).hexdigest()


def _hashed(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
