"""A policy and its mistakes, in the words that people think in."""

from dataclasses import dataclass

from judgecheck_core.analysis.estimate import known
from judgecheck_core.analysis.loss import both_mistakes, stated_costs, watched_labels
from judgecheck_core.analysis.quantities import Quantity
from judgecheck_core.analysis.sections.decision import Option, Rule
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.present.formats import listed, number, percent

_NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@dataclass(frozen=True)
class Words:
    """What to call the items of two labels, and the act of giving the watched one."""

    watched: str
    others: str
    flags: str
    flagged: str
    truly: str

    @property
    def missed(self) -> str:
        return f"{self.watched[0].upper()}{self.watched[1:]} missed"

    @property
    def caught(self) -> str:
        return f"{self.watched[0].upper()}{self.watched[1:]} caught"

    @property
    def wrongly(self) -> str:
        return f"{self.others.capitalize()} wrongly {self.flagged}"


def words(analysis: Analysis) -> Words | None:
    labels, meant = watched_labels(analysis), analysis.view.meaning
    if labels is None:
        return None
    if meant.plain and labels[0] == meant.bad:
        return Words("failures", "good answers", "fails", "failed", "truly bad")
    return Words(f"“{labels[0]}” items", "other items", "flags", "flagged", f"truly “{labels[0]}”")


def policy_name(policy: Rule | None) -> str:
    assert policy is not None
    first, n = policy.raters[0], len(policy.raters)
    return {
        "judge": f"rater {first}" if first.isdigit() else first,
        "majority": f"the majority of {n}",
        "median": f"the median of {n}",
        "at-least": f"the rule “{policy.label} if at least {policy.votes} of {n} say so”",
        "weighted-vote": "the weighted vote",
        "dawid-skene": "Dawid-Skene",
        "panel-model": "the panel model",
    }[policy.kind]


def mistakes_clause(analysis: Analysis, of: Option) -> str:
    """It goes after "it" or a policy's name."""
    assert of.candidate is not None
    if (said := words(analysis)) and (both := both_mistakes(analysis, of.candidate.verdicts)):
        missed, wrongly = both
        return (
            f"catches {percent(missed.complement().point)} of the {said.watched}, and wrongly "
            f"{said.flags} {percent(wrongly.point)} of the {said.others}"
        )
    if of.distance and of.loss:
        clause, weighed = f"is off by {number(of.distance.point)} on average", number(of.loss.point)
        how = "at your costs" if stated_costs(analysis) else "when rare scores count as much"
        return (
            clause if weighed == number(of.distance.point) else f"{clause}, or by {weighed} {how}"
        )
    recalls = {label: each.point or 0 for label, each in (of.recall or {}).items()}
    parts = [f"is right on {percent(of.accuracy.point)} of the items"] if of.accuracy else []
    if recalls and not (parts and analysis.view.meaning.interchangeable):
        weakest = min(recalls, key=recalls.__getitem__)
        parts.append(f"catches {percent(recalls[weakest])} of its weakest label, “{weakest}”")
    return ", and ".join(parts) or "has no verdict on the labelled items"


def precision_sentences(analysis: Analysis, of: Option) -> list[str]:
    said, labels = words(analysis), watched_labels(analysis)
    if not (said and labels and of.candidate):
        return []
    found = known(analysis, Quantity("precision", of.candidate.verdicts, labels[0]), False)
    return (
        [f"Of what it {said.flags}, {_fraction(found.point or 0)} {said.truly}."] if found else []
    )


def _fraction(share: float) -> str:
    if 0.095 <= share < 0.36:
        return f"about one in {_NUMBERS[min(round(1 / share), 10)]} is"
    return f"{percent(share)} is"


def members_sentences(analysis: Analysis, policy: Rule) -> list[str]:
    """What a learned vote is, or which judges a plain one leaves out."""
    if policy.kind in ("weighted-vote", "panel-model"):
        return ["That vote has learned from the truth how far to follow each judge."]
    left = [name for name in analysis.view.voting if name not in policy.raters]
    return [f"That vote leaves out {listed(left, 3)}."] * (len(policy.raters) > 1 and bool(left))


def short_policy_name(policy: Rule | None) -> str:
    """For a row of a table or a chart."""
    assert policy is not None
    if policy.kind == "at-least":
        return f"At least {policy.votes} of {len(policy.raters)} say “{policy.label}”"
    name = policy_name(policy)
    return policy.raters[0] if policy.kind == "judge" else name[0].upper() + name[1:]
