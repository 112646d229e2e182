"""A rater against itself."""

import json

from pytest import approx
from sklearn.metrics import cohen_kappa_score

from tests.helpers.panels import as_json


def test_two_passes(shared):
    folder = shared / "exports/two-passes"
    first, second = (
        {r["sampleId"]: r["label"] for r in json.loads(p.read_text())}
        for p in sorted(folder.iterdir())
    )
    (found,) = as_json(folder)["retest"].values()
    assert found["changed"] == [
        {"item": i, "first": first[i], "second": second[i]} for i in first if first[i] != second[i]
    ]
    assert (found["kappa"], sum(sum(row.values()) for row in found["confusion"].values())) == (
        approx(cohen_kappa_score(list(first.values()), [second[i] for i in first])),
        6,
    )
