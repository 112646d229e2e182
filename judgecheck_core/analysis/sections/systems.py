"""Which system is better, as people would score them."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from judgecheck_core.analysis.contest import Contest, contest
from judgecheck_core.analysis.like_for_like import like_for_like
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.arrays import Floats, figure, ratio
from judgecheck_core.model.results import Interval, Unavailable, needed
from judgecheck_core.stats.planning import labels_between
from judgecheck_core.stats.resample import CONFIDENCE
from judgecheck_core.stats.significance import Z

_TAILS = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
_FEWEST_TO_CONTRADICT = 3


@dataclass(frozen=True)
class Rank:
    """The places that a system may hold, 1 being the best."""

    low: int
    """The best place within the 95% interval."""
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
    """Whether the gap differs on the questions and judges that both have. Then it is widened."""


@dataclass(frozen=True)
class Systems:
    """The systems under test, ranked."""

    measure: str
    """pass rate, mean score or win rate."""
    ranking: tuple[System, ...]
    """Best first."""
    differences: tuple[Difference, ...]
    """Of every pair."""
    judge_bias: dict[str, dict[str, Interval]]
    """`{judge: {system: how much more it overrates this one than the others}}`. It needs truth."""
    winners: dict[str, tuple[str, ...]]
    """The system that each judge alone would put first, or several that it scores alike."""
    uncorrected: str | None = None
    """Why this is only the judges' opinion."""
    better: str = "high"
    """The good end of the measure: high or low."""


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
    differences = _differences(held, order)
    return Systems(
        held.measure,
        _sharing_places(_ranking(held, order), differences),
        differences,
        _judge_bias(held, order) if held.correction else {},
        winners,
        held.uncorrected,
        "low" if held.direction < 0 else "high",
    )


def _ranking(held: Contest, order: list[int]) -> tuple[System, ...]:
    (zero, top), scores, known = held.scale, held.scores, np.isfinite(held.truth)
    members = [held.items_of(system) for system in order]
    labelled = [int((own & known).sum()) for own in members]
    draws = scores.draws[:, order]
    bounds = _intervals(scores.points[order], draws, labelled, top - zero, zero)
    if held.uncorrected:
        bounds = [Interval(None, None, None, n, reason=held.uncorrected) for n in labelled]
    merits = held.direction * draws
    # Systems that the scale's end makes equal share their places.
    ahead, level = (
        compare(merits[:, None, :], merits[:, :, None]).sum(axis=2)
        for compare in (np.greater, np.greater_equal)
    )
    best = np.quantile(ahead + 1, _TAILS[0], axis=0, method="lower")
    worst = np.quantile(level, _TAILS[1], axis=0, method="higher")
    judged = zero + (top - zero) * held.by_the_judges.points
    return tuple(
        System(
            held.lineup.names[system],
            int(members[place].sum()),
            labelled[place],
            figure(judged[system]),
            bounds[place],
            Rank(min(int(best[place]), place + 1), max(int(worst[place]), place + 1)),
            not held.uncorrected and _contradicted(held, system),
            None if np.isfinite(judged[system]) else "no judge gave it a verdict",
        )
        for place, system in enumerate(order)
    )


def _sharing_places(
    ranking: tuple[System, ...], differences: tuple[Difference, ...]
) -> tuple[System, ...]:
    """Where unlike judging leaves a pair's order open, each may hold the other's place."""
    places = {each.name: place for place, each in enumerate(ranking, 1)}
    possible = {each.name: [each.rank.low, each.rank.high] for each in ranking}
    for pair in differences:
        if pair.unlike and pair.difference.holds(0):
            possible[pair.a].append(places[pair.b])
            possible[pair.b].append(places[pair.a])
    return tuple(
        replace(each, rank=Rank(min(possible[each.name]), max(possible[each.name])))
        for each in ranking
    )


def _contradicted(held: Contest, system: int) -> bool:
    """Whether its labels' gap from the judges is far from the gap that the pooled score implies."""
    own, gaps = held.items_of(system), held.truth - held.panel_mean
    rows = np.flatnonzero(own & np.isfinite(gaps))
    if not _FEWEST_TO_CONTRADICT <= len(rows) < own.sum():
        return False
    mass, sign = held.weights[rows], held.standings.signs[held.standings.cells[rows], system]
    seen = np.average(gaps[rows] * sign, weights=mass)
    implied = held.scores.points[system] - held.by_the_judges.points[system]
    error = np.nanstd(gaps) * np.sqrt(mass @ mass) / mass.sum()
    return bool(error > 0 and abs(seen - implied) > Z * error)


