"""The report keeps its keys, and `--check` works as the manual says."""

import json
from functools import cache

import pytest

from tests.helpers.panels import as_json
from tests.helpers.paths import ROOT
from tests.helpers.released import RELEASED, by_path
from tests.helpers.surface import key_paths, schema_keys


@cache
def _saved(name):
    by = {"people": {"by": "topic", "advice": True}}.get(name, {})
    return json.dumps(as_json(RELEASED / f"{name}.csv", fail_under=0.1, draws=50, **by))


def baseline(name):
    return json.loads(_saved(name))


@pytest.fixture
def check(cli, write):
    def run(name, saved):
        path = write("baseline.json", json.dumps(saved))
        return cli("report", RELEASED / f"{name}.csv", "--json", "--check", path)

    return run


def test_the_schema_keeps_every_key():
    now = schema_keys(json.loads((ROOT / "judgecheck_core/report.schema.json").read_text()))
    then = by_path("report_keys")
    lost = [f"{path}.{key}" for path in then for key in then[path] if key not in now.get(path, ())]
    assert lost == []


def test_keys_that_only_the_new_report_has_are_no_drift(check):
    saved = baseline("people")
    del saved["calibration"], saved["settings"]["epsilon"], saved["agreement"]["gwetAc1"]
    del saved["slices"]["a"]["validity"]["alder"]["f1"]
    for pair in saved["agreement"]["pairwiseKappa"]:
        del pair["agreement"]
    ran = check("people", saved)
    assert {".calibration", ".agreement.pairwiseKappa.*.agreement"} <= key_paths(ran.json)
    assert (ran.code, "Check passed" in ran.err) == (0, True), ran.err


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("people", "slices.a.agreement.fleissKappa.value"),
        ("people", "advice.recommendedAccuracy.low"),
        ("people", "agreement.aKeyThatIsGone"),
        ("pairwise", "position.alder.inconsistency"),
        ("criteria", "criteria.tone.gate.krippendorffAlpha"),
    ],
)
def test_a_figure_that_moved_or_went_fails_the_check(check, name, path):
    part = saved = baseline(name)
    *steps, key = path.split(".")
    for step in steps:
        part = part[step]
    part[key] = part.get(key, 0) + 1e-6
    ran = check(name, saved)
    assert (ran.code, "Check FAILED" in ran.err, path in ran.err) == (1, True, True)
