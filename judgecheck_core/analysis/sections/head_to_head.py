"""Which rater has the least loss, and which cannot be told from it."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from judgecheck_core.analysis.estimate import assisted_truth, estimate_or_count
from judgecheck_core.analysis.loss import costs, ranked_raters
from judgecheck_core.analysis.mistakes import ACCURACY, Mistakes, rater_mistakes
from judgecheck_core.analysis.quantities import Quantity
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import NEARLY_ALL
from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.results import Interval, Unavailable, needed
from judgecheck_core.model.steps import step
from judgecheck_core.stats.selection import loss_of_the_pick
from judgecheck_core.stats.significance import LEVEL, Z, holm, mcnemar, two_sided
from judgecheck_core.stats.sums import mean

# The normal deviate that gives a true gap four chances in five of showing.
_POWER = 0.84
_NEEDS_RIVALS = Unavailable("two or more raters who label the same items")


@dataclass(frozen=True)
class HeadToHead:
    """Two raters, on the items with truth that both labelled."""

    a: str
    """One rater."""
    b: str
    """The one that it is held against: in a report, the best."""
    n: int
    """The items behind it."""
    fixed: int
    """Those that only `b` gets right or, on a scale, where `b` is nearer the truth."""
    broken: int
    """Those where that is so of `a`."""
    difference: Interval
    """How much lower the loss of `b` is. With equal costs, that is its gain in accuracy."""
    p: float
    """From the interval, or by the exact McNemar test where every item counts alike."""
    p_adjusted: float
    """With Holm's correction over the raters."""


@dataclass(frozen=True)
class BestRater:
    """The rater that does best against the truth."""

    name: str
    """Its name."""
    measure: str
    """accuracy or, on a scale, distance: the mean gap from the truth."""
    observed: Interval
    """That figure on the items with truth, which flatters whoever is picked on them."""
    expected: Interval
    """The same, with the luck of the pick taken out."""
    rivals: tuple[str, ...]
    """The raters that cannot be told from it, the nearest first."""
    labels_to_tell: dict[str, int]
    """For each rival that trails at all, how many more labelled items would probably tell."""


@once
def held_against(analysis: Analysis, a: str, b: str) -> HeadToHead:
    mistakes, weights = needed(rater_mistakes(analysis)), costs(analysis)
    gain = mistakes.of(a) - mistakes.of(b)
    fixed, broken = int(np.count_nonzero(gain > 0)), int(np.count_nonzero(gain < 0))
    gap = estimate_or_count(analysis, Quantity("distance", a, minus=b, costs=weights))
    plain = mistakes.measure == ACCURACY and mistakes.weights is None and len(set(weights)) == 1
    exact = plain and mistakes.resampler.clusters is None and not assisted_truth(analysis)
    p = mcnemar(fixed, broken) if exact else two_sided(_deviate(gap))
    return HeadToHead(a, b, int(np.isfinite(gain).sum()), fixed, broken, gap, p, p)


def _deviate(gap: Interval) -> float:
    """From the end that faces zero, so that the test and the interval say the same."""
    if not gap.point or gap.low is None or gap.high is None:
        return 0.0
    reach = gap.point - gap.low if gap.point > 0 else gap.high - gap.point
    return Z * abs(gap.point) / reach if reach > 0 else 0.0


@once
def leader(analysis: Analysis) -> str | Unavailable:
    mistakes = rater_mistakes(analysis)
    if isinstance(mistakes, Unavailable):
        return mistakes
    counts = dict(zip(mistakes.panel.rater_names, mistakes.counts.tolist(), strict=True))
    ranked = [name for name in ranked_raters(analysis) if counts[name]]
    if mistakes.panel.crowd or len(ranked) < 2:
        return _NEEDS_RIVALS
    best = ranked[0]
    # One with fewer items may have had easy ones, so it must win, clearly, on those that both have.
    for name in ranked[1:]:
        if counts[name] < NEARLY_ALL * counts[best]:
            pair = held_against(analysis, best, name)
            best = name if (pair.difference.point or 0) > 0 and pair.p <= LEVEL else best
    return best


@once
@step("Holding each rater against the best")
def head_to_head(analysis: Analysis) -> tuple[HeadToHead, ...] | Unavailable:
    """Each rater against the best one, the nearest first."""
    best = leader(analysis)
    if isinstance(best, Unavailable):
        return best
    mistakes = needed(rater_mistakes(analysis))
    pairs = [
        held_against(analysis, name, best) for name in mistakes.panel.rater_names if name != best
    ]
    pairs = sorted((each for each in pairs if each.n), key=lambda each: each.difference.point or 0)
    adjusted = holm(np.array([each.p for each in pairs])).tolist()
    return (
        tuple(replace(e, p_adjusted=p) for e, p in zip(pairs, adjusted, strict=True))
        or _NEEDS_RIVALS
    )


@once
def best_rater(analysis: Analysis) -> BestRater | Unavailable:
    """The rater with the least loss, what to expect of it, and which others may be as good."""
    pairs = head_to_head(analysis)
    if isinstance(pairs, Unavailable):
        return pairs
    mistakes, name = needed(rater_mistakes(analysis)), pairs[0].b
    seen = mean(mistakes.of(name), (0, mistakes.worst)).estimate(mistakes.weights)
    peers = mistakes.counts >= NEARLY_ALL * mistakes.counts[mistakes.panel.rater_names.index(name)]
    losses = mistakes.loss if peers.all() else mistakes.loss[:, peers]
    assert mistakes.panel.truth is not None
    stakes = np.array(costs(analysis))[mistakes.panel.truth.codes[mistakes.rows]]
    fair = loss_of_the_pick(losses, mistakes.mass, stakes, mistakes.resampler)
    luck = max(0.0, float(np.nan_to_num(fair - seen)))
    rivals = [
        each for each in pairs if each.p_adjusted > LEVEL or (each.difference.point or 0) <= 0
    ]
    observed = estimate_or_count(analysis, Quantity(mistakes.measure, name))
    return BestRater(
        name,
        mistakes.measure,
        observed,
        _worse_by(observed, -luck if mistakes.measure == ACCURACY else luck, mistakes.worst),
        tuple(each.a for each in rivals),
        {each.a: more for each in rivals if (more := _labels_to_tell(each, len(rivals)))},
    )


def _worse_by(interval: Interval, shift: float, top: float) -> Interval:
    point, low, high = (
        None if each is None else min(max(each + shift, 0), top)
        for each in (interval.point, interval.low, interval.high)
    )
    return replace(interval, point=point, low=low, high=high, without_rulings=None)


def _labels_to_tell(pair: HeadToHead, rivals: int) -> int | None:
    """If the gap stays as it is, to two figures. None where there is no gap."""
    if (pair.difference.point or 0) <= 0 or not (z := _deviate(pair.difference)):
        return None
    wanted = NormalDist().inv_cdf(1 - LEVEL / 2 / rivals) + _POWER
    more = max(10, math.ceil(pair.n * ((wanted / z) ** 2 - 1)))
    return round(more, 2 - len(str(more)))


def changed_items(mistakes: Mistakes, a: str, b: str) -> tuple[Ints, Ints]:
    """The panel's rows that going from `a` to `b` fixes, and those that it breaks."""
    gain = mistakes.of(a) - mistakes.of(b)
    return mistakes.rows[gain > 0], mistakes.rows[gain < 0]


def wrong_items(mistakes: Mistakes, rater: str) -> Ints:
    """The panel's rows, the widest misses first."""
    loss = np.nan_to_num(mistakes.of(rater))
    return mistakes.rows[np.argsort(-loss, kind="stable")[: np.count_nonzero(loss)]]
