"""Which system is better, as people would score them."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from judgecheck_core.analysis.contest import Contest, contest
from judgecheck_core.analysis.sections.bias import length_covariate
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.arrays import Bools, Floats, Ints, figure, ratio
from judgecheck_core.model.results import Interval, Unavailable, needed
from judgecheck_core.model.steps import step
from judgecheck_core.stats.resample import CONFIDENCE
from judgecheck_core.stats.significance import Z
from judgecheck_core.stats.standings import clearly_apart
from judgecheck_core.stats.system_models import QuestionEffects, linked_groups, net

_TAILS = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
_FEWEST_TO_CONTRADICT = 3
# Beyond so many systems, only the differences from the first are listed.
_MOST_IN_ALL_PAIRS = 100
# In standard deviations of a system's own lengths.
_FURTHEST_LENGTH = 2.5


@dataclass(frozen=True)
class Rank:
    """The places that a system may hold, 1 being the best."""

    low: int
    """The best place that it may hold. All systems' ranges hold together, with 95% confidence."""
    high: int
    """The worst."""


@dataclass(frozen=True)
class System:
    """One system under test."""

    name: str
    """As the files give it."""
    n: int
    """Its items."""
    labelled: int
    """Those of them that have truth."""
    judged: float | None
    """Its score by the mean of the judges."""
    corrected: Interval
    """Its score as the truth would give it. Null, with a reason, without fair truth."""
    rank: Rank
    """By the corrected scores, or else by the judges'."""
    contradicted: bool
    """Whether its own labels, taken alone, clearly point to another score."""
    reason: str | None = None
    """Why a figure here is None."""
    at_equal_length: float | None = None
    """Its score by the judges if all answers were equally long, where their lengths are known."""


@dataclass(frozen=True)
class Difference:
    """Two systems, on the same draws of the questions."""

    a: str
    """The one that ranks higher."""
    b: str
    """The other."""
    difference: Interval
    """The score of `a` minus that of `b`. Its `n` counts the questions that both have."""
    unlike: bool = False
    """Whether they share too little to compare. Then the interval holds every possible gap."""
    clear: bool = False
    """Whether `a` is clearly better, allowing for the number of pairs."""


@dataclass(frozen=True)
class Systems:
    """The systems under test, ranked."""

    measure: str
    """pass rate, mean score or win rate."""
    ranking: tuple[System, ...]
    """Best first."""
    differences: tuple[Difference, ...]
    """Of every pair or, beyond 100 systems, of the first with each other one."""
    judge_bias: dict[str, dict[str, Interval]]
    """`{judge: {system: how much more it overrates this one than the others}}`. It needs truth."""
    winners: dict[str, tuple[str, ...]]
    """The system that each judge alone would put first, or several that it scores alike."""
    uncorrected: str | None = None
    """Why this is only the judges' opinion."""
    better: str = "high"
    """The good end of the measure: high or low."""
    baseline: str | None = None
    """The system that the win rates are against, if there is one."""


def _intervals(
    points: Floats, draws: Floats, sizes: list[int], unit: float, zero: float = 0
) -> list[Interval]:
    lows, highs = np.quantile(draws, _TAILS, axis=0)
    ends = zero + unit * np.column_stack(
        [points, np.minimum(lows, points), np.maximum(highs, points)]
    )
    return [
        Interval(point, low, high, n, len(draws))
        if np.isfinite(point)
        else Interval(None, None, None, n, reason="there is no verdict on it")
        for (point, low, high), n in zip(ends.tolist(), sizes, strict=True)
    ]


