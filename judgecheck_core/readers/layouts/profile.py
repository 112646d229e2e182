"""What each column's values look like. A column is profiled once, from a sample of its cells."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from judgecheck_core.model.verdict_words import PASSES, VERDICT_WORDS
from judgecheck_core.readers.assembly.labels import are_measurements
from judgecheck_core.readers.formats.nested import dug, paths_in
from judgecheck_core.readers.formats.tables import Table
from judgecheck_core.readers.layouts.headers import header_of
from judgecheck_core.readers.names import plain, spaced
from judgecheck_core.readers.spelling import NO_VERDICT, PLACEHOLDERS, bare_key, label_key, number

_SAMPLE_ROWS, _FEWEST_PAIRS = 2000, 20
_LONGEST_LABEL, _MOST_WORDS = 50, 20


@dataclass(frozen=True)
class Vocabulary:
    """How often each label occurs in a sample."""

    counts: Counter[str]

    @classmethod
    def joined(cls, parts: Iterable["Vocabulary"]) -> "Vocabulary":
        counts: Counter[str] = Counter()
        for each in parts:
            counts.update(each.counts)
        return cls(counts)

    @cached_property
    def numbers(self) -> set[float]:
        """Its different scores, and none unless most of it is numbers."""
        scores = {key: score for key in self.counts if (score := number(key)) is not None}
        mostly = 2 * sum(self.counts[key] for key in scores) >= self.counts.total()
        return set(scores.values()) if mostly else set()

    @property
    def are_verdicts(self) -> bool:
        return bool(self.counts) and not self.numbers and self.share_in(VERDICT_WORDS) > 0.5

    @property
    def are_everyday(self) -> bool:
        """Whole numbers, and yes and no, describe items as often as they judge them."""
        if self.numbers:
            return not self.are_measured
        return self.counts.keys() <= PASSES.keys() - {"pass", "fail"}

    @property
    def are_measured(self) -> bool:
        return are_measurements(self.numbers) and any(each % 1 for each in self.numbers)

    @property
    def are_binary(self) -> bool:
        return self.share_in(PASSES) > 0.9

    def share_in(self, keys: Iterable[str]) -> float:
        return sum(self.counts[key] for key in self.counts.keys() & keys) / (
            self.counts.total() or 1
        )

    def fits(self, other: "Vocabulary") -> bool:
        """Whether they share labels, or are scores of about one range."""
        if max(self.share_in(other.counts), other.share_in(self.counts)) >= 0.25:
            return True
        if not (self.numbers and other.numbers):
            return False
        narrow, wide = sorted(max(max(n) - min(n), 1) for n in (self.numbers, other.numbers))
        return abs(median(self.numbers) - median(other.numbers)) <= 1.5 * wide <= 15 * narrow


class Column:
    def __init__(self, name: str, cells: "pd.Series[str]", mapping: Mapping[str, str]) -> None:
        self.name, self.cells, self.header, self.words = name, cells, header_of(name), spaced(name)
        self._mapped = {label_key(old): label_key(new) for old, new in mapping.items()}

    @cached_property
    def sample(self) -> Counter[str]:
        # In Arrow, since pandas' own overhead is most of the cost on a small table.
        cells = pa.array(self.cells, pa.large_string())
        for part in (cells[: 10 * _SAMPLE_ROWS], cells):
            if len(filled := part.filter(pc.not_equal(part, ""))) >= _SAMPLE_ROWS:
                break
        return Counter(filled[:_SAMPLE_ROWS].to_pylist())

    @cached_property
    def filled(self) -> int:
        """About how many of its cells hold a label."""
        return int(
            (self.cells != "").sum() * self.labels.counts.total() / (self.sample.total() or 1)
        )

    def _key(self, cell: str) -> str:
        key = self._mapped.get(label_key(cell), bare_key(cell)) if self._mapped else bare_key(cell)
        return "" if key in NO_VERDICT or key in PLACEHOLDERS else key

    @cached_property
    def labels(self) -> Vocabulary:
        counts: Counter[str] = Counter()
        for cell, uses in self.sample.items():
            counts[self._key(cell)] += uses
        del counts[""]
        return Vocabulary(counts)

    @cached_property
    def is_prose(self) -> bool:
        """Whether its cells are too long, or too various, to be labels."""
        first = [self._key(cell) for cell in list(self.sample)[: 2 * _MOST_WORDS]]
        if first and (median(map(len, first)) > _LONGEST_LABEL or first[0].startswith("[{")):
            return True
        counts, filled = self.labels.counts, self.sample.total()
        words = [key for key in counts if number(key) is None]
        phrases = sum(" " in cell for cell in self.sample) > len(self.sample) / 2
        unrepeated = len(words) == filled > 2
        return len(words) > max(_MOST_WORDS, filled / 2) or (phrases and unrepeated)

    @cached_property
    def holds_replies(self) -> bool:
        """Whether its labels have to be taken out of the text around them."""
        first = list(self.sample)[:_MOST_WORDS]
        return 2 * sum(bare_key(cell) != label_key(cell) for cell in first) > len(first)

    @cached_property
    def head(self) -> "pd.Series[str]":
        """The labels of the first rows, to hold against another column's."""
        cells = self.cells.head(_SAMPLE_ROWS)
        return cells.map({cell: self._key(cell) for cell in cells.unique()}).astype(str)

    def association(self, other: "Column") -> float | None:
        """From 0 to 1, less what luck would give. None where too few rows have both."""
        both = pd.DataFrame({"a": self.head, "b": other.head}).query("a != '' and b != ''")
        if len(both) < _FEWEST_PAIRS or both.nunique().min() < 2:
            return None
        if self.labels.numbers and other.labels.numbers:
            scores = both.map(number).astype(float)
            strength, free = np.nan_to_num(scores.corr().to_numpy()[0, 1]) ** 2, 1.0
        else:
            seen = pd.crosstab(both["a"], both["b"]).to_numpy()
            expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / len(both)
            strength = ((seen - expected) ** 2 / expected).sum() / len(both) / (min(seen.shape) - 1)
            free = max(seen.shape) - 1
        return float(np.sqrt(max(strength - 2 * free / len(both), 0)))


class Profile:
    def __init__(self, table: Table, mapping: Mapping[str, str]) -> None:
        self.table, self._mapping = table, mapping
        self._columns: dict[str, Column] = {}
        self._names = set(table.columns)
        self._by_plain_name = {plain(name): name for name in reversed(table.columns) if plain(name)}

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = Column(name, dug(self.table.frame, name), self._mapping)
        return self._columns[name]

    def find(self, name: str) -> str | None:
        """A column whatever its case and punctuation, or a path into a column of JSON."""
        if name not in self._names and (spelt := self._by_plain_name.get(plain(name))):
            return spelt
        return name if name in self._names or ("." in name and self[name].sample) else None

    def paths(self) -> list[str]:
        """The values inside its cells of JSON, which can be made columns."""
        return list(
            dict.fromkeys(
                ".".join([name, *path])
                for name in self.table.columns
                for cell in list(self[name].sample)[:3]
                for path in paths_in(cell)
            )
        )


def is_free_text(cells: "pd.Series[str]") -> bool:
    return Column("", cells, {}).is_prose
