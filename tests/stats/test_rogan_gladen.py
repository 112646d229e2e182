"""Pass rates corrected with a gold set."""

import numpy as np
from pytest import approx

from judgecheck_core.stats.rogan_gladen import rogan_gladen


def test_rogan_gladen_matches_lee_et_al():
    gold = np.repeat([1.0, 0], 200)
    judged = np.repeat([1.0, 0, 0, 1], [180, 20, 140, 60])
    found = rogan_gladen(gold, judged, np.repeat([1.0, 0], [400, 600]))
    assert (found.point, found.low, found.high) == approx(
        (1 / 6, 0.05635072484160894, 0.2627330257859588)
    )
    assert rogan_gladen(gold, 1 - judged, judged) is None
    assert rogan_gladen(gold[:200], judged[:200], judged) is None


def test_a_pass_rate_that_the_judges_errors_cannot_explain_is_not_corrected():
    # It passes 30% of the fails, so it cannot pass none of the items.
    judged = np.repeat([1.0, 0, 0, 1], [180, 20, 140, 60])
    assert rogan_gladen(np.repeat([1.0, 0], 200), judged, np.zeros(1000)) is None
