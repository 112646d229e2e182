"""When two spellings mean the same label, number or id."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from judgecheck_core.model.arrays import Bools, Floats, Ints, tally
from judgecheck_core.model.systems import WHOLE_NUMBER
from judgecheck_core.readers.replies import out_of, verdict_of

# Each cell's place among the spellings, and those spellings.
Distinct = tuple[Ints, "pd.Index[str]"]

NO_VERDICT = frozenset(
    ("", "null", "nan", "na", "n/a", "<na>", "error", "#n/a", "#div/0!", "#value!", "#ref!")
)
# What people type into a cell that they have not filled in. Any of them can also be a label.
DASHES = frozenset(("-", "--", "---", "–", "—"))
PLACEHOLDERS = DASHES | frozenset(
    ("?", "??", "???", ".", "tbd", "tbc", "todo", "pending", "unlabeled", "unlabelled",
     "notlabeled", "notlabelled", "notrated", "unrated", "notreviewed", "missing", "blank",
     "(blank)", "n.a")
)  # fmt: skip
# 1,000 is a thousand in some locales and one in others.
AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
# Thousands that cannot be decimals: 1 200, 1,200.5 and 1.200,5.
_THOUSANDS = re.compile(
    r"[+-]?\d{1,3}(?:( )\d{3})+(?:[.,]\d+)?|[+-]?\d{1,3}(?:([.,])\d{3})+(?!\2)[.,]\d+"
)
_FULL_STOP = re.compile(r"(?<=[^\W\d])\.$")
_MEMBER = r"""'[^']*'|"[^"]*"|[\w.-]+"""
_LIST = re.compile(rf"\[\s*(?:(?:{_MEMBER})\s*(?:,\s*(?:{_MEMBER})\s*)*)?\]")
# How a spreadsheet saves a long number: 1.25035E+18.
ROUNDED_ID = r"\d([.,]\d+)?E\+\d\d"
_GAPS = re.compile(r"[\s_\u200b\ufeff]+")
_LONG_RUN = 3


def number(spelling: str) -> float | None:
    spelling = unicodedata.normalize("NFKC", spelling).replace("−", "-")
    if grouped := _THOUSANDS.fullmatch(spelling):
        spelling = spelling.replace(grouped[1] or grouped[2], "")
    if not _NUMBER.fullmatch(spelling):
        return None
    value = float(spelling.replace(",", "."))
    return value + 0.0 if math.isfinite(value) and abs(value) < 1e15 else None


def label_key(spelling: str) -> str:
    """Equal for spellings that differ only in case, spaces, a number's form or a list's order."""
    spelling = _FULL_STOP.sub("", unicodedata.normalize("NFKC", spelling).strip())
    if (value := number(spelling)) is not None:
        return f"{value:.15g}"
    if (members := listed_labels(spelling)) is not None:
        return "+".join(sorted(set(map(label_key, members)))) or "none"
    return _GAPS.sub("", spelling.casefold())


def listed_labels(spelling: str) -> list[str] | None:
    """The members of a list of labels, written as JSON or as Python prints it."""
    if not _LIST.fullmatch(spelling):
        return None
    return [each.strip("\"' ") for each in re.findall(_MEMBER, spelling[1:-1])]


@lru_cache(maxsize=8192)
def bare_key(spelling: str) -> str:
    """The key of a reply's verdict, with `4/5` as 4."""
    return label_key(out_of(verdict_of(spelling))[0])


def label_keys(spellings: Iterable[str]) -> set[str]:
    return {label_key(verdict_of(spelling)) for spelling in spellings} - NO_VERDICT


def distinct(column: "pd.Series[Any]") -> Distinct:
    """As pandas.factorize, which would copy the codes three times."""
    if column.dtype == "category":
        if not tally(np.asarray(column.cat.codes), len(column.cat.categories)).all():
            column = column.cat.remove_unused_categories()
        return np.asarray(column.cat.codes), column.cat.categories
    if column.empty:
        # Before version 25, Arrow cannot combine no chunks of a dictionary.
        return np.empty(0, np.int32), pd.Index([], dtype=str)
    cells = pa.array(column, pa.large_string())
    coded = pa.chunked_array(cells if isinstance(cells, pa.ChunkedArray) else [cells])
    coded = coded.dictionary_encode().combine_chunks()
    return coded.indices.to_numpy(), pd.Index(coded.dictionary, dtype=str)


def numbers(column: "pd.Series[str]") -> Floats:
    """NaN for a cell that is no number. A per cent sign divides by 100."""
    codes, spellings = distinct(column)
    values = np.array([number(each.rstrip("% ")) for each in spellings], dtype=float)
    values /= np.where([each.endswith("%") for each in spellings], 100, 1)
    return values[codes]


def item_ids(column: "pd.Series[str]") -> tuple[Ints, "pd.Index[str]"]:
    """As `sorted_ids`, for a column that repeats its ids."""
    cells = pd.Index(column, dtype=str)
    starts = _unlike_the_last(cells)
    if _LONG_RUN * np.count_nonzero(starts) <= len(cells):
        # An item's ratings usually stand together, and then no hashing is needed.
        places, ids = sorted_ids(cells[starts])
        return places.repeat(np.diff(np.flatnonzero(starts), append=len(cells))), ids
    codes, spellings = distinct(column)
    places, ids = sorted_ids(spellings)
    return places[codes], ids


def spelt_ids(ids: "pd.Series[str] | pd.Index[str]") -> "pd.Index[str]":
    """Each id as the panel spells it."""
    codes, known = item_ids(pd.Series(ids, dtype=str))
    return known[codes]


def sorted_ids(ids: "pd.Index[str]") -> tuple[Ints, "pd.Index[str]"]:
    """Codes into the sorted ids. A spreadsheet's 1.0 is the id 1, and 007 is not 7."""
    ids = ids if ids.str.isascii().all() else ids.str.normalize("NFC")
    ending_in_0 = pa.array(ids[ids.str.endswith("0")], pa.large_string())
    if pc.any(pc.match_substring_regex(ending_in_0, WHOLE_NUMBER)).as_py():
        ids = ids.str.replace(WHOLE_NUMBER, r"\1", regex=True)
    order = ids.argsort()
    ids, places = ids[order], np.empty(len(ids), np.int32)
    first = _unlike_the_last(ids)
    places[order] = np.cumsum(first) - 1
    return places, ids[first].rename(None)


def _unlike_the_last(ids: "pd.Index[str]") -> Bools:
    unlike = np.ones(len(ids), dtype=bool)
    unlike[1:] = ids[1:] != ids[:-1]
    return unlike


def composite_ids(parts: list["pd.Series[str]"]) -> "pd.Series[str]":
    """One id from several columns, and none where all of them are empty."""
    if len(parts) == 1:
        return parts[0]
    first, *others = (part.str.replace(WHOLE_NUMBER, r"\1", regex=True) for part in parts)
    for other in others:
        first = first + "/" + other
    return first.where(first != "/" * len(others), "")


def commonest_spellings(counts: dict[str, int], keys: dict[str, str]) -> dict[str, str]:
    """For each key, the spelling that is used most."""
    ranked = sorted(counts, key=lambda spelling: (counts[spelling], spelling))
    return {keys[spelling]: spelling for spelling in ranked}
