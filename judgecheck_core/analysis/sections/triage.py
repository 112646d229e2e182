"""Flags and a recommendation for each rater."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from judgecheck_core.analysis.sections.agreement import agreement
from judgecheck_core.analysis.sections.head_to_head import leader
from judgecheck_core.analysis.sections.pairs import (
    FEWEST_IN_COMMON,
    PairKappa,
    all_pairs,
    by_rater,
    mean_or_none,
)
from judgecheck_core.analysis.sections.validity import Validity, kappa_with_truth, validity
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import NEARLY_ALL, NEEDS_THRESHOLD, View
from judgecheck_core.model.arrays import ROUNDING, Ints
from judgecheck_core.model.codes import Code
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import CODE_REVIEW_LABELS
from judgecheck_core.model.results import Unavailable, available
from judgecheck_core.stats.consensus import SPLIT

SKEWED_ABOVE = 0.8
SKEW_EXCUSED_FROM = 0.6
ABSTAINS_ABOVE = 0.4
ACCURATE_FROM = 0.6
ORDERED_ACCURATE_FROM = 0.4
REDUNDANT_FROM = 0.85
USELESS_BELOW = 0.1
LEANS_FROM = 0.7
BALANCED = "balanced"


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
    """Whether it is LENIENT, STRICT or balanced on SPLIT items."""
    split_votes: dict[str, int]
    """How often it gave each label on those."""
    reason: str | None = None
    """Why a figure here is None."""
    keeper: str | None = None
    """In a group of redundant raters, the one to keep, which may be this one."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "flags", tuple(each.message for each in self.findings))

    def has(self, code: Code) -> bool:
        """Whether one of the flags is of this kind."""
        return any(each.code == code for each in self.findings)


@once
def triage(analysis: Analysis) -> dict[str, Triage] | Unavailable:
    """For each rater: its flags, and whether to keep, review or drop it."""
    view = analysis.view
    if view.votes is None:
        return NEEDS_THRESHOLD
    on_scores = view.votes is view.scores
    pairs = agreement(analysis).pairwise_kappa if on_scores else all_pairs(view.votes)
    measured = available(validity(analysis)) or {}
    panel = view.as_votes(view.panel)
    assert panel is not None
    partners = by_rater(pairs, FEWEST_IN_COMMON if view.drops_abstentions else 1)
    split = view.consensus[0] == SPLIT
    # Accuracy on hand-picked hard items says little about a rater.
    trusted = measured if truth_sample(analysis).fair else {}
    ranked = sorted(panel.rater_names, key=lambda name: _preference(name, view, trusted))
    keepers = _keepers(ranked, partners, view.answered, min(FEWEST_IN_COMMON, len(panel.items)))
    found = {}
    for name, codes in zip(panel.rater_names, panel.grid.T, strict=True):
        given, on_split = _distribution(codes, panel), _distribution(codes[split], panel)
        labeled = sum(given.values())
        abstention = given.get(panel.abstention or "", 0) / labeled if labeled else None
        kappas = {other: p.kappa for other, p in partners[name] if p.kappa is not None}
        nearest = max(kappas, key=kappas.__getitem__, default=None)
        flags = _quality_flags(given, abstention or 0, trusted.get(name))
        useless = _chance_flags(analysis, name, trusted[name]) if name in trusted else []
        flags += useless
        if (keeper := keepers.get(name, name)) != name:
            exact = " on exact matches" * (panel.values is not None)
            flags.append(
                _flag(
                    "redundant",
                    f"with {keeper} (kappa {kappas[keeper]:.2f}{exact}): keep {keeper}",
                )
            )
        advice = Recommendation.DROP if useless else list(Recommendation)[min(len(flags), 2)]
        accuracy = measured[name].accuracy if name in measured else None
        lacking = [what for what, has in (("truth", accuracy), ("partner", nearest)) if has is None]
        reason = f"no {' and no '.join(lacking)} to compare with" if lacking else None
        found[name] = Triage(
            rater=name,
            labeled=labeled,
            coverage=view.coverage[name],
            distribution=given,
            abstention=abstention,
            agreement_with_truth=accuracy,
            mean_redundancy=mean_or_none(kappas.values()),
            max_redundancy=kappas[nearest] if nearest else None,
            max_redundancy_with=nearest,
            findings=tuple(flags),
            recommendation=advice if labeled else None,
            split_leaning=_leaning(on_split, panel),
            split_votes=on_split,
            reason=reason if labeled else "the rater gave no labels",
            keeper=keepers.get(name),
        )
    return _sparing_the_best(found, ranked[0] if trusted else None, analysis)


