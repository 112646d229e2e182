"""Warnings about the data that a reader of the figures should know."""

import re
from collections.abc import Iterator

import numpy as np

from judgecheck_core.analysis.sections.agreement import Agreement, agreement
from judgecheck_core.analysis.sections.pass_rate import pass_rates
from judgecheck_core.analysis.sections.scale_cautions import mark_cautions, scale_cautions
from judgecheck_core.analysis.sections.validity import Validity, validity
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import View
from judgecheck_core.model.codes import Code, NoteKind
from judgecheck_core.model.messages import first_few, flag
from judgecheck_core.model.panel import CODE_REVIEW_LABELS, Panel
from judgecheck_core.model.results import Caution, Receipt, available

FEW_ITEMS = 30
FEW_NEGATIVES = 5
FEW_CLUSTERS = 20
FEW_RARE_ITEMS = 4
_WORRYING_NOTES: dict[NoteKind, Code] = {
    "truth-corrected": Code.TRUTH_CORRECTED,
    "export-limit": Code.EXPORT_LIMIT,
    "unmatched-truth": Code.UNMATCHED_TRUTH,
    "lookalike-ids": Code.LOOKALIKE_IDS,
    "guessed-raters": Code.GUESSED_RATERS,
    "items-differ": Code.ITEMS_DIFFER,
}
_PERSON = re.compile(r"human|person|expert", re.IGNORECASE)


@once
def warnings(analysis: Analysis) -> tuple[Caution, ...]:
    """What a reader of the figures should know about the data."""
    of_reading = tuple(_of_receipt(analysis.panel.receipt))
    if analysis.panel.criteria:
        return (*of_reading, *_of_criteria(analysis.criteria, of_reading))
    view, rates = analysis.view, available(pass_rates(analysis))
    of_panel = _of_panel(view, agreement(analysis), available(validity(analysis)) or {})
    of_rates = rates.warnings if rates and not view.panel.crowd else ()
    return (*of_panel, *of_reading, *scale_cautions(view), *mark_cautions(analysis, of_rates))


def numbers_as_names(analysis: Analysis) -> Caution | None:
    return next((each for each in warnings(analysis) if each.code is Code.NUMBERS_AS_NAMES), None)


def _of_criteria(parts: dict[str, Analysis], said: tuple[Caution, ...]) -> Iterator[Caution]:
    if all(len(part.panel.rater_names) == 1 for part in parts.values()):
        remedy = (
            "Each criterion has one rater. If they are one question, say "
            + flag("criterion_key")
            + " none."
        )
        yield Caution(Code.RATERS_AS_CRITERIA, remedy)
    for name, part in parts.items():
        own = (each for each in warnings(part) if each not in said)
        yield from (Caution(each.code, f"{name}: " + each.message) for each in own)
    judges = {name: set(part.view.judges) for name, part in parts.items()}
    for name, rating_here in judges.items():
        if absent := sorted(set().union(*judges.values()) - rating_here):
            message = (
                f"{name}: nothing from {first_few(absent)}. No gate checks their coverage here."
            )
            yield Caution(Code.ABSENT_FROM_CRITERION, message)


def _of_receipt(receipt: Receipt) -> Iterator[Caution]:
    wrong = [note for note in receipt.notes if note.kind in ("malformed", "unknown-label")]
    if wrong:
        worst_first = sorted(wrong, key=lambda note: -note.count)
        files = first_few(list(dict.fromkeys(note.file for note in worst_first)))
        count = sum(note.count for note in wrong)
        message = f"{count:,} rows were left out as unreadable or outside the label set: {files}."
        yield Caution(Code.ROWS_LEFT_OUT, message)
    for note in receipt.notes:
        if note.kind in _WORRYING_NOTES:
            yield Caution(_WORRYING_NOTES[note.kind], f"{note.file}: " + note.message)


def _of_panel(view: View, agreement: Agreement, validity: dict[str, Validity]) -> Iterator[Caution]:
    if not view.representative and view.votes is None:
        yield Caution(
            Code.TRUTH_NOT_REPRESENTATIVE,
            "The items with truth are not a fair sample: the judges score them unlike the rest. "
            "The figures against truth describe those items only. Label a random sample.",
        )
    elif not view.representative:
        yield Caution(
            Code.TRUTH_NOT_REPRESENTATIVE,
            "The items with truth are not a fair sample: their mix of UNANIMOUS, MAJORITY and "
            "SPLIT is not the panel's. Accuracy and error correlation describe those items only, "
            "raise no flags and pass no gate. Label a random audit of the other classes.",
        )
    yield from of_labels(view.everyone)
    yield from _of_raters(view)
    yield from _of_size(view, agreement)
    kappa, raw = agreement.fleiss_kappa.value, agreement.raw_agreement.value
    top = max(agreement.label_shares.values(), default=0)
    if kappa is not None and raw is not None and top >= 0.8 and raw - kappa >= 0.4:
        yield Caution(
            Code.LOPSIDED_LABELS,
            f"Raters agree {raw:.0%} of the time, but {top:.0%} of all labels are the same one, so "
            "chance alone gives nearly that. Kappa is low because they differ on the rare cases.",
        )
    thin = [
        n for n, v in validity.items() if v.precision is not None and v.negatives < FEW_NEGATIVES
    ]
    if thin := sorted(thin, key=lambda name: validity[name].negatives):
        message = (
            f"Fewer than {FEW_NEGATIVES} true negatives stand behind the precision of "
            f"{first_few(thin)}."
        )
        yield Caution(Code.FEW_NEGATIVES, message)
    if view.settings.truth_from_humans and view.uploaded.truth is not None:
        yield Caution(
            Code.TRUTH_REPLACED,
            "The label that most people gave is used in place of the given truth.",
        )
    if validity and view.sampled_by_class:
        message = "Truth was sampled by class, so accuracy and precision hold for that mix only."
        yield Caution(Code.TRUTH_BY_CLASS, message)


