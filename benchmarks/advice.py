"""How good are the recommended labels on public panels? `python -m benchmarks.advice [DRAWS]`"""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.picked_truth import TWO_LABELS, two_label_panel
from judgecheck_core import (
    Panel,
    Unavailable,
    build_report,
    fit_dawid_skene,
    load_panel,
    plan_review,
)
from judgecheck_core.analysis.learned_vote import learned_labels
from judgecheck_core.analysis.sections.acceptance import acceptance
from judgecheck_core.analysis.sections.decision import decision
from judgecheck_core.analysis.state import Analysis, analyse
from judgecheck_core.model.arrays import MISSING, Ints
from judgecheck_core.model.options import Options
from judgecheck_core.model.ratings import Truth
from judgecheck_core.model.results import needed
from scripts.shared_data import SHARED

PANELS: dict[str, Options] = {
    "judgebench": {},
    "llmbar": {},
    "trec-relevance": {"map": ["5=3", "10=3"]},
    "trivia-systems": {},
    "agent-trajectories": {"label_key": "faulty", "truth_key": "label.faulty"},
    "crowd-birds": {},
    "crowd-entailment": {},
}


def _draws(panel: Panel, labels: int, draws: int) -> Iterator[tuple[Analysis, Ints]]:
    """With a review of so many items, or of half of a small panel; and the others' truth."""
    assert panel.truth is not None
    truth, bare = panel.truth.codes, replace(panel, truth=None)
    for seed in range(draws):
        plan = plan_review(bare, min(labels, len(truth) // 2), seed=seed)
        rows = plan.truth({item: panel.label(truth[panel.row(item)]) for item in plan.items})
        weights = rows.set_index("item")["weight"].reindex(panel.items).to_numpy(float)
        known = np.isfinite(weights) & (truth >= 0)
        reviewed = Truth(np.where(known, truth, MISSING), np.nan_to_num(weights), planned=True)
        settings = replace(panel.settings, seed=seed, draws=400)
        yield analyse(replace(panel, truth=reviewed), settings), np.where(known, MISSING, truth)


def _accuracy(codes: Ints, truth: Ints) -> float:
    return float((codes == truth)[truth >= 0].mean())


def _balanced(codes: Ints, truth: Ints) -> float:
    return float(np.mean([(codes[truth == c] == c).mean() for c in np.unique(truth[truth >= 0])]))


def study(panel: Panel, labels: int = 100, draws: int = 20) -> dict[str, float]:
    """Means over the reviews. The labels are scored on the items that the review did not reach."""
    rows = []
    for analysis, truth in _draws(panel, labels, draws):
        decided, codes = decision(analysis), learned_labels(analysis).codes
        stated, balanced = decided.balanced_accuracy, _balanced(codes, truth)
        rows.append(
            {
                "accuracy": _accuracy(codes, truth),
                "balanced": balanced,
                "stated": stated.point if stated else np.nan,
                "covered": stated.holds(balanced) if stated else np.nan,
                "use": decided.action == "use",
                "judges": len(decided.policy.raters) if decided.policy else np.nan,
            }
        )
    return {
        str(name): float(each) for name, each in pd.DataFrame(rows).astype(float).mean().items()
    }


def public_panel(name: str) -> Panel:
    return load_panel(SHARED / "panels" / name, **PANELS[name])


def accepting(name: str, draws: int = 20) -> str:
    rows = []
    for analysis, truth in _draws(public_panel(name), 100, draws):
        curve, learned = needed(acceptance(analysis)).curve, learned_labels(analysis)
        half = min(curve, key=lambda cut: abs(cut.share - 0.5))
        accepted = np.where(learned.probabilities >= half.probability, truth, MISSING)
        claimed = float(np.nanmean(learned.probabilities[truth >= 0]))
        found = _accuracy(learned.codes, accepted), claimed, _accuracy(learned.codes, truth)
        rows.append([half.accuracy.point or 0, *found])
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


def main(draws: int) -> None:
    print("| Panel | Accuracy | Balanced accuracy | As stated | Coverage | Says to use | Judges |")
    panels = {name: public_panel(name) for name in PANELS}
    panels |= {name: two_label_panel(name) for name in TWO_LABELS if name not in panels}
    for name, panel in panels.items():
        figures = " | ".join(f"{each:.3f}" for each in study(panel, draws=draws).values())
        print(f"| `{name}` | {figures} |", flush=True)
    print("\n| Panel | Surest half: quoted | Found | Mean probability | Accuracy |")
    for name in PANELS:
        print(accepting(name), flush=True)
    merging_errors()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
