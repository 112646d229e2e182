"""A rater's reliability card: all that is known of it, and what was not measured."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from judgecheck_core.analysis.estimate import assisted_truth
from judgecheck_core.analysis.sections.agreement import kappa_with_others, mean_kappas
from judgecheck_core.analysis.sections.bias import length, position, probes, self_preference
from judgecheck_core.analysis.sections.calibration import calibration
from judgecheck_core.analysis.sections.humans import humans
from judgecheck_core.analysis.sections.retest import retest
from judgecheck_core.analysis.sections.triage import BALANCED, triage
from judgecheck_core.analysis.sections.validity import (
    kappa_with_truth,
    validity,
    validity_intervals,
)
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Interval, Unavailable, available
from judgecheck_core.present.charts.names import short_names
from judgecheck_core.present.formats import number, percent, span, table
from judgecheck_core.present.topics.raters import accuracy_name

Line = tuple[str, str, str]


@dataclass(frozen=True)
class Card:
    figures: pd.DataFrame
    # {topic: what it would need}
    not_measured: dict[str, str]


def card(analysis: Analysis, rater: str) -> Card:
    lines = [
        *_with_others(analysis, rater),
        *_against_truth(analysis, rater),
        *_biases(analysis, rater),
    ]
    compared = humans(analysis)
    topics = {
        "Accuracy": validity(analysis),
        "Against people": compared if isinstance(compared, Unavailable) else compared.judges,
        "Position bias": position(analysis),
        "Length bias": length(analysis),
        "Self-preference": self_preference(analysis),
        "Retest": retest(analysis),
        "Calibration": calibration(analysis),
        "Probes": probes(analysis),
    }
    missing = {
        topic: section.lacks
        if isinstance(section, Unavailable)
        else "data of that kind from this rater"
        for topic, section in topics.items()
        if isinstance(section, Unavailable) or rater not in section
    }
    rows = [
        {"Figure": name, "Value": value, "95% interval": bounds} for name, value, bounds in lines
    ]
    return Card(table(rows), missing)


def _share(name: str, interval: Interval) -> Line:
    return name, percent(interval.point), span(interval, share=True)


def _kappa(name: str, interval: Interval) -> Line:
    return name, number(interval.point), span(interval)


def _with_others(analysis: Analysis, rater: str) -> Iterator[Line]:
    yield "Coverage", percent(analysis.view.coverage[rater]), ""
    if kappas := kappa_with_others(analysis).get(rater):
        nearest = max(kappas, key=kappas.__getitem__)
        yield "Mean kappa with the others", number(mean_kappas(analysis)[rater]), ""
        yield f"Highest kappa: {short_names(kappas, 24)[nearest]}", number(kappas[nearest]), ""
    if triaged := (available(triage(analysis)) or {}).get(rater):
        if triaged.abstention:
            yield "Abstains", percent(triaged.abstention), ""
        if triaged.place:
            yield "In the decision", triaged.place, ""
        if triaged.split_leaning != BALANCED:
            yield "Leaning", triaged.split_leaning, ""
    compared = available(humans(analysis))
    if judge := compared.judges.get(rater) if compared else None:
        if judge.without_ties:
            yield _kappa("Kappa with people, ties left out", judge.without_ties.kappa_interval)
        if judge.alt_test.passed is not None:
            yield "Can replace an annotator", judge.replaces, ""


def _against_truth(analysis: Analysis, rater: str) -> Iterator[Line]:
    if bounds := validity_intervals(analysis).get(rater):
        basis = ", from {:,} labels" if assisted_truth(analysis) else " on {:,} items"
        yield _share(accuracy_name(analysis) + basis.format(bounds.accuracy.n), bounds.accuracy)
        scaled = analysis.view.votes_are_scores and not analysis.view.mismatched
        yield _kappa(
            "Kappa with the truth", kappa_with_truth(analysis, rater) if scaled else bounds.kappa
        )
        for name, interval in (("Recall", bounds.recall), ("Precision", bounds.precision)):
            if interval.point is not None:
                yield _share(name, interval)
    if calibrated := (available(calibration(analysis)) or {}).get(rater):
        yield "Calibration error", number(calibrated.ece), ""


def _biases(analysis: Analysis, rater: str) -> Iterator[Line]:
    if ordered := (available(position(analysis)) or {}).get(rater):
        yield _share("Changes with the order", ordered.interval)
    if lengthy := (available(length(analysis)) or {}).get(rater):
        yield _share("Extra preference for the longer", lengthy.excess)
    if own := (available(self_preference(analysis)) or {}).get(rater):
        yield _share("Extra preference for its own model", own.excess)
    if again := (available(retest(analysis)) or {}).get(rater):
        yield _kappa("Kappa with its own repeat", again.interval)
    for name, probe in (available(probes(analysis)) or {}).get(rater, {}).items():
        yield _share(
            f"Changed by the {name} probe" + " (bias found)" * bool(probe.found), probe.changed
        )
