"""The true pass rate, from a judge's and from truth that was picked by its own label."""

import math

import numpy as np

from judgecheck_core.model.arrays import MISSING, Floats, Ints
from judgecheck_core.model.results import Interval
from judgecheck_core.stats.sampling import design_effect
from judgecheck_core.stats.significance import Z


def _held(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)


def rogan_gladen(
    gold: Floats, judged: Floats, others: Floats, clusters: Ints | None = None
) -> Interval | None:
    """With the interval of Lee et al. 2025. `judged` goes with `gold`, and `others` have none.

    `clusters` are those of `judged`, followed by those of `others`.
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
    return Interval(_held(point), low, high, len(gold)) if low < high else None
