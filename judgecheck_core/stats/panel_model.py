"""The panel model: an item's truth, predicted from all that the judges said.

For each label, a ridge regression starts from that label's share of the votes. It learns how far
to trust the shares, and how far to follow each judge where that judge departs from them.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from judgecheck_core.model.arrays import MISSING, Bools, Floats, Ints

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
        fits.append([_ridge(inputs, gaps[:, label], np.repeat(pair, widths)) for pair in grid])
    left_out = [
        _as_probabilities(known.shares + np.column_stack([own[place][1] for own in fits]))
        for place in range(len(grid))
    ]
    best = int(np.argmin([((each - known.shares - gaps) ** 2).sum() for each in left_out]))
    model = PanelModel(standards, np.array([own[best][0] for own in fits]))
    probabilities = model.probabilities(evidence)
    probabilities[rows] = left_out[best]
    return model, probabilities


def _ridge(inputs: Floats, target: Floats, penalties: Floats) -> tuple[Floats, Floats]:
    """The coefficients, and the exact leave-one-out prediction of each row."""
    solved = np.linalg.solve(inputs.T @ inputs + np.diag(penalties), inputs.T)
    coefficients, leverage = solved @ target, np.einsum("ij,ji->i", inputs, solved)
    return coefficients, target - (target - inputs @ coefficients) / (1 - leverage)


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
    return np.column_stack(columns)


def _as_probabilities(raw: Floats) -> Floats:
    held = np.clip(raw, 1e-9, 1)
    return np.asarray(held / held.sum(axis=1, keepdims=True))
