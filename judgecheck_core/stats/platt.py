"""Platt scaling: from how sure a model is to how often it is right."""

import numpy as np

from judgecheck_core.model.arrays import Floats

MIDDLE = 0.75
# The curve that takes the model at its word near the middle, and how firmly that is held.
_PRIOR, _PRECISION = np.array([np.log(3), 16 / 3]), np.array([1 / 1.5**2, 1 / 3**2])
# Above zero, so that the surer of two items stays the surer.
_LEAST_SLOPE = 0.1


def chance(sure: Floats, curve: tuple[float, float]) -> Floats:
    return np.asarray((1 + np.tanh((curve[0] + curve[1] * (sure - MIDDLE)) / 2)) / 2)


def fit(sure: Floats, credit: Floats, weights: Floats) -> tuple[float, float]:
    """The intercept and the slope of a logistic curve."""
    from scipy.optimize import minimize

    inputs = np.column_stack([np.ones(len(sure)), sure - MIDDLE])
    mass = weights * weights.sum() / (weights @ weights)

    def loss(curve: Floats) -> tuple[float, Floats]:
        odds, gap = inputs @ curve, curve - _PRIOR
        misses = chance(sure, (curve[0], curve[1])) - credit
        value = mass @ (np.logaddexp(0, odds) - credit * odds) + _PRECISION @ gap**2 / 2
        return float(value), (mass * misses) @ inputs + _PRECISION * gap

    bounds = [(None, None), (_LEAST_SLOPE, None)]
    intercept, slope = minimize(loss, _PRIOR, jac=True, bounds=bounds, tol=1e-13).x
    return float(intercept), float(slope)
