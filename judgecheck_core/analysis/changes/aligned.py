"""Runs in common terms: the same codes for their labels, judges and items."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from judgecheck_core.analysis.changes.meanings import common_meanings
from judgecheck_core.analysis.facets import facets
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.arrays import Floats, Ints
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.readers.names import NAMES, OUTPUT_LIKE, names_an_output, plain

_FEWEST_TO_SEE_STALE_TRUTH = 20
_INPUT = re.compile(r"question|input|prompt|context|title", re.IGNORECASE)
_OUTCOME = re.compile(
    r"score|verdict|label|reason|confidence|latency|token|cost|^length of |(^|[\W_])id$"
)
# How the id of an earlier output that is judged again begins.
AGAIN = "again/"


@dataclass(frozen=True, eq=False)
class Aligned:
    """One run. Its arrays have a row for each item, and `said` a column for each judge."""

    name: str
    analysis: Analysis
    panel: Panel
    # Under their common names, and under this run's own.
    judges: tuple[str, ...]
    names: tuple[str, ...]
    # Codes that all runs share: of the item's id, of its cluster, and of its id with its text.
    items: Ints
    units: Ints
    texts: Ints | None
    # And of its id with its question, where the runs have that.
    questions: Ints | None
    # Places in the comparison's `meanings`, MISSING for none.
    said: Ints
    truth: Ints
    weights: Floats | None
    # By field: places in the comparison's `segments`.
    groups: dict[str, Ints]
    # Of earlier outputs that were judged again: what `said` was then, and what it is now.
    judged_again: tuple[Ints, Ints]
    # Whether the truth is all its analysis's own, so that its figures hold here.
    own_truth: bool = True

    @property
    def identities(self) -> Ints:
        """An id that is used again for another question is another item."""
        return self.items if self.questions is None else self.questions

    def of(self, judge: str) -> Ints:
        return self.said[:, self.judges.index(judge)]


@dataclass(frozen=True, eq=False)
class Series:
    runs: list[Aligned]
    meanings: tuple[str, ...]
    # {figure: each meaning's value toward it, from 0 to 1, and then NaN for MISSING}. The first
    # leads.
    figures: dict[str, Floats]
    # What 0 and 1 stand for.
    scale: tuple[float, float]
    notes: list[str]
    # {field: its values}
    segments: dict[str, tuple[str, ...]]

    def shown(self, value: float) -> float:
        return self.scale[0] + value * (self.scale[1] - self.scale[0])


def align(analyses: Mapping[str, Analysis], names: Mapping[str, str], by: str | None) -> Series:
    """`names` gives each rater's common name."""
    again = {name: _verdicts(name, each) for name, each in analyses.items()}
    marked = {name: panel.items.str.startswith(AGAIN) for name, panel in again.items()}
    analyses = {
        name: each.on_items(np.flatnonzero(~marked[name])) if marked[name].any() else each
        for name, each in analyses.items()
    }
    panels = {n: _verdicts(n, analyses[n]) if marked[n].any() else p for n, p in again.items()}
    segments, groups = _segments(list(panels.values()), by)
    spelt, figures, scale, notes = common_meanings(panels)
    meanings = tuple(dict.fromkeys(each for own in spelt.values() for each in own))
    ids = _shared_codes([panel.items for panel in panels.values()])
    units = _shared_codes([_units(each) for each in analyses.values()])
    fields = _text_fields(list(panels.values()))
    texts = _shared_codes([_texts(panel, fields) for panel in panels.values()]) if fields else None
    inputs = sorted(filter(_INPUT.fullmatch, _shared_fields(list(panels.values()))))
    asked = _shared_codes([_texts(panel, inputs) for panel in panels.values()]) if inputs else None
    runs: list[Aligned] = []
    for place, (name, panel) in enumerate(panels.items()):
        sample = truth_sample(analyses[name])
        codes = np.array([*map(meanings.index, spelt[name]), -1], dtype=np.int32)
        truth = codes[panel.truth.codes] if panel.truth else np.full(len(panel.items), -1)
        if sample.n and not sample.fair:
            notes.append(
                f"{name}: the items with truth are not a fair sample, so that truth is not used."
            )
            truth = np.full(len(truth), -1)
        # A judge that has given no verdict yet has not joined.
        joined = [
            column
            for column, rater in enumerate(panel.rater_names)
            if (panel.grid[:, column] >= 0).any() or any(names[rater] in r.judges for r in runs)
        ]
        judges = tuple(names[panel.rater_names[column]] for column in joined)
        own = (
            ids[place],
            units[place],
            texts[place] if texts else None,
            asked[place] if asked else None,
        )
        run = Aligned(
            name,
            analyses[name],
            panel,
            judges,
            tuple(panel.rater_names[column] for column in joined),
            *own,
            codes[panel.grid[:, joined]],
            truth,
            sample.weights,
            groups[place],
            (
                _said_before(again[name].items[marked[name]], judges, runs),
                codes[again[name].grid[marked[name]][:, joined]],
            ),
            sample.fair,
        )
        runs.append(_with_fitting_truth(run, runs, notes))
    values = {
        name: np.array([*(of.get(each, np.nan) for each in meanings), np.nan])
        for name, of in figures.items()
    }
    return Series(runs, meanings, values, scale, notes, segments)


def again_id(run: str, item: str) -> str:
    return f"{AGAIN}{run}/{item}"