@once
@step("Ranking the systems")
def systems(analysis: Analysis) -> Systems | Unavailable:
    """The systems under test, ranked by their scores as the truth would give them."""
    held = contest(analysis)
    if isinstance(held, Unavailable):
        return held
    points = held.direction * held.scores.points
    order = [int(n) for n in np.argsort(-points, kind="stable") if np.isfinite(points[n])]
    names = held.lineup.names
    winners = {
        judge: tuple(names[n] for n in np.flatnonzero(np.isclose(merits, np.nanmax(merits))))
        for judge, own in held.by_each_judge.items()
        if np.isfinite(merits := held.direction * own.points).sum() > 1
    }
    first, second = np.array([*combinations(range(len(order)), 2)]).T
    listed = (first <= (order[0] == held.baseline)) | (len(order) <= _MOST_IN_ALL_PAIRS)
    first, second, placed = first[listed], second[listed], np.array(order)
    gaps, groups = _gaps(held, placed[first], placed[second]), _groups(held)[placed]
    alike = groups[:, None] == groups
    ahead = np.triu(alike & clearly_apart(points[order], held.scores.draws[:, order]))
    ahead[first, second] &= [not each.holds(0) for each in gaps]
    differences = tuple(
        Difference(names[order[a]], names[order[b]], gap, not alike[a, b], bool(ahead[a, b]))
        for a, b, gap in zip(first, second, gaps, strict=True)
    )
    return Systems(
        held.measure,
        _ranking(held, order, ahead, _at_equal_length(analysis, held)),
        differences,
        _judge_bias(held, order) if held.correction else {},
        winners,
        held.uncorrected,
        "low" if held.direction < 0 else "high",
        None if held.baseline is None else names[held.baseline],
    )


def unpaired(held: Contest) -> bool:
    """Whether no system is known to have had another's questions."""
    return isinstance(model := held.standings.model, QuestionEffects) and model.unpaired


def _groups(held: Contest) -> Ints:
    """Only systems of one group can be compared."""
    groups = held.scores.groups * (not unpaired(held))
    if held.correction or np.isfinite(held.judged).all():
        return groups
    # Without truth, only a chain of shared judges puts two systems on one scale.
    rated = np.array([held.standings.count(own) > 0 for own in np.isfinite(held.judged).T])
    return groups * len(groups) + linked_groups(rated.T.astype(float) @ rated > 0)


def _at_equal_length(analysis: Analysis, held: Contest) -> Floats:
    lengths = length_covariate(analysis.view.everyone.fields, held.lineup.opponents is not None)
    model, count = held.standings.model, held.standings.count
    if lengths is not None:
        own, n = lengths[held.rows], count(np.ones(len(held.rows)))
        usual = ratio(net(model, own), n)
        # Where a system's answers never come near the common length, nothing can be said of it.
        if not (usual**2 > _FURTHEST_LENGTH**2 * (ratio(count(own**2), n) - usual**2)).any():
            return np.clip(model.holding_equal(held.panel_mean, own), 0, 1)
    return np.full(model.size, np.nan)


def _ranking(held: Contest, order: list[int], ahead: Bools, equal: Floats) -> tuple[System, ...]:
    (zero, top), count = held.scale, held.standings.count
    sizes, labelled = (
        count(np.ones(len(held.rows))),
        count(np.isfinite(held.truth))[order].astype(int),
    )
    bounds = [
        replace(e, n=int(n)) for e, n in zip(score_intervals(held, order), labelled, strict=True)
    ]
    if held.uncorrected:
        bounds = [Interval(None, None, None, each.n, reason=held.uncorrected) for each in bounds]
    judged, equal = (zero + (top - zero) * each for each in (held.by_the_judges.points, equal))
    contradicted = _contradicted(held)
    return tuple(
        System(
            held.lineup.names[system],
            int(sizes[system]),
            int(labelled[place]),
            figure(judged[system]),
            bounds[place],
            Rank(1 + int(ahead[:, place].sum()), len(order) - int(ahead[place].sum())),
            bool(contradicted[system]),
            None if np.isfinite(judged[system]) else "no judge gave it a verdict",
            figure(equal[system]),
        )
        for place, system in enumerate(order)
    )


def _gaps(held: Contest, first: Ints, second: Ints) -> list[Interval]:
    scores, shared, groups = held.scores, held.shared[first, second], _groups(held)
    span, draws = held.scale[1] - held.scale[0], held.standings.gaps(scores, first, second, shared)
    found = _intervals(scores.points[first] - scores.points[second], draws, shared.tolist(), span)
    return [
        each if alike else replace(each, low=-span, high=span)
        for each, alike in zip(found, groups[first] == groups[second], strict=True)
    ]


