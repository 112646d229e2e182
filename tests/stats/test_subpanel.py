"""Choosing a smaller panel."""

import numpy as np
from pytest import approx

from judgecheck_core.stats import subpanel
from tests.helpers.statistics import gold


def test_a_panel_grows_by_what_each_judge_adds():
    # The copy is as accurate as the best, and the other two cover its errors.
    known = gold("111100" * 9, "111100" * 9, "100011" * 9, "011011" * 9, "000000" * 9)
    grown = subpanel.grow(known)
    assert (grown[0], sorted(grown)) == (0, [0, 1, 2, 3, 4])
    assert known.mean(subpanel.majority_credit(known, [0, 2, 3])) == approx(5 / 6)
    assert len(subpanel.grow(gold(*["10"] * 12))) == 9


def test_the_cheapest_panel_that_loses_nothing():
    known = gold("110" * 20, "101" * 20, "011" * 20, "111" * 20)
    assert subpanel.cheapest(known, [3, 0, 1, 2], np.array([1.0, 1, 1, 2])) == [3]
    assert sorted(subpanel.cheapest(known, [3, 0, 1, 2], np.array([1.0, 1, 1, 4]))) == [0, 1, 2]
    near = gold("1" * 30 + "0" * 10 + "1" * 10, "1" * 30 + "1" * 9 + "0" * 11)
    assert subpanel.cheapest(near, [0, 1], np.array([2.0, 1])) == [1]


def test_the_third_judge_is_the_one_that_helps_the_first_two():
    # Judge 3 is the less accurate of the last two, but is right where the first two differ.
    known = gold("1111110011", "1111001110", "1111000001", "0000111100")
    assert subpanel.grow(known) == [0, 1, 3, 2]
    many = gold(*["10"] * 45, "11")
    assert subpanel.grow(many)[0] == 45


def test_among_equally_cheap_panels_the_best_wins_and_failing_all_the_most_accurate():
    known = gold("1" * 198 + "00", "1" * 199 + "0")
    assert subpanel.cheapest(known, [0, 1], np.ones(2)) == [1]
    thrifty = gold("111" * 20, "110" * 20, "101" * 20, "011" * 20, "000" * 20)
    assert sorted(subpanel.cheapest(thrifty, [0, 1, 2], np.array([9, 0.1, 0.1, 0.1, 0.1]))) == [
        1,
        2,
        3,
    ]
    # Only the weighted vote gets every item right: it falls back on the others where 0 is silent.
    silent = gold("1" * 60 + "." * 40, "0" * 60 + "1" * 40, "0" * 60 + "1" * 40, "0" * 100)
    assert subpanel.cheapest(silent, [1], np.ones(4)) == [0]