def _keepers(
    ranked: list[str],
    partners: dict[str, list[tuple[str, PairKappa]]],
    answered: dict[str, float],
    fewest: int,
) -> dict[str, str]:
    """From the best down, each rater without a keeper keeps its near copies that have none.

    It cannot stand in for one that answers many more items.
    """
    keepers: dict[str, str] = {}
    for name in ranked:
        twins = [
            other
            for other, pair in partners[name]
            if pair.n >= fewest
            and _redundant(pair)
            and other not in keepers
            and answered[name] >= NEARLY_ALL * answered[other]
        ]
        if twins and name not in keepers:
            keepers |= dict.fromkeys([name, *twins], name)
    return keepers


def _sparing_the_best(
    found: dict[str, Triage], best: str | None, analysis: Analysis
) -> dict[str, Triage]:
    """The most accurate is not dropped while a worse one stays, unless it is right by chance."""
    dropped = [name for name, each in found.items() if each.recommendation is Recommendation.DROP]
    staying = any(
        each.recommendation in (Recommendation.KEEP, Recommendation.REVIEW)
        for each in found.values()
    )
    if best is None or not dropped or not staying:
        return found
    nearest = available(leader(analysis))
    return found | {
        name: replace(found[name], recommendation=Recommendation.REVIEW)
        for name in dropped
        if name in (best, nearest) and not found[name].has("no-better-than-chance")
    }


def _chance_flags(analysis: Analysis, rater: str, valid: Validity) -> list[Finding]:
    point = valid.kappa if valid.quadratic_kappa is None else valid.quadratic_kappa
    # Where the truth has one label, no rater can beat chance.
    varied = sum(any(row.values()) for row in valid.confusion.values()) > 1
    if point is None or point >= USELESS_BELOW or not varied or analysis.view.mismatched:
        return []
    high = kappa_with_truth(analysis, rater).high
    if high is None or high >= USELESS_BELOW:
        return []
    how = (
        "it goes against the truth, so its scale may be backwards"
        if high < 0
        else "its labels say nothing of the truth"
    )
    return [_flag("no-better-than-chance", f"(kappa {point:z.2f}): {how}")]


def _distribution(codes: Ints, panel: Panel) -> dict[str, int]:
    counts = np.bincount(codes[codes >= 0], minlength=len(panel.labels))
    return dict(zip(panel.labels, counts.tolist(), strict=True))


def _redundant(pair: PairKappa) -> bool:
    return pair.kappa is not None and pair.kappa >= REDUNDANT_FROM - ROUNDING


def _preference(name: str, view: View, validity: dict[str, Validity]) -> tuple[float | str, ...]:
    accuracy = validity[name].accuracy if name in validity else None
    return -(accuracy or 0), -view.coverage[name], view.settings.prices.get(name, 0), name


def _quality_flags(
    given: dict[str, int], abstention: float, valid: Validity | None
) -> list[Finding]:
    flags = []
    commonest = max(given, key=given.__getitem__, default="")
    share = given.get(commonest, 0) / max(sum(given.values()), 1)
    excused = valid is not None and (valid.kappa or 0) >= SKEW_EXCUSED_FROM - ROUNDING
    if share > SKEWED_ABOVE + ROUNDING and not excused:
        flags.append(_flag("skewed", f"({share:.0%} {commonest}): it barely tells items apart"))
    if abstention > ABSTAINS_ABOVE + ROUNDING:
        flags.append(
            _flag("abstains", f"({abstention:.0%} of its labels): it often declines to decide")
        )
    if valid is None or valid.accuracy is None:
        return flags
    if valid.quadratic_kappa is not None:
        if valid.quadratic_kappa < ORDERED_ACCURATE_FROM - ROUNDING:
            kappa = valid.quadratic_kappa
            flags.append(
                _flag(
                    "low-accuracy",
                    f"(quadratic kappa {kappa:.2f}): its scores stray from the truth",
                )
            )
    elif valid.accuracy < ACCURATE_FROM - ROUNDING:
        flags.append(
            _flag("low-accuracy", f"({valid.accuracy:.0%} right): it often differs from the truth")
        )
    return flags


def _leaning(votes: dict[str, int], panel: Panel) -> str:
    total = sum(votes.values())
    if not total or panel.positive is None:
        return BALANCED
    positive = votes[panel.positive]
    if positive / total >= LEANS_FROM - ROUNDING:
        return f"LENIENT (over-calls {panel.positive})"
    if (total - positive - votes.get("OUT_OF_SCOPE", 0)) / total >= LEANS_FROM - ROUNDING:
        others = "FP/NI" if panel.labels == CODE_REVIEW_LABELS else f"rarely {panel.positive}"
        return f"STRICT ({others})"
    return BALANCED


def flag_name(code: Code) -> str:
    return code.replace("-", " ").upper()


def _flag(code: Code, evidence: str) -> Finding:
    return Finding(code, f"{flag_name(code)} {evidence}")
