"""Pairs and groups of raters."""

import numpy as np
import pandas as pd
from pytest import approx

from judgecheck_core import build_report, load_panel
from tests.helpers.panels import report_of


def test_groups_by_hand():
    raters = {"a": "PPFF", "b": "PPFF", "c": "PFPF", "d": "PPPF"}
    found = report_of(raters, groups={"a": "one", "b": "one", "c": "two"}).groups
    assert (found.within_kappa, found.between_kappa, found.delta, found.ungrouped) == (
        1,
        0,
        1,
        ["d"],
    )


def test_name_free_kappa_ignores_the_systems_names():
    rng = np.random.default_rng(0)
    rows = [
        (
            n,
            "good",
            rng.choice(["m", "x"]),
            j,
            "model_a" if rng.random() < 0.5 + 0.45 * np.sign(n % 5 - 0.5) else "model_b",
        )
        for n in range(200)
        for j in "jk"
    ]
    frame = pd.DataFrame(rows, columns=["question_id", "model_a", "model_b", "judge", "winner"])
    frame["model_b"] = np.where(frame["question_id"] % 2, "m", "x")
    one, other = (
        build_report(load_panel(frame.replace("good", name)), fail_under=0)
        for name in ("good", "p")
    )
    first, second = (each.agreement.pairwise_kappa[0] for each in (one, other))
    assert first.kappa != approx(second.kappa, abs=0.01)
    assert [first.name_free_kappa, second.name_free_kappa] == approx([2 * first.agreement - 1] * 2)
    assert (
        one.gate.fleiss_kappa == approx(other.gate.fleiss_kappa) == approx(2 * first.agreement - 1)
    )
