"""From rows of text to a panel: ids, raters, labels, duplicates and truth, on one criterion."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.arrays import MISSING, Ints, tally
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.ratings import SKIPPED
from judgecheck_core.readers.assembly import duplicates, scales
from judgecheck_core.readers.assembly.coding import (
    as_passes,
    coded,
    divided,
    label_sets,
    spelling_counts,
)
from judgecheck_core.readers.assembly.failures import failed_rows, without_failures
from judgecheck_core.readers.assembly.gathered import Gathered, with_columns, with_truth
from judgecheck_core.readers.assembly.truth import join_truth, of_origin
from judgecheck_core.readers.doubts.files import id_doubts
from judgecheck_core.readers.doubts.labels import label_doubts, merged_codes, opposite_labels
from judgecheck_core.readers.doubts.scores import score_doubts, stray_zero
from judgecheck_core.readers.doubts.unfinished import count_calls
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import ORDERS, PEOPLE, names_a_judge, names_a_person, plain
from judgecheck_core.readers.spelling import (
    commonest_spellings,
    distinct,
    item_ids,
    label_keys,
    numbers,
    sorted_ids,
)

_DETAILS = ("confidence", "reasoning", "flipped", "inconsistent")


def assemble(
    name: str,
    rows: pd.DataFrame,
    truth: pd.DataFrame,
    fields: pd.DataFrame,
    gathered: Gathered,
    one_of_several: bool,
) -> Panel:
    item_codes, items = item_ids(rows["item"])
    rater_codes, raters = merged_names(rows["rater"], gathered.silent_raters)
    limits.refuse_over(
        limits.RATERS, len(raters), "raters", f"Is {flag('judge_key')} the right column?"
    )
    limits.refuse_over(limits.GRID_CELLS, len(items) * len(raters), "items × raters")
    rows = with_columns(rows, item=item_codes, rater=rater_codes)
    _note_unmatched(rows, items, gathered)
    gathered.doubts += id_doubts(rows, items, truth, gathered)
    _note_lookalikes(rows, items, truth["item"], gathered)
    about = {role: _per_rater(rows, role, raters) for role in ("kind", "vendor", "model")}

    rows = duplicates.keep_newest(rows, gathered)
    people = _people(raters, about["kind"], gathered)
    judges = [
        code
        for code, rater in enumerate(raters)
        if rater not in people and (rater in about["model"] or names_a_judge(rater))
    ]
    count_calls(rows, judges, gathered)
    failed = failed_rows(rows)
    of_failures = spelling_counts(distinct(rows["label"][failed])) if failed.any() else Counter()
    rows = divided(without_failures(rows, failed, gathered), raters, gathered)
    skips = of_origin(truth, SKIPPED)
    skipped, truth = truth[skips], as_passes(truth[~skips], rows, gathered)
    said, true = distinct(rows["label"]), distinct(truth["label"])
    counts, true_counts = spelling_counts(said), spelling_counts(true)
    scale, written = label_sets(rows, counts, truth, true_counts, gathered, one_of_several)
    apart, uncoded_truth = scale is written, truth
    scaled = [own for _, own in rows.groupby("rater")] if apart else [rows]
    of_scores = [
        d for own in scaled for d in score_doubts(own, raters, scale, of_failures, gathered)
    ]
    of_scores += stray_zero(rows, truth, items, scale, gathered)
    if not scale.continuous:
        limits.refuse_over(limits.GRID_CELLS, len(items) * len(scale.labels), "items × labels")
    rows, truth = coded(rows, said, scale, gathered), coded(truth, true, scale, gathered)

    rows = rows.assign(swapped=_swapped(rows, gathered))
    rows = duplicates.resolve(rows, gathered, raters, items)
    main = (rows["repeat"] == 0).to_numpy() & ~rows["swapped"].to_numpy()
    # Column by column, which is how most statistics read it.
    grid = np.full(
        (len(items), len(raters)), MISSING, np.int32 if scale.continuous else np.int16, order="F"
    )
    in_grid = rows if main.all() else rows[main]
    item, rater, label = (in_grid[column].to_numpy() for column in ("item", "rater", "label"))
    grid[item, rater] = label
    detailed = not main.all() or any(name in rows for name in _DETAILS)
    panel = Panel(
        name=name,
        items=items,
        rater_names=raters,
        labels=scale.labels,
        grid=grid,
        fields=fields.reindex(items) if len(fields.columns) else pd.DataFrame(index=items),
        details=_details(rows) if detailed else _no_details().copy(deep=False),
        truth=join_truth(truth, skipped, items, scale.labels, gathered),
        values=scale.values,
        continuous=scale.continuous,
        pairwise=gathered.pairwise,
        positive=scale.positive,
        abstention=scale.abstention,
        people=people,
        vendors=about["vendor"],
        models=about["model"],
        probes=gathered.probes,
        settings=replace(scale.settings, abstain=gathered.settings.abstain),
        order_assumed=scale.settings.ordered and not gathered.settings.scale,
    )

    def file_of(rater: str) -> str:
        own = rows[rows["rater"] == raters.index(rater)] if rater in raters else truth
        return gathered.files[own["source"].iloc[0] if len(own) else 0]

    # Labels on another scale are also nobody else's, and one doubt is enough.
    own_scales = written and scale.values is None and scale.settings.threshold is None
    if not (of_scores or (own_scales and not apart)):
        gathered.doubts += label_doubts(panel, file_of)
    gathered.doubts += of_scores
    if (
        len(scale.labels) == 2 < len(label_keys(counts | true_counts))
        and scale.settings.threshold is None
        and not apart
    ):
        gathered.doubts += opposite_labels(with_truth(rows, truth, items), panel, gathered.files[0])
    if apart:
        return scales.cut_apart(panel)
    gathered.doubts += merged_codes(counts, panel, gathered.files[0])
    return scales.with_scores(panel, written, in_grid, uncoded_truth) if written else panel


def _people(raters: tuple[str, ...], kinds: dict[str, str], gathered: Gathered) -> frozenset[str]:
    """Those marked as such and, beside a judge, those named as such."""
    by_name = gathered.people_by_name and bool(
        gathered.true_rater or any(map(names_a_judge, raters))
    )
    return frozenset(
        name
        for name in raters
        if (plain(kinds[name]) in PEOPLE if name in kinds else by_name and names_a_person(name))
    )


def merged_names(column: "pd.Series[str]", others: list[str]) -> tuple[Ints, tuple[str, ...]]:
    """Codes into sorted names. Names that differ only in case are one name."""
    codes, written = distinct(column)
    ids, found = sorted_ids(written)
    counts = dict.fromkeys(others, 0) | dict(
        zip(found, np.bincount(ids, tally(codes)), strict=True)
    )
    spellings = commonest_spellings(counts, {name: name.casefold() for name in counts})
    names = tuple(sorted(spellings.values()))
    places = {name.casefold(): place for place, name in enumerate(names)}
    return np.array([places[name.casefold()] for name in found[ids]], dtype=np.int32)[codes], names


def _per_rater(rows: pd.DataFrame, role: str, raters: tuple[str, ...]) -> dict[str, str]:
    """What every row of a rater says alike."""
    if role not in rows:
        return {}
    pairs = rows.loc[rows[role] != "", ["rater", role]].drop_duplicates()
    if role == "kind":
        pairs = pairs.assign(kind=pairs["kind"].str.casefold()).drop_duplicates()
    pairs = pairs.drop_duplicates("rater", keep=False).sort_values("rater")
    return {raters[code]: value for code, value in zip(pairs["rater"], pairs[role], strict=True)}


def _note_unmatched(rows: pd.DataFrame, items: "pd.Index[str]", gathered: Gathered) -> None:
    if rows.empty or not np.ptp(rows["source"].to_numpy()):
        return
    pairs = rows.drop_duplicates(["item", "source"])
    totals = pairs["source"].value_counts()
    gathered.note(
        pairs.drop_duplicates("item", keep=False),
        "unmatched",
        lambda own: (
            f"{totals[own['source'].iloc[0]] - len(own):,} items match another file and "
            f"{len(own):,} do not, such as {some(items[np.sort(own['item'])], 3)}."
        ),
    )


def _note_lookalikes(
    rows: pd.DataFrame, items: "pd.Index[str]", others: "pd.Series[str]", gathered: Gathered
) -> None:
    """Ids such as 007 and 7 stay apart, though a spreadsheet may have made one from the other."""
    ids = items.append(pd.Index(others, dtype=str))
    keys = ids.str.lower().str.lstrip("0")
    if keys.equals(ids):
        return
    first = ~ids.duplicated()
    ids, keys = ids[first], keys[first]
    if len(alike := ids[keys.duplicated(keep=False)]):
        example = sorted(alike, key=lambda each: (each.lower().lstrip("0"), each))[:2]
        message = (
            f"{len(alike):,} ids differ from another only in case or leading zeros, as "
            f"{some(example)} do. They are kept apart; spell them alike if they are one item."
        )
        file = gathered.files[rows["source"].min()]
        gathered.log.note("lookalike-ids", file, message, count=len(alike))


def _swapped(rows: pd.DataFrame, gathered: Gathered) -> "pd.Series[bool]":
    """Whether a rating is of the second order, in a panel that was judged in both."""
    swapped = pd.Series(False, rows.index)
    if "flipped" in rows:
        flipped = rows["flipped"] != ""
        swapped = flipped & ~flipped.groupby([rows["item"], rows["rater"]]).transform("all")
    if "order" in rows:
        orders = {order: ORDERS.get(plain(order)) for order in rows["order"].unique() if order}
        if unknown := [order for order, second in orders.items() if second is None]:
            file = gathered.files[rows.loc[rows["order"] == unknown[0], "source"].iloc[0]]
            raise InputError(f"{file}: the order must be original or swapped, not {some(unknown)}.")
        stated = rows["order"].isin([order for order, second in orders.items() if second])
        swapped = stated.where(rows["order"] != "", swapped)
    return swapped


@cache
def _no_details() -> pd.DataFrame:
    codes = pd.DataFrame(columns=["item", "rater", "label", "repeat"], dtype=np.int32)
    return _details(codes.assign(swapped=False))


def _details(rows: pd.DataFrame) -> pd.DataFrame:
    blank = pd.Series("", rows.index, dtype=str)
    confidence, reasoning, flipped, inconsistent = (rows.get(name, blank) for name in _DETAILS)
    details = rows[["item", "rater", "label", "repeat", "swapped"]].assign(
        flipped=flipped != "" if "flipped" in rows else rows["swapped"],
        inconsistent=inconsistent != "",
        confidence=numbers(confidence),
        reasoning=reasoning,
    )
    return details.sort_values(["item", "rater", "swapped", "repeat"], ignore_index=True)
