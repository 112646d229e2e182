"""The one chart that says most about a panel's judges."""

from collections.abc import Sequence

from judgecheck_core.analysis.loss import both_mistakes
from judgecheck_core.analysis.policies import Candidate
from judgecheck_core.analysis.sections.agreement import mean_kappas
from judgecheck_core.analysis.sections.decision import decision, option, plain_rival, rivals, rule
from judgecheck_core.analysis.sections.humans import humans
from judgecheck_core.analysis.sections.scores import scores
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.results import Interval, available
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.rows import forest, mistakes
from judgecheck_core.present.topics.people import people_chart
from judgecheck_core.present.topics.policy import short_policy_name, words
from judgecheck_core.present.topics.scores import scores_chart

_BEST_SHOWN, _WORST_SHOWN = 8, 4
MOST_SHOWN = _BEST_SHOWN + _WORST_SHOWN


def chart_of_the_judges(analysis: Analysis) -> Chart | None:
    decided = decision(analysis)
    if decided.basis in ("scores", "pass-mark"):
        return scores_chart(analysis) if available(scores(analysis)) else None
    if decided.candidate:
        others = [each for each in rivals(analysis) if each.policy.kind == "judge"]
        plain = filter(None, [plain_rival(analysis)])
        return policies_chart(analysis, [decided.candidate, *plain, *others[: MOST_SHOWN - 2]])
    if available(humans(analysis)):
        return people_chart(analysis)
    kappas = {n: each for n, each in mean_kappas(analysis).items() if each is not None}
    names, title = (
        sorted(kappas, key=lambda n: -kappas[n]),
        "Agreement with the others, where 1 is perfect",
    )
    if len(names) > MOST_SHOWN:
        title += f": the {_BEST_SHOWN} best and {_WORST_SHOWN} worst of {len(names)}"
        names = names[:_BEST_SHOWN] + names[-_WORST_SHOWN:]
    return (
        forest(
            {n: Interval(kappas[n], None, None, len(analysis.panel.items)) for n in names}, title
        )
        if names
        else None
    )


def policies_chart(analysis: Analysis, tried: Sequence[Candidate]) -> Chart | None:
    """Both kinds of mistake where there are two labels, and otherwise one figure for each."""
    decided = decision(analysis)
    named = {
        short_policy_name(rule(analysis, each))
        + " (use)" * (each is decided.candidate and decided.action == "use"): each
        for each in tried
    }
    shown, judges = sum(each.policy.kind == "judge" for each in tried), len(analysis.view.voting)
    part = f". The best {shown} of {judges} judges" * (1 < shown < judges)
    both = {
        n: pair
        for n, each in named.items()
        if (pair := both_mistakes(analysis, each.verdicts, True))
    }
    if both and (said := words(analysis)):
        return mistakes(
            both, (said.missed, said.wrongly), f"Lower is better; with 95% intervals{part}"
        )
    rows = {
        n: decided if each is decided.candidate else option(analysis, each)
        for n, each in named.items()
    }
    scaled = analysis.view.voters.scaled
    figures = {
        n: own
        for n, each in rows.items()
        if (own := each.loss if scaled else each.balanced_accuracy)
    }
    title = (
        "Distance from the truth, weighed (lower is better)"
        if scaled
        else "Share right, with every label counted alike"
    )
    if analysis.view.meaning.interchangeable and decided.accuracy:
        figures, title = (
            {n: each.accuracy for n, each in rows.items() if each.accuracy},
            "Share right",
        )
    return forest(figures, title + part, not scaled) if figures else None
