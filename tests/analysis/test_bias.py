"""Judges' biases."""

import pandas as pd
from pytest import approx

from judgecheck_core import build_report, load_panel


def test_self_preference_is_net_of_leniency():
    rows = [
        (n, "gpt" if n < 20 else "other", judge, "pass" if n % 10 < passes[n < 20] else "fail")
        for n in range(40)
        for judge, passes in (("gpt", (6, 9)), ("x", (5, 5)), ("y", (5, 5)))
    ]
    found = build_report(
        load_panel(pd.DataFrame(rows, columns=["item", "author", "judge", "label"]))
    ).self_preference
    assert {name: each.excess.point for name, each in found.items()} == {"gpt": approx(0.4 - 0.1)}
