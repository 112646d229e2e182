"""Judges that score the same items on scales of their own."""

import numpy as np
import pandas as pd

JUDGES = ["logit", "chance", "percent", "stars", "voter"]


def scored(items=240, seed=0):
    """A wide table; `quality` is the true score, and `gold` says whether it passes."""
    rng = np.random.default_rng(seed)
    quality = rng.normal(size=items)
    seen = [quality + rng.normal(0, noise, items) for noise in (0.4, 1.5, 1, 1, 1)]
    return pd.DataFrame(
        {
            "item": [f"q{n:04}" for n in range(items)],
            "logit": (6 * seen[0] - 9).round(3),
            "chance": (1 / (1 + np.exp(-seen[1]))).round(4),
            "percent": np.clip(60 + 20 * seen[2], 0, 100).round().astype(int),
            "stars": np.clip(3 + seen[3], 1, 5).round().astype(int),
            "voter": np.where(seen[4] > 0, "pass", "fail"),
            "gold": np.where(quality > 0, "pass", "fail"),
            "quality": quality.round(3),
        }
    )


def wide(*judges, **options):
    return scored(**options)[["item", *(judges or JUDGES), "gold"]]


def long(frame):
    return frame.melt([c for c in ("item", "gold") if c in frame], None, "rater", "label")


def pairs_won(scores, passes, weights=None):
    """AUC by its definition."""
    scores, passes = np.asarray(scores, float), np.asarray(passes, bool)
    weights = np.ones(len(scores)) if weights is None else np.asarray(weights)
    won = (np.sign(scores[passes, None] - scores[~passes]) + 1) / 2
    return np.average(won, weights=np.outer(weights[passes], weights[~passes]))
