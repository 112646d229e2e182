"""The held-out acceptance curve."""

import numpy as np
import pandas as pd
from pytest import approx

from judgecheck_core import build_report, load_panel, simulate_panel
from judgecheck_core.analysis.registry import analysis_of
from judgecheck_core.analysis.sections.acceptance import left_for_review


def easy_and_hard(known, weights=None):
    """Three judges are right together on items 0 to 299. On the other 100 they split two to one,
    and the truth is either side equally often."""
    items = np.array([f"q{n:03}" for n in range(400)])
    n, words = np.arange(400), np.array(["fail", "pass"])
    side = n % 2
    ratings = {
        f"j{j}": dict(zip(items, words[side ^ ((n >= 300) & (n // 4 % 3 == j))], strict=True))
        for j in range(3)
    }
    truth = pd.DataFrame({"item": items, "label": words[side ^ ((n >= 300) & (n // 2 % 2 == 1))]})
    truth = truth if weights is None else truth.assign(weight=weights)
    return build_report(load_panel(ratings, truth=truth[known]), draws=200)


def test_the_unanimous_items_are_accepted():
    report = easy_and_hard(np.ones(400, dtype=bool))
    found = report.advice.acceptance
    (easy,) = [cut for cut in found.curve if cut.share == 0.75]
    assert (easy.accuracy.point, easy.accuracy.n) == (1, 300)
    assert found.suggested.share >= 0.75
    assert found.suggested.accuracy.low >= 0.9 > found.curve[-1].accuracy.low
    assert found.curve[-1].accuracy.point == approx(0.75 + 0.25 / 2, abs=0.03)


def test_review_weights_count():
    """All of the hard items have truth, and a fifth of the easy ones: unweighted, 69% are right."""
    n = np.arange(400)
    found = easy_and_hard((n >= 300) | (n % 5 == 0), np.where(n >= 300, 1, 5)).advice.acceptance
    assert found.curve[-1].accuracy.point == approx(0.75 + 0.25 / 2, abs=0.05)
    assert 0.75 in [cut.share for cut in found.curve]


def test_the_rest_are_the_doubtful_items_without_truth():
    report = easy_and_hard(np.arange(400) % 5 < 2)
    curve, analysis = report.advice.acceptance.curve, analysis_of(report)
    hard = [f"q{n}" for n in range(300, 400) if n % 5 >= 2]
    (easy,) = [cut for cut in curve if cut.share == 0.75]
    assert sorted(left_for_review(analysis, easy)) == hard
    assert left_for_review(analysis, curve[-1]) == []


def test_the_closest_votes_are_queued_first():
    rows = simulate_panel([(0.75, 0.75)] * 5, items=3000).to_frame(truth=True)
    truth = rows.drop_duplicates("item").set_index("item")["truth"][::2].to_dict()
    report = build_report(load_panel(rows.drop(columns="truth"), truth=truth), draws=20)
    rest = left_for_review(analysis_of(report), report.advice.acceptance.curve[0])
    passes = rows["label"].eq("pass").groupby(rows["item"]).sum()
    margins = (2 * passes[rest] - 5).abs().tolist()
    assert (set(margins[:100]), min(margins[-100:]) >= 3) == ({1}, True)


def test_useless_judges_are_not_flattered():
    surest, whole = [], []
    for seed in range(8):
        panel = simulate_panel([(0.5, 0.5)] * 20, items=80, seed=seed)
        found = build_report(panel, draws=50).advice.acceptance
        assert found.suggested is None
        surest.append(found.curve[0].accuracy.point)
        whole.append(found.curve[-1].accuracy.point)
    assert np.mean(surest) < 0.62
    assert np.mean(whole) == approx(0.5, abs=0.06)
