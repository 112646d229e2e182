"""Pass or fail, for CI."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from judgecheck_core.analysis.estimate import estimate, known
from judgecheck_core.analysis.loss import CHANCE_BELOW, skill, watched_labels
from judgecheck_core.analysis.overall import every_part
from judgecheck_core.analysis.quantities import Quantity, verdicts_of
from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.analysis.sections.pass_rate import pass_label, pass_rate_estimate
from judgecheck_core.analysis.sections.systems import advantage, comparable, systems
from judgecheck_core.analysis.sections.warnings import blocking_doubts
from judgecheck_core.analysis.state import Analysis, require_labels
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import NEARLY_ALL, NEEDS_THRESHOLD, View
from judgecheck_core.model.arrays import ROUNDING
from judgecheck_core.model.codes import Code
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import Finding, Severity
from judgecheck_core.model.messages import flag, with_flags
from judgecheck_core.model.ratings import OVERALL
from judgecheck_core.model.results import Interval, Unavailable, available
from judgecheck_core.model.settings import Settings
from judgecheck_core.stats.planning import items_to_settle, would_settle

FEWEST_ITEMS = 5
_FEWEST_VERDICTS = 0.5
# To catch less than this share of the failures is to pass nearly everything.
_RUBBER_STAMP = 0.2
_NEEDS_THE_GOOD_END = Unavailable(f"to know which end is good ({flag('better')} low or high)")


@dataclass(frozen=True)
class Gate:
    """Whether the gates pass. The figures are point estimates, whichever end `gate_on` reads."""

    threshold: float | None
    """The least agreement that was asked for, as `fail_under`."""
    fleiss_kappa: float | None
    """The panel's Fleiss' kappa."""
    krippendorff_alpha: float | None
    """The panel's alpha."""
    min_effective_raters: float | None
    """The least effective judges that was asked for."""
    effective_raters: float | None
    """The panel's effective judges."""
    min_coverage: float | None
    """The least share of items that each judge must label."""
    gate_on: str
    """Either "point" for the estimate, or "lower" for its interval's lower end."""
    findings: tuple[Finding, ...] = field(repr=False)
    """The shortfalls, which are blocking, and the notes."""
    passed: bool = field(init=False)
    """Whether every gate is met."""
    failures: tuple[str, ...] = field(init=False)
    """Each shortfall, in words."""
    notes: tuple[str, ...] = field(init=False)
    """What the gates could not resolve, or read in a special way."""
    reason: str | None = None
    """Why a figure here is None."""
    min_accuracy: float | None = None
    """The least accuracy that was asked for."""
    accuracy: float | None = None
    """With that gate, the majority's accuracy."""
    min_pass_rate: float | None = None
    """The least pass rate that was asked for."""
    pass_rate: float | None = None
    """With that gate, the corrected pass rate."""
    min_recall: dict[str, float] | None = None
    """The least recall that was asked for, by label."""
    recall: dict[str, float | None] | None = None
    """With that gate, the majority's recall of those labels."""

    def __post_init__(self) -> None:
        said = [
            (each.severity is Severity.BLOCKING, with_flags(each.text)) for each in self.findings
        ]
        object.__setattr__(self, "failures", tuple(text for fails, text in said if fails))
        object.__setattr__(self, "notes", tuple(text for fails, text in said if not fails))
        object.__setattr__(self, "passed", not self.failures)


def gate(analysis: Analysis) -> Gate | None:
    """Whether the panel meets the gates that are set, and None where none is."""
    settings = analysis.settings
    if not settings.gated:
        return None
    require_labels(analysis, "min_recall")
    found = [
        each.within(each.file and f"A doubt about {each.file} is unanswered")
        for each in blocking_doubts(analysis)
    ]
    for name, part in _gated_parts(analysis).items():
        found += [each.within(name) for each in _of_panel(part)]
    fleiss = alpha = effective = accuracy = rate = recall = None
    reason = "each criterion has its own figures"
    if not analysis.criteria:
        intervals = headline_intervals(analysis)
        fleiss, alpha = intervals.fleiss_kappa.point, intervals.krippendorff_alpha.point
        effective = intervals.effective_raters.point if intervals.effective_raters else None
        accuracy = _point(analysis, _accuracy) if settings.min_accuracy is not None else None
        rate = _point(analysis, _pass_rate) if settings.min_pass_rate is not None else None
        labels = analysis.view.by_label(settings.min_recall)
        recall = {label: _point(analysis, partial(_recall, label=label)) for label in labels}
        reason = "a null threshold is not set; a null figure is explained in its own section"
    figures = settings.fail_under, fleiss, alpha, settings.min_effective, effective
    return Gate(
        *figures,
        settings.min_coverage,
        settings.gate_on,
        tuple(found),
        reason if None in (*figures, settings.min_coverage) else None,
        settings.min_accuracy,
        accuracy,
        settings.min_pass_rate,
        rate,
        settings.min_recall or None,
        recall or None,
    )


