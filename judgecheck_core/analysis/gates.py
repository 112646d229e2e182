"""Pass or fail, for CI."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from judgecheck_core.analysis.contest import UNFAIR
from judgecheck_core.analysis.leading import (
    leading_intervals,
    leading_majority_accuracy,
    leading_pass_rate,
)
from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.analysis.sections.pass_rate import pass_rates
from judgecheck_core.analysis.sections.systems import difference, systems
from judgecheck_core.analysis.sections.validity import validity
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.view import NEARLY_ALL, NEEDS_THRESHOLD, View
from judgecheck_core.model.arrays import ROUNDING
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.model.settings import Settings
from judgecheck_core.stats.planning import items_to_settle, would_settle

FEWEST_ITEMS = 5
_FEWEST_VERDICTS = 0.5
_NEEDS_FAIR_TRUTH = Unavailable("truth on a fair sample of the items")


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
    passed: bool
    """Whether every gate is met."""
    failures: tuple[str, ...]
    """Each shortfall, in words."""
    notes: tuple[str, ...]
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


def gate(analysis: Analysis) -> Gate | None:
    """Whether the panel meets the gates that are set, and None where none is."""
    settings = analysis.settings
    if not settings.gated:
        return None
    if parts := analysis.criteria:
        each = {n: _of_panel(part) for n, part in parts.items()}
        outcome = _of_criteria(each, settings)
    else:
        outcome = _of_panel(analysis)
    standing = [
        f"A doubt about {doubt.file} is unanswered: " + doubt.message
        for doubt in analysis.panel.receipt.doubts
        if doubt.blocks_gates
    ]
    failures, notes = [*standing, *outcome.failures], [*outcome.notes]
    if (settings.candidate, settings.against) != (None, None):
        for name, part in (analysis.criteria or {"": analysis}).items():
            passed, said = _candidate(part)
            (notes if passed else failures).append(f"{name}: " + said if name else said)
    return replace(outcome, passed=not failures, failures=tuple(failures), notes=tuple(notes))


def _candidate(analysis: Analysis) -> tuple[bool, str]:
    settings, ranked = analysis.settings, systems(analysis)
    a, b = settings.candidate, settings.against
    if a is None or b is None or a == b:
        raise InputError(
            flag("candidate") + " and " + flag("against") + " need two different systems."
        )
    if isinstance(ranked, Unavailable):
        return False, "Comparing systems needs " + ranked.needs
    names = [each.name for each in ranked.ranking]
    if unknown := [name for name in (a, b) if name not in names]:
        raise InputError(
            f"No system is named {unknown[0]!r}. The systems: {', '.join(names[:30])}."
        )
    if ranked.uncorrected == UNFAIR:
        return False, f"{a} cannot be held against {b}, since {UNFAIR}"
    gap = difference(ranked, a, b)
    if gap.n < FEWEST_ITEMS:
        return False, f"{a} and {b} share {gap.n} questions, and a gate needs {FEWEST_ITEMS}"
    assert gap.low is not None
    passed = gap.low > -settings.margin
    basis = " by the judges alone, uncorrected," if ranked.uncorrected else ""
    unlike = ". They were not judged alike, and the interval allows for that"
    return passed, (
        f"{a} minus {b}{basis} is {gap.point:.3f} ({gap.low:.3f} to {gap.high:.3f}), which "
        f"{'lies' if passed else 'does not lie'} wholly above {-settings.margin:zg}"
        + unlike
        * any({each.a, each.b} == {a, b} for each in ranked.differences if each.unlike)
    )


def _of_panel(analysis: Analysis) -> Gate:
    view, intervals, settings = analysis.view, headline_intervals(analysis), analysis.settings
    failures: list[str] = []
    notes: list[str] = []

    def check(name: str, interval: Interval, threshold: float, item: str = "item") -> None:
        failures.extend(_shortfall(name, interval, threshold, settings.gate_on))
        if interval.holds(threshold):
            notes.append(_unresolved(name, interval, threshold, item))

    if settings.fail_under is not None and view.panel.unmarked:
        failures.append("Agreement needs one scale for all raters, or a pass mark for each")
    elif settings.fail_under is not None:
        if settings.ordered:
            notes.append(f"On the {settings.scale} scale, the gate reads alpha alone.")
        else:
            check("Fleiss' kappa", intervals.fleiss_kappa, settings.fail_under)
        check("Krippendorff's alpha", intervals.krippendorff_alpha, settings.fail_under)
        if view.panel.pairwise:
            notes.append("For pairwise verdicts, the gate reads the agreement on the winner.")
    effective = intervals.effective_raters
    if settings.min_effective is not None:
        if effective is None:
            failures.append(f"Effective judges is undefined: {intervals.reason}")
        elif not view.representative:
            failures.append("Effective judges rests on truth that is not representative")
        else:
            check("Effective judges", effective, settings.min_effective)
    if settings.min_coverage is not None:
        failures += _thin_coverage(view, settings.min_coverage)
    reached = []
    accuracy = "Accuracy" if len(_graded(view)) == 1 else "The majority's accuracy"
    for name, least, measure in (
        (accuracy, settings.min_accuracy, _accuracy),
        ("The corrected pass rate", settings.min_pass_rate, _pass_rate),
    ):
        found = None if least is None else measure(analysis)
        reached.append(found.point if isinstance(found, Interval) else None)
        if isinstance(found, Unavailable):
            failures.append(f"{name} needs " + found.needs)
        elif found and least is not None:
            check(name, found, least, "labelled item")
            if (share := _share_with_verdicts(view)) < NEARLY_ALL:
                (failures if share < _FEWEST_VERDICTS else notes).append(
                    f"{name} speaks only of the {share:.0%} of items that have a verdict"
                )
    figures = (
        intervals.fleiss_kappa.point,
        intervals.krippendorff_alpha.point,
        effective.point if effective else None,
    )
    reason = "a null threshold is not set; a null figure is explained in its own section"
    outcome = _gate(settings, figures, failures, notes, reason)
    return replace(outcome, accuracy=reached[0], pass_rate=reached[1])


def _graded(view: View) -> tuple[str, ...]:
    return view.judges or view.people


def _share_with_verdicts(view: View) -> float:
    judged = view.decided(view.everyone.with_raters(_graded(view)))
    return float((judged.ratings_per_item > 0).mean())


def _accuracy(analysis: Analysis) -> Interval | Unavailable:
    view, measured = analysis.view, validity(analysis)
    if view.mismatched:
        return NEEDS_THRESHOLD
    if isinstance(measured, Unavailable):
        return measured
    right = leading_majority_accuracy(analysis)
    if len(view.judges) == 1 < len(measured):
        # The people beside it have no vote.
        right = leading_intervals(analysis)[view.judges[0]].accuracy
    return right if view.fair and right and right.point is not None else _NEEDS_FAIR_TRUTH


def _pass_rate(analysis: Analysis) -> Interval | Unavailable:
    view, rates = analysis.view, pass_rates(analysis)
    if view.mismatched:
        return NEEDS_THRESHOLD
    if isinstance(rates, Unavailable):
        return rates
    if (panel := view.voters).passing != panel.positive:
        return Unavailable(
            f"“{panel.passing}” as the label for a pass (" + flag("positive_label") + ")"
        )
    # The correction itself undoes a choice by class.
    rate = leading_pass_rate(analysis) if view.fair or view.sampled_by_class else None
    return rate if rate and rate.point is not None else _NEEDS_FAIR_TRUTH


def _of_criteria(gates: Mapping[str, Gate], settings: Settings) -> Gate:
    failures = [f"{name}: " + text for name, each in gates.items() for text in each.failures]
    notes = [f"{name}: {text}" for name, each in gates.items() for text in each.notes]
    return _gate(
        settings, (None, None, None), failures, notes, "each criterion has its own figures"
    )


def _gate(
    settings: Settings,
    figures: tuple[float | None, float | None, float | None],
    failures: list[str],
    notes: list[str],
    reason: str,
) -> Gate:
    fleiss, alpha, effective = figures
    thresholds = (settings.fail_under, settings.min_effective, settings.min_coverage)
    return Gate(
        settings.fail_under,
        fleiss,
        alpha,
        settings.min_effective,
        effective,
        settings.min_coverage,
        settings.gate_on,
        not failures,
        tuple(failures),
        tuple(notes),
        reason if None in (*figures, *thresholds) else None,
        min_accuracy=settings.min_accuracy,
        min_pass_rate=settings.min_pass_rate,
    )


def _shortfall(name: str, interval: Interval, threshold: float, gate_on: str) -> list[str]:
    value = interval.low if gate_on == "lower" else interval.point
    if interval.n < FEWEST_ITEMS:
        return [f"{name} rests on too few items: {interval.n}, and a gate needs {FEWEST_ITEMS}"]
    if value is None:
        return [f"{name} is undefined"]
    if value >= threshold - ROUNDING:
        return []
    digits = next((d for d in range(3, 12) if round(value, d) != round(threshold, d)), 12)
    bound = " (lower bound)" if gate_on == "lower" else ""
    return [f"{name}{bound} {value:.{digits}f} < {threshold:.{digits}f}"]


def _unresolved(name: str, interval: Interval, threshold: float, item: str) -> str:
    more = items_to_settle(interval, threshold)
    remedy = would_settle(interval, more, item) if more else "It sits on the threshold."
    return (
        f"{name}: {threshold:g} lies inside the interval, {interval.low:.3f} to "
        f"{interval.high:.3f}, so this panel cannot resolve it. {remedy}"
    )


def _thin_coverage(view: View, least: float) -> list[str]:
    items = len(view.panel.items)
    if items < FEWEST_ITEMS or not view.panel.rater_names:
        return [f"Coverage rests on too few items: {items}, and a gate needs {FEWEST_ITEMS}"]
    return [
        f"Coverage of {name} {view.coverage[name]:.3f} < {least:.3f}"
        for name in _graded(view)
        if view.coverage[name] < least - ROUNDING
    ]
