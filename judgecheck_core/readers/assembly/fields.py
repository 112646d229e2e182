"""The table of items: their text, and the fields to slice and cluster by."""

import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import Remedy
from judgecheck_core.model.messages import flag
from judgecheck_core.model.systems import QUESTION, SYSTEM, holds_prompts, one_spelling
from judgecheck_core.readers.assembly.gathered import BY_CRITERION, Gathered
from judgecheck_core.readers.doubts.wording import doubt
from judgecheck_core.readers.exports.signatures import EXPORTS
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.spelling import spelt_ids

_QUESTIONS = ("input", "question", "text")
_ANSWERS = ("output", "actualoutput", "prompt", "answer", "response")
_LONG_TEXT = 50


def criterion_fields(gathered: Gathered) -> pd.DataFrame:
    """Takes out the fields that differ with an item's criterion, such as its points.

    They come back indexed by item and by the criterion in lower case.
    """
    taken = []
    for frames in (gathered.item_fields, gathered.spare_fields):
        for place, frame in enumerate(frames):
            if BY_CRITERION in frame:
                index = [spelt_ids(frame.index), frame[BY_CRITERION].str.casefold()]
                rest = frame.drop(columns=BY_CRITERION).set_index(index).replace("", None)
                by_item, by_both = (rest.groupby(level=n).nunique().max() for n in (0, [0, 1]))
                own = rest.columns[(by_item > 1) & (by_both == 1)]
                taken.append(rest[own])
                frames[place] = frame.drop(columns=[BY_CRITERION, *own])
    taken = [each for each in taken if len(each.columns)]
    return pd.concat(taken).groupby(level=[0, 1]).first() if taken else pd.DataFrame()


def item_fields(gathered: Gathered) -> pd.DataFrame:
    """Indexed by item id, with NaN where a field is not known."""
    keys = {plain(gathered.settings.system or SYSTEM), plain(QUESTION)}
    stated = _columns([_for_each_system(each, gathered) for each in gathered.item_fields], keys)
    spare = _columns([_for_each_system(each, gathered) for each in gathered.spare_fields], keys)
    # Truth on a few items repeats their systems, runs or topics, and must not erase the others'.
    for name in stated.keys() & spare.keys():
        (files, own), rest = stated[name], spare[name][1]
        rest = rest[~rest.index.duplicated(keep=False)]
        shared = own[own.index.isin(rest.index)]
        if plain(name) in keys or (rest.reindex(shared.index) == shared).all():
            stated[name] = files, pd.concat([own, rest[~rest.index.isin(own.index)]])
    fields = {}
    for name, (files, values) in (spare | stated).items():
        if not values.index.is_unique:
            if name not in stated and plain(name) in NAMES["model"]:
                continue  # It describes the raters, and is read with them.
            if name not in stated:
                _check_same_items(name, files, values, gathered)
                _check_same_system(name, files, values, gathered)
                message = f"{name!r} differs among an item's ratings, and is not used."
                gathered.log.note("column", files[0], message)
                continue
            twice = values.index[values.index.duplicated()].unique()
            message = f"Items with more than one {name!r}, of which one is kept: {some(twice)}."
            gathered.log.note("conflicting-field", files[0], message, count=len(twice))
            values = values.sort_values().groupby(level=0).first()
        fields[name] = values
    return pd.DataFrame(fields, dtype=str)


def _for_each_system(frame: pd.DataFrame, gathered: Gathered) -> pd.DataFrame:
    """A table of the questions alone describes every system's answer to them."""
    if not gathered.answers:
        return frame
    answers = pd.concat(gathered.answers).drop_duplicates()
    if (ids := spelt_ids(frame.index)).isin(answers["item"]).any():
        return frame
    places = pd.DataFrame({"question": ids, "row": range(len(frame))})
    rows = places.merge(answers.assign(question=spelt_ids(answers["question"]).to_numpy()))
    return frame.iloc[rows["row"]].set_axis(pd.Index(rows["item"], name=frame.index.name))


def _check_same_items(
    name: str, files: list[str], values: "pd.Series[str]", gathered: Gathered
) -> None:
    """Items are often numbered by position, so two files may give one id to different things."""
    exports = {read.file for read in gathered.log.files if read.layout in EXPORTS}
    exported = len(exports.intersection(files)) > 1
    # In a plain table, an output or a prompt may be the judge's own.
    content = plain(name) in _QUESTIONS or (
        exported and (plain(name) in _ANSWERS or values.str.len().mean() > _LONG_TEXT)
    )
    if not content or len(set(files)) < 2:
        return
    item = values.index[values.index.duplicated()][0]
    message = (
        f"Item {item!r} differs between the files: its {name} is {some(values[item], 2)}. If the "
        f"items are only in another order, join them on their text with {flag('item_key')}. If "
        "they are different things, read each file alone."
    )
    if exported and not gathered.settings.item_key:
        raise InputError(f"{some(files)}: " + message)
    gathered.log.note("items-differ", files[0], message)


def _check_same_system(
    name: str, files: list[str], values: "pd.Series[str]", gathered: Gathered
) -> None:
    """Where each rater saw one system, nothing conflicts, and different answers pass for one."""
    if plain(name) == SYSTEM and not gathered.settings.system and not holds_prompts(values):
        item = values.index[values.index.duplicated()][0]
        cause = (
            f"Item {item!r} has ratings with more than one {name!r}: {some(values[item], 2)}. "
            "They are read as ratings of one answer."
        )
        remedy = Remedy("They are systems under test", {"system": name})
        gathered.doubts.append(doubt("open-axis", files[0], name, cause, remedy))


def _columns(
    frames: list[pd.DataFrame], keys: set[str]
) -> dict[str, tuple[list[str], "pd.Series[str]"]]:
    """Each field's files, and its distinct values for each item."""
    parts: dict[str, list[pd.Series[str]]] = {}
    for frame in frames:
        frame = frame.set_axis(spelt_ids(frame.index).rename(frame.index.name))
        for name in frame.columns:
            if (filled := frame[name] != "").any():
                parts.setdefault(name, []).append(frame.loc[filled, name])
    columns = {}
    for name, each in parts.items():
        values = pd.concat(each).rename_axis(None)
        values = one_spelling(values) if plain(name) in keys else values
        repeated = pd.MultiIndex.from_arrays([values.index, values]).duplicated()
        columns[name] = (sorted(str(part.index.name) for part in each), values[~repeated])
    return columns
