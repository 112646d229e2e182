"""Tables with a column, or a row, for each rater."""

import re
from dataclasses import dataclass
from statistics import median

import numpy as np
import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.readers.gathered import Gathered
from judgecheck_core.readers.layouts.columns import Columns, distinct, is_free_text
from judgecheck_core.readers.layouts.long import add_truth_column, rater_of_file
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import DERIVED, DESCRIPTIVE, NAMES, RATER_LIKE, plain
from judgecheck_core.readers.spelling import NO_VERDICT, label_key, label_keys, number

_ANNEX = re.compile(rf"(.+?)[\W_]*(confidence|{'|'.join(NAMES['reasoning'])})", re.IGNORECASE)
_SAMPLE_ROWS = 5000


@dataclass(frozen=True)
class Vocabulary:
    """A sample of the labels in a column, to tell raters from other columns."""

    keys: list[str]

    @classmethod
    def of(cls, column: "pd.Series[str]", mapping: dict[str, str]) -> "Vocabulary":
        mapped = {label_key(old): label_key(new) for old, new in mapping.items()}
        sample = column[column != ""].head(_SAMPLE_ROWS).tolist()
        keys = {each: mapped.get(label_key(each), label_key(each)) for each in set(sample)}
        return cls([keys[each] for each in sample if keys[each] not in NO_VERDICT])

    def fits(self, other: "Vocabulary") -> bool:
        return self.mostly_in(other) or other.mostly_in(self)

    def mostly_in(self, other: "Vocabulary") -> bool:
        known = set(other.keys)
        if not self.keys or not known:
            return False
        if sum(key in known for key in self.keys) * 4 >= len(self.keys):
            return True
        own, others = (
            [n for k in keys if (n := number(k)) is not None] for keys in (self.keys, known)
        )
        if not others or len(own) * 2 < len(self.keys):
            return False
        reach = max(max(others) - min(others), 1)
        return min(others) - reach <= median(own) <= max(others) + reach and (
            max(own) - min(own) <= 10 * reach and reach <= 10 * max(max(own) - min(own), 1)
        )


