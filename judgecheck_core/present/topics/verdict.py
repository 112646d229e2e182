"""The overall answer, and what to do next."""

from dataclasses import dataclass

import pandas as pd

from judgecheck_core.analysis.gates import Gate
from judgecheck_core.analysis.leading import leading_majority_accuracy, leading_pass_rate
from judgecheck_core.analysis.sections.cautions import warnings
from judgecheck_core.analysis.sections.consensus import class_counts
from judgecheck_core.analysis.sections.humans import humans
from judgecheck_core.analysis.sections.independence import coincident_error, independence
from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.analysis.sections.scores import misfits, scores
from judgecheck_core.analysis.sections.triage import Recommendation, Trait, triage
from judgecheck_core.analysis.sections.validity import validity
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.codes import Code
from judgecheck_core.model.results import Unavailable, available
from judgecheck_core.present.blocks import Block, Tone
from judgecheck_core.present.formats import count, listed, number, percent, span
from judgecheck_core.present.topics.agreement import agreement_sentence
from judgecheck_core.present.topics.bias import bias_sentences
from judgecheck_core.present.topics.independence import independence_sentence
from judgecheck_core.present.topics.lone_judge import (
    ACCURATE_FROM,
    GOOD_FROM,
    POOR_BELOW,
    judge_findings,
    judge_headline,
    lone_judge,
)
from judgecheck_core.present.topics.people import people_sentence
from judgecheck_core.present.topics.raters import raters_sentence
from judgecheck_core.present.topics.scores import (
    mark_misleads,
    scores_headline,
    scores_lead,
    scores_sentences,
)

_MANY_SPLIT = 0.1
_UNSOUND = (Code.LABELS_DIFFER, Code.CRITERIA_AS_RATERS, Code.NO_OVERLAP, Code.ONE_RATER)


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    headline: str
    findings: tuple[str, ...]


@dataclass(frozen=True)
class Step:
    page: str
    text: str


def scope(analysis: Analysis) -> str:
    view = analysis.view
    raters = count(len(view.panel.rater_names), "rater")
    if view.covers == "judges":
        raters = f"{len(view.judges)} judges (the people are read separately)"
    if view.left_out:
        raters += f" ({listed(view.left_out, 8)} left out)"
    truth = view.panel.truth or view.panel.as_given.truth
    known = 0 if truth is None else int((truth.codes >= 0).sum())
    weighted = "weighted " if view.weights is not None else ""
    truths = f"{weighted}truth on {known:,}" if known else "no truth"
    return f"{count(len(view.panel.items), 'item')}, {raters}, {truths}"


def _accuracy_sentence(analysis: Analysis) -> str | None:
    if (right := leading_majority_accuracy(analysis)) is None:
        return None
    graded = list(available(validity(analysis)) or ())
    who = graded[0] if len(graded) == 1 else "The majority vote"
    exactly = (
        " exactly" if analysis.settings.ordered and analysis.settings.threshold is None else ""
    )
    return (
        f"{who} matches the truth{exactly} on {percent(right.point)} of items (95%: "
        f"{span(right, share=True)})."
    )


def verdict(analysis: Analysis) -> Verdict:
    findings = [agreement_sentence(analysis)]
    if name := lone_judge(analysis):
        accuracy = filter(None, [_accuracy_sentence(analysis)])
        return Verdict(*_headline(analysis), (*accuracy, *judge_findings(analysis, name)))
    if scores_lead(analysis) or mark_misleads(analysis):
        of_scores = scores_sentences(analysis) if available(scores(analysis)) else []
        agreed = findings if analysis.view.votes is None else []
        if analysis.view.mismatched or mark_misleads(analysis):
            return Verdict(*_headline(analysis), (*of_scores, *agreed))
        findings = [*of_scores, *agreed]
    if compared := available(humans(analysis)):
        findings.insert(0 if len(compared.judges) == 1 else 1, people_sentence(compared))
    if right := _accuracy_sentence(analysis):
        findings.append(right)
    if available(independence(analysis)):
        findings.append(independence_sentence(analysis))
    if available(triage(analysis)) and not analysis.view.panel.crowd:
        findings.append(raters_sentence(analysis))
    findings += bias_sentences(analysis)[: max(1, 5 - len(findings))]
    return Verdict(*_headline(analysis), tuple(findings))


