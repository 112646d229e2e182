"""The judges file."""

import pytest

from tests.helpers.judges import PASS_FAIL


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ('provider = "openai"\nmodel = "m"\napi-key = "sk-secret"', "from the environment"),
        ('provider = "openai"\nmodel = "m"\napi-key-env = "sk-secret"', "name of a variable"),
        ('provider = "openai"\nmodel = "m"\napi-key-env = "UNSET_FOR_THIS_TEST"', "needs a key"),
        ('provider = "other"', "provider must be"),
        ('provider = "fake"\ntimeout = "long"', "timeout must be a number"),
    ],
)
def test_a_wrong_judges_file(cli, arguments, entry, words):
    ran = cli("run", *arguments(f'[[judge]]\nname = "j"\n{entry}', ["x"]), *PASS_FAIL)
    assert (ran.code, words in ran.err, "sk-secret" in ran.err) == (2, True, False)