def _gated_parts(whole: Analysis) -> dict[str, Analysis]:
    """The whole answer is checked where its rule was given, or where only it has a pass rate."""
    parts, asked = every_part(whole), whole.settings
    if not (whole.panel.checklist and OVERALL in parts):
        return parts if asked.overall else whole.criteria or {"": whole}
    of_answers: dict[str, Any] = {
        n: getattr(asked, n) for n in ("min_pass_rate", "candidate", "against")
    }
    lines = whole.concluding(asked.changed(dict.fromkeys(of_answers)))
    only = replace(Settings(), gate_on=asked.gate_on, margin=asked.margin, **of_answers)
    return {"": lines, OVERALL: parts[OVERALL].concluding(only)}


def _point(
    analysis: Analysis, measure: Callable[[Analysis], Interval | Unavailable]
) -> float | None:
    found = available(measure(analysis))
    return found.point if found else None


def _failure(cause: str, code: Code = "not-measurable") -> Finding:
    return Finding(code, cause, severity=Severity.BLOCKING)


def _note(cause: str, code: Code = "gate-reading") -> Finding:
    return Finding(code, cause, severity=Severity.NOTE)


def _of_panel(analysis: Analysis) -> Iterator[Finding]:
    view, intervals, settings = analysis.view, headline_intervals(analysis), analysis.settings
    check = partial(_against, settings.gate_on)
    if settings.fail_under is not None and view.panel.unmarked:
        yield _failure("Agreement needs one scale for all raters, or a pass mark for each")
    elif settings.fail_under is not None:
        if settings.ordered:
            yield _note(f"On the {settings.scale} scale, the gate reads alpha alone.")
        else:
            yield from check("Fleiss' kappa", intervals.fleiss_kappa, settings.fail_under)
        yield from check("Krippendorff's alpha", intervals.krippendorff_alpha, settings.fail_under)
        if view.panel.pairwise:
            yield _note("For pairwise verdicts, the gate reads the agreement on the winner.")
    if settings.min_effective is not None:
        if intervals.effective_raters is None:
            yield _failure(f"Effective judges is undefined: {intervals.reason}")
        elif not truth_sample(analysis).fair:
            yield _failure("Effective judges rests on truth that is not representative")
        else:
            yield from check("Effective judges", intervals.effective_raters, settings.min_effective)
    if settings.min_coverage is not None:
        yield from _thin_coverage(view, settings.min_coverage)
    if settings.min_accuracy is not None:
        name = "Accuracy" if len(view.voting) == 1 else "The majority's accuracy"
        yield from _of_truth(analysis, name, _accuracy(analysis), settings.min_accuracy)
        yield from _beyond_chance(analysis, name) if available(_accuracy(analysis)) else ()
    for label, least in settings.min_recall.items():
        yield from _of_recall(analysis, label, least)
    if settings.min_pass_rate is not None:
        name = "The corrected pass rate"
        yield from _of_truth(analysis, name, _pass_rate(analysis), settings.min_pass_rate)
    if (settings.candidate, settings.against) != (None, None):
        yield _candidate(analysis)


def _of_truth(
    analysis: Analysis, name: str, found: Interval | Unavailable, least: float
) -> Iterator[Finding]:
    view = analysis.view
    if isinstance(found, Unavailable):
        yield _failure(f"{name} needs {found.lacks}")
        return
    yield from _against(analysis.settings.gate_on, name, found, least, "labelled item")
    if found.without_rulings is not None:
        yield _note(f"{name} is {found.without_rulings:.3f} without the owner's rulings.")
    share = (view.decided(view.everyone.with_raters(view.voting)).ratings_per_item > 0).mean()
    if share < NEARLY_ALL:
        said = f"{name} speaks only of the {share:.0%} of items that have a verdict"
        yield _failure(said) if share < _FEWEST_VERDICTS else _note(said)


def _accuracy(analysis: Analysis) -> Interval | Unavailable:
    if analysis.view.mismatched:
        return NEEDS_THRESHOLD
    return estimate(analysis, Quantity("accuracy"))


def _of_recall(analysis: Analysis, asked: str, least: float) -> Iterator[Finding]:
    view = analysis.view
    name = ("Recall" if len(view.voting) == 1 else "The majority's recall") + f" of “{asked}”"
    if view.votes is None:
        yield _failure(f"{name} needs {NEEDS_THRESHOLD.lacks}")
    elif label := next(iter(view.by_label({asked: least})), None):
        yield from _of_truth(analysis, name, _recall(analysis, label), least)
    elif len(view.votes.labels) < 2:
        yield _failure(f"{name} is undefined, since every label is the same")
    else:
        yield _note(f"{name} is not checked, since this criterion has other labels.")


def _recall(analysis: Analysis, label: str) -> Interval | Unavailable:
    if analysis.view.mismatched:
        return NEEDS_THRESHOLD
    return estimate(analysis, Quantity("recall", label=label))


