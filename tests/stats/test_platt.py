"""Platt scaling."""

import numpy as np
import statsmodels.api as sm
from pytest import approx

from judgecheck_core.stats import platt


def test_on_many_items_it_is_weighted_logistic_regression():
    rng = np.random.default_rng(0)
    sure, weights = rng.uniform(0.5, 1, 20_000), rng.choice([1.0, 6], 20_000)
    right = (rng.random(20_000) < np.where(weights > 1, sure, 0.6)).astype(float)
    want = sm.GLM(right, sm.add_constant(sure), sm.families.Binomial(), var_weights=weights).fit()
    assert platt.chance(sure, platt.fit(sure, right, weights)) == approx(want.predict(), abs=0.002)


def test_it_keeps_the_order_and_few_items_give_no_certainty():
    sure, ones = np.linspace(0.5, 1, 200), np.ones(200)
    backwards = platt.chance(sure, platt.fit(sure, (sure < 0.75).astype(float), ones))
    assert (np.diff(backwards) > 0).all()
    assert backwards == approx(0.5, abs=0.03)
    assert platt.chance(ones[:1], platt.fit(ones[:10], ones[:10], ones[:10])) < 0.99
