"""What can be said of the raters without truth: Dawid-Skene, with its reasons for doubt."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from judgecheck_core.analysis.flags import REDUNDANT_FROM
from judgecheck_core.analysis.sections.pairs import FEWEST_IN_COMMON, PairKappa, all_pairs
from judgecheck_core.analysis.state import Analysis, once
from judgecheck_core.analysis.view import NEEDS_THRESHOLD
from judgecheck_core.model import limits
from judgecheck_core.model.arrays import MISSING, ROUNDING, Floats, Ints, translate
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import AS_WARNINGS, Finding
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.results import Interval, Unavailable
from judgecheck_core.model.steps import step
from judgecheck_core.stats import dawid_skene
from judgecheck_core.stats.significance import wilson

_FEWEST_ITEMS = 30


@dataclass(frozen=True)
class DawidSkeneFit:
    """What the votes alone suggest about each rater. All of it is estimated, not measured."""

    n_items: int
    """The items with at least one label."""
    judges: tuple[str, ...]
    """The raters with at least one label."""
    classes: tuple[str, ...]
    """The labels in use, in the order that the lists below follow."""
    converged: bool
    """Whether the fit settled."""
    n_iter: int
    """The steps that it took."""
    log_likelihood: float
    """Of the votes, under the fitted model."""
    class_prior: list[float]
    """The share of items in each class."""
    confusion: dict[str, list[list[float]]]
    """`confusion[rater][true][given]` is the chance of that label on an item of that class."""
    accuracy: dict[str, float]
    """Each rater's share of right labels."""
    correlated: tuple[tuple[str, ...], ...]
    """Groups of raters that label almost alike."""
    warnings: tuple[Finding, ...] = field(metadata=AS_WARNINGS)
    """Reasons to doubt the fit."""
    posterior: pd.DataFrame = field(repr=False, compare=False)
    """Items × classes. It is the model's belief, and not the chance of being right."""
    positive: str | None = None
    """The label that sensitivity and specificity are about."""
    sensitivity: dict[str, float] | None = None
    """Each rater's share of the positives that it catches."""
    specificity: dict[str, float] | None = None
    """Each rater's share of the negatives that it spares."""
    youden: dict[str, float] | None = None
    """Sensitivity + specificity - 1. Zero is chance."""
    prevalence_intervals: dict[str, Interval] | None = None
    """With `bootstrap`, the interval of each class's share."""
    accuracy_intervals: dict[str, dict[str, Interval]] | None = None
    """With `bootstrap`, by rater and class: the share of the class that it gets right."""

    @property
    def labels(self) -> dict[str, str]:
        """Each item's likeliest class."""
        return {str(item): str(label) for item, label in self.posterior.idxmax(axis=1).items()}


