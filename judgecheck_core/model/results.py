"""Result types that several sections share.

The JSON report is these dataclasses with camelCase keys. A field whose default is None is left
out while it is None, and a field with repr=False is never written.
"""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

from judgecheck_core.model.arrays import ROUNDING, Floats
from judgecheck_core.model.errors import UnavailableError
from judgecheck_core.model.findings import AS_DOUBTS, AS_NOTES, Finding
from judgecheck_core.model.messages import with_flags
from judgecheck_core.model.plan import TablePlan

T = TypeVar("T")
SCHEMA_VERSION = 1

_BANDS = ((0.2, "poor"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"))


def band(kappa: float | None) -> str:
    if kappa is None:
        return "undefined"
    return next((name for top, name in _BANDS if kappa < top - ROUNDING), "near perfect")


@dataclass(frozen=True)
class Coefficient:
    """A panel-wide figure over `n` items. `value` is None, with a `reason`, when undefined."""

    value: float | None
    """The figure, and None where it is undefined."""
    n: int
    """The items that have two or more ratings."""
    raters: int
    """How many raters it covers."""
    interpretation: str | None = None
    """A word for its size, from poor to near perfect."""
    level: str | None = None
    """For alpha, the scale that it was computed on."""
    reason: str | None = None
    """Why a figure here is None."""


@dataclass(frozen=True)
class Interval:
    """A 95% interval around `point`, with the draws behind it."""

    point: float | None
    """The estimate itself."""
    low: float | None
    """The lower end."""
    high: float | None
    """The upper end."""
    n: int
    """The items behind it."""
    defined_in_draws: int | None = None
    """In how many bootstrap draws the figure could be computed."""
    reason: str | None = None
    """Why a figure here is None, or why the interval is not of the method that was asked for."""
    draws: Floats | None = field(default=None, repr=False, compare=False)
    """The figure in each of those draws."""
    clusters: int | None = None
    """Where items come in clusters, how many clusters its items fall into."""
    without_rulings: float | None = None
    """Where the owner has overruled true labels, the estimate as it was before that."""

    @property
    def margin(self) -> float:
        """Half of its width, and infinite where it has no ends."""
        return math.inf if self.low is None or self.high is None else (self.high - self.low) / 2

    def complement(self) -> "Interval":
        """Of the rest, where this is a share."""
        point, low, high, unruled = (
            None if each is None else 1 - each
            for each in (self.point, self.high, self.low, self.without_rulings)
        )
        return replace(self, point=point, low=low, high=high, without_rulings=unruled)

    def holds(self, value: float) -> bool:
        """Whether the value lies within the interval."""
        return self.low is not None and self.high is not None and self.low <= value <= self.high

    def without_draws(self) -> "Interval":
        """The same interval, in less memory."""
        return replace(self, draws=None)


@dataclass(frozen=True)
class Probe:
    """How often a controlled change moves a judge's verdict, beside a plain repeat."""

    changed: Interval
    """The share of verdicts that moved."""
    excess: Interval | None = None
    """How much more that is than under a plain repeat."""
    gain: Interval | None = None
    """The net share of verdicts that moved in favour of the changed answer."""
    found: bool | None = None
    """Whether the excess is clear enough to call a bias."""


@dataclass(frozen=True)
class Unavailable:
    """Stands in for a section that the data cannot support."""

    lacks: str
    """What the data lacks, with its settings marked."""

    @property
    def needs(self) -> str:
        """What the data lacks."""
        return with_flags(self.lacks)

    # Hidden from type checkers, which should still ask for an isinstance() first.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_") or name == "lacks":
                raise AttributeError(name)
            raise _lacking(self)

        def __getitem__(self, key):
            raise _lacking(self)

        def __len__(self):
            raise _lacking(self)

        def __bool__(self):
            return True


def _lacking(section: Unavailable) -> UnavailableError:
    return UnavailableError("The data cannot support this section. It needs " + section.lacks + ".")


def available(section: T | Unavailable) -> T | None:
    return None if isinstance(section, Unavailable) else section


def needed(section: T | Unavailable) -> T:
    """The section, or an error that says what the data lacks."""
    if isinstance(section, Unavailable):
        raise _lacking(section)
    return section


@dataclass(frozen=True)
class FileRead:
    """How one file, or one sheet, was read."""

    file: str
    """The file, or `file:sheet`."""
    layout: str
    """Such as long, wide, truth, or the name of a tool."""
    columns: dict[str, str]
    """The columns that play each part."""


@dataclass(frozen=True)
class Receipt:
    """What was read. A cell of a wide table counts as a row."""

    rows_read: int = 0
    """The ratings that the files hold."""
    rows_used: int = 0
    """Those that the figures rest on."""
    notes: tuple[Finding, ...] = field(default=(), metadata=AS_NOTES)
    """What was merged, renamed or left out."""
    files: tuple[FileRead, ...] = ()
    """The files that were used, each with its main columns."""
    plan: tuple[TablePlan, ...] = ()
    """The role of every file and column, with the reason."""
    doubts: tuple[Finding, ...] = field(default=(), metadata=AS_DOUBTS)
    """Signs that the files were not read as they were meant. A clean read has none."""
