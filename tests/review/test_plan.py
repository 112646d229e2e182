"""Which items a review draws, and their weights."""

from collections import Counter

import pytest
from pytest import approx

from judgecheck_core.review import plan
from judgecheck_core.workspace.store import Plan

STRATA = [
    plan.Stratum(name, tuple(f"{name[0]}{n}" for n in range(size)))
    for name, size in (("SPLIT", 20), ("MAJORITY", 100), ("UNANIMOUS", 200))
]


@pytest.mark.parametrize(
    ("budget", "want"),
    [(3, [1, 1, 1]), (20, [10, 5, 5]), (60, [20, 20, 20]), (999, [20, 100, 200])],
)
def test_split_items_get_half_and_every_class_gets_some(budget, want):
    assert plan.allocate(STRATA, Plan(budget)) == want
    assert plan.allocate(STRATA, Plan(budget, splits_only=True)) == [min(budget, 20), 0, 0]


def test_any_start_of_the_queue_is_a_sample_of_every_class():
    queue = plan.queue(STRATA, Plan(60))
    for size in (3, 12, 30):
        assert all(
            abs(n - size / 3) <= 1 for n in Counter(item[0] for item in queue[:size]).values()
        )
        done = set(queue[:size])
        assert sum(plan.weights(STRATA, done, done).values()) == approx(320)


def test_a_hand_picked_item_stands_for_itself_and_a_skip_breaks_no_run():
    settled = {"M0", "M2", "M50"}
    assert plan.weights(STRATA, settled, settled | {"M1"}) == {"M0": 49.5, "M2": 49.5, "M50": 1}
