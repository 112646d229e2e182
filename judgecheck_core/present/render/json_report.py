"""The JSON report. Its dataclasses are also the source of report.schema.json."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import Field, dataclass, field, fields, is_dataclass, replace
from functools import cache
from typing import Any

import msgspec
import numpy as np

from judgecheck_core.analysis.gates import Gate, gate
from judgecheck_core.analysis.overall import derived, overall
from judgecheck_core.analysis.registry import PLAIN_SECTIONS
from judgecheck_core.analysis.sections.advice import Advice, advice
from judgecheck_core.analysis.sections.agreement import Agreement, agreement
from judgecheck_core.analysis.sections.consensus import (
    Consensus,
    class_counts,
    item_consensus,
    majority_accuracy,
    positive_share,
)
from judgecheck_core.analysis.sections.fingerprint import (
    context_fingerprint,
    data_fingerprint,
    fingerprint,
)
from judgecheck_core.analysis.sections.intervals import Intervals, headline_intervals, intervals
from judgecheck_core.analysis.sections.pass_rate import PassRate, pass_rates
from judgecheck_core.analysis.sections.retest import retest
from judgecheck_core.analysis.sections.scorecard import Halo, halo
from judgecheck_core.analysis.sections.triage import Triage, triage
from judgecheck_core.analysis.sections.warnings import open_doubts, warnings
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.view import kept_raters
from judgecheck_core.model.declarations import Stage
from judgecheck_core.model.findings import AS_WARNINGS, JSON_KEYS, Finding
from judgecheck_core.model.results import SCHEMA_VERSION, Receipt, Unavailable, available, needed
from judgecheck_core.model.steps import counted, step

# Its entries are written as if they were fields.
INLINE = "plain_sections"
_OF_A_REPORT = Stage.READING, Stage.ANALYSIS, Stage.CONCLUSION
_SIMPLE = {str, int, float, bool, type(None)}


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
    warnings: tuple[Finding, ...] = field(metadata=AS_WARNINGS)
    gate: Gate | None = None
    agreement: Agreement | None = None
    consensus: Consensus | None = None
    triage: dict[str, Triage] | None = None
    intervals: Intervals | None = None
    plain_sections: dict[str, Any]
    pass_rate: dict[str, PassRate] | None = None
    panel_pass_rate: PassRate | None = None
    advice: Advice | None = None
    criteria: dict[str, Part] | None = None
    halo: dict[str, Halo] | None = None
    overall: Part | None = None
    rule: str | None = None
    slices: dict[str, Part] | None = None
    unavailable: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Whole(Part):
    schema_version: int
    fingerprint: str
    data_fingerprint: str
    context_fingerprint: str | None = None
    settings: dict[str, Any]
    import_: Receipt


def json_report(analysis: Analysis) -> bytes:
    settings = analysis.settings
    if (
        len(levels := {each.settings.level for each in analysis.criteria.values() or [analysis]})
        == 1
    ):
        settings = replace(settings, scale=settings.scale or levels.pop())
    whole = Whole(
        **vars(_part(analysis)),
        schema_version=SCHEMA_VERSION,
        fingerprint=fingerprint(analysis),
        data_fingerprint=data_fingerprint(analysis),
        context_fingerprint=context_fingerprint(analysis),
        settings={camel(name): value for name, value in settings.of_stage(*_OF_A_REPORT).items()},
        import_=replace(analysis.panel.receipt, doubts=open_doubts(analysis)),
    )
    return to_json(whole)


@step("Writing the JSON")
def to_json(content: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_as_data(content)), indent=2) + b"\n"


def _as_data(value: Any) -> Any:
    if type(value) in _SIMPLE:
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [_as_data(each) for each in value]
    value = _as_object(value) if is_dataclass(value) else value
    if not isinstance(value, dict) or _SIMPLE.issuperset(map(type, value.values())):
        return value
    return {key: own if type(own) in _SIMPLE else _as_data(own) for key, own in value.items()}


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


@cache
def written_fields(kind: type) -> list[tuple[str, Field[Any]]]:
    return [(camel(each.name), each) for each in fields(kind) if each.repr]


def finding_views(findings: Iterable[Finding], keys: Iterable[str]) -> list[dict[str, Any]]:
    return [{key: getattr(each, key) for key in keys} for each in findings]


def _as_object(result: Any) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for key, each in written_fields(type(result)):  # type: ignore[arg-type]
        value = getattr(result, each.name)
        if each.name == INLINE:
            content |= {camel(name): part for name, part in value.items() if part is not None}
        elif keys := each.metadata.get(JSON_KEYS):
            content[key] = finding_views(value, keys)
        elif value is not None or each.default is not None:
            content[key] = value
    return content


def _part(analysis: Analysis, of: Analysis | None = None) -> Part:
    """A slice `of` a report has no gate, no advice and no lists of items."""
    panel, settings = analysis.panel, (of or analysis).settings
    if panel.criteria:
        criteria = {
            name: _part(each) for name, each in counted(analysis.criteria.items(), "Criterion")
        }
        sections: dict[str, Any] = {"criteria": criteria, "halo": halo(analysis)}
    else:
        sections = _sections(analysis, of)
    if (summed := overall(analysis)) and not of:
        sections["overall"] = replace(_part(summed), rule=needed(derived(analysis)).rule)
    held: dict[str, Any] = {name: available(section) for name, section in sections.items()}
    cut = settings.ordered and settings.threshold is not None
    return Part(
        panel=panel.name,
        criterion=panel.criterion,
        raters=kept_raters(panel, settings),
        items=len(panel.items),
        labels=() if panel.continuous else panel.labels,
        positive_label="pass" if cut else panel.positive,
        abstention_label=panel.abstention,
        warnings=warnings(analysis),
        gate=None if of else gate(analysis),
        unavailable={camel(n): s.needs for n, s in sections.items() if isinstance(s, Unavailable)},
        plain_sections={name: held.get(name) for name in PLAIN_SECTIONS},
        **{name: section for name, section in held.items() if name not in PLAIN_SECTIONS},
    )


def _sections(analysis: Analysis, of: Analysis | None) -> dict[str, Any]:
    settings = (of or analysis).settings
    listed = not settings.no_items and not of
    sections: dict[str, Any] = {"agreement": agreement(analysis), "triage": triage(analysis)}
    sections |= {name: compute(analysis) for name, compute in PLAIN_SECTIONS.items()}
    sections["consensus"] = counts = class_counts(analysis)
    if not isinstance(counts, Unavailable):
        each_item = available(item_consensus(analysis)) if listed else None
        share, right = positive_share(analysis.view)[0], majority_accuracy(analysis)
        sections["consensus"] = Consensus(counts, share, right, each_item)
    sections["pass_rate"] = rates = pass_rates(analysis)
    if not isinstance(rates, Unavailable):
        sections |= {"pass_rate": rates.raters, "panel_pass_rate": rates.panel}
    if not listed and (retests := available(retest(analysis))):
        sections["retest"] = {name: replace(r, changed=None) for name, r in retests.items()}
    if settings.intervals or settings.gated:
        sections["intervals"] = headline_intervals(analysis) if of else intervals(analysis)
    if settings.advice and not of:
        sections["advice"] = advice(analysis)
    slices = {
        name: _part(each, analysis) for name, each in counted(analysis.slices.items(), "Slice")
    }
    return sections | {"slices": slices or None}
