"""The written report, in parts that text, Markdown and HTML each lay out in their own way."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd

from judgecheck_core.analysis.gates import Gate
from judgecheck_core.model.results import Unavailable
from judgecheck_core.model.settings import flag
from judgecheck_core.present import advice_tables, people_tables, tables, wording
from judgecheck_core.present.formats import count, listed, number, p_value, table
from judgecheck_core.present.glossary import TERMS
from judgecheck_core.present.verdict import verdict
from judgecheck_core.report import Report, available

MOST_ROWS = 40


@dataclass(frozen=True)
class Block:
    title: str
    lead: str = ""
    points: tuple[str, ...] = ()
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    tone: str | None = None
    # The report, or criterion, that the block is about.
    source: Report | None = None
    topic: str = ""


def outline(report: Report, intervals: bool) -> list[Block]:
    """The verdict first, then the evidence, then method and limits."""
    parts = report.criteria or {"": report}
    blocks = [_verdict(name, part) for name, part in parts.items()]
    if gate := report.gate:
        blocks.append(_gate(gate))
    if report.warnings:
        blocks.append(Block("Warnings", points=tuple(each.message for each in report.warnings)))
    if report.criteria:
        blocks.append(Block("Criteria", tables={"": tables.side_by_side(parts, "Criterion")}))
    for name, part in parts.items():
        of_panel = [*_agreement(part, intervals), *_truth(part, intervals)]
        # With one judge beside people, the question is how it compares with them.
        alone = len(part._view.judges) == 1 and part._view.people
        evidence = [*_people(part), *of_panel] if alone else [*of_panel, *_people(part)]
        for block in (*evidence, *_advice(part)):
            title = f"{name}: {block.title}" if name else block.title
            filled = {caption: frame for caption, frame in block.tables.items() if len(frame)}
            blocks.append(Block(title, block.lead, block.points, filled, None, part, block.title))
    return [*blocks, _receipt(report), _method(report), _terms(blocks)]


def shortened(frame: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    more = len(frame) - MOST_ROWS
    return frame.head(MOST_ROWS), f"{more:,} more rows are in the JSON report." if more > 0 else ""


def _verdict(name: str, report: Report) -> Block:
    found = verdict(report)
    points = (*found.findings, f"Based on {wording.scope(report)}.")
    return Block(f"{name}: Verdict" if name else "Verdict", found.headline, points, tone=found.tone)


def _gate(gate: Gate) -> Block:
    reads = "the interval's lower bound" if gate.gate_on == "lower" else "the point estimate"
    lead = f"{'PASSED' if gate.passed else 'FAILED'}, reading {reads}."
    return Block("Gate", lead, (*gate.failures, *gate.notes), tone="good" if gate.passed else "bad")


def _agreement(report: Report, intervals: bool) -> Iterator[Block]:
    found, points = report.agreement, []
    if counts := available(report.consensus_counts):
        points.append(
            "Items: " + ", ".join(f"{n:,} {name}" for name, n in counts.items() if n) + "."
        )
        if counts["SPLIT"] and not report.settings.no_items:
            split = [
                i.finding_id for i in available(report.consensus) or () if i.consensus == "SPLIT"
            ]
            points.append(f"SPLIT, and so in need of a person: {listed(split, 5)}.")
    if found.decided:
        both, agreeing = found.decided.both_abstained, found.decided.agreeing_pairs
        points.append(
            f"{both:,} of the {agreeing:,} agreeing pairs of ratings are two abstentions."
        )
    frames = {
        "": tables.coefficients(report, intervals),
        "Pairs": tables.pairs(found.pairwise_kappa),
    }
    if groups := available(report.groups):
        frames["Groups"] = tables.groups(groups)
    if report.slices:
        frames[f"By {report.settings.by}"] = tables.side_by_side(report.slices, "Slice")
    yield Block("Agreement", wording.agreement(report), tuple(points), frames)


def _truth(report: Report, intervals: bool) -> Iterator[Block]:
    frames = {"": tables.triage(report)}
    if valid := available(report.validity):
        bounds = report._rater_intervals if intervals else None
        frames["Against the truth"] = tables.validity(valid, bounds)
    yield Block("Raters", wording.raters(report), tables=frames)

    found, shared = available(report.independence), available(report.coincident_error)
    frames, points = {}, []
    if found and shared and shared.worst_pair:
        interval = report._headline_intervals.effective_raters if intervals else None
        frames = {"": tables.independence(found, interval)}
        frames["Pairs that fail together most"] = tables.error_pairs(shared).head(5)
        worst = shared.worst_pair
        p = "" if shared.permutation_p is None else f" ({p_value(shared.permutation_p)})"
        points = [
            f"{worst.a} and {worst.b} share {number(worst.excess, 1)} more errors than chance{p}.",
            "Items that are hard for everyone also link the errors.",
        ]
    yield Block("Independence", wording.independence(report), tuple(points), frames)


def _people(report: Report) -> Iterator[Block]:
    if humans := available(report.humans):
        frames = {
            "Against the people's plurality": people_tables.matches(humans),
            "The alternative annotator test": people_tables.alt_test(humans),
            f"By {report.settings.by}": people_tables.matches_by_slice(report),
        }
        allowance = (
            f"The test lets a judge trail a person by {report.settings.epsilon:g} (epsilon): 0.1 "
            "suits a crowd, 0.15 skilled annotators and 0.2 experts."
        )
        yield Block("People", wording.people(humans), (allowance,), frames)
    retests = available(report.retest) or {}
    frames = {
        "Position": people_tables.position(available(report.position) or {}),
        "Length": people_tables.length(available(report.length) or {}),
        "Self-preference": people_tables.self_preference(available(report.self_preference) or {}),
        "Retest": people_tables.retest(retests),
        "Changed labels": people_tables.changed_labels({} if report.settings.no_items else retests),
        "Calibration": people_tables.calibration(available(report.calibration) or {}),
        "Probes": people_tables.probes(available(report.probes) or {}),
    }
    if any(map(len, frames.values())):
        yield Block("Bias and calibration", points=tuple(wording.biases(report)[:8]), tables=frames)


def _advice(report: Report) -> Iterator[Block]:
    rates = available(report.pass_rates)
    if rates and any(rate.n != rate.corrected.n for rate in rates.raters.values()):
        yield Block(
            "Pass rate", wording.pass_rate(rates), tables={"": advice_tables.pass_rates(rates)}
        )
    if not report.settings.advice:
        return
    advice = report.advice
    if isinstance(advice, Unavailable):
        yield Block("Advice", wording.needs(advice))
        return
    frames, points = {"": advice_tables.methods(advice)}, []
    if advice.sub_panels:
        points.append(wording.sub_panel(advice.sub_panels))
        frames["Smaller panels"] = advice_tables.by_size(advice.sub_panels)
        frames["Leaving one out"] = advice_tables.without(advice.sub_panels)
    if advice.estimates and advice.recommended_accuracy is None:
        points += [each.message for each in advice.estimates.warnings]
        frames["Dawid-Skene estimates, made without truth"] = advice_tables.estimates(
            advice.estimates
        )
    yield Block("Advice", wording.best_vote(advice), tuple(points), frames)


def _receipt(report: Report) -> Block:
    receipt = report.panel.receipt
    lead = f"{receipt.rows_used:,} of {count(receipt.rows_read, 'rating')} were used."
    return Block("What was read", lead, tables={"": tables.notes(receipt)} if receipt.notes else {})


def _terms(blocks: list[Block]) -> Block:
    frames = [frame for block in blocks for frame in block.tables.values() if len(frame)]
    used = {word for frame in frames for word in (*frame.columns, *frame.get("Figure", ()))}
    classes = (
        "An item is SPLIT when no label has over half of its votes, and UNSCORED with under two."
    )
    return Block(
        "Terms", points=(classes, *(f"{term}: {TERMS[term]}" for term in TERMS if term in used))
    )


def _method(report: Report) -> Block:
    settings = report.settings
    unit = f"clusters of {settings.cluster}" if settings.cluster else "items"
    points = (
        f"Intervals are 95%, from {settings.draws:,} {settings.interval_method} bootstrap draws "
        "over "
        f"{unit}. They speak of more items like these, judged by these raters.",
        "Agreement is not accuracy: raters can share a mistake. Truth is taken as given.",
        "The verdict and the words poor to near perfect are reading aids. Only a gate passes or "
        "fails.",
        f"Fingerprint {report.fingerprint[:16]}.",
    )
    chosen = [
        {
            "Setting": flag(name),
            "Value": ", ".join(value) if isinstance(value, tuple) else str(value),
        }
        for name, value in settings.chosen().items()
    ]
    return Block("Method and limits", points=points, tables={"": table(chosen)} if chosen else {})