def correlated_clusters(pairs: tuple[PairKappa, ...], items: int) -> tuple[tuple[str, ...], ...]:
    clusters: list[set[str]] = []
    for pair in pairs:
        # In a crowd, a few alike labels are common by luck.
        enough = pair.n >= max(FEWEST_IN_COMMON, min(_FEWEST_ITEMS, items // 2))
        if enough and (pair.kappa or 0) >= REDUNDANT_FROM - ROUNDING:
            joined = [cluster for cluster in clusters if cluster & {pair.a, pair.b}]
            clusters = [c for c in clusters if c not in joined] + [{pair.a, pair.b}.union(*joined)]
    return tuple(sorted(tuple(sorted(cluster)) for cluster in clusters))


@once
@step("Estimating the errors without truth")
def estimates(analysis: Analysis, merge: bool, bootstrap: int) -> DawidSkeneFit | Unavailable:
    view = analysis.view
    if view.votes is None:
        return NEEDS_THRESHOLD
    try:
        return fit_panel(
            view.voters, merge_correlated=merge, bootstrap=bootstrap, seed=view.settings.seed
        )
    except InputError:
        return Unavailable("items with labels from two raters, and two labels in use")


def fit_panel(
    panel: Panel,
    *,
    merge_correlated: bool = False,
    bootstrap: int = 0,
    seed: int = 0,
    smoothing: float = 0.01,
    max_iter: int = 1000,
    tol: float = 1e-7,
) -> DawidSkeneFit:
    if not (smoothing >= 0 and tol >= 0 and max_iter >= 1 and 0 <= bootstrap <= limits.DRAWS):
        raise InputError(
            "Smoothing and tol must be 0 or more, max-iter 1 or more, bootstrap 0 to "
            f"{limits.DRAWS:,}."
        )
    grid, owners, classes = _coded_votes(panel)
    names = panel.rater_names
    rated = np.flatnonzero((grid >= 0).any(axis=1))
    clusters = correlated_clusters(all_pairs(panel), len(panel.items))
    share = {name: 1 / len(each) for each in clusters if merge_correlated for name in each}
    influence = np.array([share.get(name, 1.0) for name in names])
    votes = dawid_skene.Votes(grid[rated], owners, len(classes), influence)
    fits = dawid_skene.fit(votes, votes.counts[None], smoothing, max_iter, tol)
    prior, confusion = fits.prior[0], fits.confusion[0]
    labelled = np.flatnonzero((panel.grid >= 0).any(axis=0)).tolist()
    right = np.diagonal(confusion, axis1=1, axis2=2)

    def by_rater(values: Floats) -> dict[str, float]:
        return {names[rater]: float(values[rater]) for rater in labelled}

    sensitivity = specificity = youden = None
    if panel.positive in classes:
        place = classes.index(panel.positive)
        negatives = np.delete(prior, place) / max(np.delete(prior, place).sum(), 1e-300)
        spared = 1 - np.delete(confusion[:, :, place], place, axis=1) @ negatives
        sensitivity, specificity = by_rater(right[:, place]), by_rater(spared)
        youden = by_rater(right[:, place] + spared - 1)
    prevalence_intervals = accuracy_intervals = None
    if bootstrap:
        rng = np.random.default_rng(seed)
        priors, rights = dawid_skene.bootstrap(votes, bootstrap, rng, smoothing, max_iter, tol)
        n = len(rated)
        prevalence_intervals = _intervals(classes, prior, priors, n, np.full(len(classes), n))
        seen = fits.posterior[0][:, votes.places] @ (panel.grid[rated] >= 0)
        accuracy_intervals = {
            names[r]: _intervals(classes, right[r], rights[:, r], n, seen[:, r]) for r in labelled
        }
    doubts = _doubts(panel, by_rater(right.mean(axis=1)), len(classes), clusters, merge_correlated)
    given = votes.start @ votes.counts / len(rated)
    if strays := [
        name
        for name, *shares in zip(classes, prior, given, strict=True)
        if shares[0] > 5 * shares[1] + 0.02
    ]:
        message = (
            f"Hardly anyone gave {', '.join(strays)}, yet the model puts many items there. Its "
            "classes do not match the labels: merge stray labels with " + flag("map") + "."
        )
        doubts.insert(0, Finding("classes-unmatched", message))
    if not fits.converged[0]:
        doubts.append(Finding("not-converged", f"EM had not settled after {max_iter} iterations."))
    return DawidSkeneFit(
        len(rated),
        tuple(names[rater] for rater in labelled),
        classes,
        bool(fits.converged[0]),
        int(fits.iterations[0]),
        float(fits.log_likelihood[0]),
        prior.tolist(),
        {names[rater]: confusion[rater].tolist() for rater in labelled},
        by_rater(right @ prior),
        clusters,
        tuple(doubts),
        pd.DataFrame(fits.posterior[0].T[votes.places], panel.items[rated], list(classes)),
        panel.positive if youden else None,
        sensitivity,
        specificity,
        youden,
        prevalence_intervals=prevalence_intervals,
        accuracy_intervals=accuracy_intervals,
    )


def _coded_votes(panel: Panel) -> tuple[Ints, Ints, tuple[str, ...]]:
    """A column for each rater and repeat, coded by the labels in use; and each column's rater."""
    if panel.continuous or panel.unmarked:
        raise InputError(
            "Dawid-Skene needs labels. Turn the scores into labels with " + flag("threshold") + "."
        )
    if not (panel.ratings_per_item >= 2).any():
        raise InputError("Dawid-Skene needs overlap, and no item has labels from two raters.")
    grid, owners = panel.grid, np.arange(len(panel.rater_names))
    again = panel.details[(panel.details["repeat"] > 0) & ~panel.details["swapped"]]
    if len(again):
        keys = again["repeat"].to_numpy() * len(owners) + again["rater"].to_numpy()
        distinct, columns = np.unique(keys, return_inverse=True)
        limits.refuse_over(limits.GRID_CELLS, len(grid) * len(distinct), "items × repeats")
        repeats = np.full((len(grid), len(distinct)), MISSING, dtype=grid.dtype)
        repeats[again["item"], columns] = again["label"]
        grid, owners = np.hstack([grid, repeats]), np.append(owners, distinct % len(owners))
    used = np.bincount(grid[grid >= 0], minlength=len(panel.labels)) > 0
    if used.sum() < 2:
        raise InputError("Dawid-Skene needs two classes, and every rating is the same label.")
    classes = tuple(label for label, seen in zip(panel.labels, used, strict=True) if seen)
    return translate(grid, np.cumsum(used) - 1), owners, classes


def _intervals(
    classes: tuple[str, ...], points: Floats, draws: Floats, n: int, among: Floats
) -> dict[str, Interval]:
    """`among` is the number of items that each figure is a share of."""
    lows, highs = np.quantile(draws, [0.025, 0.975], axis=0).tolist()
    found = {}
    for name, point, low, high, size in zip(
        classes, points.tolist(), lows, highs, among, strict=True
    ):
        # No draw holds an error that the sample lacks. Even known truth would leave this doubt.
        least, most = wilson(point, max(size, ROUNDING))
        if high - low < (most - least) / 2:
            low, high = min(low, least), max(high, most)
        found[name] = Interval(point, low, high, n)
    return found


def _doubts(
    panel: Panel,
    balanced: dict[str, float],
    classes: int,
    clusters: tuple[tuple[str, ...], ...],
    merged: bool,
) -> list[Finding]:
    doubts = []
    voices = len(balanced) - (sum(len(each) - 1 for each in clusters) if merged else 0)
    if voices < 3:
        message = (
            f"With {voices} independent raters, the model cannot tell who is wrong when they "
            "disagree. It needs three: these figures are not identified."
        )
        doubts.append(Finding("too-few-raters", message))
    if len(panel.items) < _FEWEST_ITEMS:
        doubts.append(Finding("few-items", f"{len(panel.items)} items give only rough estimates."))
    for cluster in clusters:
        message = (
            "Counted as one rater, since they label almost alike: {}."
            if merged
            else "These raters label almost alike: {}. The model takes that for accuracy, and may "
            "rate them as faultless. If they are copies, and not just both accurate, use "
            + flag("merge_correlated")
            + "."
        )
        doubts.append(Finding("correlated-raters", message.format(", ".join(cluster))))
    shared = np.asarray((panel.grid >= 0)[panel.ratings_per_item >= 2].any(axis=0))
    alone = [
        n for n, has in zip(panel.rater_names, shared, strict=True) if n in balanced and not has
    ]
    if alone:
        message = (
            "No item in common with another rater, so their figures mean nothing: "
            f"{', '.join(alone[:10])}."
        )
        doubts.append(Finding("no-overlap", message))
    if poor := [name for name, accuracy in balanced.items() if accuracy <= 1 / classes]:
        message = (
            f"Estimated as no better than chance: {', '.join(poor[:10])}. Check their labels' "
            "meaning."
        )
        doubts.append(Finding("worse-than-chance", message))
    return doubts