def _headline(analysis: Analysis) -> tuple[Tone, str]:
    if any(each.blocks_gates for each in analysis.panel.receipt.doubts):
        return "unknown", "No verdict until the doubts about the reading are answered."
    if scores_lead(analysis):
        return scores_headline(analysis)
    if mark_misleads(analysis):
        unfit = misfits(analysis)
        return "unknown", f"The pass mark does not fit the scale of {listed(unfit, 2)}."
    misread = any(each.code is Code.LABELS_DIFFER for each in warnings(analysis))
    if (name := lone_judge(analysis)) and not misread:
        return judge_headline(analysis, name)
    alpha = headline_intervals(analysis).krippendorff_alpha
    compared = available(humans(analysis))
    unsound = alpha.n < 5 or any(w.code in _UNSOUND for w in warnings(analysis))
    # On a scale, an exact match is too harsh a test.
    exact = not analysis.settings.ordered or analysis.settings.threshold is not None
    right = leading_majority_accuracy(analysis) if exact else None
    if not unsound and alpha.point is None and right and (right.high or 1) < ACCURATE_FROM:
        return "bad", "Do not rely on this panel: its raters give every item the same label."
    if unsound or alpha.point is None:
        return "unknown", "This data cannot yet say whether the panel can be trusted."
    if compared and len(compared.judges) == 1:
        ((name, judge),) = compared.judges.items()
        if judge.alt_test.unproven:
            return "mixed", f"{name} is not proven to replace these annotators."
        if judge.alt_test.passed is False:
            return "bad", f"{name} cannot replace these annotators."
        if judge.alt_test.passed and bias_sentences(analysis):
            return "mixed", f"{name} can replace an annotator, but it has biases to guard against."
        if judge.alt_test.passed:
            return "good", f"{name} can replace an annotator on items like these."
    if alpha.point < POOR_BELOW and right and (right.low or 0) >= ACCURATE_FROM:
        return (
            "mixed",
            "Use the majority, not single raters: they disagree, but it is mostly right.",
        )
    if alpha.point < POOR_BELOW:
        return "bad", "Do not rely on this panel yet: its raters disagree too often."
    triaged = available(triage(analysis)) or {}
    valid = available(validity(analysis)) if analysis.view.representative else None
    if valid and all(t.has(Trait.LOW_ACCURACY) for t in triaged.values()):
        return "bad", "Do not rely on this panel: its raters agree, but not with the truth."
    worth = available(independence(analysis))
    split = (available(class_counts(analysis)) or {}).get("SPLIT", 0)
    concerns = (
        (right and (right.point or 0) < ACCURATE_FROM, "its majority is often wrong"),
        (alpha.point < GOOD_FROM, "its raters agree only moderately"),
        ((alpha.low or 0) < POOR_BELOW, "there are too few items to be sure"),
        (
            valid and worth and (worth.efficiency or 1) < worth.caution_below,
            "its raters make the same mistakes",
        ),
        (
            any(t.recommendation == Recommendation.DROP for t in triaged.values()),
            "it has a rater to drop",
        ),
        (
            any(t.has(Trait.LOW_ACCURACY) for t in triaged.values()),
            "a rater is often wrong",
        ),
        (bias_sentences(analysis), "a judge is biased"),
        (exact and split > _MANY_SPLIT * alpha.n, "it leaves many items undecided"),
        (not valid, "its raters agree, but whether they are right is not known"),
    )
    if concern := next((text for applies, text in concerns if applies), None):
        return "mixed", f"Use this panel with care: {concern}."
    return "good", "This panel can be trusted on items like these."


