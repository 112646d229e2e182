"""No interval of an estimate has zero width, on any panel."""

import dataclasses
import json
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pytest
from judgecheck_core.analysis.sections.comparison import compare

from judgecheck_core import InputError, build_report, fit_dawid_skene, load_panel, report_json
from judgecheck_core.analysis.registry import analysis_of
from tests.helpers.degenerate import DEGENERATE, long

# Narrower than any panel here could justify, and as good as zero once it is printed.
NARROWEST = 1e-3


def intervals_in(value, path=""):
    if dataclasses.is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
    if isinstance(value, list | tuple):
        value = dict(enumerate(value))
    if isinstance(value, Mapping):
        if {"point", "low", "high"} <= set(value):
            yield path, value
        for key, each in value.items():
            yield from intervals_in(each, f"{path}.{key}")


def dishonest(panel, **options):
    report = build_report(panel, intervals=True, advice=True, no_items=True, draws=100, **options)
    results = {"report": json.loads(report_json(report))}
    if not panel.criteria:
        results["compare"] = compare(analysis_of(report), analysis_of(report))
        with suppress(InputError):
            results["fit"] = fit_dawid_skene(panel, bootstrap=20, max_iter=50)
    found = dict(intervals_in(results))
    assert found
    return {
        path: (each["point"], each["low"], each["high"])
        for path, each in found.items()
        if not (
            each.get("reason") if each["low"] is None else each["high"] - each["low"] > NARROWEST
        )
    }


def edgy_panel(seed):
    """Each rate is often 0 or 1, where samples show no spread."""
    rng = np.random.default_rng(seed)
    n, raters = rng.choice([2, 5, 23, 60]), rng.integers(1, 5)
    scale = rng.choice(["nominal", "nominal", "ordinal", "interval"])
    truth = rng.random(n) < rng.choice([0, 0.5, 0.9, 1])
    known = np.arange(n) < max(1, n * rng.choice([0.4, 1]))
    if rng.random() < 0.3:
        truth[known] = True
    rows = []
    for rater in range(raters):
        said = np.where(rng.random(n) < rng.choice([1, 1, 0.8, 0]), truth, ~truth)
        said |= rng.random() < 0.15
        kind = "human" * (rater >= 2 and seed % 2)
        rows += [
            (i, f"r{rater}", int(said[i]), int(truth[i]) if known[i] else "", i // 3, kind)
            for i in np.flatnonzero(rng.random(n) < rng.choice([1, 1, 0.7 if rater else 1]))
        ]
    reading = (
        {"positive_label": "1", "labels": ["0", "1"]}
        if scale == "nominal"
        else {"scale": scale, "threshold": 1}
    )
    options = {
        "cluster": rng.choice([None, "topic"]),
        "interval_method": rng.choice(["calibrated", "percentile"]),
        "truth_sample": rng.choice(["random", "random", "by-class"]),
    }
    return long(rows, "gold", "topic", "kind"), reading, options


@pytest.mark.parametrize("seed", range(60))
def test_on_random_panels(write, seed):
    content, reading, options = edgy_panel(seed)
    assert dishonest(load_panel(write("p.csv", content), **reading), **options) == {}


@pytest.mark.parametrize("method", ["calibrated", "percentile"])
@pytest.mark.parametrize("name", [name for name in DEGENERATE if name != "200 raters"])
def test_on_degenerate_panels(write, name, method):
    content, options = DEGENERATE[name]
    assert dishonest(load_panel(write("p.csv", content), **options), interval_method=method) == {}
