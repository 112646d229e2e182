"""`fit`, `agree` and `simulate`."""

import json

import pytest

from tests.helpers.degenerate import DEGENERATE
from tests.helpers.paths import SAMPLES


def test_fit_agree_and_simulate(cli, tmp_path):
    made, labels = tmp_path / "made.csv", tmp_path / "labels.jsonl"
    judges = [
        "--judges",
        "0.9:0.9,0.8:0.7,0.7:0.85",
        "--items",
        3000,
        "--prevalence",
        0.3,
        "--missing",
        0.1,
    ]
    simulated = cli("simulate", *judges, "--out", made, "--json").json
    assert simulated["class_prior"][1] == pytest.approx(0.3, abs=0.04)
    assert "True sensitivity" in cli("simulate", *judges).out
    fit = cli(
        "fit", made, "--positive", "faulty", "--bootstrap", 30, "--labels-out", labels, "--json"
    ).json
    assert fit["sensitivity"] == pytest.approx(simulated["sensitivity"])
    assert list(fit["bootstrap"]) == [
        "n_boot",
        "level",
        "accuracy_ci",
        "prevalence_ci",
        "sensitivity_ci",
        "specificity_ci",
    ]
    assert list(json.loads(labels.read_text().splitlines()[0])) == [
        "item",
        "label",
        "p",
        "majority",
    ]
    agree = cli("agree", made, "--json").json
    assert list(agree) == ["fleiss_kappa", "judges", "pairwise_cohen_kappa", "warnings"]
    assert agree["pairwise_cohen_kappa"][0][1] == agree["pairwise_cohen_kappa"][1][0] > 0.3
    assert [
        cli("simulate", "--judges", bad).code for bad in ("0.9", "2:1,1:1", "a:b", "nan:1,1:1")
    ] == [2] * 4


@pytest.mark.parametrize("name", DEGENERATE)
def test_fit_and_agree_on_degenerate_panels(cli, write, name):
    path = write("p.csv", DEGENERATE[name][0])
    for command in (["fit", "--bootstrap", 5], ["fit", "--json"], ["agree"], ["agree", "--json"]):
        ran = cli(*command, path)
        assert (ran.code == 0 and ran.out) or (ran.code == 2 and "Error: " in ran.err)


def test_fit_takes_its_seed_from_the_settings_file(cli, write):
    fit = ("fit", SAMPLES / "no-truth", "--bootstrap", 20, "--json")
    config = write("c.toml", "seed = 7")
    assert cli(*fit, "--config", config).out == cli(*fit, "--seed", 7).out != cli(*fit).out
    assert cli(*fit, "--config", config, "--seed", 0).out == cli(*fit).out