def _contradicted(held: Contest) -> Bools:
    """Whether its labels' gap from the judges is far from the gap that the pooled score implies."""
    gaps, count = held.truth - held.panel_mean, held.standings.count
    known = np.isfinite(gaps)
    mass, labelled = held.weights * known, count(known)
    seen = ratio(net(held.standings.model, np.nan_to_num(gaps) * mass), count(mass))
    implied = held.scores.points - held.by_the_judges.points
    error = (gaps[known].std() if known.any() else 0) * ratio(np.sqrt(count(mass**2)), count(mass))
    partly = (labelled >= _FEWEST_TO_CONTRADICT) & (labelled < count(np.ones(len(gaps))))
    far = (error > 0) & (np.abs(seen - implied) > Z * error)
    return np.asarray(partly & far & held.standings.free & (held.correction is not None))


def _judge_bias(held: Contest, order: list[int]) -> dict[str, dict[str, Interval]]:
    def beyond_the_others(overrated: Floats) -> Floats:
        rest = np.nansum(overrated, axis=-1, keepdims=True) - overrated
        return overrated - ratio(rest, np.isfinite(overrated).sum(axis=-1, keepdims=True) - 1)

    labelled = held.standings.count(np.isfinite(held.truth))[order].astype(int).tolist()
    names, true = [held.lineup.names[system] for system in order], held.scores
    bias = {}
    for judge, own in held.by_each_judge.items():
        points = beyond_the_others(held.direction * (own.points - true.points)[order])
        draws = beyond_the_others(held.direction * (own.draws - true.draws)[:, order])
        intervals = _intervals(points, draws, labelled, held.scale[1] - held.scale[0])
        # A judge that equals the truth on every item has no measurable doubt.
        bias[judge] = {
            name: Interval(
                each.point, None, None, each.n, reason="every draw gives the same figure"
            )
            if each.point is not None and each.low == each.high
            else each
            for name, each in zip(names, intervals, strict=True)
        }
    return bias


def leads_clearly(ranked: Systems) -> bool:
    first = contenders(ranked)[0]
    rivals = [each.clear for each in ranked.differences if each.a == first.name]
    return bool(rivals) and all(rivals)


def contenders(ranked: Systems) -> list[System]:
    """Best first. A baseline that no system beats is a yardstick, and no contender."""
    first, *rest = ranked.ranking
    return rest if first.name == ranked.baseline and rest[1:] else [first, *rest]


def difference(analysis: Analysis, a: str, b: str) -> Interval:
    """`a` minus `b`, for two systems that were chosen beforehand."""
    held, ranking = needed(contest(analysis)), needed(systems(analysis)).ranking
    # In the ranking's order, so that it has the ends of the listed difference.
    pair = [each.name for each in ranking if each.name in (a, b)]
    (gap,) = _gaps(held, *(np.array([held.lineup.names.index(name)]) for name in pair))
    assert gap.point is not None and gap.low is not None and gap.high is not None
    return gap if pair[0] == a else replace(gap, point=-gap.point, low=-gap.high, high=-gap.low)


def advantage(analysis: Analysis, a: str, b: str) -> Interval:
    """How much better `a` is than `b`, whichever end is good."""
    return difference(analysis, *((a, b) if needed(contest(analysis)).direction > 0 else (b, a)))


def comparable(analysis: Analysis, a: str, b: str) -> bool:
    held = needed(contest(analysis))
    first, second = _groups(held)[[held.lineup.names.index(name) for name in (a, b)]]
    return bool(first == second)


def score_intervals(held: Contest, order: list[int]) -> list[Interval]:
    (zero, top), sizes = held.scale, held.standings.count(np.ones(len(held.rows)))[order]
    scores = held.correction.alone if held.correction else held.scores
    points, draws = scores.points[order], scores.draws[:, order]
    return _intervals(points, draws, sizes.astype(int).tolist(), top - zero, zero)


@once
def system_scores(analysis: Analysis) -> dict[str, Interval]:
    """Each system's, best first: corrected, or else by the judges."""
    held = needed(contest(analysis))
    names = [each.name for each in needed(systems(analysis)).ranking]
    intervals = score_intervals(held, [*map(held.lineup.names.index, names)])
    return dict(zip(names, intervals, strict=True))