def _beyond_chance(analysis: Analysis, name: str) -> Iterator[Finding]:
    """Where one label is rare, a judge that never gives it is mostly right."""
    watched = watched_labels(analysis)
    caught = known(analysis, Quantity("recall", label=watched[0]), False) if watched else None
    said = (
        f" It catches {caught.point:.0%} of the “{watched[0]}” items." if watched and caught else ""
    )
    if (beyond := skill(analysis, None)) is None:
        said = f"{name} may be no better than chance, since the truth has one label."
        votes = verdicts_of(analysis, None)
        stamps = np.count_nonzero(votes.given[np.unique(votes.kinds), :-1].any(axis=0)) < 2
        yield _failure(said) if stamps else _note(said)
    elif beyond < CHANCE_BELOW - ROUNDING or (caught and (caught.point or 0) < _RUBBER_STAMP):
        yield _failure(f"{name} is hardly better than chance.{said}", "below-threshold")
    elif caught and (caught.point or 0) < 0.5 and not analysis.settings.min_recall:
        yield _note(f"{name} hides a weakness.{said} To gate on that, give {flag('min_recall')}.")


def _pass_rate(analysis: Analysis) -> Interval | Unavailable:
    view = analysis.view
    if view.panel.criterion == OVERALL and view.panel.continuous:
        return Unavailable(f"answers that pass or fail ({flag('overall')} all)")
    if view.mismatched:
        return NEEDS_THRESHOLD
    if view.meaning.assumed_from:
        return _NEEDS_THE_GOOD_END
    if (good := view.meaning.good) and good != pass_label(view):
        return Unavailable(f"“{good}” as the label for a pass ({flag('positive_label')})")
    return pass_rate_estimate(analysis)


def _candidate(analysis: Analysis) -> Finding:
    settings, ranked = analysis.settings, systems(analysis)
    a, b = settings.candidate, settings.against
    if a is None or b is None or a == b:
        raise InputError(f"{flag('candidate')} and {flag('against')} need two different systems.")
    if isinstance(ranked, Unavailable):
        return _failure(f"Comparing systems needs {ranked.lacks}")
    names = [each.name for each in ranked.ranking]
    if unknown := [name for name in (a, b) if name not in names]:
        raise InputError(
            f"No system is named {unknown[0]!r}. The systems: {', '.join(names[:30])}."
        )
    if analysis.view.meaning.assumed_from:
        return _failure(f"Comparing systems needs {_NEEDS_THE_GOOD_END.lacks}")
    if (sample := truth_sample(analysis)).n and not (sample.fair or sample.fair_in_its_systems):
        return _failure(f"{a} cannot be held against {b}, since {ranked.uncorrected}")
    gap = advantage(analysis, a, b)
    if gap.n < FEWEST_ITEMS:
        return _failure(f"{a} and {b} share {gap.n} questions, and a gate needs {FEWEST_ITEMS}")
    if not comparable(analysis, a, b):
        return _failure(f"{a} and {b} share too few questions or judges to be compared")
    assert gap.low is not None
    passed = gap.low > -settings.margin
    basis = " by the judges alone, uncorrected," if ranked.uncorrected else ""
    subtraction = f"Lower is better: {b} minus {a}" if ranked.better == "low" else f"{a} minus {b}"
    said = (
        f"{subtraction}{basis} is {gap.point:.3f} ({gap.low:.3f} to {gap.high:.3f}), which "
        f"{'lies' if passed else 'does not lie'} wholly above {-settings.margin:zg}"
    )
    return _note(said) if passed else _failure(said, "below-threshold")


def _against(
    gate_on: str, name: str, interval: Interval, threshold: float, item: str = "item"
) -> Iterator[Finding]:
    value = interval.low if gate_on == "lower" else interval.point
    if interval.n < FEWEST_ITEMS:
        yield _too_few(name, interval.n)
    elif value is None:
        yield _failure(f"{name} is undefined")
    elif value < threshold - ROUNDING:
        digits = next((d for d in range(3, 12) if round(value, d) != round(threshold, d)), 12)
        bound = " (lower bound)" if gate_on == "lower" else ""
        said = f"{name}{bound} {value:.{digits}f} < {threshold:.{digits}f}"
        yield _failure(said, "below-threshold")
    if interval.holds(threshold):
        more = items_to_settle(interval, threshold)
        remedy = would_settle(interval, more, item) if more else "It sits on the threshold."
        yield _note(
            f"{name}: {threshold:g} lies inside the interval, {interval.low:.3f} to "
            f"{interval.high:.3f}, so this panel cannot resolve it. {remedy}",
            "too-close-to-call",
        )


def _too_few(name: str, items: int) -> Finding:
    return _failure(f"{name} rests on too few items: {items}, and a gate needs {FEWEST_ITEMS}")


def _thin_coverage(view: View, least: float) -> Iterator[Finding]:
    if (items := len(view.panel.items)) < FEWEST_ITEMS or not view.panel.rater_names:
        yield _too_few("Coverage", items)
        return
    for name in view.voting:
        if view.coverage[name] < least - ROUNDING:
            said = f"Coverage of {name} {view.coverage[name]:.3f} < {least:.3f}"
            yield _failure(said, "below-threshold")
