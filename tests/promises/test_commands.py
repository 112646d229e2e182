"""Command lines written for the first release still run, and print the same keys."""

import pytest

from tests.helpers.released import RELEASED, surface
from tests.helpers.surface import flags, key_paths


@pytest.mark.parametrize("command", surface()["commands"], ids=lambda name: name or "judgecheck")
def test_every_flag_is_given_as_it_was(command):
    then = {flag: set(traits.split()) for flag, traits in surface()["commands"][command].items()}
    now = {flag: set(traits) for flag, traits in flags(command).items()}
    assert then.keys() <= now.keys()
    for flag, traits in then.items():
        assert traits - {"required"} <= now[flag], flag
        assert ("value" in traits) == ("value" in now[flag]), flag
    required = [flag for flag, traits in now.items() if "required" in traits]
    assert [flag for flag in required if "required" not in then.get(flag, ())] == []


@pytest.mark.parametrize("line", surface()["command_keys"])
def test_fit_agree_and_simulate_keep_their_keys(cli, monkeypatch, line):
    monkeypatch.chdir(RELEASED)
    assert set(surface()["command_keys"][line]) <= key_paths(cli(*line.split()).json)
