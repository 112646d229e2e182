"""Does the advice help on public panels? `python -m benchmarks.advice`"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from judgecheck_core import Unavailable, build_report, fit_dawid_skene, load_panel
from judgecheck_core.analysis.learned_vote import learned_labels
from judgecheck_core.analysis.scoring import learning
from judgecheck_core.analysis.sections.acceptance import acceptance
from judgecheck_core.analysis.sections.advice import best_vote, outcomes
from judgecheck_core.analysis.sections.estimates import estimates
from judgecheck_core.analysis.state import Analysis, analyse
from judgecheck_core.model.arrays import Ints
from judgecheck_core.model.ratings import Truth
from judgecheck_core.model.results import needed
from judgecheck_core.stats import voting
from scripts.shared_data import SHARED

PANELS: dict[str, dict[str, Any]] = {
    "judgebench": {},
    "llmbar": {},
    "trec-relevance": {"map": ["5=3", "10=3"]},
    "trivia-systems": {"item_key": "question_id,system"},
    "agent-trajectories": {"label_key": "faulty", "truth_key": "label.faulty"},
    "crowd-birds": {},
    "crowd-entailment": {},
}


def _draws(name: str, gold: int, draws: int) -> Iterator[tuple[Analysis, Ints]]:
    """With truth on `gold` random items, or on half of a small panel; and the others' truth."""
    panel = load_panel(SHARED / "panels" / name, **PANELS[name])
    assert panel.truth is not None
    truth = panel.truth.codes
    for seed in range(draws):
        known = np.random.default_rng(seed).permutation(len(truth)) < min(gold, len(truth) // 2)
        partial = replace(panel, truth=Truth(np.where(known, truth, -1)))
        yield analyse(partial), np.where(known, -1, truth)


def _accuracy(codes: Ints, truth: Ints) -> float:
    return float((codes == truth)[truth >= 0].mean())


def recommended_accuracy(name: str, gold: int = 100, draws: int = 20) -> float:
    """With truth on `gold` random items, scored on all the others."""
    scores = [
        _accuracy(outcomes(analysis)[best_vote(analysis).recommended][0], truth)
        for analysis, truth in _draws(name, gold, draws)
    ]
    return float(np.mean(scores))


def votes(name: str, gold: int = 100, draws: int = 20) -> str:
    rows = []
    for analysis, truth in _draws(name, gold, draws):
        right = {method: _accuracy(each[0], truth) for method, each in outcomes(analysis).items()}
        scoring, fit = learning(analysis), needed(estimates(analysis, False, 0))
        if isinstance(scoring, Unavailable):
            continue
        panel = analysis.view.voters
        posterior = fit.posterior.reindex(panel.items, columns=panel.labels).fillna(0).to_numpy()
        plain = replace(scoring.gold, evidence=None, posterior=posterior[scoring.rows])
        chosen = (voting.recommend(plain, 0), best_vote(analysis).recommended)
        curve = needed(acceptance(analysis)).curve
        half, learned = min(curve, key=lambda cut: abs(cut.share - 0.5)), learned_labels(analysis)
        accepted = np.where(learned.probabilities >= half.probability, truth, -1)
        rows.append(
            [right[method] for method in (voting.MAJORITY, voting.PANEL_MODEL, *chosen)]
            + [half.accuracy.point or 0, _accuracy(learned.codes, accepted)]
            + [float(np.nanmean(learned.probabilities[truth >= 0]))]
        )
    return f"| `{name}` | " + " | ".join(f"{each:.1%}" for each in np.mean(rows, axis=0)) + " |"


def merging_errors() -> None:
    panel = load_panel(
        SHARED / "panels/agent-trajectories", label_key="faulty", truth_key="label.faulty"
    )
    measured = build_report(panel).validity
    assert not isinstance(measured, Unavailable)
    print(
        "\n| Fit | Prevalence (0.750) | Mean error of sensitivity and specificity |\n|---|---|---|"
    )
    for merge in (False, True):
        fit = fit_dawid_skene(panel, merge_correlated=merge)
        assert fit.sensitivity
        assert fit.specificity
        errors = [
            abs(fit.sensitivity[name] - (each.recall or 0)) for name, each in measured.items()
        ]
        errors += [
            abs(fit.specificity[name] - (each.specificity or 0)) for name, each in measured.items()
        ]
        print(
            f"| {'Clusters once' if merge else 'Plain'} | {fit.class_prior[1]:.3f} | "
            f"{np.mean(errors):.3f} |"
        )


if __name__ == "__main__":
    print(
        "| Panel | Majority | Panel model | Recommended, without the panel model | Recommended "
        "| Surest half: quoted | Surest half: found | Mean probability "
        "|\n|---|---|---|---|---|---|---|---|"
    )
    for each in PANELS:
        print(votes(each), flush=True)
    merging_errors()
