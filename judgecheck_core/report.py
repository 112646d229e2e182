"""The one report that the library, the command and the dashboard all show."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

import numpy as np

from judgecheck_core.analysis import gates
from judgecheck_core.analysis.sections import (
    advice,
    agreement,
    bias,
    calibration,
    cautions,
    consensus,
    estimates,
    fingerprint,
    humans,
    independence,
    intervals,
    pairs,
    pass_rate,
    retest,
    triage,
    validity,
)
from judgecheck_core.analysis.sections.independence import CoincidentError
from judgecheck_core.analysis.sections.validity import ValidityIntervals
from judgecheck_core.analysis.view import NEEDS_THRESHOLD, View, require_matches
from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Caution, Interval, Probe, Unavailable
from judgecheck_core.model.settings import CONCLUDING, READING, Settings, flag

T = TypeVar("T")
NO_VALUE = "(none)"
_NEEDS_TWO = Unavailable("two or more raters to hold against the truth")


def once(compute: Callable[[Report], T]) -> Callable[[Report], T]:
    """Computed when first asked for, and shared with reports that differ only in their gates."""

    @wraps(compute)
    def remembered(report: Report) -> T:
        return report._remember(compute.__name__, lambda: compute(report))

    return remembered


def available(section: T | Unavailable) -> T | None:
    return None if isinstance(section, Unavailable) else section


class Report:
    """A section that the data cannot support is an `Unavailable`, which says what it needs.

    A panel with several criteria has its sections in `criteria[name]`.
    """

    def __init__(self, panel: Panel, settings: Settings) -> None:
        self.panel, self.settings = panel, settings
        self._computed: dict[Any, Any] = {}
        self._lock = threading.RLock()

    def __repr__(self) -> str:
        return f"<Report on {self.panel!r}>"

    def _remember(self, key: Any, compute: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._computed:
                self._computed[key] = compute()
            value: T = self._computed[key]
            return value

    def _concluding(self, settings: Settings) -> Report:
        """The same figures under the gates and output options of other settings."""
        other = Report(
            self.panel, replace(self.settings, **{n: getattr(settings, n) for n in CONCLUDING})
        )
        other._computed, other._lock = self._computed, self._lock
        return other

    @property
    @once
    def _view(self) -> View:
        return View(self.panel.single(), self.settings)

    @property
    @once
    def _gated(self) -> agreement.Coefficients:
        return agreement.gated_coefficients(self._view)

    @property
    @once
    def _errors(self) -> independence.Errors | Unavailable:
        graded = self._view.graded
        if isinstance(graded, Unavailable):
            return graded
        return (
            independence.Errors(self._view, graded) if len(graded.rater_names) > 1 else _NEEDS_TWO
        )

    @property
    def criteria(self) -> dict[str, Report]:
        parts = self._remember(
            "criteria",
            lambda: {n: Report(p, self.settings) for n, p in self.panel.criteria.items()},
        )
        return {name: part._concluding(self.settings) for name, part in parts.items()}

    @property
    @once
    def slices(self) -> dict[str, Report]:
        if self.settings.by is None or self.panel.criteria:
            return {}
        codes, values = self.panel.field_codes(self.settings.by, "--by")
        limits.refuse_over(limits.SLICES, len(values), f"values of {self.settings.by} for --by")
        settings = replace(self.settings, by=None)
        return {
            values[code] if code >= 0 else NO_VALUE: Report(
                self.panel.with_items(np.flatnonzero(codes == code)), settings
            )
            for code in np.unique(codes)
        }

    @property
    @once
    def agreement(self) -> agreement.Agreement:
        return agreement.agreement(self._view, self._gated)

    @property
    @once
    def groups(self) -> pairs.Groups | Unavailable:
        return pairs.groups(self._view, self.agreement.pairwise_kappa)

    @property
    def consensus_counts(self) -> dict[str, int] | Unavailable:
        return consensus.class_counts(self._view) if self._view.votes else NEEDS_THRESHOLD

    @property
    @once
    def consensus(self) -> tuple[consensus.ItemConsensus, ...] | Unavailable:
        return consensus.item_consensus(self._view) if self._view.votes else NEEDS_THRESHOLD

    @property
    @once
    def majority_accuracy(self) -> Interval | None:
        return consensus.majority_accuracy(self._view)

    @property
    @once
    def validity(self) -> dict[str, validity.Validity] | Unavailable:
        graded = self._view.graded
        return graded if isinstance(graded, Unavailable) else validity.validity(self._view, graded)

    @property
    @once
    def triage(self) -> dict[str, triage.Triage] | Unavailable:
        view = self._view
        if view.votes is None:
            return NEEDS_THRESHOLD
        own = (
            self.agreement.pairwise_kappa
            if view.votes is view.scores
            else pairs.all_pairs(view.votes)
        )
        return triage.triage(view, own, available(self.validity) or {})

    @property
    @once
    def independence(self) -> independence.Independence | Unavailable:
        errors = self._errors
        return errors if isinstance(errors, Unavailable) else independence.independence(errors)

    @property
    @once
    def coincident_error(self) -> CoincidentError | Unavailable:
        errors = self._errors
        return errors if isinstance(errors, Unavailable) else independence.coincident_error(errors)

    @property
    @once
    def _headline_intervals(self) -> intervals.Intervals:
        return intervals.intervals(self._view, self._gated, available(self._errors))

    @property
    @once
    def _alpha_interval(self) -> Interval:
        """For slices and criteria side by side, without the cost of their errors."""
        return self._view.resampler.interval(self._gated.alpha)

    @property
    @once
    def _rater_intervals(self) -> dict[str, ValidityIntervals] | None:
        graded = available(self._view.graded)
        return validity.validity_intervals(self._view, graded) if graded else None

    @property
    @once
    def intervals(self) -> intervals.Intervals:
        return intervals.with_details(
            self._view,
            self._headline_intervals,
            self.agreement.pairwise_kappa,
            self._rater_intervals,
        )

    @property
    @once
    def humans(self) -> humans.Humans | Unavailable:
        return humans.humans(self._view)

    @property
    @once
    def position(self) -> dict[str, bias.Position] | Unavailable:
        return bias.position(self._view)

    @property
    @once
    def length(self) -> dict[str, bias.Length] | Unavailable:
        return bias.length(self._view)

    @property
    @once
    def self_preference(self) -> dict[str, bias.SelfPreference] | Unavailable:
        return bias.self_preference(self._view)

    @property
    @once
    def retest(self) -> dict[str, retest.Retest] | Unavailable:
        return retest.retest(self._view)

    @property
    @once
    def calibration(self) -> dict[str, calibration.Calibration] | Unavailable:
        return calibration.calibration(self._view)

    @property
    def probes(self) -> dict[str, dict[str, Probe]] | Unavailable:
        own = {n: p for n, p in self.panel.probes.items() if n in self._view.everyone.rater_names}
        return own or Unavailable("a folder written by judgecheck probe")

    @property
    @once
    def pass_rates(self) -> pass_rate.PassRates | Unavailable:
        return pass_rate.pass_rates(self._view)

    def _estimates(
        self, merge_correlated: bool = False, bootstrap: int = 0
    ) -> estimates.DawidSkeneFit | Unavailable:
        def fit() -> estimates.DawidSkeneFit | Unavailable:
            if self._view.votes is None:
                return NEEDS_THRESHOLD
            try:
                return estimates.fit_panel(
                    advice.voters(self._view),
                    merge_correlated=merge_correlated,
                    bootstrap=bootstrap,
                    seed=self.settings.seed,
                )
            except InputError:
                return Unavailable("items with labels from two raters, and two labels in use")

        return self._remember(("estimates", merge_correlated, bootstrap), fit)

    @property
    @once
    def advice(self) -> advice.Advice | Unavailable:
        view = self._view
        if view.votes is None:
            return NEEDS_THRESHOLD
        if (advice.voters(view).grid >= 0).any(axis=0).sum() < 2:
            return Unavailable("labels from two or more judges to combine")
        fit = available(self._estimates())
        smaller = available(advice.sub_panels(view, available(self._errors)))
        return replace(advice.advice(view, fit), sub_panels=smaller, estimates=fit)

    @property
    def gate(self) -> gates.Gate | None:
        """None where no gate is set."""
        if not self.settings.gated:
            return None
        if self.panel.criteria:
            each = {name: gate for name, part in self.criteria.items() if (gate := part.gate)}
            return gates.of_criteria(each, self.settings)
        return gates.gate(self._view, self._headline_intervals, self.settings)

    @property
    @once
    def warnings(self) -> tuple[Caution, ...]:
        found = list(cautions.of_receipt(self.panel.receipt))
        if not self.panel.criteria:
            found[:0] = cautions.of_panel(
                self._view, self.agreement, available(self.validity) or {}
            )
            rates = available(self.pass_rates)
            return (*found, *(rates.warnings if rates and not self._view.panel.crowd else ()))
        own = [
            Caution(each.code, f"{name}: {each.message}")
            for name, part in self.criteria.items()
            for each in part.warnings
            if each not in found
        ]
        if all(len(part.rater_names) == 1 for part in self.panel.criteria.values()):
            message = (
                "Each criterion has one rater. If they are one question, say --criterion-key none."
            )
            found.append(Caution("raters-as-criteria", message))
        judges = {name: set(part._view.judges) for name, part in self.criteria.items()}
        for name, present_here in judges.items():
            if absent := sorted(set().union(*judges.values()) - present_here):
                message = (
                    f"{name}: nothing from {', '.join(absent[:5])}. No gate checks their coverage "
                    "here."
                )
                own.append(Caution("absent-from-criterion", message))
        return (*found, *own)

    @property
    @once
    def data_fingerprint(self) -> str:
        return fingerprint.of_data(self.panel, self.settings)

    @property
    def fingerprint(self) -> str:
        return fingerprint.with_settings(self.data_fingerprint, self.settings)


def build_report(panel: Panel, **options: Any) -> Report:
    """The options are the command's flags, as in `fail_under=0.6`, on top of the panel's own."""
    settings = panel.settings.changed(options)
    for name in READING:
        if getattr(settings, name) != getattr(panel.settings, name):
            raise InputError(f"{flag(name)} shapes the panel itself: give {name} to load_panel.")
    require_matches(panel, settings)
    return Report(panel, settings)
