"""Made-up panels."""

import numpy as np
import pandas as pd
from pytest import approx

from judgecheck_core import build_report, simulate_panel
from judgecheck_core.stats.simulate import simulate_votes


def test_the_simulator_gives_what_was_asked():
    panel = simulate_panel(
        [(0.9, 0.7), (0.9, 0.7), (0.8, 0.8), (0.8, 0.8)],
        items=30_000,
        prevalence=0.3,
        missing=0.2,
        correlation=0.4,
    )
    report = build_report(panel)
    found = report.validity["judge-0"]
    assert [
        found.recall / found.coverage,
        found.specificity,
        found.coverage,
        found.truth_positives / 30_000,
    ] == approx([0.9, 0.7, 0.8, 0.3], abs=0.012)
    assert report.coincident_error.pairs[-1].phi == approx(0.4, abs=0.025)


def test_the_simulator_keeps_a_three_way_confusion_and_by_default_adds_nothing():
    confusion = np.array([[0.7, 0.2, 0.1], [0.3, 0.6, 0.1], [0.05, 0.15, 0.8]])
    grid, truth = simulate_votes(
        np.array([confusion] * 2), np.full(3, 1 / 3), 60_000, rng=np.random.default_rng(0)
    )
    assert pd.crosstab(truth, grid[:, 0], normalize="index").to_numpy() == approx(
        confusion, abs=0.012
    )
    assert np.corrcoef((grid[truth == 0] != 0).T)[0, 1] == approx(0, abs=0.02)
