"""Result types that several sections share.

The JSON report is these dataclasses with camelCase keys. A field whose default is None is left
out while it is None, and a field with repr=False is never written.
"""

from dataclasses import dataclass, field, replace

from judgecheck_core.model.arrays import ROUNDING, Floats

_BANDS = ((0.2, "poor"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"))


def band(kappa: float | None) -> str:
    if kappa is None:
        return "undefined"
    return next((name for top, name in _BANDS if kappa < top - ROUNDING), "near perfect")


@dataclass(frozen=True)
class Coefficient:
    """A panel-wide figure over `n` items. `value` is None, with a `reason`, when undefined."""

    value: float | None
    n: int
    raters: int
    interpretation: str | None = None
    level: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Interval:
    """A 95% interval around `point`, with the draws behind it."""

    point: float | None
    low: float | None
    high: float | None
    n: int
    defined_in_draws: int | None = None
    reason: str | None = None
    draws: Floats | None = field(default=None, repr=False, compare=False)

    def holds(self, value: float) -> bool:
        return self.low is not None and self.high is not None and self.low <= value <= self.high

    def without_draws(self) -> "Interval":
        return replace(self, draws=None)


@dataclass(frozen=True)
class Probe:
    """How often a controlled change moves a judge's verdict, beside a plain repeat.

    `excess` is the paired difference from the repeat. `gain` is the net share of verdicts that
    moved in favour of the changed answer.
    """

    changed: Interval
    excess: Interval | None = None
    gain: Interval | None = None
    found: bool | None = None


@dataclass(frozen=True)
class Caution:
    code: str
    message: str


@dataclass(frozen=True)
class Unavailable:
    """Stands in for a section that the data cannot support."""

    needs: str


@dataclass(frozen=True)
class Note:
    """Something that reading did to `count` rows of a file."""

    kind: str
    count: int
    file: str
    lines: tuple[int, ...]
    message: str


@dataclass(frozen=True)
class FileRead:
    file: str
    layout: str
    columns: dict[str, str]


@dataclass(frozen=True)
class Receipt:
    """What was read. A cell of a wide table counts as a row."""

    rows_read: int = 0
    rows_used: int = 0
    notes: tuple[Note, ...] = ()
    files: tuple[FileRead, ...] = ()
