"""Flags and a recommendation for each rater."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.sections.pairs import (
    FEWEST_IN_COMMON,
    PairKappa,
    by_rater,
    mean_or_none,
)
from judgecheck_core.analysis.sections.validity import Validity
from judgecheck_core.analysis.view import View
from judgecheck_core.model.arrays import ROUNDING, Ints
from judgecheck_core.model.panel import CODE_REVIEW_LABELS, Panel
from judgecheck_core.stats.consensus import SPLIT

SKEWED_ABOVE = 0.8
SKEW_EXCUSED_FROM = 0.6
ABSTAINS_ABOVE = 0.4
ACCURATE_FROM = 0.6
ORDERED_ACCURATE_FROM = 0.4
REDUNDANT_FROM = 0.85
LEANS_FROM = 0.7
RECOMMENDATIONS = KEEP, REVIEW, DROP = ("KEEP", "REVIEW", "DROP / DOWN-WEIGHT")


@dataclass(frozen=True)
class Triage:
    rater: str
    labeled: int
    coverage: float
    distribution: dict[str, int]
    abstention: float | None
    agreement_with_truth: float | None
    mean_redundancy: float | None
    max_redundancy: float | None
    max_redundancy_with: str | None
    flags: tuple[str, ...]
    recommendation: str | None
    split_leaning: str
    split_votes: dict[str, int]
    reason: str | None = None


def triage(
    view: View, pairs: tuple[PairKappa, ...], validity: dict[str, Validity]
) -> dict[str, Triage]:
    panel = view.as_votes(view.panel)
    assert panel is not None
    partners = by_rater(pairs, FEWEST_IN_COMMON if view.drops_abstentions else 1)
    split = view.consensus[0] == SPLIT
    # Accuracy on hand-picked hard items says little about a rater.
    trusted = validity if view.representative else {}
    found = {}
    for name, codes in zip(panel.rater_names, panel.grid.T, strict=True):
        given, on_split = _distribution(codes, panel), _distribution(codes[split], panel)
        labeled = sum(given.values())
        abstention = given.get(panel.abstention or "", 0) / labeled if labeled else None
        kappas = {other: p.kappa for other, p in partners[name] if p.kappa is not None}
        nearest = max(kappas, key=kappas.__getitem__, default=None)
        flags = _quality_flags(given, abstention or 0, trusted.get(name))
        fewest = min(FEWEST_IN_COMMON, len(panel.items))
        if twins := [o for o, p in partners[name] if p.n >= fewest and _redundant(p)]:
            twin = max(twins, key=kappas.__getitem__)
            keep = min((name, twin), key=lambda each: _preference(each, view, trusted))
            flags.append(f"REDUNDANT with {twin} (kappa {kappas[twin]:.2f}): keep {keep}")
        accuracy = validity[name].accuracy if name in validity else None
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
            flags=tuple(flags),
            recommendation=RECOMMENDATIONS[min(len(flags), 2)] if labeled else None,
            split_leaning=_leaning(on_split, panel),
            split_votes=on_split,
            reason=reason if labeled else "the rater gave no labels",
        )
    return found


def _distribution(codes: Ints, panel: Panel) -> dict[str, int]:
    counts = np.bincount(codes[codes >= 0], minlength=len(panel.labels))
    return dict(zip(panel.labels, counts.tolist(), strict=True))


def _redundant(pair: PairKappa) -> bool:
    return pair.kappa is not None and pair.kappa >= REDUNDANT_FROM - ROUNDING


def _preference(name: str, view: View, validity: dict[str, Validity]) -> tuple[float | str, ...]:
    accuracy = validity[name].accuracy if name in validity else None
    return -(accuracy or 0), -view.coverage[name], view.settings.prices.get(name, 0), name


def _quality_flags(given: dict[str, int], abstention: float, valid: Validity | None) -> list[str]:
    flags = []
    commonest = max(given, key=given.__getitem__, default="")
    share = given.get(commonest, 0) / max(sum(given.values()), 1)
    excused = valid is not None and (valid.kappa or 0) >= SKEW_EXCUSED_FROM - ROUNDING
    if share > SKEWED_ABOVE + ROUNDING and not excused:
        flags.append(f"SKEWED ({share:.0%} {commonest}): it barely tells items apart")
    if abstention > ABSTAINS_ABOVE + ROUNDING:
        flags.append(f"ABSTAINS ({abstention:.0%} of its labels): it often declines to decide")
    if valid is None or valid.accuracy is None:
        return flags
    if valid.quadratic_kappa is not None:
        if valid.quadratic_kappa < ORDERED_ACCURATE_FROM - ROUNDING:
            kappa = valid.quadratic_kappa
            flags.append(
                f"LOW ACCURACY (quadratic kappa {kappa:.2f}): its scores stray from the truth"
            )
    elif valid.accuracy < ACCURATE_FROM - ROUNDING:
        flags.append(f"LOW ACCURACY ({valid.accuracy:.0%} right): it often differs from the truth")
    return flags


def _leaning(votes: dict[str, int], panel: Panel) -> str:
    total = sum(votes.values())
    if not total or panel.positive is None:
        return "balanced"
    positive = votes[panel.positive]
    if positive / total >= LEANS_FROM - ROUNDING:
        return f"LENIENT (over-calls {panel.positive})"
    if (total - positive - votes.get("OUT_OF_SCOPE", 0)) / total >= LEANS_FROM - ROUNDING:
        others = "FP/NI" if panel.labels == CODE_REVIEW_LABELS else f"rarely {panel.positive}"
        return f"STRICT ({others})"
    return "balanced"