def _said_before(ids: "pd.Index[str]", judges: tuple[str, ...], earlier: list[Aligned]) -> Ints:
    said = np.full((len(ids), len(judges)), -1)
    for run in earlier if len(ids) else ():
        rows = pd.Index(again_id(run.name, "") + run.panel.items).get_indexer(ids)
        for column, name in enumerate(judges):
            if name in run.judges:
                said[rows >= 0, column] = run.of(name)[rows[rows >= 0]]
    return said


def _segments(
    panels: list[Panel], by: str | None
) -> tuple[dict[str, tuple[str, ...]], list[dict[str, Ints]]]:
    """The fields that sort the items of every run into a few groups, and each run's codes."""
    every = pd.concat([each.fields.rename(columns=str.casefold) for each in panels], join="inner")
    asked = (by or "").casefold()
    if by and asked not in every:
        raise InputError(f"{flag('by')}: not every run has a field named {by!r}.")
    unwanted = [
        n
        for n in every.columns
        if n != asked and (OUTPUT_LIKE.fullmatch(n) or plain(n) in NAMES["run"])
    ]
    # A score beside the verdict, or an output's length, is an outcome and no kind of item.
    found = [
        each
        for each in facets(every.drop(columns=unwanted))
        if not _OUTCOME.search(each.field) or each.field == asked
    ]
    ends = np.cumsum([len(each.items) for each in panels])[:-1]
    codes = {each.field: np.split(each.codes, ends) for each in found}
    groups = [{field: own[n] for field, own in codes.items()} for n in range(len(panels))]
    return {each.field: each.values for each in found}, groups


def _verdicts(name: str, analysis: Analysis) -> Panel:
    view = analysis.view
    panel = view.decided(view.everyone.with_raters(view.voting))
    if panel.unmarked or view.mismatched:
        raise InputError(
            f"Run {name}: its scores need a pass mark ("
            + flag("threshold")
            + ", or for each rater "
            + flag("pass_mark")
            + ")."
        )
    for each in analysis.panel.receipt.doubts:
        if each.code == "own-labels":
            raise InputError(f"Run {name}: {each.message} {each.fix}")
    panel = view.as_votes(panel) or panel
    return replace(panel, positive=panel.positive and view.meaning.counted)


def _shared_codes(keys: list["pd.Index[str]"]) -> list[Ints]:
    codes = pd.factorize(keys[0].append(keys[1:]))[0]
    return np.split(codes, np.cumsum([len(each) for each in keys])[:-1])


def _units(analysis: Analysis) -> "pd.Index[str]":
    if clustering := analysis.view.clustering:
        return clustering.names[clustering.codes]
    return analysis.panel.items


def _shared_fields(panels: list[Panel]) -> set[str]:
    return set.intersection(*({str(name).casefold() for name in each.fields} for each in panels))


def _text_fields(panels: list[Panel]) -> list[str]:
    """Those that every run has. The same question does not show that its answer is the same."""
    shared = _shared_fields(panels)
    outputs = [name for name in shared if names_an_output(name)]
    return sorted([*outputs, *filter(_INPUT.fullmatch, shared)]) if outputs else []


def _texts(panel: Panel, fields: list[str]) -> "pd.Index[str]":
    text = pd.Series(panel.items, dtype=str)
    for name in fields:
        column = panel.fields[next(each for each in panel.fields if str(each).casefold() == name)]
        words = column.reset_index(drop=True).str.replace(r"\s+", " ", regex=True).str.strip()
        # An item without its text matches no other.
        text = text + "\x1f" + words.fillna(f"{id(panel)}" * bool(OUTPUT_LIKE.fullmatch(name)))
    return pd.Index(text)


def places_in(keys: Ints, among: Ints) -> Ints:
    """Where each key stands among the others, or MISSING."""
    return np.asarray(pd.Index(among).get_indexer(pd.Index(keys)))


def same_truth(before: Aligned, after: Aligned) -> bool:
    """Whether the items that both runs have truth for are many, and all have the same."""
    known = np.append(before.truth, -1)[places_in(after.items, before.items)]
    both = (known >= 0) & (after.truth >= 0)
    return bool(both.sum() >= _FEWEST_TO_SEE_STALE_TRUTH and (known == after.truth)[both].all())


def _with_fitting_truth(run: Aligned, earlier: list[Aligned], notes: list[str]) -> Aligned:
    """Truth belongs to a text: a run without any borrows it, and a new output loses it."""
    source = next((each for each in earlier if (each.truth >= 0).any()), None)
    if source is None or run.texts is None or source.texts is None:
        return run
    same_text, same_id = places_in(run.texts, source.texts), places_in(run.items, source.items)
    known = np.append(source.truth, -1)
    if not (run.truth >= 0).any():
        lent = (same_text >= 0).all() and source.weights is None
        return replace(run, truth=known[same_text], weights=None, own_truth=False) if lent else run
    rewritten = (same_text < 0) & (known[same_id] >= 0) & (run.truth >= 0)
    if (
        rewritten.sum() >= _FEWEST_TO_SEE_STALE_TRUTH
        and (known[same_id] == run.truth)[rewritten].all()
    ):
        notes.append(
            f"{run.name}: {rewritten.sum():,} items have a new text and the truth of "
            f"{source.name}, so that truth is not used."
        )
        return replace(run, truth=np.where(rewritten, -1, run.truth), own_truth=False)
    return run
