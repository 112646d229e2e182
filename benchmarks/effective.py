"""Does the interval of effective judges cover? `python -m benchmarks.effective`"""

import argparse
from itertools import product

import numpy as np

from judgecheck_core.model.arrays import Floats, Ints
from judgecheck_core.stats.cohen import overlaps
from judgecheck_core.stats.errors import FEWEST_SHARED, ErrorPairs
from judgecheck_core.stats.resample import Resampler

# Each kind: the correlation between any two judges' errors, how many judges have a twin, and
# how often a twin repeats its sibling.
KINDS = {
    "independent": (0.0, 0, 0.0),
    "linked": (0.3, 0, 0.0),
    "twinned": (0.0, 1, 0.9),
    "weakly linked": (0.1, 0, 0.0),
    "strongly linked": (0.6, 0, 0.0),
    "two exact twins": (0.0, 2, 1.0),
    "linked and twinned": (0.2, 1, 0.7),
}
# Kinds, panel sizes, the judges' lowest and highest accuracy, and the share of ratings present.
STUDIES = {
    "tuned": (list(KINDS)[:3], (3, 7, 12), ((0.7, 0.7), (0.9, 0.9)), 1.0),
    "fresh": (list(KINDS), (4, 9), ((0.6, 0.85), (0.8, 0.8)), 1.0),
    "hard": (list(KINDS)[:3], (2, 5), ((0.8, 0.8), (0.95, 0.95)), 0.8),
}


def errors_of(kind: str, wrong: Floats, items: int, rng: np.random.Generator) -> Ints:
    """`wrong` is each judge's error rate. On a linked item, one draw decides for all."""
    link, twins, likeness = KINDS[kind]
    luck = rng.random((items, len(wrong)))
    luck = np.where(rng.random((items, 1)) < link, rng.random((items, 1)), luck)
    errors = (luck < wrong).astype(np.int8)
    for first in range(0, 2 * twins, 2):
        repeats = rng.random(items) < likeness
        errors[repeats, first + 1] = errors[repeats, first]
    return errors


def correlations(kind: str, wrong: Floats) -> Floats:
    """Of the errors on unlimited items, worked out exactly."""
    link, twins, likeness = KINDS[kind]
    both = link * np.minimum.outer(wrong, wrong) + (1 - link) * np.outer(wrong, wrong)
    np.fill_diagonal(both, wrong)
    source = np.eye(len(wrong))
    for first in range(0, 2 * twins, 2):
        source[first + 1, first : first + 2] = likeness, 1 - likeness
    both, rates = source @ both @ source.T, source @ wrong
    np.fill_diagonal(both, rates)
    spread = np.sqrt(rates * (1 - rates))
    return np.asarray((both - np.outer(rates, rates)) / np.outer(spread, spread))


def cell(
    kind: str,
    items: int,
    judges: int,
    accuracy: tuple[float, float],
    present: float = 1.0,
    panels: int = 300,
    draws: int = 200,
    method: str = "calibrated",
) -> tuple[float, float]:
    """Coverage, and the mean width as a share of the panel's size."""
    rng = np.random.default_rng([items, judges, list(KINDS).index(kind)])
    wrong = 1 - np.linspace(*accuracy, judges)
    unlimited, held, widths = correlations(kind, wrong), [], []
    for seed in range(panels):
        errors = errors_of(kind, wrong, items, rng)
        errors[rng.random(errors.shape) >= present] = -1
        shared = overlaps(errors)
        first, second = np.nonzero(np.triu(shared >= FEWEST_SHARED, 1))
        statistic = ErrorPairs(errors, first, second, shared[first, second]).statistic()
        found = Resampler(method, draws, seed).interval(statistic)
        if found.low is not None and found.high is not None:
            # As in a report, the figure is about the judges who made an error.
            compared = np.flatnonzero((errors == 1).any(axis=0))
            true = len(compared) / np.linalg.eigvalsh(unlimited[np.ix_(compared, compared)])[-1]
            held.append(found.low - 1e-9 <= true <= found.high + 1e-9)
            widths.append((found.high - found.low) / judges)
    return float(np.mean(held)), float(np.mean(widths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(STUDIES))
    parser.add_argument("--items", type=int, nargs="+", default=[50, 200])
    parser.add_argument("--panels", type=int, default=300)
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--method", default="calibrated")
    given = parser.parse_args()
    print("| Study | Judges | Items | Coverage of each cell | Mean width |\n|---|---|---|---|---|")
    for study in given.studies:
        kinds, sizes, accuracies, present = STUDIES[study]
        for kind, items in product(kinds, given.items):
            found = [
                cell(kind, items, size, accuracy, present, given.panels, given.draws, given.method)
                for size, accuracy in product(sizes, accuracies)
            ]
            covered = " / ".join(f"{100 * held:.1f}" for held, _ in found)
            width = np.mean([width for _, width in found])
            print(f"| {study} | {kind} | {items} | {covered} | {width:.0%} |", flush=True)


if __name__ == "__main__":
    main()
