"""Whether the votes explain which items were labelled, and the strata that they then form."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from judgecheck_core.model.arrays import Bools, Floats, Ints, compress, ratio
from judgecheck_core.stats.sampling import SIZEABLE, effective_size
from judgecheck_core.stats.significance import two_sided

# Shared among all the splits that are tried, so that a random sample is hardly ever accused.
_FALSE_ALARMS = 0.001
_MOST_STRATA = 32


@dataclass(frozen=True, eq=False)
class Feature:
    """Something that the votes say of each item: a code, or MISSING where they say nothing."""

    codes: Ints
    # Whether the codes lie on a scale, which is then cut in two, and not split one from the rest.
    ordered: bool = False

    def picks(self, value: int) -> Bools:
        return (self.codes >= 0) & (self.codes <= value) if self.ordered else self.codes == value


@dataclass(frozen=True)
class Split:
    """The items that one feature picks with one value, against the rest."""

    feature: int
    value: int
    # Their share of all items, and of the labelled ones.
    of_all: float
    of_labelled: float
    # The likelihood ratio of their being labelled at another rate, as a chi-square.
    evidence: float
    clear: bool = False

    @property
    def matters(self) -> bool:
        """Whether the gap is large enough to bias a figure, on common and on rare items."""
        rarer = min(self.of_all, 1 - self.of_all)
        return abs(self.of_labelled - self.of_all) > min(SIZEABLE, rarer / 2)


def best_split(
    features: Sequence[Feature], weights: Floats, clusters: Ints | None, mattering: bool = False
) -> Split | None:
    """The split that best explains which items were labelled. `weights` is 0 for the others."""
    tried = [
        split for place, each in enumerate(features) for split in _splits(place, each, weights)
    ]
    best = None
    for split in sorted(tried, key=lambda each: -each.evidence):
        if best and split.evidence <= best.evidence:
            break
        if mattering and not split.matters:
            continue
        effect = _cluster_effect(features[split.feature].picks(split.value), weights > 0, clusters)
        evidence = split.evidence / effect
        if best is None or evidence > best.evidence:
            clear = two_sided(math.sqrt(evidence)) * len(tried) < _FALSE_ALARMS
            best = replace(split, evidence=evidence, clear=clear)
    return best


def recover_strata(features: Sequence[Feature], labelled: Bools, clusters: Ints | None) -> Ints:
    """Each item's stratum. The first split is always made, since the votes are known to count."""
    strata, waiting = np.zeros(len(labelled), dtype=np.int64), [0]
    while waiting and (count := int(strata.max()) + 1) < _MOST_STRATA:
        rows = np.flatnonzero(strata == (stratum := waiting.pop(0)))
        own = [replace(each, codes=each.codes[rows]) for each in features]
        split = best_split(own, labelled[rows] * 1.0, None if clusters is None else clusters[rows])
        if split and (split.clear or count == 1):
            strata[rows[own[split.feature].picks(split.value)]] = count
            waiting += [stratum, count]
    return strata


def _splits(place: int, feature: Feature, weights: Floats) -> Iterator[Split]:
    """Among the items on which the feature is known, since a judge may have seen only a part."""
    items, mass = (np.bincount(feature.codes + 1, each)[1:] for each in (None, weights))
    if not mass.any():
        return
    labels = effective_size(weights[(weights > 0) & (feature.codes >= 0)])
    total, values = items.sum(), np.flatnonzero(items)
    values = values[:-1] if feature.ordered or len(values) <= 2 else values
    picked, seen = (
        (each.cumsum() if feature.ordered else each)[values] for each in (items, mass / mass.sum())
    )
    inside = np.clip(seen * labels, labels - (total - picked), picked)
    table = np.array([inside, labels - inside, picked - inside, total - picked - labels + inside])
    expected = np.array(
        [
            side * rate
            for rate in (labels / total, 1 - labels / total)
            for side in (picked, total - picked)
        ]
    )
    logs = np.log(np.where(table > 1e-9, np.nan_to_num(ratio(table, expected), nan=1), 1))
    evidence = np.maximum(2 * (table * logs).sum(axis=0), 0)
    for each in zip(
        values.tolist(), (picked / total).tolist(), seen.tolist(), evidence.tolist(), strict=True
    ):
        yield Split(place, *each)


def _cluster_effect(picked: Bools, labelled: Bools, clusters: Ints | None) -> float:
    """Kish's design effect: labels that come by whole clusters count less, if the votes do too."""
    if clusters is None:
        return 1.0
    places, sizes = compress(clusters)[1:]

    def alike(values: Bools) -> float:
        """The covariances of all pairs of items in one cluster, over the sum of the variances."""
        centred = values - values.mean()
        sums = np.bincount(places, centred)
        return max(float(np.nan_to_num(ratio(sums @ sums, centred @ centred))) - 1, 0)

    return 1 + alike(picked) * alike(labelled) / max(
        float(sizes @ (sizes - 1.0)) / len(places), 1e-9
    )
