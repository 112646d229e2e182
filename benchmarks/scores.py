"""How often the intervals of AUC and Spearman cover the value on unlimited items."""

import numpy as np

from judgecheck_core.model.arrays import Floats
from judgecheck_core.stats.ranks import auc, spearman
from judgecheck_core.stats.resample import Resampler

RUNS = 500


def _sample(rng: np.random.Generator, items: int, noise: float) -> list[tuple[Floats, Floats]]:
    """Scores beside true passes, of which there are 31%, and beside true scores."""
    quality = rng.normal(size=items)
    given = quality + rng.normal(0, noise, items)
    return [(given, (quality > 0.5) * 1.0), (given, quality)]


def main() -> None:
    rng = np.random.default_rng(0)
    for noise in (0.4, 3.0):
        for place, statistic in enumerate((auc, spearman)):
            true = float(statistic(*_sample(rng, 400_000, noise)[place]).estimate())
            for items in (30, 200):
                samples = (_sample(rng, items, noise)[place] for _ in range(RUNS))
                held = [Resampler().interval(statistic(*each)).holds(true) for each in samples]
                print(f"{statistic.__name__} {true:.2f}, {items} items: {np.mean(held):.1%}")


if __name__ == "__main__":
    main()
