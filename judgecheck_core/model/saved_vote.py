"""A learned vote, as its file holds it."""

from dataclasses import dataclass
from typing import Any, Literal

from judgecheck_core.model.options import SettingName

VOTE_FORMAT, VOTE_VERSION = "judgecheck-vote", 2
# The settings that decide what a judge's answer counts as.
CARRIED: tuple[SettingName, ...] = (
    "threshold", "pass_mark", "scale", "labels", "map", "divide", "abstain", "abstain_as",
    "duplicates",
)  # fmt: skip


@dataclass(frozen=True)
class SavedVoice:
    """One thing that one rater says about an item."""

    rater: str
    """Who says it."""
    kind: str
    """vote, swapped, repeat N, confidence or score."""
    coverage: float
    """On what share of the items with truth it was there."""
    centre: float
    """What is taken off a confidence or a score."""
    spread: float
    """What that is then divided by."""
    weights: dict[str, float]
    """Its coefficient for each label."""


@dataclass(frozen=True)
class SavedPolicy:
    """How the votes become a label."""

    kind: Literal["judge", "majority", "median", "at-least", "weighted-vote", "panel-model"]
    """As in a report's decision."""
    raters: tuple[str, ...]
    """Those whose votes it takes."""
    votes: int | None = None
    """For at-least: so many votes give the first of `labels`, and fewer the second."""
    labels: tuple[str, str] | None = None
    """Those two."""
    influence: dict[str, float] | None = None
    """For the weighted vote: each rater's say."""
    losses: list[list[float]] | None = None
    """For the panel model: what each label costs, on an item of each true label."""


@dataclass(frozen=True)
class SavedVote:
    """A policy and its panel model, with all that is needed to read another run in the same way."""

    format: str
    """Tells this file from other JSON."""
    version: int
    """Of the format."""
    items: int
    """How many items with truth it was learned from."""
    criterion: str | None
    """What was judged, where the files named it."""
    settings: dict[str, Any]
    """Those of CARRIED that were set."""
    labels: tuple[str, ...]
    """The labels that it can read and give."""
    raters: tuple[str, ...]
    """Those whose votes count in the shares."""
    crowd: bool
    """Whether raters come and go, so that a new one counts in the shares too."""
    calibration: tuple[float, float]
    """The intercept and slope that turn the winning label's score into its probability."""
    base: dict[str, list[float]]
    """For each label, the coefficients of the constant and of the vote shares."""
    voices: tuple[SavedVoice, ...]
    """The rest of the coefficients."""
    policy: SavedPolicy
    """What gives the labels. The panel model says how sure they are."""
    accepted: float | None
    """The least probability at which a label needs no person, if any is enough."""
    lean: "SavedVote | None" = None
    """For a run without the raters that the policy does not need. It gives the same labels."""
