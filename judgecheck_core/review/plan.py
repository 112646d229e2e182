"""Which items to review, and how much each one then weighs."""

from collections.abc import Collection, Mapping, Sequence
from zlib import crc32

import numpy as np

from judgecheck_core.workspace.store import Stratum

# Of the audit, an item with a dissenter is the likelier to hide an error.
_INTEREST = {"SPLIT": 2.0, "MAJORITY": 2.0, "UNANIMOUS": 1.0, "UNSCORED": 1.0}
_FEWEST_FROM_A_CLASS = 2


def draw(classes: Mapping[str, str], rng: np.random.Generator) -> list[Stratum]:
    """`classes` maps each item to its consensus class."""
    strata = []
    for name in _INTEREST:
        if items := sorted(item for item, consensus in classes.items() if consensus == name):
            strata.append(
                Stratum(name, tuple(items[place] for place in rng.permutation(len(items))))
            )
    return strata


def allocate(strata: Sequence[Stratum], budget: int, splits_only: bool = False) -> list[int]:
    """SPLIT items get half of the budget, or all they need. The rest is the audit."""
    split = np.array([stratum.consensus == "SPLIT" for stratum in strata], dtype=bool)
    sizes = np.array([len(stratum.items) for stratum in strata]) * (split | (not splits_only))
    rates = sizes * np.array([_INTEREST[stratum.consensus] for stratum in strata])
    if rates[split].any() and rates[~split].any():
        rates[split] *= max(1, rates[~split].sum() / rates[split].sum())
    taken = np.zeros(len(strata), dtype=int)
    for _ in range(min(budget, int(sizes.sum()))):
        wanting = taken < np.minimum(sizes, _FEWEST_FROM_A_CLASS)
        priority = -taken if wanting.any() else rates / (taken + 0.5)
        taken[
            np.where(wanting if wanting.any() else taken < sizes, priority, -np.inf).argmax()
        ] += 1
    return [int(count) for count in taken]


def queue(strata: Sequence[Stratum], budget: int, splits_only: bool = False) -> list[str]:
    """The classes take turns, so that any first part of the queue is a valid sample too."""
    # Chosen by the item, so that a place in the queue does not give the class away.
    turns = [
        ((place + _jitter(item)) / count if place else _jitter(item) - 1, item)
        for stratum, count in zip(strata, allocate(strata, budget, splits_only), strict=True)
        for place, item in enumerate(stratum.items[:count])
    ]
    return [item for _, item in sorted(turns)]


def _jitter(item: str) -> float:
    return crc32(item.encode()) / 2**32


def weights(
    strata: Sequence[Stratum], settled: Collection[str], seen: Collection[str]
) -> dict[str, float]:
    """A class's size over the number reviewed in it.

    Only the unbroken run from the start of a class is a random sample. An item that was picked
    by hand from further on stands for itself alone.
    """
    found = dict.fromkeys(settled, 1.0)
    for stratum in strata:
        items = stratum.items
        reached = next((n for n, item in enumerate(items) if item not in seen), len(items))
        sample = [item for item in items[:reached] if item in settled]
        picked = sum(item in settled for item in items[reached:])
        found |= dict.fromkeys(sample, (len(items) - picked) / max(len(sample), 1))
    return found
