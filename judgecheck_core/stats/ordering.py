"""An order of raters that puts the alike side by side."""

import numpy as np

from judgecheck_core.model.arrays import Floats


def block_order(similarity: Floats) -> list[int]:
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(similarity) < 3:
        return list(range(len(similarity)))
    distances = 1 - np.clip(np.nan_to_num(similarity), -1, 1)[np.triu_indices(len(similarity), 1)]
    return [int(leaf) for leaf in leaves_list(linkage(distances, "average", optimal_ordering=True))]
