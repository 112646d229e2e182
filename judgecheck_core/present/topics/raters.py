"""Which raters to keep, and how each does against the truth."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from judgecheck_core.analysis.flags import flag_name
from judgecheck_core.analysis.loss import both_mistakes, ranked_raters
from judgecheck_core.analysis.policies import scorable
from judgecheck_core.analysis.sections.agreement import mean_kappas
from judgecheck_core.analysis.sections.decision import decision
from judgecheck_core.analysis.sections.scores import misfits
from judgecheck_core.analysis.sections.triage import BALANCED, Recommendation, Triage, triage
from judgecheck_core.analysis.sections.validity import validity, validity_intervals
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.results import Interval, Unavailable, available, needed
from judgecheck_core.present.blocks import Block, Topic, tables_of
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.names import MOST_RATERS
from judgecheck_core.present.charts.rows import forest, label_mix, mistakes
from judgecheck_core.present.formats import UNDEFINED, listed, needs, span, table
from judgecheck_core.present.topics.policy import policy_name, words

_URGENCY = (Recommendation.DROP, Recommendation.REVIEW, None, Recommendation.KEEP)


def worst_first(analysis: Analysis) -> dict[str, Triage]:
    """By what needs action. Among equals, a fault comes before mere redundancy."""
    ranked = ranked_raters(analysis) if available(validity(analysis)) else ()
    places = {name: place for place, name in enumerate(ranked)}

    def urgency(each: Triage) -> tuple[float, ...]:
        faults = sum(flag.code != "redundant" for flag in each.findings)
        return _URGENCY.index(each.recommendation), -faults, -places.get(each.rater, 0)

    return {each.rater: each for each in sorted(needed(triage(analysis)).values(), key=urgency)}


def accuracy_name(*analyses: Analysis) -> str:
    return "Exact match" if any(each.view.votes_are_scores for each in analyses) else "Accuracy"


def raters_sentence(analysis: Analysis, most: int | None = None) -> str:
    triaged = triage(analysis)
    if isinstance(triaged, Unavailable):
        return needs(triaged)
    own = analysis.view.voting
    ranked = {name: each for name, each in worst_first(analysis).items() if name in own}
    drop = [name for name, each in ranked.items() if each.recommendation is Recommendation.DROP]
    review = [
        name
        for name, each in ranked.items()
        if each.recommendation is Recommendation.REVIEW
        and {flag.code for flag in each.findings} != {"redundant"}
    ]
    said = [f"Drop or down-weight {listed(drop)}."] if drop else []
    said += [f"Take a closer look at {listed(review)}."] if review else []
    said += _of_groups(ranked, drop)
    if analysis.view.mismatched:
        return "Set pass marks first: until then, scores are held against labels as they stand."
    if unfit := misfits(analysis):
        said.insert(0, f"The pass mark does not fit {listed(unfit)}: fix that before any advice.")
    unchecked = isinstance(validity(analysis), Unavailable) or not truth_sample(analysis).fair
    clean = f"No {'judge' if analysis.view.judges else 'rater'} needs action."
    caveat = ["Without a fair sample of truth, accuracy is not checked."] if unchecked else []
    decided = decision(analysis)
    used = (
        [f"Use {policy_name(decided.policy)}."]
        if decided.action == "use" and len(own) > 1 and not most
        else []
    )
    return " ".join([*used, *(said[:most] or [clean] * (not used)), *caveat])


def _of_groups(ranked: dict[str, Triage], dropped: list[str]) -> list[str]:
    copies: dict[str, list[str]] = {}
    for name, each in ranked.items():
        if each.keeper not in (None, name) and name not in dropped:
            copies.setdefault(str(each.keeper), []).append(name)
    if len(copies) > 2:
        return [f"{sum(map(len, copies.values()))} raters nearly repeat another, and can go."]
    return [
        f"Keep {keeper} in the place of {listed(own)}, which nearly "
        f"repeat{'s' * (len(own) == 1)} it."
        for keeper, own in copies.items()
    ]


def triage_table(analysis: Analysis) -> pd.DataFrame:
    valid, others = available(validity(analysis)) or {}, mean_kappas(analysis)
    accuracy = accuracy_name(analysis)
    rows = [
        {
            "Rater": name,
            "Advice": each.recommendation or "no labels",
            "Decision": each.place,
            "Flags": "; ".join(_brief(each, flag) for flag in each.findings),
            **_mistake_cells(analysis, name),
            accuracy: own and own.accuracy,
            "Kappa, truth": own
            and (own.kappa if own.quadratic_kappa is None else own.quadratic_kappa),
            "Kappa, others": others.get(name),
            "Coverage": each.coverage,
            "Leaning": "" if each.split_leaning == BALANCED else each.split_leaning.split()[0],
        }
        for name, each in worst_first(analysis).items()
        for own in [valid.get(name)]
    ]
    return table(rows, [accuracy, "Coverage", "Missed", "Wrongly flagged"])


def _mistake_cells(analysis: Analysis, rater: str) -> dict[str, float | None]:
    graded = scorable(analysis) and rater in analysis.view.voters.rater_names
    missed, wrongly = (graded and both_mistakes(analysis, rater)) or (None, None)
    return {
        "Missed": missed.point if missed else None,
        "Wrongly flagged": wrongly.point if wrongly else None,
    }


def _brief(triaged: Triage, flag: Finding) -> str:
    """The table has the figures, but not the keeper's name."""
    return flag_name(flag.code) + f" with {triaged.keeper}" * (flag.code == "redundant")


