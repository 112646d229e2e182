"""Do 95% intervals cover 95%, and do 5% tests reject 5%? `python -m benchmarks.coverage`"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from multiprocessing import Pool
from typing import Any

import numpy as np
import pandas as pd

from judgecheck_core import load_panel
from judgecheck_core.analysis.sections.pass_rate import true_pass_rate
from judgecheck_core.analysis.state import analyse
from judgecheck_core.model.arrays import MISSING, Ints, label_counts, ratio
from judgecheck_core.model.ratings import Truth
from judgecheck_core.stats.agreement import Tallies, fleiss
from judgecheck_core.stats.alpha import nominal_alpha
from judgecheck_core.stats.cohen import Crosstab, overlaps
from judgecheck_core.stats.errors import FEWEST_SHARED, ErrorPairs, excess
from judgecheck_core.stats.null import draw_null, p_value
from judgecheck_core.stats.resample import Resampler

TARGET = (0.93, 0.98)
MOST_REJECTIONS = 0.065


def votes(
    items: int,
    raters: int,
    share: float,
    kappa: float,
    coverage: float,
    rng: np.random.Generator,
    clusters: Ints | None = None,
) -> Ints:
    """Each rater copies the item's label with probability sqrt(kappa), and otherwise guesses at
    the same rates. Fleiss' kappa, alpha and every Cohen's kappa are then exactly `kappa`."""
    copying = np.full(items, np.sqrt(kappa))
    if clusters is not None:
        spread = rng.uniform(-1, 1, clusters.max() + 1) * min(kappa, 1 - kappa) * 0.8
        copying = np.sqrt(kappa + spread[clusters])
    own, guesses = rng.random((items, 1)) < share, rng.random((items, raters)) < share
    grid = np.where(rng.random((items, raters)) < copying[:, None], own, guesses)
    return np.where(rng.random((items, raters)) < coverage, grid, -1)


def interval_cell(
    items: int,
    raters: int,
    share: float,
    coverage: float,
    kappa: float,
    panels: int,
    method: str = "calibrated",
) -> list[float]:
    """Coverage of Fleiss' kappa, alpha and Cohen's kappa, on the panels where each is defined."""
    rng = np.random.default_rng([items, raters, int(share * 100), int(coverage * 100)])
    held, defined = np.zeros(3), np.zeros(3)
    for seed in range(panels):
        grid = votes(items, raters, share, kappa, coverage, rng)
        tallies = Tallies(label_counts(grid, 2))
        statistics = (
            fleiss(tallies),
            nominal_alpha(tallies),
            Crosstab(grid[:, 0], grid[:, 1], 2).kappa(),
        )
        intervals = [Resampler(method, seed=seed).interval(each) for each in statistics]
        held += [each.holds(kappa) for each in intervals]
        defined += [each.low is not None for each in intervals]
    return [float(each) for each in held / defined]


def null_cell(items: int, raters: int, coverage: float, shuffle: bool, panels: int) -> list[float]:
    """How often each test rejects raters whose errors are independent."""
    rng = np.random.default_rng([items, raters, int(coverage * 100)])
    rejected, tested = np.zeros(2), 0
    for _ in range(panels):
        wrong = rng.random((items, raters)) < np.linspace(0.1, 0.4, raters)
        errors = np.where(rng.random((items, raters)) < coverage, wrong, -1).astype(np.int8)
        shared = overlaps(errors)
        first, second = np.nonzero(np.triu(shared >= FEWEST_SHARED, 1))
        pairs = ErrorPairs(errors, first, second, shared[first, second])
        tables = pairs.statistic().sums().reshape(1, -1, 4)
        effective = pairs.effective(pairs.phis(tables))
        if np.isfinite(efficiency := ratio(effective.lower, effective.raters)[0]):
            null = draw_null(pairs, rng, shuffle)
            p_values = (
                p_value(-efficiency, -null.efficiency),
                p_value(excess(tables).max(), null.worst_excess),
            )
            rejected, tested = rejected + (np.array(p_values) <= 0.05), tested + 1
    return [float(each) for each in rejected / tested]


def cluster_cell(clusters: int, resampled: bool, panels: int) -> list[float]:
    rng, of_item, held = np.random.default_rng(clusters), np.repeat(np.arange(clusters), 40), 0
    for seed in range(panels):
        grid = votes(len(of_item), 5, 0.5, 0.5, 1, rng, of_item)
        resampler = Resampler(seed=seed, clusters=of_item if resampled else None)
        held += resampler.interval(fleiss(Tallies(label_counts(grid, 2)))).holds(0.5)
    return [held / panels]


def pass_rate_cell(clusters: int, rate: float, gold: str, panels: int) -> list[float]:
    """Coverage without and with clusters of 5 to 35 items, which differ in their pass rate and
    in the judge's accuracy. Gold is `scattered`, `whole` clusters, `weighted` or `by-class`."""
    rng, held, defined = np.random.default_rng(clusters), np.zeros(2), np.zeros(2)
    # Reading each panel from a table would take longer than its intervals.
    like = load_panel({"judge": ["0", "1"]}, labels=["0", "1"], draws=400)
    for _ in range(panels):
        of_item = np.repeat(np.arange(clusters), rng.integers(5, 36, clusters))
        luck = rng.random((3, len(of_item)))
        truth = (luck[0] < rng.beta(3 * rate, 3 * (1 - rate), clusters)[of_item]).astype(float)
        judged = np.where(luck[1] < rng.beta(8.5, 1.5, clusters)[of_item], truth, 1 - truth)
        chance = {
            "scattered": np.full(len(of_item), 0.3),
            "whole": (of_item < 0.4 * clusters).astype(float),
            "weighted": np.where(judged == 1, 0.15, 0.5),
            "by-class": np.where(truth == 1, 0.05 / rate, 0.05 / (1 - rate)),
        }[gold]
        known = luck[2] < chance
        if len(np.unique(judged)) < 2 or not known.any():
            continue
        items = pd.Index(np.arange(len(of_item)), dtype=str).str.zfill(4)
        weights = np.where(known, 1 / chance, 0) if gold == "weighted" else None
        panel = replace(
            like,
            items=items,
            grid=judged.astype(np.int16)[:, None],
            fields=pd.DataFrame({"question_id": of_item}, items).astype(str),
            truth=Truth(np.where(known, truth, MISSING).astype(np.int32), weights),
        )
        for place, cluster in enumerate(("none", "question_id")):
            stated = {"cluster": cluster, "truth_sample": gold if gold == "by-class" else "random"}
            found = true_pass_rate(analyse(panel, panel.settings.changed(stated)))
            if found and found.low is not None:
                held[place] += found.holds(rate)
                defined[place] += 1
    return [float(each) for each in held / defined]


