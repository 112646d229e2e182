"""Where the system under test becomes part of an item's id."""

import pandas as pd

from judgecheck_core.model.systems import SYSTEM
from judgecheck_core.readers.assembly.gathered import Gathered
from judgecheck_core.readers.names import plain
from judgecheck_core.readers.spelling import composite_ids, item_ids


def key_by_system(gathered: Gathered) -> None:
    """The ratings decide whether ids need their system. The truth and the items follow them."""
    rated = [rows for rows in gathered.ratings if SYSTEM in rows]
    if rated and _ids_recur(pd.concat(rated, ignore_index=True), gathered):
        for rows in rated:
            pairs = zip(rows["item"], rows[SYSTEM], strict=True)
            if not all(item.endswith(f"/{system}") for item, system in pairs):
                ids = _joined(rows["item"], rows[SYSTEM])
                gathered.answers.append(pd.DataFrame({"item": ids, "question": rows["item"]}))
                rows["item"] = ids
    name = plain(gathered.settings.system or SYSTEM)
    described = [*gathered.item_fields, *gathered.spare_fields]
    if not any(SYSTEM in rows for rows in gathered.truth) and not (
        gathered.item_fields or gathered.answers
    ):
        return
    known = item_ids(pd.concat([rows["item"].drop_duplicates() for rows in gathered.ratings]))[1]

    def matches(ids: "pd.Series[str]") -> int:
        return int((known.get_indexer(item_ids(ids)[1]) >= 0).sum())

    def best(ids: "pd.Series[str]", systems: "pd.Series[str]") -> "pd.Series[str]":
        return max(ids, _joined(ids, systems), key=matches)

    for rows in gathered.truth:
        if SYSTEM in rows:
            rows["item"] = best(rows["item"], rows[SYSTEM])
    for fields in described:
        for column in [each for each in fields if plain(str(each)) == name][:1]:
            ids = best(fields.index.to_series(), fields[column])
            fields.index = pd.Index(ids, name=fields.index.name)


def _joined(ids: "pd.Series[str]", systems: "pd.Series[str]") -> "pd.Series[str]":
    return composite_ids([ids, systems]).where(ids != "", "")


def _ids_recur(rows: pd.DataFrame, gathered: Gathered) -> bool:
    settings = gathered.settings
    # A column that differs only between an item's raters may describe the raters.
    beside = [] if settings.system else ["rater", "criterion", "repeat", "order"]
    rows = rows.filter(["item", *beside, SYSTEM]).query(f"item != '' and {SYSTEM} != ''")
    if not rows.drop_duplicates().duplicated(list(rows.columns[:-1])).any():
        return not (settings.system or gathered.before_axes) and _were_dealt_out(rows)
    # Someone who said what to do with duplicates may have meant these, and keeps their ids.
    return bool(settings.system or not settings.duplicates or rows.duplicated().any())


def _were_dealt_out(rows: pd.DataFrame) -> bool:
    """Whether an item's raters mostly saw different systems, rather than two spellings of one.

    Two names are two systems if some rater uses both.
    """
    codes = pd.DataFrame({name: rows[name].factorize()[0] for name in ("item", "rater", SYSTEM)})
    named = codes.groupby("item")[SYSTEM].agg(["min", "max", "size"]).query("size > 1")
    raters = codes.drop_duplicates(["rater", SYSTEM]).groupby(SYSTEM)["rater"].agg(set).to_dict()
    pairs = named.loc[named["min"] != named["max"], ["min", "max"]].to_numpy()
    apart = sum(not raters[a].isdisjoint(raters[b]) for a, b in pairs)
    return 2 * apart > len(named)
