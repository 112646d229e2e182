"""Warnings about scores that are not on one scale, or not on the pass mark's."""

from collections.abc import Iterator

import numpy as np

from judgecheck_core.analysis.sections.scores import misfits, scores
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.view import View
from judgecheck_core.model.codes import Code
from judgecheck_core.model.messages import flag
from judgecheck_core.model.results import Caution, needed

_WIDER, _FEWEST_SCORES = 4, 15
_MARKS = flag("pass_mark", "RATER=MARK")


def scale_cautions(view: View) -> Iterator[Caution]:
    if message := _incomparable(view):
        yield Caution(Code.OWN_SCALES, message)


def mark_cautions(analysis: Analysis, of_rates: tuple[Caution, ...]) -> Iterator[Caution]:
    """With the pass rates' warnings, which cannot tell a poor judge from a poor pass mark."""
    if analysis.view.mismatched:
        yield from (each for each in of_rates if each.code is not Code.WORSE_THAN_CHANCE)
        return
    if not (unfit := misfits(analysis)):
        yield from of_rates
        return
    for name, each in list(unfit.items())[:10]:
        assert each.auc is not None
        said = (
            f"The pass mark does not fit the scale of {name}, whose scores do tell passes from "
            f"fails (AUC {each.auc.point:.2f})."
        )
        if each.threshold is not None:
            said += f" At {each.threshold:.15g} it gets {each.accuracy:.0%} right, held out."
        yield Caution(Code.MARK_DOES_NOT_FIT, said + " See " + _MARKS + ".")
    yield from (each for each in of_rates if each.code is not Code.WORSE_THAN_CHANCE)
    measured = needed(scores(analysis))
    if poor := [n for n, each in measured.items() if each.votes_are_chance and n not in unfit]:
        message = f"No better than chance at telling passes from fails: {', '.join(poor[:10])}."
        yield Caution(Code.WORSE_THAN_CHANCE, message)


def _incomparable(view: View) -> str | None:
    panel = view.panel
    if panel.unmarked:
        return (
            "Each rater's scores are read on a scale of its own. So the agreement figures only "
            "ask whether raters put the same items on top: each is cut to pass half of its items, "
            "or as many as the raters that give labels do. For real votes, give "
            + _MARKS
            + ". If all share one scale, say "
            + flag("scale")
            + " interval."
        )
    if view.mismatched:
        return (
            "The truth is pass or fail and some raters give scores, so figures that count exact "
            "matches, such as accuracy and kappa, do not hold. Those under Scores do. For votes, "
            "give " + _MARKS + "."
        )
    if not panel.continuous:
        return None
    given = (panel.numbers(codes[codes >= 0]) for codes in view.scores.grid.T)
    spreads = [np.ptp(np.percentile(x, [5, 95])) for x in given if len(x) >= _FEWEST_SCORES]
    if (spreads := [each for each in spreads if each]) and max(spreads) > _WIDER * min(spreads):
        return (
            f"One rater's scores spread over {_WIDER} times as widely as another's. If their "
            "scales differ, alpha and the intraclass correlations do not hold: leave out "
            + flag("scale")
            + ", or use "
            + flag("divide")
            + "."
        )
    return None
