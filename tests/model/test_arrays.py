"""Large arrays are counted otherwise than small ones, to the same result."""

from collections import Counter

import numpy as np
import pytest

from judgecheck_core.model.arrays import compress, row_blocks, tally


@pytest.mark.parametrize("size", [50, 20_000])
@pytest.mark.parametrize("kinds", [[0], [1, 2, 5], [3, 127], list(range(40))])
def test_codes_are_counted_and_renumbered(size, kinds):
    keys = np.random.default_rng(0).choice(kinds, size).astype(np.int8)
    expected = np.unique(keys, return_inverse=True, return_counts=True)
    assert [each.tolist() for each in compress(keys)] == [each.tolist() for each in expected]
    seen = Counter(keys.tolist())
    counts = tally(np.append(keys, np.int8(-1)), 7)
    assert counts.tolist() == [seen[code] for code in range(max(7, max(seen) + 1))]


@pytest.mark.parametrize(("shape", "blocks"), [((0, 3), 1), ((3, 0), 1), ((400_001, 3), 3)])
def test_blocks_hold_every_row_once(shape, blocks):
    array = np.arange(np.prod(shape)).reshape(shape)
    assert len(row_blocks(array)) == blocks
    assert np.array_equal(np.concatenate(row_blocks(array)), array)
