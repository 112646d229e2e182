"""The few figures that a decision rests on."""

from collections.abc import Iterator

import pandas as pd

from judgecheck_core.analysis.changes.within import runs_within
from judgecheck_core.analysis.contest import MEAN_SCORE
from judgecheck_core.analysis.loss import both_mistakes
from judgecheck_core.analysis.sections.consensus import class_counts, class_share, majority_accuracy
from judgecheck_core.analysis.sections.decision import decision
from judgecheck_core.analysis.sections.independence import independence
from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.analysis.sections.pass_rate import true_pass_rate
from judgecheck_core.analysis.sections.scores import mark_misleads, scores, scores_lead
from judgecheck_core.analysis.sections.systems import advantage, contenders, system_scores, systems
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Interval, available
from judgecheck_core.present.blocks import Figure
from judgecheck_core.present.charts.names import short_names
from judgecheck_core.present.formats import UNDEFINED, number, percent, signed_parts, span
from judgecheck_core.present.topics.independence import any_shared_mistakes
from judgecheck_core.present.topics.policy import policy_name, words
from judgecheck_core.present.topics.scores import best_scores_first
from judgecheck_core.present.topics.systems import measure_name

MOST_FIGURES = 4
_LONGEST_NAME = 26


def _figure(name: str, interval: Interval | None, share: bool, meaning: str) -> Iterator[Figure]:
    if interval and interval.point is not None:
        value = percent(interval.point) if share else number(interval.point)
        yield Figure(name, value, "" if interval.low is None else span(interval, share), meaning)


def key_figures(analysis: Analysis) -> list[Figure]:
    """Those of the decision first. Agreement has one place among them."""
    alpha = headline_intervals(analysis).krippendorff_alpha
    name = "Agreement on the top items" if analysis.panel.unmarked else "Agreement"
    agreed = [
        *_figure(
            name,
            alpha,
            False,
            "How far the raters agree beyond chance: 0 is chance, and 1 is perfect. It is "
            "Krippendorff's alpha.",
        )
    ]
    leading = [
        *_of_runs(analysis),
        *_of_systems(analysis),
        *_of_scores(analysis),
        *_against_truth(analysis),
    ]
    figures = [*leading[: MOST_FIGURES - len(agreed)], *agreed, *_of_the_panel(analysis)]
    return figures[:MOST_FIGURES] or [
        Figure(name, UNDEFINED, "", "It needs items with two or more ratings.")
    ]


def _of_runs(analysis: Analysis) -> Iterator[Figure]:
    if (compared := runs_within(analysis)) and compared.changed:
        for run in (compared.runs[-1], compared.runs[0]):
            name, share = (
                f"All judges' {compared.measure}, {run.name}",
                compared.measure != MEAN_SCORE,
            )
            yield from _figure(
                name,
                run.score,
                share,
                "By the mean of all the judges, and not corrected for their errors.",
            )


def _of_systems(analysis: Analysis) -> Iterator[Figure]:
    if ranked := available(systems(analysis)):
        first, second, *_ = contenders(ranked)
        short = short_names((each.name for each in ranked.ranking), _LONGEST_NAME)
        share, whose = (
            ranked.measure != MEAN_SCORE,
            "by the judges alone" if ranked.uncorrected else "corrected for the judges' errors",
        )
        yield from _figure(
            f"{measure_name(ranked).capitalize()} of {short[first.name]}",
            system_scores(analysis)[first.name],
            share,
            f"It is {whose}.",
        )
        gap, ends = signed_parts(advantage(analysis, first.name, second.name), share)
        yield Figure(
            f"Lead over {short[second.name]}", gap, ends, f"How far {first.name} is ahead, {whose}."
        )


def _of_scores(analysis: Analysis) -> Iterator[Figure]:
    leading = scores_lead(analysis) or mark_misleads(analysis)
    measured = (available(scores(analysis)) or {}) if leading else {}
    for name in list(best_scores_first(measured)[0])[:1]:
        best = measured[name]
        yield from _figure(
            "A pass outscores a fail",
            best.auc,
            True,
            f"How often {name} scores a true pass above a true fail. Half is chance. It is "
            "the AUC.",
        )
        yield from _figure(
            "Same order as the truth",
            best.spearman,
            False,
            f"For {name}. 0 is chance, and 1 is the same order. It is Spearman's correlation.",
        )
        yield from _figure(
            "Right at its best pass mark",
            Interval(best.accuracy, None, None, 0),
            True,
            "On items that took no part in choosing the mark.",
        )


def _against_truth(analysis: Analysis) -> Iterator[Figure]:
    decided = decision(analysis)
    if decided.candidate is None or decided.basis != "truth":
        return
    by = f"By {policy_name(decided.policy)}."
    if (said := words(analysis)) and (
        both := both_mistakes(analysis, decided.candidate.verdicts, True)
    ):
        caught = said.caught
        yield from _figure(caught, both[0].complement(), True, f"{by} It is the recall.")
        yield from _figure(said.wrongly, both[1], True, f"{by} These are its false alarms.")
    elif decided.distance:
        meaning = f"{by} How far its scores are from the truth, on average."
        yield from _figure("Distance from the truth", decided.distance, False, meaning)
    else:
        yield from _figure("Accuracy", decided.accuracy, True, f"{by} How often it is right.")
    meaning = "The share of items that pass, corrected for the judges' errors."
    yield from _figure("True pass rate", true_pass_rate(analysis), True, meaning)
    if not decided.distance and not analysis.view.meaning.interchangeable:
        meaning = f"{by} The mean of its recalls, so that a rare label counts as much."
        yield from _figure("Balanced accuracy", decided.balanced_accuracy, True, meaning)


def _of_the_panel(analysis: Analysis) -> Iterator[Figure]:
    worth, effective = (
        available(independence(analysis)),
        headline_intervals(analysis).effective_raters,
    )
    if worth and effective and effective.point is not None and any_shared_mistakes(analysis):
        value = f"{number(effective.point, 1)} of {worth.raters:.3g}"
        yield Figure(
            "Effective judges",
            value,
            "" if effective.low is None else span(effective),
            "How many raters with unrelated errors would be worth as much as this panel.",
        )
    counts = available(class_counts(analysis)) or {}
    if voted := sum(counts.values()) - counts.get("UNSCORED", 0):
        for name, kind, meaning in (
            (
                "SPLIT items",
                "SPLIT",
                "No label has more than half of their votes, so they need a person.",
            ),
            ("Unanimous items", "UNANIMOUS", "Every rater gives them the same label."),
        ):
            name += ", of those with two votes" * bool(counts["UNSCORED"])
            yield from _figure(
                name,
                class_share(analysis, kind),
                True,
                f"{counts[kind]:,} of {voted:,} items. {meaning}",
            )


def headline_table(analysis: Analysis) -> pd.DataFrame:
    """The figures that the data supports, as numbers."""
    bounds = headline_intervals(analysis)
    figures = {
        "Krippendorff's alpha": bounds.krippendorff_alpha,
        "Fleiss' kappa": bounds.fleiss_kappa,
        "Majority's accuracy": majority_accuracy(analysis),
        "Effective judges": bounds.effective_raters,
        "Corrected pass rate": true_pass_rate(analysis),
        "Share of SPLIT items": class_share(analysis, "SPLIT") if analysis.view.votes else None,
    }
    rows = {
        n: (i.point, i.low, i.high, i.n) for n, i in figures.items() if i and i.point is not None
    }
    frame = pd.DataFrame(
        list(rows.values()), pd.Index(rows, name="figure"), ["value", "low", "high", "n"]
    )
    return frame.astype({"value": float, "low": float, "high": float})