def _of_size(view: View, agreement: Agreement) -> Iterator[Caution]:
    n = agreement.krippendorff_alpha.n
    if len(view.panel.rater_names) < 2:
        yield Caution(
            Code.ONE_RATER,
            "There is one rater, so agreement cannot be measured. If the files hold more, "
            "name their column with " + flag("judge_key") + ".",
        )
    elif n == 0:
        yield Caution(
            Code.NO_OVERLAP, "No item has two ratings. Do the files use the same item ids?"
        )
    elif n < FEW_ITEMS:
        yield Caution(Code.FEW_ITEMS, f"Only {n} items have two ratings, so every figure is rough.")
    shared = [pair.n for pair in agreement.pairwise_kappa if pair.n]
    rarer = 1 - max(agreement.label_shares.values(), default=0)
    if shared and 0 < rarer <= 0.25 and rarer * np.median(shared) < FEW_RARE_ITEMS:
        yield Caution(
            Code.ROUGH_INTERVALS,
            "Raters share very few items with anything but the commonest label. On such panels, "
            "intervals are rough: they cover anywhere from 88% to 100%, not 95%.",
        )
    if (clusters := view.resampler.clusters) is not None and len(
        np.unique(clusters)
    ) < FEW_CLUSTERS:
        message = f"With under {FEW_CLUSTERS} clusters, intervals may cover less than 95%."
        yield Caution(Code.FEW_CLUSTERS, message)


def of_labels(panel: Panel) -> Iterator[Caution]:
    if panel.continuous or panel.unmarked or not panel.rater_names:
        return
    k = len(panel.labels)
    used = np.array([np.bincount(codes[codes >= 0], minlength=k) for codes in panel.grid.T])
    totals = used.sum(axis=0)
    if not panel.settings.labels and panel.labels != CODE_REVIEW_LABELS:
        few = np.maximum(0.02 * totals.sum(), 2 * (k > 2 and totals.sum() >= 20))
        stray = (totals > 0) & (totals <= 5) & (totals < few)
        if rare := [f"{panel.labels[c]!r} ({totals[c]}×)" for c in np.flatnonzero(stray)]:
            message = (
                f"Rare labels that may be slips: {first_few(rare)}. See "
                + flag("map")
                + " and "
                + flag("labels")
                + "."
            )
            yield Caution(Code.RARE_LABEL, message)
    if panel.truth is not None and panel.values is None:
        known = np.bincount(panel.truth.codes[panel.truth.codes >= 0], minlength=k)
        unsaid = np.flatnonzero((totals == 0) & (known > 0.1 * known.sum()))
        untrue = np.flatnonzero((known == 0) & (totals > 0.1 * totals.sum()))
        if len(unsaid) and len(untrue):
            yield Caution(
                Code.LABELS_DIFFER,
                f"Only the truth says {panel.labels[unsaid[0]]!r}, and only the raters say "
                f"{panel.labels[untrue[0]]!r}. If they are one label, join them with "
                + flag("map")
                + " "
                "FROM=TO.",
            )
    own = used > 0
    for name, labels, others in zip(panel.rater_names, own, own.sum(axis=0) - own, strict=True):
        if labels.sum() >= 2 and others.any() and not others[labels].any():
            theirs = first_few([panel.labels[code] for code in np.flatnonzero(labels)])
            message = (
                f"Nobody else uses the labels of {name} ({theirs}). Join them with "
                + flag("map", "FROM=TO")
                + "."
            )
            yield Caution(Code.LABELS_DIFFER, message)
    if panel.values is None and k > 2 and all(re.fullmatch(r"-?[\d.]+", x) for x in panel.labels):
        yield Caution(
            Code.NUMBERS_AS_NAMES,
            "The labels are numbers, but are read as unordered: a near miss counts as much as a "
            "wide one. If they are scores, use " + flag("scale") + " ordinal.",
        )


def _of_raters(view: View) -> Iterator[Caution]:
    names = view.panel.rater_names
    expected = view.judges or names
    if not view.panel.with_raters(expected).crowd:
        ranked = sorted(expected, key=view.coverage.__getitem__)
        low = [f"{n} ({view.coverage[n]:.0%})" for n in ranked if view.coverage[n] < 0.9]
        if low:
            yield Caution(
                Code.LOW_COVERAGE,
                f"Some raters have verdicts on only part of the items: {first_few(low)}. "
                "Leaving out "
                "hard items can flatter a judge, and skipped positives lower its recall.",
            )
    if fakes := [name for name in names if view.panel.vendors.get(name) == "fake"]:
        yield Caution(Code.FAKE_JUDGE, f"Made-up verdicts, from no real model: {first_few(fakes)}.")
    unmarked = [name for name in view.judges if _PERSON.search(name)]
    if unmarked and len(unmarked) < len(view.judges):
        message = (
            f"Counted as judges: {first_few(unmarked)}. If they are people, mark them with "
            + flag("humans")
            + "."
        )
        yield Caution(Code.UNMARKED_PEOPLE, message)
    parts = [re.split(r"[_. ](?=[^\W\d_]{4,}$)", name) for name in names]
    if all(len(part) == 2 for part in parts):
        firsts, lasts = ({part[side] for part in parts} for side in (0, 1))
        if min(len(firsts), len(lasts)) > 1 and len(firsts) * len(lasts) == len(names):
            yield Caution(
                Code.CRITERIA_AS_RATERS,
                f"The raters' names end in {first_few(sorted(lasts))}. If those are criteria, they "
                "are being pooled: choose one criterion's columns with " + flag("label_key") + ".",
            )
