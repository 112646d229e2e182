"""The panel model: an item's truth, predicted from all that the judges said.

For each label, a ridge regression starts from that label's share of the votes. It learns how far
to trust the shares, and how far to follow each judge where that judge departs from them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from judgecheck_core.model.arrays import MISSING, Bools, Floats, Ints, compress, distinct_rows

VOTE, SWAPPED, REPEAT, CONFIDENCE, SCORE = "vote", "swapped", "repeat", "confidence", "score"
_SHARE_PENALTIES, _VOICE_PENALTIES = (0.3, 3.0), (1.0, 3.0, 10.0, 30.0, 100.0, 1e4)
# With more labels than this, a label's share says nothing about the others.
_MOST_LINKED_LABELS = 12
_MOST_FITTED, _ROWS_AT_ONCE = 5_000, 50_000


@dataclass(frozen=True, eq=False)
class Voice:
    """One thing that one rater said about each item."""

    rater: str
    kind: str
    # A label code for each item. A score has none.
    codes: Ints | None
    # A confidence or a score for each item, NaN where there is none.
    amounts: Floats | None = None

    @property
    def given(self) -> Bools:
        """Where it says anything."""
        if self.amounts is not None:
            return np.isfinite(self.amounts)
        assert self.codes is not None
        return self.codes >= 0

    def on(self, rows: Ints | slice) -> "Voice":
        return replace(
            self,
            codes=None if self.codes is None else self.codes[rows],
            amounts=None if self.amounts is None else self.amounts[rows],
        )


@dataclass(frozen=True, eq=False)
class Evidence:
    # Items × labels: the share of all the votes, even where an item has none.
    shares: Floats
    voices: tuple[Voice, ...]
    # Items × raters: the plain votes.
    grid: Ints

    def on(self, rows: Ints | slice) -> "Evidence":
        voices = tuple(voice.on(rows) for voice in self.voices)
        return Evidence(self.shares[rows], voices, self.grid[rows])

    @cached_property
    def patterns(self) -> Ints:
        """For each item, a number that it shares only with items on which the same was said."""
        votes_alone = [voice.kind for voice in self.voices] == [VOTE] * self.grid.shape[1]
        return distinct_rows(self.grid)[1] if votes_alone else np.arange(len(self.grid))

    def merged(self, rows: Ints) -> tuple["Evidence", Ints]:
        """One of these items for each pattern, and each one's place among those."""
        distinct, places, _ = compress(self.patterns[rows])
        examples = np.empty(len(distinct), dtype=int)
        examples[places] = rows
        return self.on(examples), places


@dataclass(frozen=True, eq=False)
class PanelModel:
    """It applies to any evidence that has the same labels and voices, in the same order."""

    # Voices × 2: the centre and the spread that standardise each voice's amounts.
    standards: Floats
    # Labels × (a constant, the shares, the voices)
    coefficients: Floats

    def probabilities(self, evidence: Evidence) -> Floats:
        """Items × labels."""
        raw = evidence.shares.copy()
        for start in range(0, len(raw), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            part = evidence.on(rows)
            for label, coefficients in enumerate(self.coefficients):
                raw[rows, label] += _inputs(part, self.standards, label) @ coefficients
        return _as_probabilities(raw)


def fit(evidence: Evidence, truth: Ints) -> tuple[PanelModel, Floats]:
    """The model, and each item's probabilities as fitted without that item's own label."""
    rows = np.flatnonzero(truth != MISSING)
    rows = rows[:: -(-len(rows) // _MOST_FITTED) or 1]
    standards = np.array([_standard(voice) for voice in evidence.voices]).reshape(-1, 2)
    known, n_labels = evidence.on(rows), evidence.shares.shape[1]
    gaps = np.eye(n_labels)[truth[rows]] - known.shares
    grid = list(product(_SHARE_PENALTIES, _VOICE_PENALTIES))
    fits = []
    for label in range(n_labels):
        inputs = _inputs(known, standards, label)
        widths = [inputs.shape[1] - len(standards), len(standards)]
        fits.append(list(_ridges(inputs, gaps[:, label], np.repeat(grid, widths, axis=1))))
    # Labels × penalties × items
    raw = np.array([[each[1] for each in own] for own in fits]) + known.shares.T[:, None]
    left_out = _as_probabilities(raw.transpose(1, 2, 0))
    best = int(((left_out - known.shares - gaps) ** 2).sum(axis=(1, 2)).argmin())
    model = PanelModel(standards, np.array([own[best][0] for own in fits]))
    probabilities = model.probabilities(evidence)
    probabilities[rows] = left_out[best]
    return model, probabilities


def _ridges(inputs: Floats, target: Floats, penalties: Floats) -> Iterator[tuple[Floats, Floats]]:
    """For each row of penalties: the coefficients, and the exact leave-one-out predictions."""
    gram = inputs.T @ inputs + penalties[:, None] * np.eye(inputs.shape[1])
    for inverse in np.linalg.inv(gram):
        solved = inputs @ inverse
        coefficients, leverage = target @ solved, np.einsum("ij,ij->i", inputs, solved)
        yield coefficients, target - (target - inputs @ coefficients) / (1 - leverage)


def _standard(voice: Voice) -> tuple[float, float]:
    given = np.empty(0) if voice.amounts is None else voice.amounts[np.isfinite(voice.amounts)]
    # Two deviations, which gives an amount the spread of a vote.
    return (float(given.mean()), 2 * float(given.std()) or 1.0) if len(given) else (0.0, 1.0)


def _inputs(evidence: Evidence, standards: Floats, label: int) -> Floats:
    shares, n_labels = evidence.shares, evidence.shares.shape[1]
    linked = shares if n_labels <= _MOST_LINKED_LABELS else shares[:, [label]]
    columns = [np.full(len(shares), 0.5), *(linked - 1 / n_labels).T]
    for voice, (centre, spread) in zip(evidence.voices, standards, strict=True):
        column = np.ones(len(shares))
        if voice.codes is not None:
            start = shares[:, label] if voice.amounts is None else 1 / n_labels
            column = np.where(voice.codes >= 0, (voice.codes == label) - start, 0)
        if voice.amounts is not None:
            column = column * np.nan_to_num((voice.amounts - centre) / spread)
        columns.append(column)
    return np.array(columns).T


def _as_probabilities(raw: Floats) -> Floats:
    held = np.clip(raw, 1e-9, 1)
    return np.asarray(held / held.sum(axis=-1, keepdims=True))
