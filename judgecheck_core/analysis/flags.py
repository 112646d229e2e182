"""What is wrong with each rater, before any decision is made."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.loss import (
    CHANCE_BELOW,
    POOR_BELOW,
    label_shares,
    label_tally,
    ranked_raters,
    skill,
    watched_labels,
)
from judgecheck_core.analysis.sections.agreement import agreement
from judgecheck_core.analysis.sections.pairs import FEWEST_IN_COMMON, PairKappa, all_pairs, by_rater
from judgecheck_core.analysis.sections.scores import scores
from judgecheck_core.analysis.sections.validity import Validity, kappa_with_truth, validity
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import FEWEST_LABELS, NEARLY_ALL
from judgecheck_core.model.arrays import ROUNDING, Bools, tally
from judgecheck_core.model.codes import Code
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.ratings import NOT_APPLICABLE
from judgecheck_core.model.results import available

_SKEWED_ABOVE = 0.8
_SKEW_EXCUSED_FROM = 0.6
_ABSTAINS_ABOVE = 0.4
_OFTEN_WRONG_BELOW = 0.6
REDUNDANT_FROM = 0.85
# Scores order the items well from this AUC, and from this Spearman correlation.
RANKS_WELL_FROM = {"auc": 0.7, "spearman": POOR_BELOW}


@dataclass(frozen=True)
class Flags:
    findings: tuple[Finding, ...]
    # In a group of redundant raters, the one to keep.
    keeper: str | None

    @property
    def droppable(self) -> bool:
        codes = {each.code for each in self.findings}
        return "no-better-than-chance" in codes or len(codes) > 1


@once
def partners(analysis: Analysis) -> dict[str, dict[str, PairKappa]]:
    view = analysis.view
    assert view.votes is not None
    pairs = (
        agreement(analysis).pairwise_kappa if view.votes is view.scores else all_pairs(view.votes)
    )
    return by_rater(pairs, view.drops_abstentions)


@once
def rater_flags(analysis: Analysis, favourite: str | None = None) -> dict[str, Flags]:
    """The `favourite` is kept before any of its twins."""
    view = analysis.view
    names = sorted(
        view.panel.rater_names, key=lambda n: (-view.coverage[n], view.settings.prices.get(n, 0))
    )
    # Accuracy on hand-picked hard items says little about a rater.
    trusted = (available(validity(analysis)) or {}) if truth_sample(analysis).fair else {}
    ranked = [*filter(None, [favourite]), *(ranked_raters(analysis) if trusted else ()), *names]
    fewest = min(FEWEST_IN_COMMON, len(view.panel.items))
    keepers = _keepers(list(dict.fromkeys(ranked)), partners(analysis), view.answered, fewest)
    found = {}
    for name in view.panel.rater_names:
        flags = _faults(analysis, name, trusted.get(name))
        if (keeper := keepers.get(name, name)) != name:
            kappa = partners(analysis)[name][keeper].kappa
            exact = " on exact matches" * view.votes_are_scores
            flags += (
                flag_of("redundant", f"with {keeper} (kappa {kappa:.2f}{exact}): keep {keeper}"),
            )
        found[name] = Flags(flags, keepers.get(name))
    return found


def _keepers(
    ranked: list[str],
    partners: dict[str, dict[str, PairKappa]],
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
            for other, pair in partners[name].items()
            if pair.n >= fewest
            and _redundant(pair)
            and other not in keepers
            and answered[name] >= NEARLY_ALL * answered[other]
        ]
        if twins and name not in keepers:
            keepers |= dict.fromkeys([name, *twins], name)
    return keepers


def _redundant(pair: PairKappa) -> bool:
    return pair.kappa is not None and pair.kappa >= REDUNDANT_FROM - ROUNDING


def distribution(
    analysis: Analysis, rater: str, rows: Bools | slice = slice(None)
) -> dict[str, int]:
    """How often the rater gave each label, abstentions too."""
    panel = analysis.view.ballots
    assert panel is not None
    codes = panel.grid[rows, panel.rater_names.index(rater)]
    counts = tally(codes, len(panel.labels))
    return dict(zip(panel.labels, counts.tolist(), strict=True))


def _faults(analysis: Analysis, rater: str, valid: Validity | None) -> tuple[Finding, ...]:
    given = distribution(analysis, rater)
    total, commonest = max(sum(given.values()), 1), max(given, key=given.__getitem__, default="")
    share, flags = given.get(commonest, 0) / total, []
    by_class = truth_sample(analysis).kind == "by-class" and rater in (
        available(validity(analysis)) or ()
    )
    telling = by_class and (skill(analysis, rater) or 0) >= POOR_BELOW
    if (
        share > _SKEWED_ABOVE + ROUNDING
        and not telling
        and not (valid and _skew_fits(analysis, valid, commonest, share))
    ):
        flags.append(flag_of("skewed", f"({share:.0%} {commonest}): it barely tells items apart"))
    abstention = analysis.view.voters.abstention
    declined = given.get(abstention or "", 0) / total * (abstention != NOT_APPLICABLE)
    abstains = [flag_of("abstains", f"({declined:.0%} of its labels): it often declines to decide")]
    abstains *= declined > _ABSTAINS_ABOVE + ROUNDING
    flags += abstains + (list(_against_truth(analysis, rater, valid)) if valid else [])
    if (
        any(each.code != "abstains" for each in flags)
        and valid
        and (moved := _mark_flag(analysis, rater))
    ):
        return (*abstains, moved)
    return tuple(flags)


def _skew_fits(analysis: Analysis, valid: Validity, label: str, share: float) -> bool:
    """Whether it gives the other labels at least half as often as the truth does."""
    true = label_shares(analysis)[analysis.view.voters.labels.index(label)]
    return bool(2 * (1 - share) >= 1 - true) or (valid.kappa or 0) >= _SKEW_EXCUSED_FROM - ROUNDING


def _against_truth(analysis: Analysis, rater: str, valid: Validity) -> Iterator[Finding]:
    if valid.accuracy is None:
        return
    scaled, beyond_chance = analysis.view.voters.scaled, skill(analysis, rater)
    kappa = valid.quadratic_kappa if scaled else valid.kappa
    if scaled and kappa is not None:
        if kappa < POOR_BELOW - ROUNDING:
            yield flag_of(
                "low-accuracy", f"(quadratic kappa {kappa:.2f}): its scores stray from the truth"
            )
    elif _blind(analysis, beyond_chance) and valid.accuracy >= _OFTEN_WRONG_BELOW - ROUNDING:
        said = (
            f"(balanced accuracy {(1 + (beyond_chance or 0)) / 2:.0%}): it misses most of the "
            "rarer label"
        )
        yield flag_of("low-accuracy", said)
    elif valid.accuracy < _OFTEN_WRONG_BELOW - ROUNDING and not (
        watched_labels(analysis) and (1 + (beyond_chance or 0)) / 2 >= _OFTEN_WRONG_BELOW
    ):
        yield flag_of(
            "low-accuracy", f"({valid.accuracy:.0%} right): it often differs from the truth"
        )
    if (
        kappa is None
        or beyond_chance is None
        or analysis.view.mismatched
        or max(kappa, beyond_chance) >= CHANCE_BELOW
    ):
        return
    if (high := kappa_with_truth(analysis, rater).high) is not None and high < CHANCE_BELOW:
        how = "its labels say nothing of the truth"
        if high < 0:
            how = "it goes against the truth, so its scale may be backwards"
        yield flag_of("no-better-than-chance", f"(kappa {kappa:z.2f}): {how}")


def _blind(analysis: Analysis, beyond_chance: float | None) -> bool:
    """Whether it is often wrong by balanced accuracy, on two labels with enough truth."""
    if beyond_chance is None or not watched_labels(analysis):
        return False
    enough = np.sort(label_tally(analysis))[-2] >= FEWEST_LABELS
    return bool(enough and (1 + beyond_chance) / 2 < _OFTEN_WRONG_BELOW - ROUNDING)


def _mark_flag(analysis: Analysis, rater: str) -> Finding | None:
    """A judge whose scores put the items in the right order has only its level wrong."""
    own = (available(scores(analysis)) or {}).get(rater)
    if own is None or analysis.view.mismatched:
        return None
    measure, ranking = ("auc", own.auc) if own.auc else ("spearman", own.spearman)
    if (ranking.point or 0) < RANKS_WELL_FROM[measure] or (ranking.low or 0) <= 0.5 * bool(own.auc):
        return None
    if own.auc:
        said = f"(AUC {ranking.point:.2f}): it ranks the items well, so move its pass mark to"
        return (
            None
            if own.threshold is None
            else flag_of("misplaced-mark", f"{said} {own.threshold:.15g}")
        )
    return flag_of(
        "low-accuracy",
        f"(Spearman {ranking.point:.2f}): it ranks the items well but scores them too high or too "
        "low, so give it a pass mark of its own",
    )


def flag_name(code: Code) -> str:
    return code.replace("-", " ").upper()


def flag_of(code: Code, evidence: str) -> Finding:
    return Finding(code, f"{flag_name(code)} {evidence}")
