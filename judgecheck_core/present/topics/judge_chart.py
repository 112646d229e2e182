"""The one chart that says most about a panel's judges."""

from judgecheck_core.analysis.choice import choice
from judgecheck_core.analysis.estimate import estimate_or_count
from judgecheck_core.analysis.marks import ACCURACY, marks
from judgecheck_core.analysis.quantities import Quantity
from judgecheck_core.analysis.sections.consensus import majority_accuracy
from judgecheck_core.analysis.sections.humans import humans
from judgecheck_core.analysis.sections.pairs import mean_or_none
from judgecheck_core.analysis.sections.scores import scores
from judgecheck_core.analysis.sections.validity import validity_intervals
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Interval, available
from judgecheck_core.present import charts
from judgecheck_core.present.charts import Drawing
from judgecheck_core.present.topics.people import people_chart
from judgecheck_core.present.topics.raters import kappa_with_others
from judgecheck_core.present.topics.scores import mark_misleads, scores_chart, scores_lead

_BEST_SHOWN, _WORST_SHOWN = 8, 4
MOST_SHOWN = _BEST_SHOWN + _WORST_SHOWN


def chart_of_the_judges(analysis: Analysis) -> Drawing | None:
    if scores_lead(analysis) or mark_misleads(analysis):
        return scores_chart(analysis) if available(scores(analysis)) else None
    if bounds := validity_intervals(analysis):
        if (marked := available(marks(analysis))) and marked.measure != ACCURACY:
            errors = {
                name: estimate_or_count(analysis, Quantity("distance", name)) for name in bounds
            }
            median = ("The median", chosen.of_the_vote) if (chosen := choice(analysis)) else None
            return _ranked(
                errors, "Mean distance from the truth", reference=median, low_is_good=True
            )
        vote = majority_accuracy(analysis) if len(bounds) > 1 else None
        accuracies = {name: each.accuracy for name, each in bounds.items()}
        if len(bounds) == 1:
            (each,) = bounds.values()
            rates = {
                "Right": each.accuracy,
                "True passes caught": each.recall,
                "Its passes that are true": each.precision,
            }
            return charts.forest(rates, "Share of the items, with its 95% interval", share=True)
        return _ranked(
            accuracies,
            "Share right, with its 95% interval",
            True,
            ("The majority", vote) if vote else None,
        )
    if available(humans(analysis)):
        return people_chart(analysis)
    kappas = {
        name: Interval(mean_or_none(own.values()), None, None, len(own))
        for name, own in kappa_with_others(analysis).items()
    }
    return _ranked(kappas, "Agreement with the others, where 1 is perfect")


def _ranked(
    figures: dict[str, Interval],
    title: str,
    share: bool = False,
    reference: tuple[str, Interval] | None = None,
    low_is_good: bool = False,
) -> Drawing | None:
    known = (name for name in figures if figures[name].point is not None)
    names = sorted(known, key=lambda name: (figures[name].point or 0) * (1 if low_is_good else -1))
    if len(names) > MOST_SHOWN:
        title += f": the {_BEST_SHOWN} best and {_WORST_SHOWN} worst of {len(names)}"
        names = names[:_BEST_SHOWN] + names[-_WORST_SHOWN:]
    return charts.forest({n: figures[n] for n in names}, title, share, reference) if names else None
