"""Flags and a recommendation for each rater."""

from dataclasses import dataclass, field
from enum import StrEnum

from judgecheck_core.analysis.flags import distribution, partners, rater_flags
from judgecheck_core.analysis.loss import confusion, ranked_raters
from judgecheck_core.analysis.sections.decision import FEWEST_TO_DECIDE, rule, verdict
from judgecheck_core.analysis.sections.head_to_head import leader
from judgecheck_core.analysis.sections.pairs import mean_or_none
from judgecheck_core.analysis.sections.pass_rate import pass_label
from judgecheck_core.analysis.sections.validity import validity
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import NEEDS_THRESHOLD
from judgecheck_core.model.arrays import ROUNDING
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.ratings import CODE_REVIEW_LABELS
from judgecheck_core.model.results import Unavailable, available
from judgecheck_core.model.steps import step
from judgecheck_core.stats.consensus import SPLIT

_LEANS_FROM, _FEWEST_SPLIT, _FEWEST_ERRORS = 0.7, 3, 5
BALANCED, _TOO_WEAK = "balanced", "not good enough"


class Recommendation(StrEnum):
    """By the number of flags: none, one, or more. NO BETTER THAN CHANCE is a DROP on its own."""

    __repr__ = str.__repr__

    KEEP = "KEEP"
    REVIEW = "REVIEW"
    DROP = "DROP / DOWN-WEIGHT"


@dataclass(frozen=True)
class Triage:
    """What to do about one rater."""

    rater: str
    """Its name."""
    labeled: int
    """The items that it labelled."""
    coverage: float
    """Their share of all items."""
    distribution: dict[str, int]
    """How often it gave each label."""
    abstention: float | None
    """The share of its labels that are abstentions."""
    agreement_with_truth: float | None
    """Its accuracy."""
    mean_redundancy: float | None
    """Its mean kappa with the others."""
    max_redundancy: float | None
    """Its highest kappa with another."""
    max_redundancy_with: str | None
    """That other rater."""
    findings: tuple[Finding, ...] = field(repr=False)
    """What is wrong with it."""
    flags: tuple[str, ...] = field(init=False)
    """Those findings, in words."""
    recommendation: Recommendation | None
    """KEEP, REVIEW or DROP / DOWN-WEIGHT."""
    split_leaning: str
    """Whether it is LENIENT, STRICT or balanced: by its errors, or else on SPLIT items."""
    split_votes: dict[str, int]
    """How often it gave each label on SPLIT items."""
    reason: str | None = None
    """Why a figure here is None."""
    keeper: str | None = None
    """In a group of redundant raters, the one to keep, which may be this one."""
    place: str | None = None
    """In the decision: recommended, in the vote, not needed, or not good enough."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "flags", tuple(each.message for each in self.findings))


@once
@step("Checking each rater")
def triage(analysis: Analysis) -> dict[str, Triage] | Unavailable:
    """For each rater: its flags, whether to keep, review or drop it, and its place."""
    view = analysis.view
    if view.votes is None:
        return NEEDS_THRESHOLD
    (action, basis, _), policy = verdict(analysis), rule(analysis)
    measured = available(validity(analysis)) or {}
    used = policy.raters if policy and action == "use" else ()
    favourite = used[0] if len(used) == 1 else None
    rejected = (action, basis) == ("do-not-rely", "truth")
    split, found = view.consensus[0] == SPLIT, {}
    for name, flags in rater_flags(analysis, favourite).items():
        given, on_split = distribution(analysis, name), distribution(analysis, name, split)
        labeled = sum(given.values())
        pairs = partners(analysis)[name]
        kappas = {other: p.kappa for other, p in pairs.items() if p.kappa is not None}
        nearest = max(kappas, key=kappas.__getitem__, default=None)
        accuracy = measured[name].accuracy if name in measured else None
        lacking = [what for what, has in (("truth", accuracy), ("partner", nearest)) if has is None]
        reason = f"no {' and no '.join(lacking)} to compare with" if lacking else None
        place = _place(name, used, rejected) if name in view.voting else None
        excused = ("low-accuracy", "skewed") if name == favourite else ()
        findings = tuple(each for each in flags.findings if each.code not in excused)
        advice = Recommendation.REVIEW if findings or place == _TOO_WEAK else Recommendation.KEEP
        if flags.droppable and not _spared(analysis, name, used):
            advice = Recommendation.DROP
        found[name] = Triage(
            rater=name,
            labeled=labeled,
            coverage=view.coverage[name],
            distribution=given,
            abstention=given.get(view.voters.abstention or "", 0) / labeled if labeled else None,
            agreement_with_truth=accuracy,
            mean_redundancy=mean_or_none(kappas.values()),
            max_redundancy=kappas[nearest] if nearest else None,
            max_redundancy_with=nearest,
            findings=findings,
            recommendation=advice if labeled else None,
            split_leaning=_leaning(analysis, name, on_split),
            split_votes=on_split,
            reason=reason if labeled else "the rater gave no labels",
            keeper=flags.keeper,
            place=place,
        )
    return found


def _place(rater: str, used: tuple[str, ...], rejected: bool) -> str | None:
    if rater in used:
        return "in the vote" if used[1:] else "recommended"
    return "not needed" if used else _TOO_WEAK if rejected else None


def _spared(analysis: Analysis, rater: str, used: tuple[str, ...]) -> bool:
    """The best rater is not dropped while a worse one stays, unless it is right by chance."""
    flagged = rater_flags(analysis)
    if used == (rater,):
        return True
    if rater not in (available(validity(analysis)) or ()) or not truth_sample(analysis).fair:
        return False
    best = rater in (ranked_raters(analysis)[0], available(leader(analysis)))
    lucky = any(each.code == "no-better-than-chance" for each in flagged[rater].findings)
    return best and not lucky and not all(each.droppable for each in flagged.values())


def _leaning(analysis: Analysis, rater: str, on_split: dict[str, int]) -> str:
    panel, sample = analysis.view.voters, truth_sample(analysis)
    positive = pass_label(analysis.view)
    if positive is None:
        return BALANCED
    if (
        sample.fair
        and sample.n >= FEWEST_TO_DECIDE
        and rater in (available(validity(analysis)) or ())
    ):
        table, code = confusion(analysis, rater)[:-1] * sample.n, panel.labels.index(positive)
        lenient, strict = (each.sum() - table[code, code] for each in (table[code], table[:, code]))
        total, fewest, seldom = lenient + strict, _FEWEST_ERRORS, "under-calls"
    else:
        total, lenient, fewest = sum(on_split.values()), on_split[positive], _FEWEST_SPLIT
        strict, seldom = total - lenient - on_split.get("OUT_OF_SCOPE", 0), "rarely"
    if total >= fewest and lenient / total >= _LEANS_FROM - ROUNDING:
        return f"LENIENT (over-calls {positive})"
    if total >= fewest and strict / total >= _LEANS_FROM - ROUNDING:
        how = "FP/NI" if panel.labels == CODE_REVIEW_LABELS else f"{seldom} {positive}"
        return f"STRICT ({how})"
    return BALANCED
