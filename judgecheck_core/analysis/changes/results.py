"""What a comparison of runs gives, shaped like its JSON."""

import dataclasses
from dataclasses import dataclass, field

from judgecheck_core.analysis.changes.aligned import Series
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.results import SCHEMA_VERSION, Interval


@dataclass(frozen=True)
class Change:
    """Something that moved by more than chance."""

    cause: str
    """judge, outputs or unclear."""
    rater: str | None
    """The judge that it concerns, and None for the panel."""
    figure: str
    """Such as pass rate, mean score, coverage or accuracy."""
    before: float | None
    """That figure in the earlier runs that showed no change."""
    after: float | None
    """And in this run."""
    message: str
    """What moved and how that is known, in words."""
    since: str | None = None
    """Where the run before had this change too, the run in which it began."""
    criterion: str | None = None
    """Where there are several."""
    evidence: str | None = dataclasses.field(kw_only=True)
    """What shows the cause: same-outputs, truth, other-judges, declared, or nothing."""
    field: str | None = None
    """For a change within a segment of the items, its field."""
    value: str | None = None
    """And that field's value."""


@dataclass(frozen=True)
class RunRater:
    """One judge in one run."""

    score: Interval
    """Its own figure for the comparison's `measure`."""
    coverage: Interval
    """The share of the items that have its verdict."""
    accuracy: Interval | None = None
    """The share of its verdicts that match the truth."""


@dataclass(frozen=True)
class Run:
    """With several criteria, its figures are in the comparison's `criteria`."""

    name: str
    """Its panel's name, or its value of the run column."""
    items: int
    """How many it has."""
    changes: tuple[Change, ...]
    """Empty for a quiet run, and for the first."""
    score: Interval | None = None
    """The comparison's `measure`, by the mean of the judges. It is not corrected."""
    true_score: Interval | None = None
    """The same as the truth would give it, where there is a fair sample of that."""
    agreement: Interval | None = None
    """Krippendorff's alpha."""
    raters: dict[str, RunRater] | None = None
    """Each judge's figures."""
    shared_items: int | None = None
    """The items that the run before has too."""
    changed_items: int | None = None
    """Those of them on which a judge's verdict differs."""
    accepted: bool | None = None
    """True where it was accepted as the new normal. Later runs are then held against it."""
    allowed_for: tuple[str, ...] | None = None
    """How its items differ from the earlier ones, which was kept out of the comparison."""
    segments: dict[str, Interval] | None = None
    """Its `score` for each value of the field that `by` names."""


@dataclass(frozen=True)
class Comparison:
    """Two or more runs, oldest first. Make one with `compare_runs`."""

    changed: bool
    """Whether the last run has a change that was not accepted."""
    runs: tuple[Run, ...]
    """Oldest first."""
    findings: tuple[Finding, ...] = field(repr=False)
    """How the runs were matched up, and any doubts about their files."""
    notes: tuple[str, ...] = field(init=False)
    """Those findings, in words."""
    measure: str | None = None
    """pass rate, mean score, or the share of a label."""
    criteria: dict[str, "Comparison"] | None = None
    """A comparison for each criterion, where there are several."""
    schema_version: int = SCHEMA_VERSION
    """The version of this layout."""
    better: str | None = None
    """The good end of a pass rate or a mean score: high or low."""
    series: Series | None = field(default=None, repr=False, compare=False)
    """The runs' items, for the dashboard."""
    doubts: tuple[Finding, ...] = field(default=(), repr=False)
    """The open doubts about the files. While there are any, the figures may mean nothing."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "notes", tuple(each.message for each in self.findings))
