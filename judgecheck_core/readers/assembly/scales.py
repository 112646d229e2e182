"""Scores as they were written, for raters that need not share a scale."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import MISSING, Floats, Ints, are_verdicts
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import THRESHOLD_LABELS, Truth
from judgecheck_core.model.settings import Settings
from judgecheck_core.model.verdict_words import PASSES
from judgecheck_core.readers.assembly.labels import LabelSet, are_measurements
from judgecheck_core.readers.spelling import NO_VERDICT, label_key, number, spelt_ids

# Fewer numbers than this, beside a truth of 0 and 1, are as likely to name classes.
FEWEST_POINTS = 4
_USUAL_TOPS = np.array([1, 5, 10, 100, np.inf])


def as_written(
    said: Mapping[str, str], rows: pd.DataFrame, truth: pd.DataFrame, settings: Settings
) -> LabelSet | None:
    """Fail, pass and then every number. None unless each rater keeps to numbers or to verdicts."""
    keys = {each: label_key(meaning) for each, meaning in said.items()}
    keys |= {each: "" for each, key in keys.items() if key == label_key(settings.abstain or "")}
    scores = {each: n for each, key in keys.items() if (n := number(key)) is not None}
    words = {
        each: key for each, key in keys.items() if each not in scores and key not in NO_VERDICT
    }
    meanings = PASSES
    if positive := label_key(settings.positive_label or ""):
        if positive in words.values() and len(set(words.values())) <= 2:
            meanings = {key: THRESHOLD_LABELS[key == positive] for key in words.values()}
        # Whichever label is positive, a high score must stand for it.
        if meanings.get(positive) != "pass" or PASSES.get(positive) == "fail":
            return None
    if not scores or not set(words.values()) <= meanings.keys():
        return None
    if words:
        graded = [each for each, score in scores.items() if score not in (0, 1)]
        for side in (rows, truth.assign(rater=0)):
            speaking = side.loc[side["label"].isin(words), "rater"]
            if side.loc[side["label"].isin(graded), "rater"].isin(speaking.unique()).any():
                return None
    points = sorted(set(scores.values()))
    places = {point: place for place, point in enumerate(points, len(THRESHOLD_LABELS))}
    codes = dict.fromkeys(said, MISSING) | {each: places[n] for each, n in scores.items()}
    codes |= {each: THRESHOLD_LABELS.index(meanings[key]) for each, key in words.items()}
    labels = (*THRESHOLD_LABELS, *(f"{point:.15g}" for point in points))
    settings = replace(settings, scale=settings.scale and "nominal")
    return LabelSet(labels, codes, np.array([0.0, 1, *points]), True, None, None, scores, settings)


def evidently_scores(written: LabelSet, truth: pd.DataFrame, settings: Settings) -> bool:
    """Whether labels that fit no one label set are scores, and not a wrongly chosen column."""
    points = set(written.scores.values())
    if settings.ordered:
        return len(points) > 2 and any(code in (0, 1) for code in written.codes.values())
    if are_measurements(points):
        return len(truth) > 0 or not all(point.is_integer() for point in points)
    return len(points) > 2 and has_verdicts(written, truth)


def has_verdicts(written: LabelSet, truth: pd.DataFrame) -> bool:
    assert written.values is not None
    codes = [code for each in truth["label"].unique() if (code := written.codes[each]) >= 0]
    return bool(codes) and are_verdicts(written.values[codes])


def with_scores(panel: Panel, written: LabelSet, rows: pd.DataFrame, truth: pd.DataFrame) -> Panel:
    """Keeps the scores behind the labels. `rows` are the grid's, and `truth` is not yet coded."""
    grid = np.full(panel.grid.shape, MISSING, np.int32, order="F")
    grid[rows["item"], rows["rater"]] = rows["said"].map(written.codes).to_numpy(np.int32)
    if (known := panel.truth) is not None:
        codes = truth["label"].map(written.codes).groupby(spelt_ids(truth["item"])).max()
        own = codes.reindex(panel.items, fill_value=MISSING).to_numpy(np.int32)
        known = Truth(np.where(known.codes >= 0, own, MISSING), known.weights)
    scored = replace(
        panel,
        labels=written.labels,
        values=written.values,
        continuous=True,
        grid=grid,
        truth=known,
        details=panel.details.head(0),
        positive=None,
        abstention=None,
    )
    return replace(panel, scored=scored)


def cut_apart(scored: Panel) -> Panel:
    """Each rater's scores as votes, at its own pass mark.

    Until all have one, each passes the same share of its items, and the panel is `unmarked`.
    """
    settings, columns = scored.settings, [scored.numbers(codes) for codes in scored.grid.T]
    stated = {name.casefold(): mark for name, mark in settings.pass_mark.items()}
    verdicts = [are_verdicts(column) for column in columns]
    marks = [
        stated.get(name.casefold(), 1 if voting else settings.threshold)
        for name, voting in zip(scored.rater_names, verdicts, strict=True)
    ]
    lacking = [name for name, mark in zip(scored.rater_names, marks, strict=True) if mark is None]
    if lacking and stated:
        raise InputError(
            f"{flag('pass_mark')} has no mark for {', '.join(lacking[:8])}. Give each its own, or "
            f"the rest one {flag('threshold')}."
        )
    if lacking:
        votes = scored.numbers(scored.grid[:, verdicts])
        share = float(np.nanmean(votes)) if np.isfinite(votes).any() else 0.5
        marks = [
            _mark_passing(column, share) if mark is None else mark
            for column, mark in zip(columns, marks, strict=True)
        ]
    bars, details = np.array(marks, dtype=float), scored.details

    def cut(codes: Ints, at: Floats | float) -> Ints:
        return np.where(codes >= 0, scored.numbers(codes) >= at, MISSING).astype(np.int16)

    if (truth := scored.truth) is not None:
        mark = 1 if are_verdicts(scored.numbers(truth.codes)) else settings.threshold
        # Without a pass mark, a true score is neither a pass nor a fail.
        truth = None if mark is None else truth.recoded(partial(cut, at=mark))
    return replace(
        scored,
        labels=THRESHOLD_LABELS,
        grid=cut(scored.grid, bars),
        details=details.assign(label=cut(details["label"].to_numpy(), bars[details["rater"]])),
        truth=truth,
        values=None,
        continuous=False,
        positive="pass",
        scored=scored,
        unmarked=bool(lacking),
    )


def _mark_passing(scores: Floats, share: float) -> float:
    levels, counts = np.unique(scores[np.isfinite(scores)], return_counts=True)
    passing = 1 - (np.cumsum(counts) - counts) / counts.sum()
    return float(levels[1 + np.abs(passing[1:] - share).argmin()] if levels[1:].size else levels[0])


def usual_top(score: float) -> float:
    """The top of the shortest usual scale that holds the score."""
    return float(_USUAL_TOPS[np.searchsorted(_USUAL_TOPS, score)])
