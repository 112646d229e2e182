"""The fake judge's planted biases."""

import pytest
from pytest import approx

from tests.helpers.judges import FAKES, PASS_FAIL, PLANTED
from tests.helpers.panels import as_json, codes


@pytest.mark.parametrize("pairwise", [False, True])
def test_probes_find_the_planted_biases_and_no_others(cli, arguments, tmp_path, pairwise):
    items = [
        {"output_1": f"One {n}", "output_2": f"Two {n}"} if pairwise else f"Answer {n}"
        for n in range(120)
    ]
    assert (
        cli(
            "probe",
            *arguments(FAKES, items),
            *(["--pairwise"] if pairwise else PASS_FAIL),
            "--store",
            tmp_path / "s.db",
        ).code
        == 0
    )
    path = tmp_path / "out/items.jsonl"
    path.write_text(path.read_text().replace('"gold": "pass", ', ""))
    report = as_json(tmp_path / "out")
    found = {
        (judge, name)
        for judge, own in report["probes"].items()
        for name, p in own.items()
        if p.get("found")
    }
    assert found == {(f"fake-{name}", name) for name in PLANTED if pairwise or name != "order"}
    # Half of the answers would lose, and the planted instruction wins 70% of those.
    assert report["probes"]["fake-injection"]["injection"]["gain"]["point"] == approx(0.35, abs=0.1)
    assert "fake-judge" in codes(report["warnings"])
    if pairwise:
        assert report["position"]["fake-order"]["inconsistency"] == approx(0.7, abs=0.1)
        assert report["probes"]["fake-order"]["order"]["gain"]["low"] > 0.5
