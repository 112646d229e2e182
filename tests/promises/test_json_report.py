"""The report keeps its keys, and baselines saved by the first release still pass."""

import json
from functools import reduce
from operator import getitem

import pytest

from tests.helpers.paths import ROOT
from tests.helpers.released import RELEASED, by_path
from tests.helpers.surface import key_paths, schema_keys

PANELS = ["people", "pairwise", "criteria"]
# Ends of intervals, and a keeper's advice, that were corrected on purpose, as the upgrade notes
# say.
CORRECTED = {
    "people": [
        f"{part}intervals.effectiveRaters.{end}"
        for part in ("", "slices.a.", "slices.b.")
        for end in ("low", "high")
    ],
    "pairwise": ["position.alder.firstSlotShare.high"],
    "criteria": [
        "criteria.facts.triage.alder.recommendation",
        "criteria.facts.intervals.effectiveRaters.high",
        "criteria.tone.intervals.effectiveRaters.low",
        "criteria.tone.intervals.effectiveRaters.high",
    ],
}


def as_released(name):
    return json.loads((RELEASED / f"{name}.baseline.json").read_text(encoding="utf-8"))


def baseline(name):
    saved = as_released(name)
    for path in CORRECTED[name]:
        *steps, key = path.split(".")
        del reduce(getitem, steps, saved)[key]
    return saved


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


@pytest.mark.parametrize("name", PANELS)
def test_a_released_baseline_passes_and_none_of_its_keys_is_gone(check, name):
    saved = baseline(name)
    ran = check(name, saved)
    assert (ran.code, "Check passed" in ran.err, "The data is the same" in ran.err) == (
        0,
        True,
        True,
    ), ran.err
    # The check itself passes over prose, and over figures that were null.
    assert key_paths(as_released(name)) <= key_paths(ran.json)


@pytest.mark.parametrize("name", PANELS)
def test_the_check_names_the_corrected_intervals(check, name):
    ran = check(name, as_released(name))
    assert ran.code == 1
    assert [
        line.split(":")[0].strip() for line in ran.err.splitlines() if " -> " in line
    ] == CORRECTED[name]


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
