"""Rows of truth, joined to a panel's items."""

from dataclasses import replace

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import MISSING, Bools
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.ratings import CONFLICT, CORRECTED_FROM, Truth
from judgecheck_core.readers.assembly.gathered import Gathered
from judgecheck_core.readers.log import some, where
from judgecheck_core.readers.spelling import label_key, numbers, sorted_ids, spelt_ids


def of_origin(rows: pd.DataFrame, origin: str) -> Bools:
    return (rows["origin"] == origin).to_numpy() if "origin" in rows else np.zeros(len(rows), bool)


def join_truth(
    rows: pd.DataFrame,
    skipped: pd.DataFrame,
    items: "pd.Index[str]",
    labels: tuple[str, ...],
    gathered: Gathered,
) -> Truth | None:
    """`rows` have coded labels, and their ids as text."""
    if (divided := of_origin(rows, CONFLICT)).all():
        return None
    unsettled, rows = pd.concat([rows[divided], skipped.assign(label=MISSING)]), rows[~divided]
    planned = "weight" in rows and bool((rows["weight"] != "").any())
    rows = rows.assign(item=_unguarded(rows["item"], items))
    rows = _sample_alone(rows, gathered) if planned else rows
    codes, ids = sorted_ids(pd.Index(rows["item"], dtype=str))
    rows = rows.assign(item=codes, weight=_weights(rows, gathered))
    rows = _with_corrections(rows, labels, gathered) if "origin" in rows else rows
    if len(ids) < len(rows):
        rows = rows.drop_duplicates(["item", "label", "weight"])
        if len(twice := rows[rows.duplicated("item", keep=False)].sort_values("item").head(2)):
            places = [
                where(gathered.files[row["source"]], row["line"]) for _, row in twice.iterrows()
            ]
            raise InputError(
                f"The truth for item {ids[twice['item'].iloc[0]]!r} is given twice, differently: "
                f"{' and '.join(places)}. Keep one of them."
            )
    places_of_ids = np.arange(len(ids)) if ids.equals(items) else items.get_indexer(ids)
    place = places_of_ids[rows["item"].to_numpy()]
    matched = place >= 0
    if gathered.one_run:
        rows, place, matched = rows[matched], place[matched], matched[matched]
        if rows.empty:
            return None
    if not matched.any():
        raise InputError(
            f"No id in the truth ({gathered.files[rows['source'].iloc[0]]}) matches a rated item. "
            f"The truth has {some(ids, 3)}; the ratings have {some(items, 3)}. See "
            f"{flag('item_key')}."
        )
    gathered.note(
        rows[~matched],
        "unmatched-truth",
        lambda own: (
            f"Truth for ids that nobody rated, such as {some(ids[own['item']], 3)}. "
            "Any positives among them count as missed by every rater."
        ),
    )
    given, weights = rows["label"].to_numpy(np.int32), rows["weight"].to_numpy()
    known, mass = np.full(len(items), MISSING, dtype=np.int32), np.zeros(len(items))
    known[place[matched]], mass[place[matched]] = given[matched], weights[matched]
    weighted = weights.min() != weights.max()
    unit = 1 if weighted else weights[0]
    unrated = given[~matched], weights[~matched] / unit, tuple(ids[rows["item"][~matched]])
    truth = Truth(known, mass if weighted else None, *unrated, planned)
    if len(unsettled):
        truth = _with_unsettled(truth, unsettled, items, unit, gathered)
    if "before" in rows:
        before = known.copy()
        before[place[matched]] = rows["before"][matched]
        truth = replace(truth, before_rulings=before)
    return truth


def _with_unsettled(
    truth: Truth, rows: pd.DataFrame, items: "pd.Index[str]", unit: float, gathered: Gathered
) -> Truth:
    """`unit` is the weight that counts as 1."""
    places = items.get_indexer(spelt_ids(_unguarded(rows["item"], items)))
    labels, weights = rows["label"].to_numpy(int), _weights(rows, gathered).to_numpy() / unit
    unsettled = pd.DataFrame({"item": places, "label": labels, "weight": weights})
    return replace(truth, unsettled=unsettled[(places >= 0) & (truth.codes[places] < 0)])


def _weights(rows: pd.DataFrame, gathered: Gathered) -> "pd.Series[float]":
    if "weight" not in rows:
        return pd.Series(1.0, rows.index)
    weights = pd.Series(numbers(rows["weight"].replace("", "1")), rows.index)
    if len(wrong := rows[~(weights > 1e-9)]):
        row = wrong.iloc[0]
        raise InputError(
            f"{where(gathered.files[row['source']], row['line'])}: a weight must be a number above "
            f"0, not {row['weight']!r}."
        )
    return weights


def _unguarded(ids: "pd.Series[str]", items: "pd.Index[str]") -> "pd.Series[str]":
    """Our own CSV files put an apostrophe before an id that a spreadsheet would run."""
    guarded = ids[ids.str.startswith("'")].unique()
    bare = {each: each[1:] for each in guarded if each not in items and each[1:] in items}
    return ids.astype(str).replace(bare) if bare else ids


def _sample_alone(rows: pd.DataFrame, gathered: Gathered) -> pd.DataFrame:
    """A sample that was drawn from items with other truth too already stands for those."""
    other = ~rows["source"].isin(rows["source"][rows["weight"] != ""])
    standing_for_more = rows["item"][numbers(rows["weight"].replace("", "1")) > 1]
    if not rows["item"][other].isin(standing_for_more).any():
        return rows
    gathered.note(
        rows[other],
        "truth-replaced",
        "This truth is not used: a weighted sample of the same items takes its place.",
    )
    return rows[~other]


def _with_corrections(
    rows: pd.DataFrame, labels: tuple[str, ...], gathered: Gathered
) -> pd.DataFrame:
    """The owner's ruling, from a file of truth that we wrote, overrides a column of truth."""
    ruled = rows["origin"].astype(str).str.startswith(CORRECTED_FROM)
    gathered.note(
        rows[ruled],
        "truth-corrected",
        lambda own: (
            f"The owner has corrected {len(own):,} of the true labels. Correcting only "
            "those that the judges object to flatters the judges, so each figure is also given "
            "without these rulings."
        ),
    )
    if ruled.any():
        codes = {label_key(label): code for code, label in enumerate(labels)}
        before = rows["origin"][ruled].str.removeprefix(CORRECTED_FROM).map(label_key).map(codes)
        rows = rows.assign(before=before.reindex(rows.index).fillna(rows["label"]).astype(int))
    return rows[ruled | ~rows["item"].isin(rows["item"][ruled])]
