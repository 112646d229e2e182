"""The settings file."""

import json

import pytest

from judgecheck_core import load_panel
from judgecheck_core.present.render.config_file import config_toml
from tests.helpers.paths import SAMPLES

HEALTHY = SAMPLES / "healthy"


def test_the_settings_file_repeats_the_flags(cli, write):
    groups = write("g.json", '{"alder": "x", "birch": "x", "elm": "y"}')
    flags = [
        "--raters",
        "[abe]*",
        "--map",
        "fail=no",
        "--fail-under",
        0.5,
        "--seed",
        3,
        "--groups",
        groups,
    ]
    direct = cli("report", HEALTHY, "--json", *flags)
    options = {
        "raters": ["[abe]*"],
        "map": {"fail": "no"},
        "fail_under": 0.5,
        "seed": 3,
        "groups": json.loads(groups.read_text()),
    }
    config = write("c.toml", config_toml(load_panel(HEALTHY, **options).settings))
    assert cli("report", HEALTHY, "--json", "--config", config).out == direct.out
    assert cli("report", HEALTHY, "--config", config, "--fail-under", 0.99).code == 1


@pytest.mark.parametrize(
    "content", ["fail-undre = 0.9", "fail-under = '0.9'", "version = 2", "=", "truth = 3"]
)
def test_a_wrong_settings_file_cannot_turn_a_gate_off(cli, write, content):
    assert cli("report", HEALTHY, "--config", write("c.toml", content)).code == 2
