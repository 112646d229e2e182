"""The panel model."""

import numpy as np
import pandas as pd
from pytest import approx

from judgecheck_core import load_panel, simulate_panel
from judgecheck_core.analysis.evidence import evidence_of
from judgecheck_core.stats import panel_model


def test_leave_one_out_equals_fitting_again_without_the_item(monkeypatch):
    monkeypatch.setattr(panel_model, "_SHARE_PENALTIES", (1.0,))
    monkeypatch.setattr(panel_model, "_VOICE_PENALTIES", (3.0,))
    panel = simulate_panel([(0.9, 0.8), (0.7, 0.7), (0.6, 0.8)], items=40, missing=0.1, seed=2)
    evidence, truth = evidence_of(panel), panel.truth.codes
    _, left_out = panel_model.fit(evidence, truth)
    for item in range(0, 40, 7):
        model, _ = panel_model.fit(evidence, np.where(np.arange(40) == item, -1, truth))
        assert left_out[item] == approx(model.probabilities(evidence)[item], abs=1e-8)


def test_it_learns_to_follow_the_one_good_judge_and_to_invert_a_contrary_one():
    for rates in (0.95, 0.05):
        panel = simulate_panel([(rates, rates), *[(0.5, 0.5)] * 4], items=3000, seed=1)
        truth = panel.truth.codes
        _, guess = panel_model.fit(evidence_of(panel), np.where(np.arange(3000) < 100, truth, -1))
        assert (guess.argmax(axis=1) == truth)[100:].mean() == approx(0.95, abs=0.015)


def test_confidence_is_an_input():
    rng = np.random.default_rng(0)
    truth, sure = rng.integers(2, size=600), rng.random((600, 2)) < 0.5
    votes = np.where(sure, truth[:, None], rng.integers(2, size=(600, 2)))
    rows = [
        (f"i{n}", "ab"[j], "xy"[votes[n, j]], 0.5 + 0.4 * sure[n, j], "xy"[truth[n]])
        for n in range(600)
        for j in range(2)
    ]
    panel = load_panel(pd.DataFrame(rows, columns=["item", "judge", "label", "confidence", "gold"]))
    _, guess = panel_model.fit(evidence_of(panel), panel.truth.codes)
    # The votes alone allow 75%. With a sure judge on three items of four, 87.5% is possible.
    assert (guess.argmax(axis=1) == panel.truth.codes).mean() == approx(0.875, abs=0.03)