def bucket_cell(items: int, panels: int) -> list[float]:
    """The width of an interval from 1,000 random buckets, over the width from every item."""
    rng, widths = np.random.default_rng(items), np.zeros(2)
    for seed in range(panels):
        statistic = fleiss(Tallies(label_counts(votes(items, 5, 0.7, 0.5, 1, rng), 2)))
        # Each item as its own cluster defeats the merging of equal patterns.
        resamplers = Resampler(seed=seed, clusters=np.arange(items)), Resampler(seed=seed)
        widths += [
            (i.high or 0) - (i.low or 0) for i in (r.interval(statistic) for r in resamplers)
        ]
    return [float(widths[0] / widths[1])]


def study(
    header: str,
    cell: Callable[..., list[float]],
    cells: Sequence[tuple[Any, ...]],
    shown: int,
    fits: Callable[[float], bool],
) -> None:
    print(f"\n| {header} |\n|{'---|' * (header.count('|') + 1)}", flush=True)
    with Pool() as pool:
        results = pool.starmap(cell, cells, chunksize=1)
    for shape, found in zip(cells, results, strict=True):
        figures = [f"{each:.1%}" if fits(each) else f"**{each:.1%}**" for each in found]
        print("|", " | ".join([*map(str, shape[:shown]), *figures]), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", default=["intervals", "tests", "clusters", "rates", "buckets"]
    )
    parser.add_argument("--panels", type=int, default=2000)
    parser.add_argument("--kappa", type=float, default=0.5)
    parser.add_argument("--method", default="calibrated")
    given = parser.parse_args()

    def on_target(share: float) -> bool:
        return TARGET[0] <= share <= TARGET[1]

    cells: list[tuple[Any, ...]]
    if "intervals" in given.parts:
        shapes = product((23, 50, 200, 1000), (2, 3, 7, 12), (0.5, 0.9), (1, 0.5))
        cells = [(*shape, given.kappa, given.panels, given.method) for shape in shapes]
        header = "Items | Raters | Commonest label | Coverage | Fleiss | Alpha | Cohen"
        study(header, interval_cell, cells, 4, on_target)
    if "tests" in given.parts:
        sizes = [(23, 3, True), (23, 7, True), (23, 12, True), (200, 2, True), (200, 7, True)]
        sizes += [(200, 2, False), (200, 7, False), (200, 12, False), (1000, 12, False)]
        cells = [(n, k, c, shuffle, given.panels) for n, k, shuffle in sizes for c in (1, 0.5)]
        header = "Items | Raters | Coverage | Shuffled | Effective judges | Worst pair"
        study(header, null_cell, cells, 4, lambda share: share <= MOST_REJECTIONS)
    if "clusters" in given.parts:
        cells = [(n, resampled, given.panels // 2) for n in (10, 25) for resampled in (False, True)]
        study("Clusters of 40 | --cluster | Fleiss", cluster_cell, cells, 2, on_target)
    if "rates" in given.parts:
        golds = ("scattered", "whole", "weighted", "by-class")
        cells = [(*shape, given.panels // 4) for shape in product((10, 25, 100), (0.6, 0.9), golds)]
        header = "Clusters | Pass rate | Gold | --cluster none | By default"
        study(header, pass_rate_cell, cells, 3, on_target)
    if "buckets" in given.parts:
        study(
            "Items | Width against exact",
            bucket_cell,
            [(5000, 50), (50_000, 50)],
            1,
            lambda r: abs(r - 1) < 0.05,
        )


if __name__ == "__main__":
    main()
