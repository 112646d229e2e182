"""Numbers as scores: the scale that they are taken to be on, and the points that nobody gave."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from judgecheck_core.model.panel import Panel
from judgecheck_core.model.settings import Level, Settings
from judgecheck_core.readers.assembly.labels import LabelSet, are_measurements
from judgecheck_core.readers.assembly.scales import has_verdicts, usual_top
from judgecheck_core.readers.spelling import label_key, number

# A longer scale is seldom used point by point.
_HIGHEST_POINT = 10


def assumed_scale(
    written: LabelSet, rows: pd.DataFrame, truth: pd.DataFrame, settings: Settings
) -> Level | None:
    """None where the user has said how to read the scores, or where they share no scale."""
    if settings.scale or settings.threshold is not None or settings.pass_mark:
        return None
    declared = [each for each in settings.labels if each != settings.abstain]
    stated = {number(label_key(each)) for each in declared}
    if None in stated or len(stated) < len(declared):
        return None
    points = {each for each in stated if each is not None} or set(written.scores.values())
    worded = any(code >= 0 and each not in written.scores for each, code in written.codes.items())
    if not declared and (worded or (has_verdicts(written, truth) and not points <= {0, 1, 2})):
        return None
    if all(each.is_integer() for each in points) and not are_measurements(points):
        # Two points with another between them, such as 1 and 3, are part of a longer scale.
        apart = min(points) > 0 and min(points) + 1 < max(points) <= _HIGHEST_POINT
        return "ordinal" if len(points) > 2 or (apart and not declared) else None
    return "interval" if len(points) > 2 and _share_a_range(written, rows, truth) else None


def _share_a_range(written: LabelSet, rows: pd.DataFrame, truth: pd.DataFrame) -> bool:
    scores = rows["label"].map(written.scores).astype(float)
    highest = [*scores.groupby(rows["rater"]).max(), truth["label"].map(written.scores).max()]
    tops = {usual_top(each) for each in highest if pd.notna(each)}
    return len(tops) == 1 and np.inf not in tops and min(written.scores.values()) >= 0


def on_whole_scales(panels: Mapping[str, Panel]) -> dict[str, Panel]:
    """The label set is the scale's, so a person can give a score that no judge gave.

    Where the raters leave gaps, they may leave out the top too, which another criterion shows.
    """
    spans = {name: span for name, each in panels.items() if (span := _span(each))}
    filled = dict(panels)
    for name, (low, high) in spans.items():
        panel, alike = panels[name], (low, usual_top(high))
        given = np.unique(panel.numbers(np.unique(panel.grid)))
        if (np.diff(given) > 1).any():
            high = max(top for bottom, top in spans.values() if (bottom, usual_top(top)) == alike)
        if high - low + 1 > len(panel.labels) - (panel.abstention is not None):
            filled[name] = panel.on_points(low, high)
    return filled


def _span(panel: Panel) -> tuple[int, int] | None:
    points = [each for each in panel.labels if each != panel.abstention]
    if panel.values is None or panel.settings.labels or not all(map(str.isdecimal, points)):
        return None
    scores = list(map(int, points))
    return (min(*scores, 1), max(scores)) if 2 < max(scores, default=0) <= _HIGHEST_POINT else None
