"""How often does a panel with no weak spot show one? `python -m benchmarks.weak_spots`"""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from judgecheck_core import build_report, load_panel
from judgecheck_core.model.ratings import Truth
from judgecheck_core.model.results import needed


def false_spots(items: int, raters: int, weighted: bool, trials: int = 1000) -> float:
    """Five fields: three of 2, 5 and 20 values, a number and a text. Every rater is 85% right."""
    rng, ids = np.random.default_rng(0), [f"i{n:04}" for n in range(items)]
    fields = {
        f"topic{size}": [f"t{each}" for each in rng.integers(size, size=items)]
        for size in (2, 5, 20)
    }
    sizes = rng.integers(10, 200, (2, items))
    table = pd.DataFrame(
        {"item": ids, **fields, "tokens": sizes[0], "answer": ["word " * n for n in sizes[1]]}
    )
    ratings = {
        f"judge-{n}": dict(zip(ids, ["fail", "pass"] * (items // 2), strict=True))
        for n in range(raters)
    }
    template, shown = load_panel(ratings, items=table), 0
    for _ in range(trials):
        truth = rng.integers(2, size=items)
        votes = (truth[:, None] ^ (rng.random((items, raters)) < 0.15)).astype(np.int16)
        weights = rng.choice([1.0, 4.0], items) if weighted else None
        shown += bool(
            needed(
                build_report(replace(template, grid=votes, truth=Truth(truth, weights))).weak_spots
            )
        )
    return shown / trials


if __name__ == "__main__":
    for case in product((100, 400), (1, 7), (False, True)):
        print(
            "{} items, {} raters, weighted: {}:".format(*case),
            f"{false_spots(*case):.1%}",
            flush=True,
        )
