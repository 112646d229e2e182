"""Stated confidence against accuracy."""

from dataclasses import dataclass

import numpy as np

from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.results import Unavailable
from judgecheck_core.stats import calibration as stats


@dataclass(frozen=True)
class Bin:
    """A tenth of the range of confidence."""

    upper: float
    """The top of that tenth."""
    n: int
    """The ratings in it."""
    confidence: float
    """Their mean stated confidence."""
    accuracy: float
    """The share of them that are right."""


@dataclass(frozen=True)
class Calibration:
    """A rater's stated confidence against its accuracy."""

    ece: float | None
    """The mean gap between the two."""
    brier: float | None
    """The mean squared error of the confidence. Lower is better."""
    n: int
    """The ratings that have a confidence and truth."""
    bins: tuple[Bin, ...]
    """The tenths that hold ratings."""
    reason: str | None = None
    """Why a figure here is None."""


@once
def calibration(analysis: Analysis) -> dict[str, Calibration] | Unavailable:
    """For each rater: its stated confidence against how often it is right."""
    view = analysis.view
    if isinstance(view.graded, Unavailable):
        return view.graded
    panel = view.decided(view.graded)
    assert panel.truth is not None
    rows = panel.details
    rows = rows[(rows["repeat"] == 0) & ~rows["swapped"] & rows["confidence"].notna()]
    found = {}
    for rater in np.unique(rows["rater"]):
        own, name = rows[rows["rater"] == rater], panel.rater_names[rater]
        items = own["item"].to_numpy()
        known = panel.truth.codes[items] >= 0
        if not known.any():
            continue
        stated, n = stats.as_probabilities(own["confidence"].to_numpy()), int(known.sum())
        if stated is None:
            found[name] = Calibration(None, None, n, (), "confidence is on neither 0-1 nor 0-100")
            continue
        right = (own["label"].to_numpy() == panel.truth.codes[items])[known]
        weights = truth_sample(analysis).mass_on(items[known])
        counts, shares, confidence, accuracy = stats.reliability(stated[known], right, weights)
        found[name] = Calibration(
            stats.expected_calibration_error(shares, confidence, accuracy),
            stats.brier(stated[known], right, weights),
            n,
            tuple(
                Bin((b + 1) / stats.BINS, int(counts[b]), float(confidence[b]), float(accuracy[b]))
                for b in np.flatnonzero(counts).tolist()
            ),
        )
    return found or Unavailable("a confidence beside the labels, on items with truth")
