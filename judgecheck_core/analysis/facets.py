"""The ways to sort items into groups: by a field's values, or by thirds of a number or a length."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from judgecheck_core.model.arrays import MISSING, Floats, Ints

_MOST_VALUES, _MOST_NUMBERS_AS_NAMES, _LONGEST_NAME = 50, 6, 40
_THOUSANDS = r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"
_ID = re.compile(r"(^|[\W_])(id|index)$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Facet:
    field: str
    values: tuple[str, ...]
    # For each item, a place in `values`, or MISSING.
    codes: Ints


def facets(fields: pd.DataFrame) -> list[Facet]:
    found = (_facet(str(name), fields[name]) for name in fields)
    return [each for each in found if each and len(each.values) > 1]


def _facet(name: str, column: "pd.Series[str]") -> Facet | None:
    codes, spellings = pd.factorize(column.str.strip().replace("", None), sort=True)
    if len(spellings) < 2:
        return None
    thousands = spellings[spellings.str.contains(",")].str.fullmatch(_THOUSANDS).all()
    plain = spellings.to_series().str.replace(",", "" if thousands else ".")
    numbers = np.asarray(pd.to_numeric(plain, errors="coerce"), dtype=np.float64)
    if (
        np.isfinite(numbers).mean() > 0.9
        and len(spellings) > _MOST_NUMBERS_AS_NAMES
        and not _ID.search(name)
    ):
        return _thirds(name, np.append(numbers, np.nan)[codes], "")
    lengths = np.asarray(spellings.str.len(), dtype=float)
    merged, keys = pd.factorize(spellings.str.casefold())
    if len(keys) <= _MOST_VALUES and lengths.mean() <= _LONGEST_NAME:
        shown = spellings[np.unique(merged, return_index=True)[1]]
        return Facet(name, tuple(shown), np.append(merged, MISSING)[codes])
    if lengths.mean() > _LONGEST_NAME or np.mean(spellings.str.contains(" ", regex=False)) > 0.5:
        return _thirds(f"length of {name}", np.append(lengths, np.nan)[codes], " characters")
    return None


def _thirds(name: str, amounts: Floats, unit: str) -> Facet:
    known = np.isfinite(amounts)
    cuts = np.unique(np.quantile(amounts[known], [1 / 3, 2 / 3], method="lower"))
    cuts = cuts[cuts < amounts[known].max()]
    codes = np.where(known, np.searchsorted(cuts, amounts), MISSING)
    bands = [amounts[codes == band] for band in range(len(cuts) + 1)]
    ends = [dict.fromkeys(f"{end:,.6g}" for end in (band.min(), band.max())) for band in bands]
    return Facet(name, tuple(" to ".join(each) + unit for each in ends), codes)
