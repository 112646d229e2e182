"""Which system is better."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from judgecheck_core.analysis.contest import MEAN_SCORE, PASS_RATE, contest
from judgecheck_core.analysis.sections.systems import (
    Systems,
    advantage,
    difference,
    labels_to_separate,
    system_scores,
    systems,
)
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.arrays import ROUNDING
from judgecheck_core.model.results import available, needed
from judgecheck_core.present.blocks import Block, Topic, tables_of
from judgecheck_core.present.charts import Drawing
from judgecheck_core.present.charts.systems import flattery, standings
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


def _score(ranked: Systems, value: float | None) -> str:
    return number(value) if ranked.measure == MEAN_SCORE else percent(value)


def measure_name(ranked: Systems) -> str:
    """Where yes is the bad answer, its share is no pass rate."""
    flagged = ranked.measure == PASS_RATE and ranked.better == "low"
    return "flagged share" if flagged else ranked.measure


def _leaders(ranked: Systems) -> list[str]:
    """The first system, and any that have exactly its score."""
    first, *others = (each.name for each in ranked.ranking)
    return [
        first,
        *(name for name in others if abs(difference(ranked, first, name).point or 0) < ROUNDING),
    ]


def systems_sentence(ranked: Systems) -> str:
    return " ".join(systems_lead(ranked))


def systems_lead(ranked: Systems) -> list[str]:
    leader, leaders = ranked.ranking[0], _leaders(ranked)
    others = [each.name for each in ranked.ranking if each.name not in leaders]
    beaten = [n for n in others if not any(difference(ranked, top, n).holds(0) for top in leaders)]
    level = [name for name in others if name not in beaten]
    score = _score(ranked, leader.judged if ranked.uncorrected else leader.corrected.point)
    lead, it, beats = (
        ("share the lead", "They", "beat") if leaders[1:] else ("leads", "It", "beats")
    )
    said = f"{listed(leaders)} {lead}, with a {measure_name(ranked)} of {score}."
    if ranked.better == "low" or ranked.measure == MEAN_SCORE:
        said += f" {good_end(ranked.better)}"
    sentences = [f"In the judges' opinion, {said}" if ranked.uncorrected else said]
    if beaten:
        sentences.append(
            f"{it} clearly {beats} {listed(beaten) if level else 'every other system'}."
        )
    return sentences + [f"{it} cannot yet be told apart from {listed(level)}."] * bool(level)


def systems_points(ranked: Systems) -> list[str]:
    leaders, points = set(_leaders(ranked)), []
    judged = [each for each in ranked.ranking if each.judged is not None] or ranked.ranking
    favourite = (min if ranked.better == "low" else max)(judged, key=lambda each: each.judged or 0)
    if unlike := [f"{each.a} against {each.b}" for each in ranked.differences if each.unlike]:
        points.append(
            "The systems did not all have the same questions and judges, which changes the gap "
            f"of {listed(unlike, 2)}. The difference's interval allows for that, and the scores "
            "do not."
        )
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
    dissent = [judge for judge, firsts in ranked.winners.items() if leaders.isdisjoint(firsts)]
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
    sizes = {each.n for each in ranked.ranking}
    if ranked.measure != "win rate" and not unlike and min(sizes) < 0.9 * max(sizes):
        points.append(
            "The systems were judged on different numbers of items, so some may have had "
            "easier ones."
        )
    return points


def pair_sentence(analysis: Analysis, a: str, b: str) -> tuple[str, int | None]:
    """The difference in words, and how many more labels might separate the two."""
    ranked = needed(systems(analysis))
    gap = difference(ranked, a, b)
    said = (
        f"{a} minus {b} is {signed(gap, ranked.measure != MEAN_SCORE)}, with "
        f"{count(gap.n, 'question')} in common."
    )
    if ranked.uncorrected:
        return f"{said} That is the judges' opinion; labels would correct it.", None
    if not gap.holds(0):
        ahead = a if (advantage(ranked, a, b).point or 0) > 0 else b
        return f"{said} {ahead} is clearly ahead.", None
    if more := labels_to_separate(analysis, a, b):
        return (
            f"{said} If the gap stays, about {count(more, 'more label')}, spread over all "
            "systems, would separate them.",
            more,
        )
    return f"{said} Truth on every item would not separate them: that takes more questions.", None


def ranking_table(analysis: Analysis) -> pd.DataFrame:
    ranked, scores = needed(systems(analysis)), system_scores(analysis)
    share = ranked.measure != MEAN_SCORE
    rows = [
        {
            "System": each.name,
            "Rank": " to ".join(map(str, sorted({each.rank.low, each.rank.high}))),
            "By the judges" if ranked.uncorrected else "Corrected": scores[each.name].point,
            "95% interval": span(scores[each.name], share),
            "By the judges": each.judged,
            "Items": each.n,
            "With truth": each.labelled,
        }
        for each in ranked.ranking
    ]
    return table(rows, ["Corrected", "By the judges"] if share else [])


def winner_table(analysis: Analysis) -> pd.DataFrame:
    winners = needed(systems(analysis)).winners
    return table([{"Judge": judge, "Would pick": listed(own)} for judge, own in winners.items()])


def ranking_chart(analysis: Analysis, most: int | None = None) -> Drawing:
    ranked = needed(systems(analysis))
    shown, title = (
        ranked.ranking[:most],
        f"{measure_name(ranked).capitalize()} ({ranked.better}er is better)",
    )
    if len(shown) < len(ranked.ranking):
        title += f": the best {len(shown)} of {len(ranked.ranking)} systems"
    scores = {each.name: system_scores(analysis)[each.name] for each in shown}
    judged = None if ranked.uncorrected else {each.name: each.judged for each in shown}
    return standings(scores, judged, title, ranked.measure != MEAN_SCORE)


def flattery_chart(analysis: Analysis) -> Drawing | None:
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
        points, frames = tuple(systems_points(ranked)), tables_of(analysis, {"": ranking_table})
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
