"""Warnings about scores that are not on one scale, or not on the pass mark's."""

from collections.abc import Iterator

import numpy as np

from judgecheck_core.analysis.sections.scores import misfits
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.view import View
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.messages import first_few, flag
from judgecheck_core.model.panel import Panel

_WIDER, _FEWEST_SCORES = 4, 15
_FEWEST_TRUE, _SIZEABLE = 5, 0.1
_MARKS = flag("pass_mark", "RATER=MARK")


def scale_warnings(view: View) -> Iterator[Finding]:
    if view.panel.unmarked:
        yield Finding(
            "own-scales",
            "Each rater's scores are read on a scale of its own. So the agreement figures only "
            "ask whether raters put the same items on top: each is cut to pass half of its items, "
            "or as many as the raters that give labels do.",
            f"For real votes, give {_MARKS}. If all share one scale, say {flag('scale')} interval.",
        )
    elif view.mismatched:
        yield Finding(
            "own-scales",
            "The truth is pass or fail and some raters give scores, so figures that count exact "
            "matches, such as accuracy and kappa, do not hold. Those under Scores do.",
            f"For votes, give {_MARKS}.",
        )
    elif view.panel.continuous and _spreads_differ(view.scores):
        yield Finding(
            "own-scales",
            f"One rater's scores spread over {_WIDER} times as widely as another's. If their "
            "scales differ, alpha and the intraclass correlations do not hold.",
            f"Say {flag('scale')} nominal, or use {flag('divide')}.",
        )


def mark_warnings(analysis: Analysis) -> Iterator[Finding]:
    for name, each in [] if analysis.view.mismatched else list(misfits(analysis).items())[:10]:
        assert each.auc is not None
        said = (
            f"The pass mark does not fit the scale of {name}, whose scores do tell passes from "
            f"fails (AUC {each.auc.point:.2f})."
        )
        if each.threshold is not None:
            said += f" At {each.threshold:.15g} it gets {each.accuracy:.0%} right, held out."
        yield Finding("mark-does-not-fit", said, f"See {_MARKS}.", subject=name)


def _spreads_differ(panel: Panel) -> bool:
    given = (panel.numbers(codes[codes >= 0]) for codes in panel.grid.T)
    spreads = [np.ptp(np.percentile(x, [5, 95])) for x in given if len(x) >= _FEWEST_SCORES]
    spreads = [each for each in spreads if each]
    return bool(spreads and max(spreads) > _WIDER * min(spreads))


def points_never_given(view: View) -> Iterator[Finding]:
    """A judge that never gives a point of the scale is wrong wherever that point is right."""
    panel = view.scores
    if panel.truth is None or not panel.scaled or panel.continuous or panel.crowd:
        return
    true = np.bincount(panel.truth.codes[panel.truth.codes >= 0], minlength=len(panel.labels))
    common = np.flatnonzero((true >= _FEWEST_TRUE) & (true >= _SIZEABLE * true.sum()))
    given = {
        name: set(np.unique(codes).tolist())
        for name, codes in zip(panel.rater_names, panel.grid.T, strict=True)
        if name in view.judges and np.count_nonzero(codes >= 0) >= _FEWEST_SCORES
    }
    for code in common.tolist():
        if never := [name for name, own in given.items() if code not in own]:
            yield Finding(
                "point-never-given",
                f"{first_few(never)} never give{'s' * (len(never) == 1)} {panel.labels[code]}, "
                f"which is the truth on {true[code] / true.sum():.0%} of the labelled items.",
                "Check that the prompt offers that score, and says when to give it.",
                subject=panel.labels[code],
            )
