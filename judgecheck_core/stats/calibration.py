"""Whether stated confidence matches how often a rater is right."""

import numpy as np

from judgecheck_core.model.arrays import Bools, Floats, ratio

BINS = 10


def as_probabilities(stated: Floats) -> Floats | None:
    """From 0-1 or 0-100. None for any other scale, such as 1 to 5."""
    top = stated.max()
    if stated.min() < 0 or top > 100 or 1 < top <= 10:
        return None
    return stated / 100 if top > 1 else stated


def reliability(confidence: Floats, right: Bools, weights: Floats) -> tuple[Floats, ...]:
    """For each right-closed bin: its items, its share of the weight, confidence and accuracy."""
    bins = np.clip(np.ceil(np.round(confidence * BINS, 9)) - 1, 0, BINS - 1).astype(int)
    mass = np.bincount(bins, weights, BINS)
    means = (ratio(np.bincount(bins, weights * each, BINS), mass) for each in (confidence, right))
    return np.bincount(bins, minlength=BINS).astype(float), mass / mass.sum(), *means


def expected_calibration_error(shares: Floats, confidence: Floats, accuracy: Floats) -> float:
    return float(np.nansum(shares * np.abs(accuracy - confidence)))


def brier(confidence: Floats, right: Bools, weights: Floats) -> float:
    return float(np.average((confidence - right) ** 2, weights=weights))
