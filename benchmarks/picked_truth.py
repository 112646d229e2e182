"""Is truth that was picked by the votes weighed back? `python -m benchmarks.picked_truth`"""

import sys
from dataclasses import replace

import numpy as np

from judgecheck_core import Panel, load_panel
from judgecheck_core.analysis.estimate import known
from judgecheck_core.analysis.quantities import Quantity
from judgecheck_core.analysis.state import analyse
from judgecheck_core.analysis.truth_sample import truth_sample
from judgecheck_core.model.arrays import MISSING, Floats, label_counts
from judgecheck_core.model.options import Options
from judgecheck_core.model.ratings import Truth
from judgecheck_core.stats.consensus import plurality
from scripts.shared_data import SHARED

# Real panels with two labels, and truth on every item.
TWO_LABELS: dict[str, tuple[str, Options]] = {
    **{
        name: ("studies/summary-failures", {"criterion": name})
        for name in ("consistency", "fluency", "relevance")
    },
    "trivia-systems": ("panels/trivia-systems", {}),
    "trec-relevance": ("panels/trec-relevance", {"map": ["5=3", "10=3"], "threshold": 2}),
    "agent-trajectories": (
        "panels/agent-trajectories",
        {"label_key": "faulty", "truth_key": "label.faulty"},
    ),
    "open-qa": ("studies/open-qa", {}),
    "llmbar": ("panels/llmbar", {}),
}
WAYS = ("one judge", "the majority", "disputes", "nothing")
_LABELS, _TIMES_AS_LIKELY = 200, 5


def two_label_panel(name: str) -> Panel:
    path, options = TWO_LABELS[name]
    return load_panel(SHARED / path, **options)


def study(panel: Panel, way: str, draws: int) -> Floats:
    """The bias of the rarer label's share and of one judge's recall of it, plain and weighted;
    the lower coverage of the two; and how often the truth is noticed not to be random."""
    assert panel.truth is not None
    truth, counts = panel.truth.codes, label_counts(panel.grid, len(panel.labels))
    rare = int(np.bincount(truth).argmin())
    judge = int((panel.grid == truth[:, None]).sum(axis=0).argsort()[len(panel.rater_names) // 2])
    flagged = panel.grid[:, judge] == rare
    picked = {
        "one judge": flagged,
        "the majority": plurality(counts) == rare,
        "disputes": counts.max(axis=1) < counts.sum(axis=1),
        "nothing": np.zeros(len(truth), dtype=bool),
    }[way]
    chances = np.where(picked, _TIMES_AS_LIKELY, 1.0)
    chances *= _LABELS / chances.sum()
    label, name = panel.labels[rare], panel.rater_names[judge]
    quantities = Quantity("share", label=label), Quantity("recall", name, label)
    true = np.array([(truth == rare).mean(), flagged[truth == rare].mean()])
    rng, plain, weighted, covered, noticed = np.random.default_rng(0), [], [], [], []
    for seed in range(draws):
        labelled = rng.random(len(truth)) < chances
        own = replace(panel, truth=Truth(np.where(labelled, truth, MISSING)))
        noticed.append(truth_sample(analyse(own)).kind == "unknown")
        stated = analyse(
            own, replace(panel.settings, truth_sample="by-votes", seed=seed, draws=400)
        )
        found = [each for q in quantities if (each := known(stated, q))]
        if len(found) == len(quantities):
            plain.append(
                [(truth[labelled] == rare).mean(), flagged[labelled & (truth == rare)].mean()]
            )
            weighted.append([each.point or 0 for each in found])
            covered.append([each.holds(value) for each, value in zip(found, true, strict=True)])
    biases = np.abs(np.array([np.mean(plain, axis=0), np.mean(weighted, axis=0)]) - true)
    return np.array([*biases.T.ravel(), np.mean(covered, axis=0).min(), np.mean(noticed)])


if __name__ == "__main__":
    draws = int(sys.argv[1]) if sys.argv[1:] else 400
    panels = {name: two_label_panel(name) for name in TWO_LABELS}
    print("| Picked by | Panel | Rate | Weighted | Recall | Weighted | Coverage | Noticed |")
    for way in WAYS:
        for name, panel in panels.items():
            figures = " | ".join(f"{each:.3f}" for each in study(panel, way, draws))
            print(f"| {way} | {name} | {figures} |", flush=True)
