"""How many items a given precision takes."""

import numpy as np
from pytest import approx

from judgecheck_core import Interval
from judgecheck_core.stats.planning import items_to_settle, outlook
from judgecheck_core.stats.simulate import binary_confusion


def test_items_to_settle_by_hand():
    interval = Interval(0.7, 0.5, 0.8, 100)
    assert [items_to_settle(interval, t) for t in (0.4, 0.62, 0.74, 0.7, 0.7000001)] == [
        0,
        approx(525, abs=1),
        approx(525, abs=1),
        None,
        None,
    ]
    assert items_to_settle(Interval(0.7, None, None, 1), 0.6) is None


def test_the_planner_against_the_variance_of_kappa():
    two, three = (
        outlook(binary_confusion(0.9, 0.9), np.array([0.5, 0.5]), k, 0.05) for k in (2, 3)
    )
    assert two.kappa == approx(0.64, abs=0.015)
    assert two.items_needed == approx(1.96**2 * (1 - 0.64**2) / 0.05**2, rel=0.08)
    assert three.majority_accuracy == approx(0.9**3 + 3 * 0.81 * 0.1, abs=0.004)


def test_the_planner_follows_its_inputs():
    judges = binary_confusion(0.8, 0.8), np.array([0.5, 0.5]), 3, 0.05
    plain = outlook(*judges)
    assert (plain.judges, plain) == (3, outlook(*judges))
    assert outlook(*judges, missing=0.5).items_needed > 2 * plain.items_needed
    assert outlook(*judges, correlation=1).kappa == approx(1)
    assert outlook(np.eye(2), np.array([1.0, 0]), 3, 0.05).items_needed is None
    assert items_to_settle(Interval(0.7, 0.5, 0.8, 100), 0.5) == 1
    assert items_to_settle(Interval(0.7, 0.5, 0.8, 100), 0.6995) is None
    assert items_to_settle(Interval(0.7, 0.5, 0.8, 100), 0.699) == approx(4e6, rel=1e-3)
