"""Whether a panel can be trusted."""

from dataclasses import dataclass

from judgecheck_core.analysis.sections.consensus import class_counts, majority_accuracy
from judgecheck_core.analysis.sections.humans import humans
from judgecheck_core.analysis.sections.independence import independence
from judgecheck_core.analysis.sections.intervals import headline_intervals
from judgecheck_core.analysis.sections.scores import misfits, scores
from judgecheck_core.analysis.sections.triage import Recommendation, triage
from judgecheck_core.analysis.sections.validity import validity
from judgecheck_core.analysis.sections.warnings import warnings
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.findings import Severity
from judgecheck_core.model.results import available
from judgecheck_core.present.blocks import Tone
from judgecheck_core.present.formats import count, listed, percent, span
from judgecheck_core.present.topics.agreement import agreement_sentence
from judgecheck_core.present.topics.bias import bias_sentences
from judgecheck_core.present.topics.independence import any_shared_mistakes, independence_sentence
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
UNSOUND = ("labels-differ", "criteria-as-raters", "no-overlap", "one-rater")


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    headline: str
    findings: tuple[str, ...]


def scope(analysis: Analysis) -> str:
    view = analysis.view
    raters = count(len(view.panel.rater_names), "rater")
    if view.covers == "judges":
        raters = f"{len(view.judges)} judges (the people are read separately)"
    if view.left_out:
        raters += f" ({listed(view.left_out, 8)} left out)"
    known = truth_sample(analysis).n
    weighted = "weighted " if truth_sample(analysis).weights is not None else ""
    truths = f"{weighted}truth on {known:,}" if known else "no truth"
    items = count(len(view.panel.items), "item")
    if grouped := view.clustering:
        items += f" in {len(grouped.names):,} clusters by {grouped.field}"
    return f"{items}, {raters}, {truths}"


def accuracy_sentence(analysis: Analysis) -> str | None:
    if (right := majority_accuracy(analysis)) is None:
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
        accuracy = filter(None, [accuracy_sentence(analysis)])
        return Verdict(*_headline(analysis), (*accuracy, *judge_findings(analysis, name)))
    if scores_lead(analysis) or mark_misleads(analysis):
        of_scores = scores_sentences(analysis) if available(scores(analysis)) else []
        agreed = findings if analysis.view.votes is None else []
        if analysis.view.mismatched or mark_misleads(analysis):
            return Verdict(*_headline(analysis), (*of_scores, *agreed))
        findings = [*of_scores, *agreed]
    if compared := available(humans(analysis)):
        findings.insert(0 if len(compared.judges) == 1 else 1, people_sentence(compared))
    if right := accuracy_sentence(analysis):
        findings.append(right)
    if available(independence(analysis)):
        findings.append(independence_sentence(analysis))
    if available(triage(analysis)) and not analysis.view.panel.crowd:
        findings.append(raters_sentence(analysis, 2))
    findings += bias_sentences(analysis)[:3]
    return Verdict(*_headline(analysis), tuple(findings))


def _headline(analysis: Analysis) -> tuple[Tone, str]:
    if any(each.severity is Severity.BLOCKING for each in analysis.panel.receipt.doubts):
        return "unknown", "No verdict until the doubts about the reading are answered."
    if scores_lead(analysis):
        return scores_headline(analysis)
    if mark_misleads(analysis):
        unfit = misfits(analysis)
        return "unknown", f"The pass mark does not fit the scale of {listed(unfit, 2)}."
    misread = any(each.code == "labels-differ" for each in warnings(analysis))
    if (name := lone_judge(analysis)) and not misread:
        return judge_headline(analysis, name)
    alpha = headline_intervals(analysis).krippendorff_alpha
    compared = available(humans(analysis))
    unsound = alpha.n < 5 or any(w.code in UNSOUND for w in warnings(analysis))
    # On a scale, an exact match is too harsh a test.
    exact = not analysis.settings.ordered or analysis.settings.threshold is not None
    right = majority_accuracy(analysis) if exact and truth_sample(analysis).fair else None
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
    if alpha.point < POOR_BELOW and right and (right.point or 0) >= ACCURATE_FROM:
        todo = "Add" if truth_sample(analysis).n == len(analysis.panel.items) else "Label"
        return (
            "mixed",
            f"{todo} more items first: the raters disagree, but their majority may be right.",
        )
    if alpha.point < POOR_BELOW:
        return "bad", "Do not rely on this panel yet: its raters disagree too often."
    triaged = available(triage(analysis)) or {}
    valid = available(validity(analysis)) if truth_sample(analysis).fair else None
    if valid and all(t.has("low-accuracy") for t in triaged.values()):
        return "bad", "Do not rely on this panel: its raters agree, but not with the truth."
    worth = available(independence(analysis))
    split = (available(class_counts(analysis)) or {}).get("SPLIT", 0)
    concerns = (
        (right and (right.point or 0) < ACCURATE_FROM, "its majority is often wrong"),
        (alpha.point < GOOD_FROM, "its raters agree only moderately"),
        ((alpha.low or 0) < POOR_BELOW, "there are too few items to be sure"),
        (
            valid
            and worth
            and (worth.efficiency or 1) < worth.caution_below
            and any_shared_mistakes(analysis),
            "its raters make the same mistakes",
        ),
        (
            any(t.recommendation == Recommendation.DROP for t in triaged.values()),
            "it has a rater to drop",
        ),
        (
            any(t.has("low-accuracy") for t in triaged.values()),
            "a rater is often wrong",
        ),
        (bias_sentences(analysis), "a judge is biased"),
        (exact and split > _MANY_SPLIT * alpha.n, "it leaves many items undecided"),
        (not valid, "its raters agree, but whether they are right is not known"),
    )
    if concern := next((text for applies, text in concerns if applies), None):
        return "mixed", f"Use this panel with care: {concern}."
    return "good", "This panel can be trusted on items like these."
