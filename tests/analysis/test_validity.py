"""Each rater against the truth."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

from judgecheck_core import build_report, load_panel
from tests.helpers.panels import random_grid, raters_of, report_of
from tests.helpers.statistics import SEEDS


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", SEEDS[:2])
def test_validity_and_errors_against_scikit_learn_and_numpy(seed, weighted):
    grid = random_grid(seed, items=80, raters=5, points=3, missing=0)
    truth, grid = grid[:, 0].astype(int), grid[:, 1:].astype(int)
    weights = np.random.default_rng(seed).uniform(1, 3, 80) if weighted else np.ones(80)
    known = pd.DataFrame(
        {"item": [f"i{n:04}" for n in range(80)], "label": truth, "weight": weights}
    )
    report = build_report(load_panel(raters_of(grid), truth=known, positive_label="2"))
    given, found, how = grid[:, 0], report.validity["r0"], {"sample_weight": weights}
    scores = metrics.precision_recall_fscore_support(truth == 2, given == 2, **how)
    assert [found.precision, found.recall, found.f1, found.specificity] == approx(
        [scores[0][1], scores[1][1], scores[2][1], scores[1][0]]
    )
    assert found.accuracy == approx(metrics.accuracy_score(truth, given, **how))
    assert found.kappa == approx(metrics.cohen_kappa_score(truth, given, **how))
    assert pd.DataFrame(found.confusion).T.to_numpy() == approx(
        metrics.confusion_matrix(truth, given, **how)
    )

    covariance = np.cov((grid != truth[:, None]).T, aweights=weights)
    phi = covariance / np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))
    pairs, independence = phi[np.triu_indices(4, 1)], report.independence
    assert [pair.phi for pair in report.coincident_error.pairs] == approx(pairs)
    # The mean of n independent errors of unit variance has a variance of 1/n.
    standardised = (grid != truth[:, None]) / np.sqrt(np.diag(covariance))
    assert 1 / independence.effective_raters_kish == approx(
        np.cov(standardised.mean(axis=1), aweights=weights)
    )
    assert independence.effective_raters_eigen == approx(4 / np.linalg.eigvalsh(phi).max())
    assert (independence.p_value is None) == weighted


def test_a_skipped_positive_is_a_miss_and_no_error():
    report = report_of({"a": "PP..FF", "b": "PPPFFP"}, truth="PPPPFFP")
    found = report.validity["a"]
    assert (found.caught, found.truth_positives, found.recall, found.accuracy, found.n) == (
        2,
        5,
        0.4,
        1,
        4,
    )
