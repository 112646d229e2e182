"""Which items to review, and how much each one then weighs."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile
from zlib import crc32

import numpy as np

from judgecheck_core.model.arrays import Floats, Ints
from judgecheck_core.workspace.records import Plan, Stratum

# Of the audit, an item with a dissenter is the likelier to hide an error.
_INTEREST = {"SPLIT": 2.0, "MAJORITY": 2.0, "UNANIMOUS": 1.0, "UNSCORED": 1.0}
_FEWEST_FROM_A_CLASS = 2
# The part of an item's chance that does not depend on its votes.
_EVEN_PART = 0.65


def draw(classes: Mapping[str, Sequence[str]], rng: np.random.Generator) -> list[Stratum]:
    """`classes` has each consensus class's items, with like ones next to each other."""
    return [
        Stratum(name, tuple(items[place] for place in spread_order(len(items), rng)))
        for name in _INTEREST
        if (items := classes.get(name))
    ]


def spread_order(size: int, rng: np.random.Generator) -> Ints:
    """Van der Corput's order from a random start.

    Every first part of it is evenly spaced, and gives each place the same chance.
    """
    points = np.zeros(1, dtype=np.int64)
    while len(points) < size:
        points = np.concatenate([2 * points, 2 * points + 1])
    places = points * size // len(points)
    first_visits = np.sort(np.unique(places, return_index=True)[1])
    return np.asarray((places[first_visits] + rng.integers(size)) % size)


def chances_of(shares: Floats) -> Floats:
    """Each item's relative chance when the aim is to measure: higher for a divided vote."""
    doubt = np.sqrt(np.maximum(1 - (shares**2).sum(axis=1), 0))
    return np.asarray(_EVEN_PART + (1 - _EVEN_PART) * doubt / (doubt.mean() or 1))


def allocate(strata: Sequence[Stratum], plan: Plan) -> list[int]:
    """To settle, SPLIT items get half of the budget, or all they need. The rest is the audit."""
    split = np.array([stratum.consensus == "SPLIT" for stratum in strata], dtype=bool)
    sizes = np.array([len(stratum.items) for stratum in strata]) * (split | (not plan.splits_only))
    interest, budget = plan.chances or _INTEREST, plan.budget
    rates = sizes * np.array([interest.get(stratum.consensus, 1.0) for stratum in strata])
    if not plan.chances and rates[split].any() and rates[~split].any():
        rates[split] *= max(1, rates[~split].sum() / rates[split].sum())
    taken = np.zeros(len(strata), dtype=int)
    for _ in range(min(budget, int(sizes.sum()))):
        wanting = taken < np.minimum(sizes, _FEWEST_FROM_A_CLASS)
        priority = -taken if wanting.any() else rates / (taken + 0.5)
        taken[
            np.where(wanting if wanting.any() else taken < sizes, priority, -np.inf).argmax()
        ] += 1
    return [int(count) for count in taken]


def queue(strata: Sequence[Stratum], plan: Plan) -> list[str]:
    """The classes take turns, so that any first part of the queue is a valid sample too."""
    # Chosen by the item, so that a place in the queue does not give the class away.
    turns = [
        ((place + _jitter(item)) / count if place else _jitter(item) - 1, item)
        for stratum, count in zip(strata, allocate(strata, plan), strict=True)
        for place, item in enumerate(stratum.items[:count])
    ]
    planned = {item for stratum in strata for item in stratum.items} if plan.ahead else set()
    ahead = [item for item in plan.ahead if item in planned]
    # The sample runs alongside, or the truth so far would be on hard items alone.
    turns += [(place / len(ahead) if place else -1, item) for place, item in enumerate(ahead)]
    return list(dict.fromkeys(item for _, item in sorted(turns)))


def _jitter(item: str) -> float:
    return crc32(item.encode()) / 2**32


def weights(
    strata: Sequence[Stratum],
    settled: Collection[str],
    seen: Collection[str],
    dealt: Collection[str] = (),
    ahead: Sequence[str] = (),
) -> dict[str, float]:
    """A class's size over the number reviewed in it.

    Only the unbroken run from the start of a class is a random sample. An item that was picked
    by hand from further on stands for itself alone. One that was `dealt` to an annotator came
    by chance too, so it counts even where a colleague has left a gap before it.

    Items that were put `ahead` for being hard leave their classes, as far down that list as the
    review has got. One of them that the sample had reached no longer stands for easier ones.
    """
    mass = dict.fromkeys(settled, 1.0)
    apart = set_apart(strata, seen, ahead)
    dealt = set(dealt) - set(ahead)
    for stratum in strata:
        items = stratum.among(set(stratum.items) - apart).items if apart else stratum.items
        reached, done = set(takewhile(seen.__contains__, items)), mass.keys() & items
        sample = done & (reached | dealt)
        picked = len(done) - len(sample)
        mass |= dict.fromkeys(sample, (len(items) - picked) / max(len(sample), 1))
    return mass


def set_apart(strata: Sequence[Stratum], seen: Collection[str], ahead: Sequence[str]) -> set[str]:
    """The start of `ahead`, up to the first item that still waits for an answer."""
    planned = {item for stratum in strata for item in stratum.items} if ahead else set()
    return set(takewhile(lambda item: item in seen or item not in planned, ahead))


def deal(
    items: Sequence[str],
    team: Sequence[str],
    overlap: float,
    held: Mapping[str, Collection[str]],
    answered: Mapping[str, Collection[str]],
) -> dict[str, list[str]]:
    """Each annotator's part of the queue. `overlap` is the share of it that goes to two.

    Whoever has `answered` an item keeps it, even from outside the team, and so does a member who
    `held` it, while that is no more than a fair share. No item is dealt for what it is, so an
    annotator who stops early leaves a gap that is a matter of chance.
    """
    doubled = [
        math.floor((n + 1) * overlap + 0.5) > math.floor(n * overlap + 0.5)
        for n in range(len(items))
    ]
    readers = {item: [who for who in answered if item in answered[who]] for item in items}
    wanted = {item: min(1 + twice, len(team)) for item, twice in zip(items, doubled, strict=True)}
    fair = math.ceil(sum(max(wanted[item] - len(readers[item]), 0) for item in items) / len(team))
    load = dict.fromkeys(team, 0)
    for keeping in (True, False):
        for item in items:
            free = [who for who in team if who not in readers[item]]
            free = (
                [who for who in free if item in held.get(who, ()) and load[who] < fair]
                if keeping
                else free
            )
            # Among equally loaded annotators the item decides, so that no pair always goes
            # together.
            free.sort(key=lambda who: (load[who], _jitter(f"{who}/{item}")))
            for who in free[: max(wanted[item] - len(readers[item]), 0)]:
                readers[item].append(who)
                load[who] += 1
    return {who: [item for item in items if who in readers[item]] for who in team}
