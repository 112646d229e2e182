"""How well each rater's scores follow the truth, and where its pass mark lies."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from judgecheck_core.analysis.flags import RANKS_WELL_FROM
from judgecheck_core.analysis.sections.scores import Score, scores, scores_lead
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.results import Interval, available, needed
from judgecheck_core.present.blocks import Block, Tone, Topic
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.rows import forest
from judgecheck_core.present.formats import bounds, listed, number, percent, span, table

# Reading aids, by whether the figure is an AUC. No gate uses them.
_CHANCE, _WEAK_BELOW = (
    {True: 0.5, False: 0.0},
    {True: RANKS_WELL_FROM["auc"], False: RANKS_WELL_FROM["spearman"]},
)


def best_scores_first(measured: dict[str, Score]) -> tuple[dict[str, Interval], bool]:
    """The leading figure, best first, and whether it is the AUC."""
    figures = {name: each.auc or each.spearman for name, each in measured.items()}
    defined = {name: each.point for name, each in figures.items() if each.point is not None}
    order = sorted(defined, key=lambda name: -defined[name])
    return {name: figures[name] for name in order}, any(each.auc for each in measured.values())


def scores_headline(analysis: Analysis) -> tuple[Tone, str]:
    ranked, is_auc = best_scores_first(available(scores(analysis)) or {})
    name, best = next(iter(ranked.items()), ("", None))
    if best is None or best.low is None or best.high is None:
        return "unknown", "These scores need more truth before any judge can be trusted."
    if not truth_sample(analysis).fair:
        return "unknown", "The items with truth are no fair sample, so no judge is named best."
    does = "separates passes from fails" if is_auc else "follows the true scores"
    if all((each.low or 0) <= _CHANCE[is_auc] for each in ranked.values()):
        return "bad" if best.high < _WEAK_BELOW[is_auc] else "unknown", f"No judge clearly {does}."
    said = f"{name} {does}{' best' * (len(ranked) > 1)}"
    if (best.point or 0) < _WEAK_BELOW[is_auc]:
        return "bad", f"{said}, but only weakly."
    return "mixed", f"{said}."


def scores_sentences(analysis: Analysis) -> list[str]:
    measured = needed(scores(analysis))
    ranked, is_auc = best_scores_first(measured)
    if not ranked:
        return ["Scores cannot be held against this truth: both must vary on the same items."]
    (name, best), *others = ranked.items()
    said = [
        f"{name} scores a true pass above a true fail {percent(best.point)} of the time: its AUC "
        f"is {number(best.point)} ({bounds(best)}), where 0.5 is chance."
        if is_auc
        else f"{name} orders the items like the truth with a Spearman correlation of "
        f"{number(best.point)} ({bounds(best)}), where 0 is chance and 1 is perfect."
    ]
    if close := [n for n, each in others if each.high is None or each.high >= (best.low or 0)]:
        said.append(f"That is the highest, but its interval overlaps with {listed(close)}.")
    elif others:
        said.append("That is clearly the highest.")
    if (own := measured[name]).threshold is not None and own.recall:
        said.append(
            f"With a pass mark of {own.threshold:.15g}, it catches {percent(own.recall['fail'])} "
            f"of the true fails and {percent(own.recall['pass'])} of the true passes, on held-out "
            "items."
        )
    chance = _CHANCE[is_auc]
    if backwards := [
        n for n, each in ranked.items() if each.high is not None and each.high < chance
    ]:
        said.append(f"Lower scores go with better items for {listed(backwards)}.")
    if not truth_sample(analysis).fair:
        said.append("The items with truth are no fair sample, so this describes only them.")
    return said


def scores_table(analysis: Analysis, intervals: bool = True) -> pd.DataFrame:
    measured = needed(scores(analysis))
    rows = [
        {
            "Rater": name,
            "Items": each.spearman.n,
            "AUC": each.auc.point if each.auc else None,
            "AUC, 95%": span(each.auc if intervals else None),
            "Spearman": each.spearman.point,
            "Spearman, 95%": span(each.spearman if intervals else None),
            # As text, since a rounded mark is another mark.
            "Pass mark": "" if each.threshold is None else f"{each.threshold:.15g}",
            "Right, held out": each.accuracy,
        }
        for name in dict.fromkeys([*best_scores_first(measured)[0], *measured])
        for each in [measured[name]]
    ]
    return table(rows, ["Right, held out"])


def scores_chart(analysis: Analysis) -> Chart | None:
    ranked, is_auc = best_scores_first(needed(scores(analysis)))
    title = f"{'AUC' if is_auc else 'Spearman correlation'}, with its 95% interval"
    chance = Interval(_CHANCE[is_auc], _CHANCE[is_auc], _CHANCE[is_auc], 0)
    return forest(ranked, title, reference=("Chance", chance)) if ranked else None


def _blocks(analysis: Analysis, intervals: bool) -> Iterator[Block]:
    if available(scores(analysis)):
        lead, *points = scores_sentences(analysis)
        frames = {"": scores_table(analysis, intervals)}
        yield Block("Scores", lead, tuple(points), frames, partial(scores_chart, analysis))


TOPIC = Topic(_blocks, {"scores": scores_table}, {"scores": scores_chart}, scores_lead)
