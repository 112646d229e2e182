"""The verdict on one judge that has truth, and no panel around it."""

from judgecheck_core.analysis.marks import ACCURACY, marks
from judgecheck_core.analysis.sections.pass_rate import pass_rates, true_pass_rate
from judgecheck_core.analysis.sections.validity import validity, validity_intervals
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.analysis.view import NEARLY_ALL
from judgecheck_core.model.results import Unavailable, needed
from judgecheck_core.present.blocks import Tone
from judgecheck_core.present.formats import number, percent, span
from judgecheck_core.present.topics.best_rater import spot_sentences

# Reading aids, in line with the bands of kappa. No gate uses them.
ACCURATE_FROM, GOOD_FROM, POOR_BELOW = 0.8, 0.6, 0.4
_FEWEST_FOR_A_VERDICT, _FEWEST_TO_BE_SURE = 5, 30
_MOST_LABELS_NAMED = 3


def lone_judge(analysis: Analysis) -> str | None:
    """Its name, where there is one judge with fair truth on enough items."""
    names = analysis.view.panel.rater_names
    enough = len(names) == 1 and truth_sample(analysis).n >= _FEWEST_FOR_A_VERDICT
    usable = enough and not isinstance(marks(analysis), Unavailable)
    return names[0] if usable else None


def judge_headline(analysis: Analysis, name: str) -> tuple[Tone, str]:
    """Kappa counts too, since a judge that always gives the commonest label is often right."""
    valid = needed(validity(analysis))[name]
    kappa, accuracy, sure = valid.kappa or 0, valid.accuracy or 0, valid.n >= _FEWEST_TO_BE_SURE
    said = f"it is right on {percent(accuracy)} of items"
    view, scaled = analysis.view, needed(marks(analysis)).measure != ACCURACY
    if scaled:
        kappa = valid.quadratic_kappa or 0
        said = f"its scores follow the truth with a kappa of {number(kappa)}, where 1 is perfect"
    if not truth_sample(analysis).fair:
        return "mixed", f"Label a random sample first: the truth for {name} is not a fair one."
    if view.answered[name] < NEARLY_ALL:
        said = (
            f"it answers only {percent(view.answered[name])} of the items, and on those "
            + said.removesuffix(" of items")
        )
        kappa = min(kappa, POOR_BELOW)
    if not scaled and accuracy < ACCURATE_FROM:
        kappa = min(kappa, POOR_BELOW)
    elif not scaled and kappa < POOR_BELOW:
        totals = [sum(given.values()) for given in valid.confusion.values()]
        return (
            "mixed",
            f"Use {name} with care: {said}, but always giving the commonest label would be "
            f"right on {percent(max(totals) / sum(totals))}.",
        )
    elif not scaled:
        sure &= (validity_intervals(analysis)[name].accuracy.low or 0) >= ACCURATE_FROM
    if kappa < POOR_BELOW:
        return "bad", f"Do not rely on {name}: {said}."
    if kappa >= GOOD_FROM and sure:
        return "good", f"{name} can be trusted on items like these: {said}."
    return "mixed", f"Use {name} with care: {said}" + (
        "." if kappa < GOOD_FROM else ", but more labels could show less."
    )


def judge_findings(analysis: Analysis, name: str) -> list[str]:
    valid, panel = needed(validity(analysis))[name], needed(marks(analysis)).panel
    said = []
    if not truth_sample(analysis).fair_within_labels:
        return []
    if valid.recall is not None:
        said.append(
            f"It misses {percent(1 - valid.recall)} of the items whose truth is “{panel.positive}”."
        )
    if valid.specificity is not None:
        said.append(
            f"It wrongly says “{panel.positive}” on {percent(1 - valid.specificity)} of the others."
        )
    if (true := true_pass_rate(analysis)) and true.point is not None:
        judged = needed(pass_rates(analysis)).raters[name].judged
        said.append(
            f"It passes {percent(judged)} of the items, and the true pass rate is about "
            f"{percent(true.point)} ({span(true, share=True)})."
        )
    if panel.positive is None and len(panel.labels) <= _MOST_LABELS_NAMED:
        said += [
            f"It misses {percent(1 - given[label] / total)} of the items whose truth is “{label}”."
            for label, given in valid.confusion.items()
            if (total := sum(given.values()))
        ]
    return said + spot_sentences(analysis, 1)
