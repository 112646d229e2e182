"""Which system is better."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from judgecheck_core.analysis.contest import MEAN_SCORE, PASS_RATE, WIN_RATE, contest
from judgecheck_core.analysis.sections.systems import (
    System,
    Systems,
    advantage,
    comparable,
    contenders,
    difference,
    system_scores,
    systems,
    unpaired,
)
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.two_systems import labels_to_separate
from judgecheck_core.model.arrays import ROUNDING
from judgecheck_core.model.results import available, needed
from judgecheck_core.present.blocks import Block, Topic, tables_of
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.grids import flattery
from judgecheck_core.present.charts.rows import standings
from judgecheck_core.present.formats import (
    count,
    good_end,
    listed,
    number,
    percent,
    signed,
    span,
    table,
)

LENGTH_ASSUMES = "That assumes that length itself adds nothing to an answer's quality."


def _score(ranked: Systems, value: float | None) -> str:
    return number(value) if ranked.measure == MEAN_SCORE else percent(value)


def measure_name(ranked: Systems) -> str:
    """Where yes is the bad answer, its share is no pass rate."""
    flagged = ranked.measure == PASS_RATE and ranked.better == "low"
    return "flagged share" if flagged else ranked.measure


def _point(ranked: Systems, of: System) -> float:
    return (of.judged if ranked.uncorrected else of.corrected.point) or 0


def _leaders(ranked: Systems) -> list[str]:
    """The first contender, and any that have exactly its score."""
    every = contenders(ranked)
    top = _point(ranked, every[0])
    return [each.name for each in every if abs(_point(ranked, each) - top) < ROUNDING]


def systems_sentence(ranked: Systems) -> str:
    return " ".join(systems_lead(ranked))


def systems_lead(ranked: Systems) -> list[str]:
    every, leaders = contenders(ranked), _leaders(ranked)
    pairs = {each.b: each for each in reversed(ranked.differences) if each.a in leaders}
    others = [each.name for each in every if each.name not in leaders and each.name in pairs]
    beaten, unlike = [n for n in others if pairs[n].clear], [n for n in others if pairs[n].unlike]
    level = [name for name in others if name not in (*beaten, *unlike)]
    if unlike and unlike == others:
        return [f"{listed(leaders)} and {listed(unlike)} share too little to be compared."]
    lead, it, beats = (
        ("share the lead", "They", "beat") if leaders[1:] else ("leads", "It", "beats")
    )
    against = f" against {ranked.baseline}" * (ranked.baseline not in (None, *leaders))
    score = _score(ranked, _point(ranked, every[0]))
    said = f"{listed(leaders)} {lead}, with a {measure_name(ranked)} of {score}{against}."
    if ranked.better == "low" or ranked.measure == MEAN_SCORE:
        said += f" {good_end(ranked.better)}"
    if len(every) < len(ranked.ranking):
        said = f"{ranked.baseline}, the baseline, is ahead of all. Of the others, {said}"
    sentences = [f"In the judges' opinion, {said}" if ranked.uncorrected else said]
    if beaten:
        whom = (
            listed(beaten)
            if beaten != others
            else "every other system" + " but the baseline" * (len(every) < len(ranked.ranking))
        )
        sentences.append(f"{it} clearly {beats} {whom}.")
    sentences += [f"{it} cannot yet be told apart from {listed(level)}."] * bool(level)
    sentences += [f"{it} had too little in common with {listed(unlike)}."] * bool(unlike)
    return sentences


def _of_length(ranked: Systems) -> list[str]:
    measured = [each for each in contenders(ranked) if each.at_equal_length is not None]
    if not measured:
        return []
    best = min if ranked.better == "low" else max
    equal = best(measured, key=lambda each: each.at_equal_length or 0)
    if equal is best(measured, key=lambda each: each.judged or 0):
        return []
    return [
        f"If all answers were equally long, the judges would pick {equal.name}, at "
        f"{_score(ranked, equal.at_equal_length)}. {LENGTH_ASSUMES}"
    ]


def systems_points(analysis: Analysis) -> list[str]:
    held, ranked = needed(contest(analysis)), needed(systems(analysis))
    leaders, points = set(_leaders(ranked)), []
    judged = [each for each in contenders(ranked) if each.judged is not None] or ranked.ranking
    favourite = (min if ranked.better == "low" else max)(judged, key=lambda each: each.judged or 0)
    if ranked.uncorrected:
        points.append(
            "This ranking is not corrected for the judges' errors, since "
            + ranked.uncorrected
            + "."
        )
    elif favourite.name not in leaders:
        points.append(
            f"The judges alone would pick {favourite.name}. They give it "
            f"{_score(ranked, favourite.judged)}, "
            f"and its corrected {measure_name(ranked)} is "
            f"{_score(ranked, favourite.corrected.point)}."
        )
    points += _of_length(ranked)
    on_top = leaders | {ranked.ranking[0].name}
    dissent = [judge for judge, firsts in ranked.winners.items() if on_top.isdisjoint(firsts)]
    if len(ranked.winners) > 1:
        points.append(
            f"Taken alone, {len(dissent)} of {len(ranked.winners)} judges would pick "
            f"another winner: {listed(dissent)}."
            if dissent
            else "Taken alone, every judge would pick the same winner."
        )
    if contradicted := [each.name for each in ranked.ranking if each.contradicted]:
        points.append(
            f"The labels on {listed(contradicted)} point to another score than the pooled "
            "one. Label more before you rely on it."
        )
    if not ranked.uncorrected and (bare := [e.name for e in ranked.ranking if not e.labelled]):
        points.append(
            f"No item of {listed(bare)} has truth, so that correction is borrowed from the others."
        )
    if unpaired(held):
        points.insert(
            0,
            "No two systems are known to have had the same questions, so this holds only if "
            "theirs were equally hard. A column question_id would pair them.",
        )
    elif ranked.measure != WIN_RATE and len({each.n for each in ranked.ranking}) > 1:
        points.append(
            "The systems did not all have the same questions. Each score is for all of the "
            "questions, going by the gaps on those that they share."
        )
    return points


def pair_sentence(analysis: Analysis, a: str, b: str) -> tuple[str, int | None]:
    """The difference in words, and how many more labels might separate the two."""
    ranked = needed(systems(analysis))
    if not comparable(analysis, a, b):
        return f"{a} and {b} share too few questions or judges to be compared.", None
    gap = difference(analysis, a, b)
    said = (
        f"{a} minus {b} is {signed(gap, ranked.measure != MEAN_SCORE)}, with "
        f"{count(gap.n, 'question')} in common."
    )
    if ranked.uncorrected:
        return f"{said} That is the judges' opinion; labels would correct it.", None
    if not gap.holds(0):
        ahead = a if (advantage(analysis, a, b).point or 0) > 0 else b
        chance = any({e.a, e.b} == {a, b} and not e.clear for e in ranked.differences)
        if not chance:
            return f"{said} {ahead} is clearly ahead.", None
        said += " Among so many pairs, a gap like this can come by chance."
    if more := labels_to_separate(analysis, a, b):
        return (
            f"{said} If the gap stays, about {count(more, 'more label')}, spread over all "
            "systems, would separate them.",
            more,
        )
    return f"{said} They are too close to tell apart.", None


def ranking_table(analysis: Analysis) -> pd.DataFrame:
    ranked, scores = needed(systems(analysis)), system_scores(analysis)
    share = ranked.measure != MEAN_SCORE
    rows = [
        {
            "System": each.name,
            "Rank": " to ".join(map(str, sorted({each.rank.low, each.rank.high}))),
            "By the judges" if ranked.uncorrected else "Corrected": scores[each.name].point,
            "95% interval": "the baseline"
            if each.name == ranked.baseline
            else span(scores[each.name], share),
            "By the judges": each.judged,
            "At equal length": each.at_equal_length,
            "Items": each.n,
            "With truth": each.labelled,
        }
        for each in ranked.ranking
    ]
    return table(rows, ["Corrected", "By the judges", "At equal length"] if share else [])


def winner_table(analysis: Analysis) -> pd.DataFrame:
    winners = needed(systems(analysis)).winners
    return table([{"Judge": judge, "Would pick": listed(own)} for judge, own in winners.items()])


def ranking_chart(analysis: Analysis, most: int | None = None) -> Chart:
    ranked = needed(systems(analysis))
    shown, title = (
        ranked.ranking[:most],
        measure_name(ranked).capitalize()
        + (f" against {ranked.baseline}" if ranked.baseline else f" ({ranked.better}er is better)"),
    )
    if len(shown) < len(ranked.ranking):
        title += f": the best {len(shown)} of {len(ranked.ranking)} systems"
    scores = {each.name: system_scores(analysis)[each.name] for each in shown}
    judged = None if ranked.uncorrected else {each.name: each.judged for each in shown}
    return standings(scores, judged, title, ranked.measure != MEAN_SCORE)


def flattery_chart(analysis: Analysis) -> Chart | None:
    ranked = needed(systems(analysis))
    return flattery(ranked.judge_bias, ranked.measure != MEAN_SCORE) if ranked.judge_bias else None


def judges_compared(analysis: Analysis) -> str:
    """Empty where all are."""
    held = needed(contest(analysis))
    shown, judges = len(held.by_each_judge), len(held.judges)
    return f"{shown} of {judges:,} judges are compared: those with the most verdicts." * (
        shown < judges
    )


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    if ranked := available(systems(analysis)):
        points, frames = tuple(systems_points(analysis)), tables_of(analysis, {"": ranking_table})
        yield Block(
            "Systems", systems_sentence(ranked), points, frames, partial(ranking_chart, analysis)
        )
        if len(ranked.winners) > 1:
            frames = tables_of(analysis, {"": winner_table})
            yield Block(
                "Judges and systems",
                judges_compared(analysis),
                tables=frames,
                chart=partial(flattery_chart, analysis),
            )


TOPIC = Topic(
    _blocks,
    tables={"systems": ranking_table, "winners": winner_table},
    charts={"systems": ranking_chart, "flattery": flattery_chart},
)
