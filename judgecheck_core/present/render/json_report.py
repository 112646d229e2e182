"""The JSON report. Its dataclasses are also the source of report.schema.json."""

from __future__ import annotations

from dataclasses import Field, asdict, dataclass, fields, replace
from functools import cache
from typing import Any

import orjson

from judgecheck_core.analysis.gates import Gate
from judgecheck_core.analysis.sections.advice import Advice
from judgecheck_core.analysis.sections.agreement import Agreement
from judgecheck_core.analysis.sections.bias import Length, Position, SelfPreference
from judgecheck_core.analysis.sections.calibration import Calibration
from judgecheck_core.analysis.sections.consensus import Consensus, positive_share
from judgecheck_core.analysis.sections.humans import Humans
from judgecheck_core.analysis.sections.independence import CoincidentError, Independence
from judgecheck_core.analysis.sections.intervals import Intervals
from judgecheck_core.analysis.sections.pairs import Groups
from judgecheck_core.analysis.sections.pass_rate import PassRate
from judgecheck_core.analysis.sections.retest import Retest
from judgecheck_core.analysis.sections.triage import Triage
from judgecheck_core.analysis.sections.validity import Validity
from judgecheck_core.model.results import Caution, Probe, Receipt, Unavailable
from judgecheck_core.report import Report, available

SCHEMA_VERSION = 1
_SECTIONS = (
    *("agreement", "triage", "independence", "groups", "coincident_error", "validity", "humans"),
    *("position", "length", "self_preference", "retest", "calibration", "probes"),
)


@dataclass(frozen=True, kw_only=True)
class Part:
    """The report on a whole panel, on one criterion, or on one slice."""

    panel: str
    criterion: str | None = None
    raters: tuple[str, ...]
    items: int
    labels: tuple[str, ...]
    positive_label: str | None
    abstention_label: str | None
    warnings: tuple[Caution, ...]
    gate: Gate | None = None
    agreement: Agreement | None = None
    consensus: Consensus | None = None
    triage: dict[str, Triage] | None = None
    intervals: Intervals | None = None
    independence: Independence | None = None
    groups: Groups | None = None
    coincident_error: CoincidentError | None = None
    validity: dict[str, Validity] | None = None
    humans: Humans | None = None
    position: dict[str, Position] | None = None
    length: dict[str, Length] | None = None
    self_preference: dict[str, SelfPreference] | None = None
    retest: dict[str, Retest] | None = None
    calibration: dict[str, Calibration] | None = None
    probes: dict[str, dict[str, Probe]] | None = None
    pass_rate: dict[str, PassRate] | None = None
    panel_pass_rate: PassRate | None = None
    advice: Advice | None = None
    criteria: dict[str, Part] | None = None
    slices: dict[str, Part] | None = None
    unavailable: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Whole(Part):
    schema_version: int
    fingerprint: str
    data_fingerprint: str
    settings: dict[str, Any]
    import_: Receipt


def report_json(report: Report) -> bytes:
    """The bytes that `judgecheck report --json` prints."""
    whole = Whole(
        **vars(_part(report)),
        schema_version=SCHEMA_VERSION,
        fingerprint=report.fingerprint,
        data_fingerprint=report.data_fingerprint,
        settings={camel(name): value for name, value in asdict(report.settings).items()},
        import_=report.panel.receipt,
    )
    return to_json(whole)


def to_json(content: Any) -> bytes:
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    return orjson.dumps(content, _as_object, layout | orjson.OPT_PASSTHROUGH_DATACLASS)


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


@cache
def written_fields(kind: type) -> list[tuple[str, Field[Any]]]:
    return [(camel(field.name), field) for field in fields(kind) if field.repr]


def _as_object(result: Any) -> dict[str, Any]:
    return {
        key: value
        for key, field in written_fields(type(result))  # type: ignore[arg-type]
        if (value := getattr(result, field.name)) is not None or field.default is not None
    }


def _part(report: Report, of: Report | None = None) -> Part:
    """A slice `of` a report has no gate, no advice and no lists of items."""
    panel, settings = report.panel, (of or report).settings
    sections: dict[str, Any] = {"gate": None if of else report.gate}
    raters = panel.matching(settings.raters) if settings.raters else panel.rater_names
    if panel.criteria:
        sections["criteria"] = {name: _part(each) for name, each in report.criteria.items()}
    else:
        sections |= {name: getattr(report, name) for name in _SECTIONS}
        listed = not settings.no_items and not of
        counts, rates = report.consensus_counts, report.pass_rates
        sections["consensus"] = counts
        if not isinstance(counts, Unavailable):
            sections["consensus"] = Consensus(
                counts,
                positive_share(report._view),
                report.majority_accuracy,
                available(report.consensus) if listed else None,
            )
        sections["pass_rate"] = rates
        if not isinstance(rates, Unavailable):
            sections |= {"pass_rate": rates.raters, "panel_pass_rate": rates.panel}
        if not listed and (retests := available(report.retest)):
            sections["retest"] = {name: replace(r, changed=None) for name, r in retests.items()}
        if settings.intervals or settings.gated:
            sections["intervals"] = report._headline_intervals if of else report.intervals
        if settings.advice and not of:
            sections["advice"] = report.advice
        sections["slices"] = {name: _part(s, report) for name, s in report.slices.items()} or None
    missing = {
        camel(n): each.needs for n, each in sections.items() if isinstance(each, Unavailable)
    }
    return Part(
        panel=panel.name,
        criterion=panel.criterion,
        raters=raters,
        items=len(panel.items),
        labels=() if panel.continuous else panel.labels,
        positive_label="pass"
        if settings.ordered and settings.threshold is not None
        else panel.positive,
        abstention_label=panel.abstention,
        warnings=report.warnings,
        unavailable=missing,
        **{name: available(section) for name, section in sections.items()},
    )
