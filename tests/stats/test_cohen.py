"""Cohen's kappa, plain and weighted."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from judgecheck_core import cohens_kappa
from judgecheck_core.stats.alpha import continuous_alpha
from judgecheck_core.stats.cohen import Crosstab, overlaps
from tests.helpers.panels import labels, random_grid, raters_of
from tests.helpers.statistics import MANY, SEEDS


@pytest.mark.parametrize("seed", SEEDS)
def test_cohen_against_scikit_learn_with_an_unused_point(seed):
    grid = random_grid(seed, raters=2)
    grid[grid == 3] = 4
    a, b = grid[~np.isnan(grid).any(axis=1)].T.astype(int)
    found = cohens_kappa(*raters_of(grid).values(), scale="ordinal")
    want = [
        metrics.cohen_kappa_score(a, b, labels=range(5), weights=w)
        for w in (None, "linear", "quadratic")
    ]
    assert [found.kappa, found.linear_kappa, found.quadratic_kappa] == approx(want)
    assert (found.n, found.agreement) == (len(a), approx((a == b).mean()))


def test_a_declared_order_counts_its_unused_words():
    found = cohens_kappa(labels("aabddd"), labels("abbdda"), scale="ordinal", labels="a,b,c,d")
    want = metrics.cohen_kappa_score(
        [0, 0, 1, 3, 3, 3], [0, 1, 1, 3, 3, 0], labels=range(4), weights="linear"
    )
    assert found.linear_kappa == approx(want)


def test_large_sample_interval_of_kappa_matches_statsmodels():
    from statsmodels.stats.inter_rater import cohens_kappa

    grid = random_grid(0, items=3000, raters=2, missing=0).astype(int)
    table = Crosstab(grid[:, 0], grid[:, 1], 4)
    found, want = MANY.interval(table.kappa()), cohens_kappa(table.table())
    assert (found.low, found.high) == approx((want.kappa_low, want.kappa_upp), abs=0.001)


def test_large_offsets_and_constants_do_not_upset_the_scales():
    grid = np.array([[0, 1], [1, 2], [2, 2], [0, 0]])
    near, far = (
        continuous_alpha(grid, np.array([0.0, 1, 3]) + by, "interval").estimate() for by in (0, 1e9)
    )
    assert far == approx(near)
    values = np.array([0.1, 0.7, 1e9, 1e9 + 1])
    assert np.isnan(Crosstab(np.full(7, 1), np.full(7, 1), 4).quadratic_kappa(values).estimate())
    assert Crosstab(np.array([2, 2, 3, 3]), np.array([2, 3, 3, 3]), 4).quadratic_kappa(
        values
    ).estimate() == approx(0.5)
    assert np.isnan(Crosstab(np.array([0]), np.array([-1]), 4).quadratic_kappa(values).estimate())


def test_many_labels_and_sparse_overlaps():
    codes = np.array([0, 199, 199, 150])
    assert Crosstab(codes.astype(np.int16), codes.astype(np.int16), 200).table()[199, 199] == 2
    grid = np.where(np.random.default_rng(0).random((50, 12)) < 0.15, 0, -1)
    assert overlaps(grid).tolist() == ((grid >= 0).T.astype(int) @ (grid >= 0)).tolist()