def validity_title(analysis: Analysis) -> str:
    positive = analysis.view.votes and analysis.view.voters.positive
    return "Against the truth" + f", with recall and precision of “{positive}”" * bool(positive)


def validity_table(analysis: Analysis, intervals: bool = True) -> pd.DataFrame:
    measured = needed(validity(analysis))
    differs = any(each.called_on_decided != each.called for each in measured.values())
    rows, accuracy = [], accuracy_name(analysis)
    for name, each in measured.items():
        bounds = validity_intervals(analysis)[name] if intervals else None
        rows.append(
            {
                "Rater": name,
                "Items": each.n,
                accuracy: each.accuracy,
                f"{accuracy}, 95%": span(bounds.accuracy, True) if bounds else UNDEFINED,
                "Coverage": each.coverage,
                "Recall": each.recall,
                "Recall, 95%": span(bounds.recall, True) if bounds else UNDEFINED,
                "Precision": each.precision,
                "Precision, 95%": span(bounds.precision, True) if bounds else UNDEFINED,
                "On decided": each.precision_on_decided if differs else None,
                "Specificity": each.specificity,
                "F1": each.f1,
                "Quadratic kappa": each.quadratic_kappa,
            }
        )
    return table(rows, [accuracy, "Coverage", "Recall", "Precision", "On decided", "Specificity"])


def _by_accuracy(analysis: Analysis) -> dict[str, Interval]:
    """The rows of both charts: every rater, the least loss first."""
    unknown = dict.fromkeys(available(triage(analysis)) or (), Interval(None, None, None, 0))
    bounds = unknown | {name: each.accuracy for name, each in validity_intervals(analysis).items()}
    return {name: bounds[name] for name in (*ranked_raters(analysis), *bounds)}


def accuracy_chart(analysis: Analysis) -> Chart | None:
    if not needed(validity(analysis)):
        return None
    title = f"{accuracy_name(analysis)}, with its 95% interval"
    return forest(_by_accuracy(analysis), title, share=True)


def standing_chart(analysis: Analysis) -> Chart | None:
    """Both kinds of mistake where there are two labels, since accuracy hides the rarer one."""
    few = scorable(analysis) and len(names := ranked_raters(analysis)) <= MOST_RATERS
    both = {
        name: pair
        for name in (names if few else ())
        if (pair := both_mistakes(analysis, name, True))
    }
    if few and len(both) == len(names) and (said := words(analysis)):
        return mistakes(both, (said.missed, said.wrongly), "Lower is better", "bottom")
    return accuracy_chart(analysis)


def label_chart(analysis: Analysis) -> Chart:
    given = {name: each.distribution for name, each in needed(triage(analysis)).items()}
    ranked = _by_accuracy(analysis) if available(validity(analysis)) else {}
    accuracy = {name: each.point for name, each in ranked.items()}
    return label_mix(given, analysis.settings.ordered, accuracy or None)


def _blocks(analysis: Analysis, intervals: bool) -> Iterator[Block]:
    against_truth = partial(validity_table, intervals=intervals)
    frames = tables_of(analysis, {"": triage_table, validity_title(analysis): against_truth})
    yield Block("Raters", raters_sentence(analysis), (), frames, partial(accuracy_chart, analysis))


TOPIC = Topic(
    _blocks,
    tables={"raters": triage_table, "validity": validity_table},
    charts={"accuracy": accuracy_chart, "labels": label_chart},
)
