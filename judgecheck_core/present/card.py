"""A rater's reliability card: all that is known of it, and what was not measured."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.present.formats import number, percent, span, table
from judgecheck_core.present.people_tables import replaces
from judgecheck_core.report import Report, available

Line = tuple[str, str, str]


@dataclass(frozen=True)
class Card:
    figures: pd.DataFrame
    # {topic: what it would need}
    not_measured: dict[str, str]


def card(report: Report, rater: str) -> Card:
    lines = [*_with_others(report, rater), *_against_truth(report, rater), *_biases(report, rater)]
    humans = report.humans
    topics = {
        "Accuracy": report.validity,
        "Against people": humans if isinstance(humans, Unavailable) else humans.judges,
        "Position bias": report.position,
        "Length bias": report.length,
        "Self-preference": report.self_preference,
        "Retest": report.retest,
        "Calibration": report.calibration,
        "Probes": report.probes,
    }
    missing = {
        topic: found.needs if isinstance(found, Unavailable) else "such data for this rater"
        for topic, found in topics.items()
        if isinstance(found, Unavailable) or rater not in found
    }
    rows = [
        {"Figure": name, "Value": value, "95% interval": bounds} for name, value, bounds in lines
    ]
    return Card(table(rows), missing)


def _share(name: str, interval: Interval) -> Line:
    return name, percent(interval.point), span(interval, share=True)


def _kappa(name: str, interval: Interval) -> Line:
    return name, number(interval.point), span(interval)


def _with_others(report: Report, rater: str) -> Iterator[Line]:
    yield "Coverage", percent(report._view.coverage[rater]), ""
    if triage := (available(report.triage) or {}).get(rater):
        yield "Mean kappa with the others", number(triage.mean_redundancy), ""
        if triage.max_redundancy_with:
            yield (
                f"Kappa with {triage.max_redundancy_with}, its nearest",
                number(triage.max_redundancy),
                "",
            )
        if triage.abstention:
            yield "Abstains", percent(triage.abstention), ""
        if any(triage.split_votes.values()) and report.panel.positive is not None:
            yield "On SPLIT items", triage.split_leaning, ""
    humans = available(report.humans)
    if judge := humans.judges.get(rater) if humans else None:
        if judge.without_ties:
            yield _kappa("Kappa with people, ties left out", judge.without_ties.kappa_interval)
        if judge.alt_test.passed is not None:
            yield "Can replace an annotator", replaces(judge.alt_test), ""


def _against_truth(report: Report, rater: str) -> Iterator[Line]:
    if bounds := (report._rater_intervals or {}).get(rater):
        yield _share(f"Accuracy on {bounds.accuracy.n:,} items", bounds.accuracy)
        yield _kappa("Kappa with the truth", bounds.kappa)
        for name, interval in (("Recall", bounds.recall), ("Precision", bounds.precision)):
            if interval.point is not None:
                yield _share(name, interval)
    if calibration := (available(report.calibration) or {}).get(rater):
        yield "Calibration error", number(calibration.ece), ""


def _biases(report: Report, rater: str) -> Iterator[Line]:
    if position := (available(report.position) or {}).get(rater):
        yield _share("Changes with the order", position.interval)
    if length := (available(report.length) or {}).get(rater):
        yield _share("Extra preference for the longer", length.excess)
    if own := (available(report.self_preference) or {}).get(rater):
        yield _share("Extra preference for its own model", own.excess)
    if retest := (available(report.retest) or {}).get(rater):
        yield _kappa("Kappa with its own repeat", retest.interval)
    for name, probe in (available(report.probes) or {}).get(rater, {}).items():
        yield _share(
            f"Changed by the {name} probe" + " (bias found)" * bool(probe.found), probe.changed
        )
