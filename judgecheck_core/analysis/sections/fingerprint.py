"""Hashes that say whether two reports saw the same data and settings."""

import hashlib
import json

import numpy as np

from judgecheck_core.model.panel import Panel
from judgecheck_core.model.settings import Settings

_DETAILS = ["item", "rater", "label", "repeat", "swapped", "inconsistent", "confidence"]


def of_data(panel: Panel, settings: Settings) -> str:
    """Of the panel as read, which is already free of row order, file names and spelling."""
    digest = hashlib.sha256()
    for name, part in (panel.criteria or {"": panel}).items():
        labels = [label.casefold() for label in part.labels]
        digest.update(json.dumps([name, part.rater_names, labels, sorted(part.people)]).encode())
        digest.update("\0".join(part.items.tolist()).encode())
        digest.update(np.ascontiguousarray(part.grid, dtype="<i4").tobytes())
        rows = part.details
        telling = (rows["repeat"] > 0) | rows["swapped"] | rows["inconsistent"]
        arrays = [rows.loc[telling | rows["confidence"].notna(), _DETAILS].to_numpy(dtype=float)]
        if truth := part.truth:
            arrays += [truth.codes, np.sort(truth.unrated)]
            arrays += [] if truth.weights is None else [truth.weights]
        for flag, field in (("--by", settings.by), ("--cluster", settings.cluster)):
            arrays += [part.field_codes(field, flag)[0]] if field else []
        for array in arrays:
            digest.update(np.nan_to_num(array, nan=-1).astype("<f8", order="C").tobytes())
    return digest.hexdigest()


def with_settings(data: str, settings: Settings) -> str:
    # Only the choices made, so that a new setting in a later release changes no fingerprint.
    chosen = settings.chosen()
    return hashlib.sha256(json.dumps([data, chosen], sort_keys=True).encode()).hexdigest()