def next_steps(analysis: Analysis) -> list[Step]:
    view, steps = analysis.view, []
    codes = {warning.code for warning in warnings(analysis)}
    codes -= {Code.ONE_RATER} if lone_judge(analysis) else set()
    if codes & {*_UNSOUND, Code.ROWS_LEFT_OUT, Code.NUMBERS_AS_NAMES, Code.UNMARKED_PEOPLE}:
        steps.append(Step("Load", "Check how the files were read; the warnings say what to fix."))
    counts, triaged = available(class_counts(analysis)), available(triage(analysis)) or {}
    if scores_lead(analysis) or mark_misleads(analysis):
        if available(scores(analysis)):
            steps.append(Step("Raters", "See how well each judge's scores follow the truth."))
        if not available(scores(analysis)) or not view.representative:
            steps.append(Step("Review", "Label a random sample, to learn whose scores are right."))
        steps.append(Step("Load", "Give each judge a pass mark, to turn its scores into votes."))
    elif counts is None:
        steps.append(Step("Load", "Set a pass mark, to turn the scores into votes."))
    elif not view.representative:
        steps.append(Step("Review", "Label a random audit, so that the truth is a fair sample."))
    elif isinstance(validity(analysis), Unavailable) and view.people and view.judges:
        steps.append(Step("People and bias", "See how each judge compares with the people."))
    elif isinstance(validity(analysis), Unavailable):
        steps.append(Step("Review", "Label a sample of the items, to learn who is right."))
    own = view.judges or view.people
    if flagged := [n for n, t in triaged.items() if t.flags and n in own]:
        steps.append(Step("Raters", f"Decide what to do about {listed(flagged, 3)}."))
    shared = available(coincident_error(analysis))
    if shared and shared.worst_pair and (shared.permutation_p or 1) <= 0.05:
        pair = f"{shared.worst_pair.a} and {shared.worst_pair.b}"
        steps.append(Step("Independence", f"Read the items that {pair} both get wrong."))
    if bias_sentences(analysis):
        steps.append(Step("People and bias", "See the size of each judge's biases."))
    if available(validity(analysis)) and view.representative:
        steps.append(
            Step("Advice", "Find the best way to vote, and the judges you can do without.")
        )
    alpha = headline_intervals(analysis).krippendorff_alpha
    if alpha.low is not None and alpha.high is not None and alpha.high - alpha.low > 0.2:
        width = number(alpha.high - alpha.low)
        unit = "clusters" if alpha.clusters else "items"
        steps.append(Step("Uncertainty", f"Add {unit}: alpha's interval is {width} wide."))
    if counts and counts["SPLIT"] and not any(step.page == "Review" for step in steps):
        steps.append(Step("Review", f"Read the {count(counts['SPLIT'], 'SPLIT item')}."))
    steps.append(Step("Agreement", "See which raters differ, and on which items."))
    steps.append(Step("Report", "Share the report, and set a gate in CI."))
    first_of_page = {step.page: step for step in reversed(steps)}
    return [step for step in steps if step is first_of_page[step.page]][:3]


def verdict_block(analysis: Analysis) -> Block:
    answer = verdict(analysis)
    points = (*answer.findings, f"Based on {scope(analysis)}.")
    return Block("Verdict", answer.headline, points, tone=answer.tone)


def gate_block(outcome: Gate) -> Block:
    reads = "the interval's lower bound" if outcome.gate_on == "lower" else "the point estimate"
    lead = f"{'PASSED' if outcome.passed else 'FAILED'}, reading {reads}."
    points = (*outcome.failures, *outcome.notes)
    return Block("Gate", lead, points, tone="good" if outcome.passed else "bad")


def headline_table(analysis: Analysis) -> pd.DataFrame:
    """The figures that the data supports, as numbers."""
    bounds = headline_intervals(analysis)
    figures = {
        "Krippendorff's alpha": bounds.krippendorff_alpha,
        "Fleiss' kappa": bounds.fleiss_kappa,
        "Majority's accuracy": leading_majority_accuracy(analysis),
        "Effective judges": bounds.effective_raters,
        "Corrected pass rate": leading_pass_rate(analysis),
    }
    rows = {
        n: (i.point, i.low, i.high, i.n) for n, i in figures.items() if i and i.point is not None
    }
    if counts := available(class_counts(analysis)):
        total = len(analysis.panel.items)
        rows["Share of SPLIT items"] = (counts["SPLIT"] / total, None, None, total)
    frame = pd.DataFrame(
        list(rows.values()), pd.Index(rows, name="figure"), ["value", "low", "high", "n"]
    )
    return frame.astype({"value": float, "low": float, "high": float})
