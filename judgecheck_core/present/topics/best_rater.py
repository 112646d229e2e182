"""Which judge or prompt is best, and where it is weak."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from judgecheck_core.analysis.facets import Facet
from judgecheck_core.analysis.loss import costs
from judgecheck_core.analysis.mistakes import ACCURACY, rater_mistakes
from judgecheck_core.analysis.policies import candidate, scorable
from judgecheck_core.analysis.sections.decision import option
from judgecheck_core.analysis.sections.head_to_head import HeadToHead, best_rater, head_to_head
from judgecheck_core.analysis.sections.items import side_by_side
from judgecheck_core.analysis.sections.weak_spots import (
    WeakSpot,
    accuracy_by,
    contradicted_truth,
    weak_spots,
)
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.results import Interval, available, needed
from judgecheck_core.present.blocks import Block, Topic, tables_of
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.names import MOST_RATERS
from judgecheck_core.present.charts.rows import forest
from judgecheck_core.present.formats import (
    count,
    listed,
    number,
    p_value,
    percent,
    signed,
    span,
    table,
)
from judgecheck_core.present.topics.policy import mistakes_clause
from judgecheck_core.stats.policies import Judge
from judgecheck_core.stats.significance import LEVEL

RULING_CAVEAT = (
    "Correcting the truth only where the judges object flatters them, so check some other "
    "items too."
)


def best_sentence(analysis: Analysis) -> str:
    best = needed(best_rater(analysis))
    seen, fair, share = best.observed, best.expected, best.measure == ACCURACY
    write = percent if share else number
    if scorable(analysis) and len(set(costs(analysis))) > 1:
        own = option(analysis, candidate(analysis, Judge(), (best.name,)), False)
        return f"{best.name} is the best single rater: it {mistakes_clause(analysis, own)}."
    how = "right" if share else "away from the truth on average"
    said = (
        f"{best.name} is the best single rater: {write(seen.point)} {how}, on "
        f"{count(seen.n, 'labelled item')}"
    )
    if write(fair.point) == write(seen.point):
        return f"{said} ({span(fair, share)})."
    return (
        f"{said}. Picking the best involves luck, so expect {write(fair.point)} "
        f"({span(fair, share)})."
    )


def best_points(analysis: Analysis) -> list[str]:
    best = needed(best_rater(analysis))
    met = [each.a for each in needed(head_to_head(analysis))[::-1]]
    beaten = [name for name in met if name not in best.rivals]
    unmet = [
        n for n in needed(rater_mistakes(analysis)).panel.rater_names if n not in (best.name, *met)
    ]
    whom = listed(beaten) if best.rivals or unmet else "every other rater"
    points = [f"It clearly beats {whom}."] * bool(beaten)
    if best.rivals:
        points.append(f"It cannot yet be told from {listed(best.rivals)}.")
    if telling := best.labels_to_tell:
        easiest = min(telling, key=telling.__getitem__)
        points[-1] += (
            f" If the gap stays, about {count(telling[easiest], 'more labelled item')} "
            f"would tell it from {easiest}."
        )
    if unmet:
        points.append(f"It shares no labelled item with {listed(unmet)}.")
    if not truth_sample(analysis).fair:
        points.append("The items with truth are not a fair sample, so this holds for them alone.")
    return points


def pair_sentence(analysis: Analysis, pair: HeadToHead) -> str:
    if not pair.n:
        return f"{pair.a} and {pair.b} have no item with truth in common."
    share = needed(rater_mistakes(analysis)).measure == ACCURACY
    gain = "Accuracy changes by" if share else "Nearness to the truth changes by"
    if len(set(costs(analysis))) > 1:
        gain = f"With each mistake weighed by its cost, {gain.lower()}"
    ending = (
        "That may be chance."
        if pair.p > LEVEL
        else f"{pair.b if (pair.difference.point or 0) > 0 else pair.a} is better."
    )
    return (
        f"Going from {pair.a} to {pair.b} fixes {pair.fixed:,} of {count(pair.n, 'item')} "
        f"and breaks {pair.broken:,}. "
        f"{gain} {signed(pair.difference, share)}. {ending[:-1]} ({p_value(pair.p)}, for "
        "this pair alone)."
    )


def _p(p: float) -> str:
    return p_value(p).removeprefix("p ").removeprefix("= ")


def head_to_head_table(analysis: Analysis) -> pd.DataFrame:
    best = needed(best_rater(analysis))
    rows = [
        {
            "Rater": each.a,
            "The best's lead": signed(each.difference, best.measure == ACCURACY),
            "Fixed": each.fixed,
            "Broken": each.broken,
            "Clearly worse": "not yet" if each.a in best.rivals else "yes",
            "Adjusted p": _p(each.p_adjusted),
            "More labels to tell": f"{more:,}" if (more := best.labels_to_tell.get(each.a)) else "",
        }
        for each in needed(head_to_head(analysis))
    ]
    return table(rows)


def head_to_head_chart(analysis: Analysis) -> Chart:
    best = needed(best_rater(analysis))
    gaps = {each.a: each.difference for each in needed(head_to_head(analysis))}
    return forest(
        gaps,
        f"How far each trails {best.name}",
        best.measure == ACCURACY,
        ("No gap", Interval(0, 0, 0, 0)),
    )


def spot_sentence(analysis: Analysis, spot: WeakSpot) -> str:
    exactly = "" if needed(rater_mistakes(analysis)).measure == ACCURACY else "exactly "
    return (
        f"{spot.rater} is {percent(spot.accuracy)} {exactly}right where {spot.field} is "
        f"{spot.value}, "
        f"and {percent(spot.elsewhere)} elsewhere."
    )


def spot_sentences(analysis: Analysis, most: int = 3) -> list[str]:
    """The best rater's first, and then the surest of each other kind."""
    best, kinds = available(best_rater(analysis)), set()
    spots = sorted(
        available(weak_spots(analysis)) or (), key=lambda spot: not best or spot.rater != best.name
    )
    said = []
    for spot in spots:
        if (spot.field, spot.value) not in kinds:
            kinds.add((spot.field, spot.value))
            said.append(spot_sentence(analysis, spot))
    return said[:most]


