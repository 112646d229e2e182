"""Krippendorff's alpha on every scale."""

import krippendorff
import numpy as np
import pytest
from pytest import approx

from judgecheck_core import build_report, krippendorff_alpha, load_panel
from judgecheck_core.model.arrays import label_counts
from judgecheck_core.stats.agreement import Tallies
from judgecheck_core.stats.alpha import continuous_alpha, nominal_alpha, ordered_alpha
from tests.helpers.panels import random_grid, raters_of
from tests.helpers.statistics import SEEDS


@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval", "ratio"])
@pytest.mark.parametrize("points", [3, 6, 60])
@pytest.mark.parametrize("seed", SEEDS[:2])
def test_alpha_against_krippendorff(seed, points, scale):
    grid = random_grid(seed, points=points) ** 2
    want = krippendorff.alpha(grid.T, level_of_measurement=scale)
    assert krippendorff_alpha(raters_of(grid), scale=scale).value == approx(want, abs=1e-9)


def test_continuous_scores_need_no_table_of_their_values():
    rng = np.random.default_rng(0)
    grid = rng.normal(size=(20_000, 1)) + rng.normal(size=(20_000, 3))
    report = build_report(load_panel(raters_of(grid), scale="interval"))
    within, whole = grid.var(axis=1, ddof=1).mean(), grid.var(ddof=1)
    assert report.agreement.krippendorff_alpha.value == approx(1 - within / whole)
    assert report.agreement.fleiss_kappa.reason == "the scores are continuous"
    assert "--threshold" in report.triage.needs
    assert report.intervals.krippendorff_alpha.holds(0.5)


def test_the_three_alphas_share_their_intervals_on_two_labels():
    grid = np.array(
        [[0, 0, 0, 0]] * 6 + [[1, 1, 1, -1]] * 4 + [[0, 1, 1, 1], [0, 0, 1, 1], [1, -1, -1, -1]]
    )
    tallies, values = Tallies(label_counts(grid, 2)), np.array([2.0, 5])
    want = nominal_alpha(tallies)
    for level in ("ordinal", "interval", "ratio"):
        for other in (ordered_alpha(tallies, values, level), continuous_alpha(grid, values, level)):
            assert other.n == 12
            assert other.formula(other.sums() + other.pseudo_counts @ other.pseudo_terms) == approx(
                want.formula(want.sums() + want.pseudo_counts @ want.pseudo_terms)
            )
    flat = continuous_alpha(np.array([[0, 0], [0, 0]]), values, "interval")
    assert (np.isnan(flat.estimate()), flat.n) == (True, 2)
