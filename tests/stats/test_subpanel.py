"""Choosing a smaller panel."""

from pytest import approx

from judgecheck_core.stats import subpanel
from judgecheck_core.stats.policies import Policy
from tests.helpers.statistics import gold


def test_a_panel_grows_by_what_each_judge_adds():
    # The copy is as accurate as the best, and the other two cover its errors.
    known = gold("111100" * 9, "111100" * 9, "100011" * 9, "011011" * 9, "000000" * 9)
    grown = subpanel.grow(known, Policy())
    assert (grown[0], sorted(grown)) == (0, [0, 1, 2, 3, 4])
    assert known.misses(subpanel.vote_of([0, 2, 3], Policy(), known.evidence)).mean() == approx(
        1 / 6
    )
    assert len(subpanel.grow(gold(*["10"] * 12), Policy())) == 9


def test_the_third_judge_is_the_one_that_helps_the_first_two():
    # Judge 3 is the less accurate of the last two, but is right where the first two differ.
    known = gold("1111110011", "1111001110", "1111000001", "0000111100")
    assert subpanel.grow(known, Policy()) == [0, 1, 3, 2]
    many = gold(*["10"] * 45, "11")
    assert subpanel.grow(many, Policy())[0] == 45


def test_the_first_judge_is_the_one_that_catches_the_costly_label():
    known = gold("1111111111", "0011111000", truth="0011111111", costs=(4.0, 1.0))
    assert subpanel.grow(known, Policy()) == [1, 0]
