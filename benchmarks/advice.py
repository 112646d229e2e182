"""Does the advice help on public panels? `python -m benchmarks.advice`"""

from dataclasses import replace

import numpy as np

from judgecheck_core import Unavailable, build_report, fit_dawid_skene, load_panel
from judgecheck_core.analysis.sections.advice import best_vote
from judgecheck_core.analysis.state import analyse
from judgecheck_core.model.panel import Truth
from scripts.shared_data import SHARED


def recommended_accuracy(name: str, gold: int = 100, draws: int = 20) -> float:
    """With truth on `gold` random items, scored on all the others."""
    panel = load_panel(SHARED / "panels" / name, map=["5=3", "10=3"])
    assert panel.truth is not None
    truth, fit, scores = panel.truth.codes, fit_dawid_skene(panel), []
    for seed in range(draws):
        known = np.random.default_rng(seed).permutation(len(truth)) < gold
        view = analyse(replace(panel, truth=Truth(np.where(known, truth, -1)))).view
        labels = best_vote(view, fit).labels
        right = np.array(
            [
                labels[item] == panel.label(code)
                for item, code in zip(panel.items, truth, strict=True)
            ]
        )
        scores.append(right[~known].mean())
    return float(np.mean(scores))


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
    for each in ("llmbar", "trec-relevance"):
        print(f"{each}: {recommended_accuracy(each):.1%}")
    merging_errors()
