"""The overall answer, and what to do next."""

from dataclasses import dataclass

from judgecheck_core.analysis.sections.triage import DROP
from judgecheck_core.model.results import Unavailable
from judgecheck_core.present import wording
from judgecheck_core.present.formats import count, listed, number
from judgecheck_core.report import Report, available

# Reading aids, in line with the bands of kappa. No gate uses them.
_GOOD_FROM, _POOR_BELOW = 0.6, 0.4
_ACCURATE_FROM, _MANY_SPLIT = 0.8, 0.1
_UNSOUND = ("labels-differ", "criteria-as-raters", "no-overlap", "one-rater")


@dataclass(frozen=True)
class Verdict:
    tone: str  # good, mixed, bad or unknown
    headline: str
    findings: tuple[str, ...]


@dataclass(frozen=True)
class Step:
    page: str
    text: str


def verdict(report: Report) -> Verdict:
    findings = [wording.agreement(report)]
    if humans := available(report.humans):
        findings.insert(0 if len(humans.judges) == 1 else 1, wording.people(humans))
    if right := wording.accuracy(report):
        findings.append(right)
    if available(report.independence):
        findings.append(wording.independence(report))
    if available(report.triage) and not report._view.panel.crowd:
        findings.append(wording.raters(report))
    findings += wording.biases(report)[: max(1, 5 - len(findings))]
    return Verdict(*_headline(report), tuple(findings))


def _headline(report: Report) -> tuple[str, str]:
    alpha = report._headline_intervals.krippendorff_alpha
    humans = available(report.humans)
    unsound = alpha.n < 5 or any(w.code in _UNSOUND for w in report.warnings)
    # On a scale, an exact match is too harsh a test.
    exact = not report.settings.ordered or report.settings.threshold is not None
    right = report.majority_accuracy if exact else None
    if not unsound and alpha.point is None and right and (right.high or 1) < _ACCURATE_FROM:
        return "bad", "Do not rely on this panel: its raters give every item the same label."
    if unsound or alpha.point is None:
        return "unknown", "This data cannot yet say whether the panel can be trusted."
    if humans and len(humans.judges) == 1:
        ((name, judge),) = humans.judges.items()
        if judge.alt_test.unproven:
            return "mixed", f"{name} is not proven to replace these annotators."
        if judge.alt_test.passed is False:
            return "bad", f"{name} cannot replace these annotators."
        if judge.alt_test.passed and wording.biases(report):
            return "mixed", f"{name} can replace an annotator, but it has biases to guard against."
        if judge.alt_test.passed:
            return "good", f"{name} can replace an annotator on items like these."
    if alpha.point < _POOR_BELOW and right and (right.low or 0) >= _ACCURATE_FROM:
        return (
            "mixed",
            "Use the majority, not single raters: they disagree, but it is mostly right.",
        )
    if alpha.point < _POOR_BELOW:
        return "bad", "Do not rely on this panel yet: its raters disagree too often."
    triage = available(report.triage) or {}
    valid = available(report.validity) if report._view.representative else None
    if valid and all(any("LOW ACC" in flag for flag in t.flags) for t in triage.values()):
        return "bad", "Do not rely on this panel: its raters agree, but not with the truth."
    found = available(report.independence)
    split = (available(report.consensus_counts) or {}).get("SPLIT", 0)
    concerns = (
        (right and (right.point or 0) < _ACCURATE_FROM, "its majority is often wrong"),
        (alpha.point < _GOOD_FROM, "its raters agree only moderately"),
        ((alpha.low or 0) < _POOR_BELOW, "there are too few items to be sure"),
        (
            valid and found and (found.efficiency or 1) < found.caution_below,
            "its raters make the same mistakes",
        ),
        (any(t.recommendation == DROP for t in triage.values()), "it has a rater to drop"),
        (
            any("LOW ACC" in flag for t in triage.values() for flag in t.flags),
            "a rater is often wrong",
        ),
        (wording.biases(report), "a judge is biased"),
        (exact and split > _MANY_SPLIT * alpha.n, "it leaves many items undecided"),
        (not valid, "its raters agree, but whether they are right is not known"),
    )
    if concern := next((text for applies, text in concerns if applies), None):
        return "mixed", f"Use this panel with care: {concern}."
    return "good", "This panel can be trusted on items like these."


def next_steps(report: Report) -> list[Step]:
    view, steps = report._view, []
    codes = {warning.code for warning in report.warnings}
    if codes & {*_UNSOUND, "rows-left-out", "numbers-as-names", "unmarked-people"}:
        steps.append(Step("Load", "Check how the files were read; the warnings say what to fix."))
    counts, triage = available(report.consensus_counts), available(report.triage) or {}
    if counts is None:
        steps.append(Step("Load", "Set a pass mark, to turn the scores into votes."))
    elif not view.representative:
        steps.append(Step("Review", "Label a random audit, so that the truth is a fair sample."))
    elif isinstance(report.validity, Unavailable) and view.people and view.judges:
        steps.append(Step("People and bias", "See how each judge compares with the people."))
    elif isinstance(report.validity, Unavailable):
        split = f"the {count(counts['SPLIT'], 'SPLIT item')} and " if counts["SPLIT"] else ""
        steps.append(Step("Review", f"Label {split}a random audit, to learn who is right."))
    own = view.judges or view.people
    if flagged := [n for n, t in triage.items() if t.flags and n in own]:
        steps.append(Step("Raters", f"Decide what to do about {listed(flagged, 3)}."))
    shared = available(report.coincident_error)
    if shared and shared.worst_pair and (shared.permutation_p or 1) <= 0.05:
        pair = f"{shared.worst_pair.a} and {shared.worst_pair.b}"
        steps.append(Step("Independence", f"Read the items that {pair} both get wrong."))
    if wording.biases(report):
        steps.append(Step("People and bias", "See the size of each judge's biases."))
    if available(report.validity) and view.representative:
        steps.append(
            Step("Advice", "Find the best way to vote, and the judges you can do without.")
        )
    alpha = report._headline_intervals.krippendorff_alpha
    if alpha.low is not None and alpha.high is not None and alpha.high - alpha.low > 0.2:
        width = number(alpha.high - alpha.low)
        steps.append(Step("Uncertainty", f"Add items: alpha's interval is {width} wide."))
    if counts and counts["SPLIT"] and not any(step.page == "Review" for step in steps):
        steps.append(Step("Review", f"Read the {count(counts['SPLIT'], 'SPLIT item')}."))
    steps.append(Step("Agreement", "See which raters differ, and on which items."))
    steps.append(Step("Report", "Share the report, and set a gate in CI."))
    first_of_page = {step.page: step for step in reversed(steps)}
    return [step for step in steps if step is first_of_page[step.page]][:3]
