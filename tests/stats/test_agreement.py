"""Fleiss' kappa, and the imagined items behind its interval."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.stats import inter_rater

from judgecheck_core import fleiss_kappa
from judgecheck_core.model.arrays import label_counts
from judgecheck_core.stats.agreement import Tallies, fleiss, gwet_ac1
from judgecheck_core.stats.cohen import Crosstab
from tests.helpers.panels import random_grid, raters_of
from tests.helpers.statistics import MANY, SEEDS


@pytest.mark.parametrize("seed", SEEDS)
def test_fleiss_against_statsmodels(seed):
    grid = random_grid(seed, missing=0)
    assert fleiss_kappa(raters_of(grid)).value == approx(
        inter_rater.fleiss_kappa(inter_rater.aggregate_raters(grid)[0])
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_fleiss_on_incomplete_data_against_a_naive_version(seed):
    grid = random_grid(seed, missing=0.45)
    items = [row[~np.isnan(row)] for row in grid if (~np.isnan(row)).sum() >= 2]
    observed = np.mean([np.mean([a == b for a, b in combinations(row, 2)]) for row in items])
    chance = (pd.Series(np.concatenate(items)).value_counts(normalize=True) ** 2).sum()
    found = fleiss_kappa(raters_of(grid))
    assert (found.value, found.n) == (approx((observed - chance) / (1 - chance)), len(items))


def test_imagined_items_are_the_stated_ones():
    """A Bayesian bootstrap written out by hand, for two raters and two labels."""
    grid = np.array([[0, 0]] * 9 + [[1, 1]] * 2 + [[0, 1]])
    both, neither, first, second = (
        np.random.default_rng(1).dirichlet([9.65, 2.65, 1.35, 0.35], 40_000).T
    )
    chance = (both + first) * (both + second) + (neither + first) * (neither + second)
    found = MANY.interval(Crosstab(grid[:, 0], grid[:, 1], 2).kappa())
    assert (found.low, found.high) == approx(
        np.quantile((both + neither - chance) / (1 - chance), [0.025, 0.975]), abs=0.01
    )
    both, neither, split = np.random.default_rng(1).dirichlet([9.6, 2.6, 1.6], 40_000).T
    kappas = 1 - split / (2 * (both + split / 2) * (neither + split / 2))
    found = MANY.interval(fleiss(Tallies(label_counts(grid, 2))))
    assert (found.low, found.high) == approx(np.quantile(kappas, [0.025, 0.975]), abs=0.012)


def test_imagined_items_by_hand_on_three_labels():
    statistic = fleiss(Tallies(np.array([[3, 0, 0, 0], [1, 1, 1, 0], [1, 0, 0, 0]])))
    assert statistic.pseudo_counts == approx([0.4, 0.4, 0.4, 0.6])
    assert statistic.pseudo_terms == approx(
        np.array(
            [[1, 1, 3, 0, 0, 0], [1, 1, 0, 3, 0, 0], [1, 1, 0, 0, 3, 0], [1, 1 / 3, 1, 1, 1, 0]]
        )
    )
    assert not len(gwet_ac1(Tallies(np.array([[1, 0], [0, 1]])), 2).pseudo_counts)
    kappa = Crosstab(np.array([0, 1, 2]), np.array([0, 1, 1]), 3).kappa()
    assert kappa.pseudo_counts == approx([1.3 / 3] * 3 + [0.35] * 2)
    assert kappa.pseudo_terms[3:] == approx(
        np.array([[3, 2, 1, 0, 0, 1, 2], [3, 0, 1, 2, 2, 1, 0]]) / 3
    )
