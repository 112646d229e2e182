"""Exact tests and corrections, against SciPy and statsmodels."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from judgecheck_core.stats import significance
from judgecheck_core.stats.significance import wilson


@pytest.mark.parametrize(("fixed", "broken"), [(0, 1), (3, 3), (20, 6), (0, 40), (51_000, 50_000)])
def test_mcnemar_is_the_binomial_test(fixed, broken):
    assert significance.mcnemar(fixed, broken) == approx(
        stats.binomtest(fixed, fixed + broken).pvalue
    )


@pytest.mark.parametrize(
    "table", [(34, 47, 327, 372), (0, 10, 5, 10), (95, 100, 266, 319), (9, 10, 90, 90)]
)
def test_fisher_is_twice_the_nearer_mid_tail(table):
    hits, n, other_hits, other_n = table
    law = stats.hypergeom(n + other_n, hits + other_hits, n)
    tail = law.cdf(hits) - law.pmf(hits) / 2
    assert significance.fisher(*table) == approx(2 * min(tail, 1 - tail))


def test_the_corrections_are_those_of_statsmodels():
    p = np.random.default_rng(0).random(30) ** 3
    assert significance.holm(p) == approx(multipletests(p, method="holm")[1])
    assert significance.benjamini_hochberg(p) == approx(multipletests(p, method="fdr_bh")[1])


def test_students_tail_as_a_normal_deviate():
    assert significance.student(-3, 9) == approx(stats.norm.ppf(stats.t.cdf(-3, 9)), abs=0.01)


def test_wilsons_interval():
    assert wilson(0.3, 40) == approx(proportion_confint(12, 40, method="wilson"))
