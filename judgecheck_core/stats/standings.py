"""Systems' scores from their items' values, with a question's rows resampled together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from judgecheck_core.model.arrays import Bools, Floats, Ints, compress, ratio
from judgecheck_core.stats import pooling
from judgecheck_core.stats.resample import MOST_UNITS

# A system's own noise is judged as if it also had this many labels with the usual noise.
_USUAL_LABELS = 1
# Errors of each sign, for each system, that its few labels are taken to have missed.
_UNSEEN_ERRORS = 0.5


@dataclass(frozen=True, eq=False)
class Scores:
    """For each system, on a scale from 0 to 1. NaN where it has no value."""

    points: Floats
    # Draws × systems
    draws: Floats


class Standings:
    """A cell is a system's items or, for pairwise verdicts, the items of one pair of systems."""

    def __init__(
        self, systems: Ints, opponents: Ints | None, size: int, units: Ints, draws: int, seed: int
    ) -> None:
        self.size, self.draws, self.pairwise = size, draws, opponents is not None
        keys = systems.astype(np.int64) * size + (0 if opponents is None else opponents)
        keys, self.cells, _ = compress(keys)
        # Cells × systems: whose offset a cell's values hold, and with which sign.
        self.signs = np.eye(size)[keys // size] - self.pairwise * np.eye(size)[keys % size]
        self.seed, self.rng = seed, np.random.default_rng(seed)
        self.units = compress(units)[1]
        self.independent = count = int(self.units.max()) + 1
        if count > MOST_UNITS:
            self.units, count = (self.rng.permutation(count) % MOST_UNITS)[self.units], MOST_UNITS
        self._weights = self.rng.standard_exponential((draws, count))
        # For each system, half an imagined item at each end of the scale.
        imagined = 0.5 * min(size / len(keys) / (1 + self.pairwise), 1)
        self._imagined = self.rng.standard_gamma(imagined, (2, draws, len(keys)))

    def gaps(self, scores: Scores, first: Ints, second: Ints, shared: Ints) -> Floats:
        """Draws × pairs. Half an imagined question goes each way, so 3 wins to 0 prove nothing."""
        ours, theirs = self._imagined_wins
        return np.asarray(
            scores.draws[:, first]
            - scores.draws[:, second]
            + np.outer(ours - theirs, (shared > 0) / (shared + 1))
        )

    @cached_property
    def _imagined_wins(self) -> Floats:
        return np.random.default_rng(self.seed + 1).standard_gamma(0.5, (2, self.draws))

    def total(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.cells, values, len(self.signs)).astype(float)

    def cell_means(self, values: Floats) -> tuple[Floats, Floats]:
        """Each cell's mean, and its draws. NaN leaves an item out."""
        known, cells = np.isfinite(values), len(self.signs)
        places = self.units.astype(np.int64) * cells + self.cells
        sums, counts = (
            np.bincount(places, each, self._weights.shape[1] * cells).reshape(-1, cells)
            for each in (np.where(known, values, 0), known)
        )
        lows, highs = self._imagined
        draws = ratio(self._weights @ sums + highs, self._weights @ counts + lows + highs)
        return ratio(sums.sum(axis=0), counts.sum(axis=0)), draws

    def scores(self, values: Floats) -> Scores:
        return self.of_cells(*self.cell_means(values))

    def of_cells(self, means: Floats, draws: Floats) -> Scores:
        held = np.isfinite(means)
        signs, centre = self.signs[held], self.pairwise / 2
        mapping = self._over_all_opponents(signs) if self.pairwise else signs
        absent = np.where(signs.any(axis=0), 0, np.nan)
        points, drawn = (
            np.clip(centre + (each[..., held] - centre) @ mapping, 0, 1) + absent
            for each in (means, draws)
        )
        return Scores(points, drawn)

    def _over_all_opponents(self, signs: Floats) -> Floats:
        """Least squares, which where all pairs met is the mean of the win rates against each."""
        present = max(int(signs.any(axis=0).sum()), 2)
        return np.asarray(np.linalg.pinv(signs).T * present / (present - 1))


@dataclass(frozen=True, eq=False)
class Corrected:
    scores: Scores
    # As if the unlabelled items had truth too: what more labels could at best narrow the draws to.
    with_all_truth: Scores


def corrected(standings: Standings, judged: Floats, truth: Floats, weights: Floats) -> Corrected:
    """`judged` is items × judges. Every item has a judge's value or truth."""
    known, rated = np.isfinite(truth), np.isfinite(judged)
    if known.all():
        scores = standings.scores(truth)
        return Corrected(scores, scores)
    panel = ratio(np.nansum(judged, axis=1), rated.sum(axis=1))
    by_system = standings.scores(panel).points
    by_cell = standings.signs @ np.nan_to_num(by_system - np.nanmean(by_system))
    inputs = np.column_stack(
        [
            # Which of a pair comes first is a matter of their names, so it has no level.
            np.full(len(panel), not standings.pairwise),
            np.nan_to_num(panel - (0.5 if standings.pairwise else np.nanmean(panel))),
            by_cell[standings.cells],
            np.nan_to_num(judged - panel[:, None]),
        ]
    )
    fitted, rng = known & rated.any(axis=1), standings.rng
    # A pair holds two systems' offsets, so each counts half.
    signs = standings.signs / (1 + standings.pairwise)
    model = pooling.posterior(
        np.hstack([inputs[fitted], signs[standings.cells[fitted]]]),
        (truth - panel)[fitted],
        weights[fitted],
        standings.size,
        standings.draws,
        rng,
    )
    shared, offsets = np.split(model.mean, [inputs.shape[1]])
    guess = panel + inputs @ shared + (signs @ offsets)[standings.cells]
    means, draws = standings.cell_means(np.where(known, truth, guess))
    items, unknown = standings.total(np.ones(len(known))), standings.total(~known)
    totals = [standings.total(column * ~known) for column in inputs.T]
    exposure = np.column_stack([*totals, signs * unknown[:, None]]) / items[:, None]
    # The unlabelled items' own errors count twice: they are unknown, and other items have others.
    own, others = (
        rng.standard_normal((2, *draws.shape)) * model.noise[:, None] * unknown**0.5 / items
    )
    doubt = (model.coefficients - model.mean) @ exposure.T + own
    # The model has one noise for all, but the judges misjudge a flattered system more often.
    misses, usual = np.where(fitted, truth - guess, 0) ** 2, np.mean(model.noise**2)
    noisier = (standings.total(misses) / usual + _USUAL_LABELS) / (
        standings.total(fitted) + _USUAL_LABELS
    )
    doubt *= np.sqrt(np.maximum(noisier, 1))
    doubt += _unseen_errors(standings, fitted, means) * unknown / items
    return Corrected(
        standings.of_cells(means, draws + others + doubt), standings.of_cells(means, draws + others)
    )


def _unseen_errors(standings: Standings, labelled: Bools, means: Floats) -> Floats:
    """Draws × cells. A dozen labels can all miss a fault that a system has on one item in five."""
    members = np.abs(standings.signs)
    shape = (2, standings.draws, standings.size)
    rates = standings.rng.standard_gamma(_UNSEEN_ERRORS, shape)
    under, over = rates / (standings.total(labelled) @ members + 1)
    if standings.pairwise:
        return np.asarray((under - over) / 2 @ standings.signs.T)
    return np.asarray((under @ members.T) * (1 - means) - (over @ members.T) * means)
