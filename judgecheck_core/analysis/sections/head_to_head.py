"""Which rater is the most accurate, and which cannot be told from it."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from judgecheck_core.analysis.estimate import estimate_or_count
from judgecheck_core.analysis.marks import ACCURACY, Marks, marks
from judgecheck_core.analysis.quantities import Quantity
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import NEARLY_ALL
from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.results import Interval, Unavailable, needed
from judgecheck_core.stats.selection import least_loss, loss_of_the_pick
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
    """The one that it is held against: in a report, the most accurate."""
    n: int
    """The items behind it."""
    fixed: int
    """Those that only `b` gets right or, on a scale, where `b` is nearer the truth."""
    broken: int
    """Those where that is so of `a`."""
    difference: Interval
    """How much more accurate `b` is or, on a scale, how much nearer the truth."""
    p: float
    """Exact McNemar. With weights, clusters or a scale, it comes from the interval."""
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


def held_against(marked: Marks, a: str, b: str) -> HeadToHead:
    gain = marked.of(a) - marked.of(b)
    fixed, broken = int(np.count_nonzero(gain > 0)), int(np.count_nonzero(gain < 0))
    statistic = mean(gain, (-marked.worst, marked.worst))
    gap = marked.resampler.interval(statistic, marked.weights).without_draws()
    plain = marked.measure == ACCURACY and marked.weights is None
    exact = plain and marked.resampler.clusters is None
    p = mcnemar(fixed, broken) if exact else two_sided(_deviate(gap))
    return HeadToHead(a, b, statistic.n, fixed, broken, gap, p, p)


def _deviate(gap: Interval) -> float:
    """From the end that faces zero, so that the test and the interval say the same."""
    if not gap.point or gap.low is None or gap.high is None:
        return 0.0
    reach = gap.point - gap.low if gap.point > 0 else gap.high - gap.point
    return Z * abs(gap.point) / reach if reach > 0 else 0.0


@once
def leader(analysis: Analysis) -> str | Unavailable:
    marked = marks(analysis)
    if isinstance(marked, Unavailable):
        return marked
    counts, names = marked.counts, marked.panel.rater_names
    if marked.panel.crowd or np.count_nonzero(counts) < 2:
        return _NEEDS_RIVALS
    losses = np.array([np.nan_to_num(column) @ marked.mass for column in marked.loss.T])
    wide = counts >= NEARLY_ALL * counts.max()
    best = int(least_loss(losses * wide, counts * wide))
    # One with fewer items may have had easy ones, so it must win, clearly, on those that both have.
    for rater in np.argsort(-counts, kind="stable")[wide.sum() : np.count_nonzero(counts)]:
        gain = np.nan_to_num(marked.of(names[best]) - marked.of(names[rater])) @ marked.mass
        if gain > 0 and (
            counts[rater] >= NEARLY_ALL * counts[best]
            or held_against(marked, names[best], names[rater]).p <= LEVEL
        ):
            best = int(rater)
    return names[best]


@once
def head_to_head(analysis: Analysis) -> tuple[HeadToHead, ...] | Unavailable:
    """Each rater against the most accurate one, the nearest first."""
    best = leader(analysis)
    if isinstance(best, Unavailable):
        return best
    marked = needed(marks(analysis))
    pairs = [held_against(marked, name, best) for name in marked.panel.rater_names if name != best]
    pairs = sorted((each for each in pairs if each.n), key=lambda each: each.difference.point or 0)
    adjusted = holm(np.array([each.p for each in pairs])).tolist()
    return (
        tuple(replace(e, p_adjusted=p) for e, p in zip(pairs, adjusted, strict=True))
        or _NEEDS_RIVALS
    )


@once
def best_rater(analysis: Analysis) -> BestRater | Unavailable:
    """The most accurate rater, what to expect of it, and which others may be as good."""
    pairs = head_to_head(analysis)
    if isinstance(pairs, Unavailable):
        return pairs
    marked, name = needed(marks(analysis)), pairs[0].b
    seen = marked.resampler.interval(mean(marked.of(name), (0, marked.worst)), marked.weights)
    clusters = marked.resampler.clusters
    units = (
        np.arange(len(marked.rows))
        if clusters is None
        else np.unique(clusters, return_inverse=True)[1]
    )
    peers = marked.counts >= NEARLY_ALL * marked.counts[marked.panel.rater_names.index(name)]
    losses = marked.loss if peers.all() else marked.loss[:, peers]
    fair = loss_of_the_pick(losses, marked.mass, units, analysis.settings.seed)
    luck = max(0.0, float(np.nan_to_num(fair - (seen.point or 0))))
    rivals = [
        each for each in pairs if each.p_adjusted > LEVEL or (each.difference.point or 0) <= 0
    ]
    observed = estimate_or_count(analysis, Quantity(marked.measure, name))
    return BestRater(
        name,
        marked.measure,
        observed,
        _worse_by(observed, -luck if marked.measure == ACCURACY else luck, marked.worst),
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


def changed_items(marked: Marks, a: str, b: str) -> tuple[Ints, Ints]:
    """The panel's rows that going from `a` to `b` fixes, and those that it breaks."""
    gain = marked.of(a) - marked.of(b)
    return marked.rows[gain > 0], marked.rows[gain < 0]


def wrong_items(marked: Marks, rater: str) -> Ints:
    """The panel's rows, the widest misses first."""
    loss = np.nan_to_num(marked.of(rater))
    return marked.rows[np.argsort(-loss, kind="stable")[: np.count_nonzero(loss)]]
