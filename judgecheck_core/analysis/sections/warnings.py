"""Warnings about the data that a reader of the figures should know."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from judgecheck_core.analysis.sections.agreement import Agreement, agreement
from judgecheck_core.analysis.sections.pass_rate import pass_rates
from judgecheck_core.analysis.sections.scale_warnings import (
    mark_warnings,
    points_never_given,
    scale_warnings,
)
from judgecheck_core.analysis.sections.truth_warnings import truth_findings
from judgecheck_core.analysis.sections.validity import Validity, validity
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import View
from judgecheck_core.model import limits
from judgecheck_core.model.findings import Finding, Remedy, Severity
from judgecheck_core.model.messages import first_few, flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import CODE_REVIEW_LABELS
from judgecheck_core.model.results import Receipt, available, needed
from judgecheck_core.model.settings import EVERY
from judgecheck_core.model.steps import counted
from judgecheck_core.readers.doubts.people import likely_people

FEW_ITEMS = 30
FEW_NEGATIVES = 5
FEW_CLUSTERS = 20
FEW_RARE_ITEMS = 4


@once
def findings(analysis: Analysis) -> tuple[Finding, ...]:
    """What the analysis has to say about the data."""
    if analysis.panel.criteria:
        return tuple(_of_criteria(analysis.criteria))
    view, rates = analysis.view, available(pass_rates(analysis))
    return (
        *truth_findings(analysis),
        *_of_panel(view, agreement(analysis), available(validity(analysis)) or {}),
        *scale_warnings(view),
        *points_never_given(view),
        *_of_the_good_end(analysis),
        *mark_warnings(analysis),
        *_of_the_systems(view),
        *(rates.warnings if rates and not view.panel.crowd else ()),
    )


def _of_the_systems(view: View) -> Iterator[Finding]:
    if view.lineup and (n := len(view.lineup.names)) > limits.SYSTEMS:
        said = (
            f"Nothing is ranked: that takes at most {limits.SYSTEMS} systems, and there are {n:,}."
        )
        yield Finding("too-many-systems", said)


def warnings(analysis: Analysis) -> tuple[Finding, ...]:
    """What a reader of the figures should know about the data."""
    found = (*findings(analysis), *_of_receipt(analysis.panel.receipt))
    return tuple(replace(each, severity=Severity.WARNING) for each in found)


def open_doubts(analysis: Analysis) -> tuple[Finding, ...]:
    """The open questions: on the reading, and on what the data means."""
    asked = {each.id: each for each in findings(analysis)[::-1] if each.severity >= Severity.DOUBT}
    return (*analysis.panel.receipt.doubts, *reversed(asked.values()))


def blocking_doubts(analysis: Analysis) -> tuple[Finding, ...]:
    """Those that leave no decision, and fail every gate."""
    return tuple(each for each in open_doubts(analysis) if each.severity is Severity.BLOCKING)


def unfinished(analysis: Analysis) -> Finding | None:
    """The open doubt that the run ended early."""
    return next((d for d in analysis.panel.receipt.doubts if d.code == "unfinished-run"), None)


def plain_warnings(analysis: Analysis) -> tuple[Finding, ...]:
    """For a page or a report that shows the doubts too."""
    asked = {each.id for each in open_doubts(analysis)}
    return tuple(each for each in warnings(analysis) if each.id not in asked)


def _of_criteria(parts: dict[str, Analysis]) -> Iterator[Finding]:
    lone = {part.panel.rater_names for part in parts.values()}
    if len(lone) > 1 and all(len(names) == 1 for names in lone):
        advice = f"If they are one question, say {flag('criterion_key')} none."
        yield Finding("raters-as-criteria", "Each criterion has one rater.", advice)
    found = (
        each if each.code == "unmarked-people" else each.within(name)
        for name, part in counted(parts.items(), "Checking criterion")
        for each in findings(part)
    )
    yield from dict.fromkeys(found)
    judges = {name: set(part.view.judges) for name, part in parts.items()}
    for name, rating_here in judges.items():
        if absent := sorted(set().union(*judges.values()) - rating_here):
            message = (
                f"{name}: nothing from {first_few(absent)}. No gate checks their coverage here."
            )
            yield Finding("absent-from-criterion", message)


def _of_receipt(receipt: Receipt) -> Iterator[Finding]:
    wrong = [note for note in receipt.notes if note.code in ("malformed", "unknown-label")]
    if wrong:
        worst_first = sorted(wrong, key=lambda note: -note.count)
        files = first_few(list(dict.fromkeys(note.file for note in worst_first)))
        count = sum(note.count for note in wrong)
        message = f"{count:,} rows were left out as unreadable or outside the label set: {files}."
        yield Finding("rows-left-out", message)
    for note in receipt.notes:
        if note.severity is Severity.WARNING:
            yield note.within(note.file)


def _of_panel(view: View, agreement: Agreement, validity: dict[str, Validity]) -> Iterator[Finding]:
    yield from _of_labels(view.everyone)
    yield from _of_raters(view)
    yield from _of_size(view, agreement)
    kappa, raw = agreement.fleiss_kappa.value, agreement.raw_agreement.value
    top = max(agreement.label_shares.values(), default=0)
    if kappa is not None and raw is not None and top >= 0.8 and raw - kappa >= 0.4:
        chance = sum(share**2 for share in agreement.label_shares.values())
        yield Finding(
            "lopsided-labels",
            f"Raters agree {raw:.0%} of the time, but {top:.0%} of all labels are the same one, so "
            f"chance alone gives {chance:.0%}. Kappa is low because they differ on the rare cases.",
        )
    thin = [
        n for n, v in validity.items() if v.precision is not None and v.negatives < FEW_NEGATIVES
    ]
    if thin := sorted(thin, key=lambda name: validity[name].negatives):
        message = (
            f"The precision of {first_few(thin)} is rough: fewer than {FEW_NEGATIVES} labelled "
            f"items are truly other than “{needed(view.graded).positive}”."
        )
        yield Finding("few-negatives", message)


def _of_size(view: View, agreement: Agreement) -> Iterator[Finding]:
    n = agreement.krippendorff_alpha.n
    if len(view.panel.rater_names) < 2:
        if not (view.panel.truth or view.left_out or view.lineup):
            yield Finding(
                "one-rater",
                "There is one rater and no truth, so there is nothing to hold its labels against.",
                f"If the files hold more, name their column with {flag('judge_key')}.",
            )
    elif n == 0:
        yield Finding("no-overlap", "No item has two ratings. Do the files use the same item ids?")
    elif n < FEW_ITEMS:
        yield Finding("few-items", f"Only {n} items have two ratings, so every figure is rough.")
    shared = [pair.n for pair in agreement.pairwise_kappa if pair.n]
    rarer = 1 - max(agreement.label_shares.values(), default=0)
    if shared and 0 < rarer <= 0.25 and rarer * np.median(shared) < FEW_RARE_ITEMS:
        yield Finding(
            "rough-intervals",
            "Raters share very few items with anything but the commonest label. On such panels, "
            "intervals are rough: they cover anywhere from 88% to 100%, not 95%.",
        )
    if view.clustering and len(view.clustering.names) < FEW_CLUSTERS:
        message = f"With under {FEW_CLUSTERS} clusters, intervals may cover less than 95%."
        yield Finding("few-clusters", message)


def _of_labels(panel: Panel) -> Iterator[Finding]:
    if panel.continuous or panel.unmarked or not panel.rater_names:
        return
    k = len(panel.labels)
    used = np.array([np.bincount(codes[codes >= 0], minlength=k) for codes in panel.grid.T])
    totals = used.sum(axis=0)
    if not panel.settings.labels and panel.labels != CODE_REVIEW_LABELS:
        few = np.maximum(0.02 * totals.sum(), 2 * (k > 2 and totals.sum() >= 20))
        stray = (totals > 0) & (totals <= 5) & (totals < few)
        if rare := [f"{panel.labels[c]!r} ({totals[c]}×)" for c in np.flatnonzero(stray)]:
            advice = f"See {flag('map')} and {flag('labels')}."
            yield Finding(
                "rare-label", f"Rare labels that may be slips: {first_few(rare)}.", advice
            )
    words = [each for each in panel.labels if not re.fullmatch(r"-?[\d.]+", each)]
    if not (panel.settings.scale or panel.values is not None) and 0 < len(words) < k - 2:
        yield Finding(
            "numbers-as-names",
            f"The scores are read as unordered, since {first_few(words)} stands among them. So a "
            "near miss counts as much as a wide one.",
            severity=Severity.DOUBT,
            remedies=(Remedy("Read that as no verdict", {"map": dict.fromkeys(words, "")}),),
        )


def _of_raters(view: View) -> Iterator[Finding]:
    names = view.panel.rater_names
    expected = view.judges or names
    if not view.panel.with_raters(expected).crowd:
        ranked = sorted(expected, key=view.coverage.__getitem__)
        low = [f"{n} ({view.coverage[n]:.0%})" for n in ranked if view.coverage[n] < 0.9]
        if low:
            yield Finding(
                "low-coverage",
                f"Some raters have verdicts on only part of the items: {first_few(low)}. "
                "Leaving out hard items can flatter a judge, and skipped positives lower its "
                "recall.",
            )
    if fakes := [name for name in names if view.panel.vendors.get(name) == "fake"]:
        yield Finding("fake-judge", f"Made-up verdicts, from no real model: {first_few(fakes)}.")
    yield from _of_likely_people(view)


def _of_likely_people(view: View) -> Iterator[Finding]:
    known = view.panel.truth is not None
    named = likely_people({name: view.coverage[name] for name in view.judges}, known)
    marked = any(each.having("kind") for each in view.panel.receipt.plan)
    if not named or marked or view.settings.humans:
        return
    if named[1:]:
        question = f"Are {first_few(named)} people? They are counted as judges."
        remedy = Remedy("They are people", {"humans": named})
    elif known:
        question = f"Is {named[0]!r} a person? It is counted as a judge."
        remedy = Remedy("It is a person", {"humans": named})
    else:
        question = f"Is {named[0]!r} the truth? It is counted as a judge."
        remedy = Remedy("It is the truth", {"role": {named[0]: "truth"}})
    rated = (each.file for each in view.panel.receipt.plan if each.having("label", "ratings"))
    asked = Finding(
        "unmarked-people",
        question,
        severity=Severity.BLOCKING,
        subject="raters",
        file=next(rated, ""),
        remedies=(remedy,),
    )
    yield from [asked] * (asked.id not in view.settings.accept)


def _of_the_good_end(analysis: Analysis) -> Iterator[Finding]:
    meant, criterion = analysis.view.meaning, analysis.panel.criterion or EVERY
    if meant.assumed_from and meant.ends and (analysis.view.lineup or meant.good):
        low, high = meant.ends
        yield Finding(
            "good-end",
            f"“{meant.assumed_from}” names a harm, so {low} is taken to be good. Tools differ on "
            "this. Which is good? No gate that depends on it passes until you say.",
            severity=Severity.DOUBT,
            subject=criterion,
            remedies=tuple(
                Remedy(f"{words[0].upper()}{words[1:]} is good", {"better": {criterion: end}})
                for end, words in (("low", low), ("high", high))
            ),
        )
