"""A rubric as one thing: its criteria from the worst, and whether the judges tell them apart."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.contest import as_one_system
from judgecheck_core.analysis.estimate import known
from judgecheck_core.analysis.loss import skill
from judgecheck_core.analysis.overall import merit_of
from judgecheck_core.analysis.policies import scorable
from judgecheck_core.analysis.quantities import Quantity
from judgecheck_core.analysis.sections.agreement import headline_alpha, mean_kappas
from judgecheck_core.analysis.sections.decision import decision, plain_rival
from judgecheck_core.analysis.sections.pass_rate import true_pass_rate
from judgecheck_core.analysis.sections.systems import score_intervals
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.model.arrays import Bools, Floats, ratio
from judgecheck_core.model.ratings import NOT_APPLICABLE
from judgecheck_core.model.results import Interval, available
from judgecheck_core.model.steps import counted
from judgecheck_core.stats.significance import Z

_WORST_FIRST = ("do-not-rely", "unknown", "label-more", "use")
# On two labels, that is a balanced accuracy of 80%.
_TRUSTED_FROM = 0.6
# A mean correlation that is so much above the people's is no longer a nuance.
_FAR_MORE, _FEWEST_ANSWERS = 0.25, 20


@dataclass(frozen=True)
class Halo:
    """How far a judge's criteria move together, on the answers that have truth."""

    judged: float
    """The mean correlation between its criteria."""
    true: float
    """The same in the truth."""
    n: int
    """The answers that these are on."""
    found: bool
    """Whether its criteria clearly move together far more than the truth's do."""


def _skill(part: Analysis) -> float | None:
    used = decision(part).candidate
    return skill(part, used.verdicts) if used else None


def standing(part: Analysis) -> str:
    """The decision's action, or with-care for a policy that is only just worth using."""
    action, measured = decision(part).action, _skill(part)
    return "with-care" if action == "use" and (measured or 1) < _TRUSTED_FROM else action


def majority_misleads(part: Analysis) -> bool:
    """Whether the judges are to be used, though their plain vote is not good enough."""
    plain = plain_rival(part) if decision(part).action == "use" else None
    return bool(plain and (skill(part, plain.verdicts) or 0) < _TRUSTED_FROM <= (_skill(part) or 0))


@once
def weakest_first(whole: Analysis) -> tuple[str, ...]:
    def place(name: str) -> tuple[int, float]:
        part = whole.criteria[name]
        strength = _skill(part) or headline_alpha(part).value or 0
        return _WORST_FIRST.index(decision(part).action), strength

    places = {name: place(name) for name in counted(whole.criteria, "Deciding on criterion")}
    return tuple(sorted(places, key=places.__getitem__))


def further_labels(whole: Analysis) -> int:
    """Where labelling has begun: how many more items would settle every criterion."""
    parts = filter(scorable, whole.criteria.values() or [whole])
    return max((decision(each).more_labels or 0 for each in parts), default=0)


def true_level(analysis: Analysis) -> Interval | None:
    """The true pass rate or, on a scale, the true mean score."""
    votes = analysis.view.votes
    if analysis.panel.continuous and votes is None and not analysis.view.mismatched:
        held = available(as_one_system(analysis))
        return score_intervals(held, [0])[0] if held and held.correction else None
    if votes is not None and votes.values is not None and not analysis.view.mismatched:
        return known(analysis, Quantity("mean")) if scorable(analysis) else None
    return None if analysis.view.mismatched else true_pass_rate(analysis)


def judge_strengths(analysis: Analysis, against_truth: bool) -> dict[str, float | None]:
    """Each judge's lead over chance against the truth, or else its mean kappa with the others."""
    judges = analysis.view.voting
    if against_truth:
        return {name: skill(analysis, name) if scorable(analysis) else None for name in judges}
    means = mean_kappas(analysis)
    return {name: means.get(name) for name in judges}


@once
def applicability(analysis: Analysis) -> dict[str, Interval] | None:
    """For each judge, how often it and the truth differ on whether the criterion applies."""
    panel = available(analysis.view.graded)
    if panel is None or panel.truth is None or panel.abstention != NOT_APPLICABLE:
        return None
    code = panel.code(NOT_APPLICABLE)
    if not ((panel.grid == code).any() or (panel.truth.codes == code).any()):
        return None
    found = {n: known(analysis, Quantity("applies otherwise", n)) for n in panel.rater_names}
    return {name: each for name, each in found.items() if each} or None


@once
def halo(whole: Analysis) -> dict[str, Halo] | None:
    """Whether a judge scores the criteria apart, as people do."""
    merits = [each for part in whole.criteria.values() if (each := merit_of(part.view))]
    found = {}
    for judge in dict.fromkeys(n for part in whole.criteria.values() for n in part.view.judges):
        own = [each for each in merits if judge in each.panel.rater_names]
        # The judge and the truth × answers × criteria
        both = np.full((2, len(whole.panel.items), len(own)), np.nan)
        for place, each in enumerate(own):
            columns = each.values[:, [each.panel.rater_names.index(judge), -1]]
            both[:, whole.panel.items.get_indexer(each.panel.items), place] = columns.T
        given = (both[0] >= 0) & (both[1] >= 0)
        rows = given.sum(axis=1) > 1
        if rows.sum() >= _FEWEST_ANSWERS:
            judged, true = (_products(side[rows], given[rows]) for side in both)
            gap, n = judged - true, int(rows.sum())
            far = gap.mean() >= max(_FAR_MORE, (Z + 1) * gap.std() / np.sqrt(n))
            found[judge] = Halo(float(judged.mean()), float(true.mean()), n, bool(far))
    return found or None


def _products(values: Floats, given: Bools) -> Floats:
    """Each answer's part in the mean correlation between the criteria."""
    values = np.where(given, values, 0)
    centred = (values - np.nan_to_num(ratio(values.sum(axis=0), given.sum(axis=0)))) * given
    spread = np.sqrt(ratio((centred**2).sum(axis=0), given.sum(axis=0)))
    scores, counts = np.nan_to_num(ratio(centred, spread)), given.sum(axis=1)
    return np.asarray((scores.sum(axis=1) ** 2 - (scores**2).sum(axis=1)) / counts / (counts - 1))