def _differences(held: Contest, order: list[int]) -> tuple[Difference, ...]:
    first, second = np.array([*combinations(order, 2)]).T
    questions, scores, names = held.lineup.questions[held.rows], held.scores, held.lineup.names
    asked = np.zeros((len(names), len(held.lineup.question_ids)), dtype=np.float32)
    for system in order:
        asked[system, questions[held.items_of(system)]] = 1
    shared = (asked @ asked.T)[first, second].astype(int)
    intervals = _intervals(
        scores.points[first] - scores.points[second],
        held.standings.gaps(scores, first, second, shared),
        shared.tolist(),
        held.scale[1] - held.scale[0],
    )
    span, moves = held.scale[1] - held.scale[0], like_for_like(held)[first, second].tolist()
    # Truth puts two systems on one scale, even where no judge has rated both.
    moves = moves if held.uncorrected else np.nan_to_num(moves).tolist()
    return tuple(
        Difference(names[a], names[b], _widened(each, move * span, span), bool(move))
        for a, b, each, move in zip(first, second, intervals, moves, strict=True)
    )


def _widened(gap: Interval, move: float, span: float) -> Interval:
    if not move or gap.low is None or gap.high is None:
        return gap
    down, up = (-2 * span, 2 * span) if np.isnan(move) else (min(move, 0), max(move, 0))
    return replace(gap, low=max(gap.low + down, -span), high=min(gap.high + up, span))


def _judge_bias(held: Contest, order: list[int]) -> dict[str, dict[str, Interval]]:
    def beyond_the_others(overrated: Floats) -> Floats:
        rest = np.nansum(overrated, axis=-1, keepdims=True) - overrated
        return overrated - ratio(rest, np.isfinite(overrated).sum(axis=-1, keepdims=True) - 1)

    labelled = [int(np.isfinite(held.truth[held.items_of(system)]).sum()) for system in order]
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


def difference(ranked: Systems, a: str, b: str) -> Interval:
    """`a` minus `b`, whichever ranks higher."""
    pair = next(each for each in ranked.differences if {each.a, each.b} == {a, b})
    gap = pair.difference
    assert gap.point is not None and gap.low is not None and gap.high is not None
    return (
        gap
        if pair.a == a
        else Interval(-gap.point, -gap.high, -gap.low, gap.n, gap.defined_in_draws)
    )


def leads_clearly(ranked: Systems) -> bool:
    first, *others = (each.name for each in ranked.ranking)
    return not any(difference(ranked, first, name).holds(0) for name in others)


@once
def system_scores(analysis: Analysis) -> dict[str, Interval]:
    """Each system's, best first: corrected, or else by the judges."""
    held, ranking = needed(contest(analysis)), needed(systems(analysis)).ranking
    (zero, top), order = held.scale, [held.lineup.names.index(each.name) for each in ranking]
    points, draws = held.scores.points[order], held.scores.draws[:, order]
    intervals = _intervals(points, draws, [each.n for each in ranking], top - zero, zero)
    return {each.name: bounds for each, bounds in zip(ranking, intervals, strict=True)}


def labels_to_separate(analysis: Analysis, a: str, b: str) -> int | None:
    """If the gap stays as it is. None where truth on every item would not be enough."""
    held = needed(contest(analysis))
    assert held.correction is not None
    first, second = (held.lineup.names.index(name) for name in (a, b))
    now, floor = (
        float(np.ptp(np.quantile(each.draws[:, first] - each.draws[:, second], _TAILS))) / 2
        for each in (held.scores, held.correction.with_all_truth)
    )
    gap = abs(held.scores.points[first] - held.scores.points[second])
    return labels_between(gap, now, floor, int(np.isfinite(held.truth).sum()), len(held.truth))


def disputed_questions(analysis: Analysis, a: str, b: str) -> list[tuple[str, float, list[int]]]:
    """(question, how far `a` is ahead on it, its rows in the panel), the widest gaps first."""
    held = needed(contest(analysis))
    first, second = (held.lineup.names.index(name) for name in (a, b))
    values = np.where(np.isfinite(held.truth), held.truth, held.panel_mean)
    questions, standings = held.lineup.questions[held.rows], held.standings
    ours, theirs = held.items_of(first), held.items_of(second)
    sign = standings.signs[standings.cells, first]
    sides = [(ours, values), (theirs, values)]
    if standings.pairwise:
        wins = 0.5 + sign * (values - 0.5)
        sides = [(ours & theirs, wins), (ours & theirs, 1 - wins)]
    size = len(held.lineup.question_ids)
    ahead, behind = (
        ratio(np.bincount(questions[own], each[own], size), np.bincount(questions[own], None, size))
        for own, each in sides
    )
    gaps = np.nan_to_num(ahead - behind) * held.direction * (held.scale[1] - held.scale[0])
    rows: dict[int, list[int]] = {}
    for own in (sides[0][0], sides[1][0] & ~sides[0][0]):
        for question, row in zip(questions[own].tolist(), held.rows[own].tolist(), strict=True):
            rows.setdefault(question, []).append(row)
    widest = [int(n) for n in np.argsort(-np.abs(gaps), kind="stable") if abs(gaps[n]) > 1e-9]
    return [(held.lineup.question_ids[n], float(gaps[n]), rows[n]) for n in widest]


def advantage(ranked: Systems, a: str, b: str) -> Interval:
    """How much better `a` is than `b`, whichever end is good."""
    return difference(ranked, b, a) if ranked.better == "low" else difference(ranked, a, b)
