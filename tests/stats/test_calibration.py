"""Stated confidence against accuracy."""

import numpy as np
from pytest import approx
from sklearn.metrics import brier_score_loss

from judgecheck_core.stats import calibration


def test_bins_are_closed_on_the_right_and_scores_follow_them():
    confidence, right, weights = (
        np.array([0.7, 0.7, 0.71, 0.0]),
        np.array([1, 0, 1, 0], dtype=bool),
        np.array([1.0, 1, 1, 1]),
    )
    counts, *rest = calibration.reliability(confidence, right, weights)
    assert counts.tolist() == [1, 0, 0, 0, 0, 0, 2, 1, 0, 0]
    assert calibration.expected_calibration_error(*rest) == approx(0.5 * 0.2 + 0.25 * 0.29)
    assert calibration.brier(confidence, right, np.array([3.0, 1, 0, 0])) == approx(
        brier_score_loss(right, confidence, sample_weight=[3, 1, 0, 0])
    )
    read = [calibration.as_probabilities(np.array([0, top])) for top in (1, 5, 10, 11, 100, 101)]
    assert [None if each is None else each[1] for each in read] == [1, None, None, 0.11, 1, None]


def test_calibration_honours_weights_and_refuses_negatives():
    _, shares, confidence, accuracy = calibration.reliability(
        np.array([0.92, 1, 0.3 + 1e-6]), np.array([True, False, True]), np.array([3.0, 1, 4])
    )
    assert (shares[[3, 9]].tolist(), confidence[9], accuracy[9]) == ([0.5, 0.5], approx(0.94), 0.75)
    assert calibration.as_probabilities(np.array([-0.5, 0.5])) is None
