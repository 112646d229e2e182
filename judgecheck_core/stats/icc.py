"""The six intraclass correlations of Shrout and Fleiss (1979)."""

import numpy as np

from judgecheck_core.model.arrays import Floats, ratio

FORMS = ("ICC(1,1)", "ICC(2,1)", "ICC(3,1)", "ICC(1,k)", "ICC(2,k)", "ICC(3,k)")


def intraclass(scores: Floats) -> Floats:
    """In the order of FORMS, for a complete items × raters table."""
    n, k = scores.shape
    if n < 2 or k < 2 or scores.min() == scores.max():
        return np.full(len(FORMS), np.nan)
    centred = scores - scores.mean()
    item_means, rater_means = centred.mean(axis=1, keepdims=True), centred.mean(axis=0)
    items = k * (item_means**2).sum() / (n - 1)
    raters = n * (rater_means**2).sum() / (k - 1)
    within = ((centred - item_means) ** 2).sum() / (n * (k - 1))
    residual = ((centred - item_means - rater_means) ** 2).sum() / ((n - 1) * (k - 1))
    tops = items - np.array([within, residual, residual] * 2)
    bottoms = np.array(
        [
            items + (k - 1) * within,
            items + (k - 1) * residual + k * (raters - residual) / n,
            items + (k - 1) * residual,
            items,
            items + (raters - residual) / n,
            items,
        ]
    )
    # A variance that is zero but for rounding must not become a huge quotient.
    return ratio(tops, np.where(bottoms > 1e-12 * centred.var(), bottoms, 0))
