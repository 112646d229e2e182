"""Smaller panels, grown one judge at a time."""

from dataclasses import replace

import numpy as np

from judgecheck_core.model.arrays import Floats
from judgecheck_core.stats.panel_model import Evidence
from judgecheck_core.stats.policies import Gold, Policy

LARGEST = 9
_CANDIDATES, _MOST_ITEMS = 40, 4_000


def vote_of(members: list[int], policy: Policy, evidence: Evidence) -> Floats:
    return policy.predict(replace(evidence, grid=evidence.grid[:, members]))


def grow(gold: Gold, policy: Policy, first: int | None = None) -> list[int]:
    """Judges in the order in which each takes most off the loss of their vote."""
    gold = gold.part(np.arange(len(gold.truth)) % -(-len(gold.truth) // _MOST_ITEMS) == 0)
    chosen = [] if first is None else [first]
    ranked = np.argsort(gold.rater_losses(), kind="stable")[:_CANDIDATES].tolist()
    left = [judge for judge in ranked if judge != first]
    while left and len(chosen) < LARGEST:
        votes = (vote_of([*chosen, judge], policy, gold.evidence) for judge in left)
        losses = [gold.misses(each) @ gold.stakes for each in votes]
        chosen.append(left.pop(int(np.argmin(np.round(losses, 12)))))
    return chosen