def rater_columns(columns: Columns, item: list[str], known: Vocabulary | None) -> list[str]:
    """The columns that share a vocabulary, with each other or with the other files' ratings."""
    frame, mapping = columns.frame, columns.settings.map
    taken = {*item, columns.truth(), columns.criterion(), *columns.details().values()}
    candidates = [
        name
        for name in columns.table.columns
        if name not in taken
        and not _ANNEX.fullmatch(name)
        and (not DESCRIPTIVE.search(name) or _named_as_rater(name))
        and not is_free_text(frame[name])
    ]
    limits.refuse_over(limits.RATERS, len(candidates), f"rater columns in {columns.table.file}")
    groups: list[tuple[Vocabulary, list[str]]] = [(known, [])] if known else []
    empty = []
    for name in sorted(candidates):
        own = Vocabulary.of(frame[name], mapping)
        if not own.keys:
            empty.append(name)
            continue
        joined = [group for group in groups if own.fits(group[0])]
        keys = own.keys + [key for group in joined for key in group[0].keys]
        members = [member for group in joined for member in group[1]]
        merged = (Vocabulary(keys[:: len(keys) // _SAMPLE_ROWS + 1]), [*members, name])
        place = groups.index(joined[0]) if joined else len(groups)
        groups = [group for group in groups if group not in joined]
        groups.insert(place, merged)
    best = groups[0][1] if known else _largest(columns, [names for _, names in groups])
    # A column named like a rater is one, even if its labels are spelt in another way.
    # One value throughout may describe the run instead, unless the others are as constant.
    varied = {name for name in candidates if frame[name].nunique() > 1}
    eligible = varied if known or varied.intersection(best) else candidates
    named = [name for name in eligible if _named_as_rater(name)]
    return [name for name in candidates if name in (*best, *named, *(empty if best else ()))]


def _named_as_rater(name: str) -> bool:
    measure = re.search(
        r"latency|tokens|cost|time|duration|[\W_](id|model|name|version)$", name, re.IGNORECASE
    )
    return bool(RATER_LIKE.search(name)) and not measure


def _largest(columns: Columns, groups: list[list[str]]) -> list[str]:
    ranked = sorted(groups, key=lambda names: (any(map(_named_as_rater, names)), len(names)))[::-1]
    rivals = [names for names in ranked[1:] if len(names) >= min(2, len(ranked[0]))]
    if rivals and (len(rivals[0]) > 1 or not _named_as_rater(ranked[0][0])):
        raise InputError(
            f"{columns.table.file}: the columns {some(ranked[0])} use other labels than "
            f"{some(rivals[0])}. Name the raters' columns with " + flag("label_key", "a,b,c") + "."
        )
    return ranked[0] if ranked else []


def read_wide(columns: Columns, gathered: Gathered, item: list[str], raters: list[str]) -> None:
    file, frame = columns.table.file, columns.frame
    if not columns.item() and all(label_key(r) in label_keys(distinct(frame[r])) for r in raters):
        raise InputError(f"{file} seems to have no header row. Add one that names the columns.")
    if item:
        ids = columns.ids(item)
    else:
        ids = pd.Series([f"row {n}" for n in range(1, len(frame) + 1)], frame.index, dtype=str)
        message = (
            "No column names the item, so each row is one. "
            + flag("item_key")
            + " names such a column."
        )
        gathered.log.note("column", file, message)
    truth, criterion = columns.truth(), columns.criterion()
    shared = {role: name for role, name in columns.details().items() if role in ("repeat", "order")}
    shared |= {"criterion": criterion} if criterion else {}
    rows = pd.DataFrame({"item": ids, **{role: frame[name] for role, name in shared.items()}})
    used = [*item, *raters, *shared.values(), truth]
    for rater in raters:
        annexes = _annexes(rater, raters, columns.table.columns)
        used += annexes.values()
        own_file = len(raters) == 1 and gathered.tables > 1 and not RATER_LIKE.search(rater)
        name = rater_of_file(file) if own_file else rater
        extra = {role: frame[column] for role, column in annexes.items()}
        gathered.add_ratings(file, rows.assign(rater=name, label=frame[rater], **extra))
    if truth:
        add_truth_column(columns, gathered, ids, truth)
    fields = [name for name in columns.table.columns if name not in used]
    if not columns.chosen_labels():
        _require_no_hidden_rater(columns, raters, fields)
        unlike = [name for name in raters if not RATER_LIKE.search(name)]
        if 0 < len(unlike) < len(raters):
            message = (
                f"Read as raters, going by their values: {some(unlike)}. If that is wrong, name "
                "the raters with " + flag("label_key") + "."
            )
            gathered.log.note("guessed-raters", file, message, count=len(unlike))
        if constant := [n for n in fields if _named_as_rater(n) and frame[n].nunique() == 1]:
            message = (
                f"Not read as raters, having one value that no rater uses: {some(constant)}. If "
                "that is wrong, name the raters with " + flag("label_key") + "."
            )
            gathered.log.note("guessed-raters", file, message, count=len(constant))
    if doubtful := [name for name in fields if not is_free_text(frame[name])]:
        message = (
            f"Read as item fields, not raters: {some(doubtful, 12)}. "
            + flag("label_key")
            + " overrides."
        )
        gathered.log.note("column", file, message, count=len(doubtful))
    gathered.add_fields(file, ids, frame[fields])
    parts = {"item": ",".join(item), "raters": ",".join(raters), **shared}
    gathered.describe(file, "wide", parts | ({"truth": truth} if truth else {}))


def _require_no_hidden_rater(columns: Columns, raters: list[str], fields: list[str]) -> None:
    """Numbers overlap by accident, but a column of the raters' own words is suspect."""
    words = {
        key
        for name in raters
        for key in label_keys(distinct(columns.frame[name])[:200])
        if number(key) is None
    }
    for name in fields:
        own = label_keys(distinct(columns.frame[name])[:200])
        if len(own) > 1 and own <= words and not DERIVED.search(name):
            raise InputError(
                f"{columns.table.file}: {name!r} holds the raters' labels, but is named like a "
                "field "
                "of the item. List the raters' columns, as in "
                + flag("label_key")
                + f" {','.join(raters[:3])}."
            )


def _annexes(rater: str, raters: list[str], names: list[str]) -> dict[str, str]:
    """Columns such as `gpt_reason` and `gpt_confidence` that go with the rater `gpt`."""
    bare = re.sub(f"({'|'.join(NAMES['label'])})$", "", plain(rater))
    matches = [match for name in names if name not in raters and (match := _ANNEX.fullmatch(name))]
    return {
        "confidence" if match[2].lower() == "confidence" else "reasoning": match[0]
        for match in matches
        if plain(match[1]) in (plain(rater), bare)
    }


def read_raters_as_rows(columns: Columns, gathered: Gathered) -> None:
    file, frame = columns.table.file, columns.frame
    rater = columns.rater() or columns.table.columns[0]
    roles = {"rater": rater, **columns.details()}
    roles |= {"criterion": criterion} if (criterion := columns.criterion()) else {}
    items = [name for name in columns.table.columns if name not in roles.values()]
    rows = pd.DataFrame({role: frame[name] for role, name in roles.items()})
    rows = rows.iloc[np.repeat(np.arange(len(frame)), len(items))].assign(
        item=pd.array(items * len(frame), dtype=str),
        label=pd.array(frame[items].to_numpy().ravel(), dtype=str),
    )
    gathered.add_ratings(file, rows)
    gathered.describe(file, "raters-as-rows", roles)
