"""What the files hold, gathered into long tables before any label is interpreted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from judgecheck_core.model import limits
from judgecheck_core.model.arrays import MISSING, Bools
from judgecheck_core.model.codes import Code
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.results import Probe
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.log import ReadLog

# Among the fields of rows that each have a criterion, that criterion.
BY_CRITERION = "\0criterion"
_NO_ROWS = pd.DataFrame(columns=["item", "label"], dtype=str).assign(line=0, source=0)


@dataclass
class Gathered:
    """Each frame has text columns, `line`, and `source`, a place in `files`."""

    settings: Settings
    log: ReadLog
    files: list[str] = field(default_factory=list)
    ratings: list[pd.DataFrame] = field(default_factory=list)
    truth: list[pd.DataFrame] = field(default_factory=list)
    # From tables of items, and from the spare columns of tables of ratings.
    item_fields: list[pd.DataFrame] = field(default_factory=list)
    spare_fields: list[pd.DataFrame] = field(default_factory=list)
    # Where a system is part of the id: each `item`, beside its `question`.
    answers: list[pd.DataFrame] = field(default_factory=list)
    silent_raters: list[str] = field(default_factory=list)
    raters_given_roles: set[str] = field(default_factory=set)
    doubts: list[Finding] = field(default_factory=list)
    # The judges' ratings over all criteria, and those of them that were never asked for.
    calls: int = 0
    calls_skipped: int = 0
    probes: dict[str, dict[str, Probe]] = field(default_factory=dict)
    pairwise: bool = False
    # One run among several, whose truth file may be about the others too.
    one_run: bool = False
    # A plan from before checklists keeps its criteria, which its saved answers hang on.
    before_axes: bool = False
    people_by_name: bool = True
    true_rater: str | None = None

    def add_ratings(self, file: str, rows: pd.DataFrame) -> None:
        self.log.rows_read += len(rows)
        limits.refuse_over(limits.RATINGS, self.log.rows_read, "ratings")
        self.ratings.append(self._located(file, rows))

    def add_truth(self, file: str, rows: pd.DataFrame) -> None:
        self.truth.append(self._located(file, rows))

    def add_fields(
        self, file: str, ids: "pd.Series[str]", fields: pd.DataFrame, spare: bool = True
    ) -> None:
        """The ids become the index, since a field may have any name."""
        if len(fields.columns):
            described = fields.set_axis(pd.Index(ids, name=file))
            (self.spare_fields if spare else self.item_fields).append(described)

    def note(
        self,
        rows: pd.DataFrame,
        kind: Code,
        message: str | Callable[[pd.DataFrame], str],
        fault: bool = False,
    ) -> None:
        """One note for each file that these rows came from."""
        write = self.log.fault if fault else self.log.note
        for source, own in rows.groupby("source"):
            file = self.files[cast(int, source)]
            said = message if isinstance(message, str) else message(own)
            write(kind, file, said, own["line"].drop_duplicates().sort_values(), len(own))

    def leave_out(
        self,
        rows: pd.DataFrame,
        unwanted: "Bools | pd.Series[bool]",
        kind: Code,
        message: str | Callable[[pd.DataFrame], str],
        fault: bool = False,
    ) -> pd.DataFrame:
        """The rows that remain. The receipt counts ratings; rows of truth only get the note."""
        if not unwanted.any():
            return rows
        if "rater" in rows:
            self.note(rows[unwanted], kind, message, fault)
            self.log.rows_left_out += int(unwanted.sum())
        else:
            self.note(rows[unwanted], "unused-truth" if not fault else kind, message, fault)
        return rows[~unwanted]

    def _located(self, file: str, rows: pd.DataFrame) -> pd.DataFrame:
        if file not in self.files:
            self.files.append(file)
        source = np.full(len(rows), self.files.index(file), np.min_scalar_type(-len(self.files)))
        return with_columns(rows, line=rows.index.to_numpy(), source=source)


def with_columns(rows: pd.DataFrame, **columns: NDArray[Any]) -> pd.DataFrame:
    """As `assign`, which would copy each array."""
    return rows.assign(
        **{n: pd.Series(each, rows.index, copy=False) for n, each in columns.items()}
    )


def stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    if not frames:
        return _NO_ROWS.copy(deep=False)
    rows = pd.concat(frames, ignore_index=True)
    return rows.fillna({name: "" for name in rows if any(name not in each for each in frames)})


def with_truth(rows: pd.DataFrame, truth: pd.DataFrame, items: "pd.Index[str]") -> pd.DataFrame:
    """The coded ratings, and the truth as one more rater."""
    true = truth.assign(item=items.get_indexer(pd.Index(truth["item"])), rater=MISSING)
    return pd.concat([rows, true], ignore_index=True)
