"""A judge's pass rate, corrected with a small gold set."""

import math
from dataclasses import dataclass

import numpy as np

from judgecheck_core.model.arrays import MISSING, ROUNDING, Floats, Ints
from judgecheck_core.stats.sampling import design_effect, effective_size

Z = 1.959963984540054
FEWEST_IN_GOLD_CLASS = 10


@dataclass(frozen=True)
class Corrected:
    method: str
    point: float
    low: float
    high: float


def _held(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)


def wilson(rate: float, n: float) -> tuple[float, float]:
    centre = rate + Z**2 / (2 * n)
    reach = Z * math.sqrt(rate * (1 - rate) / n + Z**2 / (4 * n**2))
    return _held((centre - reach) / (1 + Z**2 / n)), _held((centre + reach) / (1 + Z**2 / n))


def ppi(
    gold: Floats,
    judged: Floats,
    others: Floats,
    weights: Floats | None = None,
    clusters: Ints | None = None,
) -> Corrected:
    """PPI++ (Angelopoulos et al. 2023). `judged` goes with `gold`; `others` have no gold.

    `clusters` are those of `judged`, followed by those of `others`.
    """
    n = len(gold)
    shares = np.full(n, 1 / n) if weights is None else weights / weights.sum()
    size = effective_size(shares)
    pooled = np.concatenate([judged, others])
    if gold.min() == gold.max():
        # The judge can add nothing, and the sums below would take rounding error for a variance.
        effect = 1.0 if clusters is None else design_effect(np.zeros(n), clusters[:n], shares)
        return Corrected("ppi++ (Wilson)", float(gold[0]), *wilson(gold[0], size / effect))
    power = 0.0
    if len(others) and pooled.min() != pooled.max():
        covariance = shares @ ((gold - shares @ gold) * (judged - shares @ judged))
        power = _held(covariance / ((1 + n / len(others)) * pooled.var(ddof=1)))
    # Items left over from a weighted review are no random sample, but all items together are.
    base = others if weights is None and len(others) else pooled
    residuals = gold - power * judged if power else gold
    point = power * base.mean() + shares @ residuals
    spread = shares * (residuals - shares @ residuals)
    variance = (power and power**2 * base.var() / len(base)) + spread @ spread

    disagreements = int(np.count_nonzero(gold != judged))
    few = min(gold.sum(), n - gold.sum()) < FEWEST_IN_GOLD_CLASS
    inside = ROUNDING < point < 1 - ROUNDING
    plain = weights is None and clusters is None
    if inside and plain and not few and (disagreements >= 5 or not power):
        reach = Z * math.sqrt(variance)
        return Corrected("ppi++", _held(point), _held(point - reach), _held(point + reach))
    # Errors that the gold happened to miss still exist: add one of each kind to the variance.
    rate = _held(point)
    variance += 2 * power**2 / (size + 2) ** 2
    worth = rate * (1 - rate) / variance if inside else size
    if clusters is not None:
        influence = np.pad(spread, (0, len(others)))
        influence[-len(base) :] += power * (base - base.mean()) / len(base)
        worth /= design_effect(influence, clusters, shares)
    return Corrected("ppi++ (Wilson)", rate, *wilson(rate, worth))


def rogan_gladen(
    gold: Floats, judged: Floats, others: Floats, clusters: Ints | None = None
) -> Corrected | None:
    """With the interval of Lee et al. 2025. `clusters` are as for `ppi`.

    None for a judge no better than chance, or whose verdicts fit no rate from 0 to 1.
    """
    hits, rejections = judged[gold == 1], 1 - judged[gold == 0]
    if not len(hits) or not len(rejections) or hits.mean() + rejections.mean() <= 1:
        return None
    point = (others.mean() + rejections.mean() - 1) / (hits.mean() + rejections.mean() - 1)
    classes = np.pad(gold, (0, len(others)), constant_values=MISSING)

    def smoothed(sample: Floats, of_class: int, extra: float) -> tuple[float, float]:
        n = float(len(sample))
        if clusters is not None:
            own = clusters[classes == of_class]
            n /= design_effect(sample - sample.mean(), own, np.ones(len(sample)))
        rate = (n * sample.mean() + extra) / (n + 2 * extra)
        return rate, rate * (1 - rate) / (n + 2 * extra)

    rate, variance = smoothed(others, MISSING, Z**2 / 2)
    sensitivity, v1 = smoothed(hits, 1, 1)
    specificity, v0 = smoothed(rejections, 0, 1)
    youden = sensitivity + specificity - 1
    if youden <= 0:
        return None
    t = (rate + specificity - 1) / youden
    centre = t + 2 * Z**2 * (t * v1 - (1 - t) * v0)
    reach = Z * math.sqrt(variance + (1 - t) ** 2 * v0 + t**2 * v1) / youden
    low, high = _held(centre - reach), _held(centre + reach)
    return Corrected("rogan-gladen", _held(point), low, high) if low < high else None