def spots_lead(analysis: Analysis) -> str:
    spots = needed(weak_spots(analysis))
    if not spots:
        return "No rater is clearly less accurate on any kind of item that the fields describe."
    return f"A search of the items' fields found {count(len(spots), 'weak spot')}."


def weak_spot_table(analysis: Analysis) -> pd.DataFrame:
    rows = [
        {
            "Rater": each.rater,
            "Field": each.field,
            "Value": each.value,
            "Items": each.n,
            "Right there": each.accuracy,
            "Right elsewhere": each.elsewhere,
            "Adjusted p": _p(each.p_adjusted),
        }
        for each in needed(weak_spots(analysis))
    ]
    return table(rows, ["Right there", "Right elsewhere"])


def facet_chart(analysis: Analysis, rater: str, facet: Facet) -> Chart:
    ranked = sorted(
        accuracy_by(analysis, rater, facet).items(), key=lambda each: each[1].point or 0
    )
    return forest(dict(ranked), f"Share exactly right, by {facet.field}", share=True)


def contradiction_sentence(items: int) -> str:
    if not items:
        return "On no item do nearly all the judges that beat chance contradict the truth."
    return (
        f"On {count(items, 'item')}, nearly every judge contradicts the truth, which may "
        "itself be wrong."
    )


def contradiction_table(analysis: Analysis) -> pd.DataFrame:
    rows, panel = needed(contradicted_truth(analysis)), needed(rater_mistakes(analysis)).panel
    return side_by_side(panel, rows, panel.rater_names[:MOST_RATERS]).whole()


def _blocks(analysis: Analysis, _: bool) -> Iterator[Block]:
    if available(best_rater(analysis)):
        frames = tables_of(analysis, {"": head_to_head_table})
        yield Block(
            "The best rater",
            best_sentence(analysis),
            tuple(best_points(analysis)),
            frames,
            partial(head_to_head_chart, analysis),
        )
    points = spot_sentences(analysis)
    rows = available(contradicted_truth(analysis))
    if rows is not None and len(rows):
        examples = (
            "" if analysis.settings.no_items else f" See {listed(analysis.panel.items[rows], 5)}."
        )
        points.append(contradiction_sentence(len(rows)) + examples)
    if points:
        lead = spots_lead(analysis) if available(weak_spots(analysis)) else ""
        yield Block("Weak spots", lead, tuple(points), tables_of(analysis, {"": weak_spot_table}))


TOPIC = Topic(
    _blocks,
    tables={
        "head_to_head": head_to_head_table,
        "weak_spots": weak_spot_table,
        "contradicted_truth": contradiction_table,
    },
    charts={"head_to_head": head_to_head_chart},
)
