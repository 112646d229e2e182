"""What is billed is counted, and a cap learns from it."""

import pytest

from tests.helpers.judges import PASS_FAIL, live
from tests.helpers.model_server import VERDICT, chat

PRICES = {"input-price": 0, "output-price": 10, "max-tokens": 100, "retries": 0}
# At those prices, $0.02.
THINKING = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 2100}


@pytest.mark.parametrize("text", [VERDICT, ""])
def test_a_cap_learns_of_thinking_and_remembers_it(cli, server, arguments, text):
    server.canned["think"] = (200, chat(text, usage=THINKING))
    items = [f"think #{n}" for n in range(30)]
    given = ["run", *arguments(live(server, "openai", **PRICES), items), *PASS_FAIL]
    ran = cli(*given, "--concurrency", 16, "--max-spend", 0.05)
    assert (ran.code, len(server.seen), "$0.0200 spent" in ran.err) == (2, 1, True)
    assert (cli(*given, "--max-spend", 0.015).code, len(server.seen)) == (2, 1)
    ran = cli(*given, "--concurrency", 16, "--max-spend", 0.11)
    assert (len(server.seen), "$0.0800 spent" in ran.err) == (5, True)


@pytest.mark.parametrize(
    ("body", "spent"),
    [
        (chat(ending="abort"), "$0.0002"),
        ({"error": {"code": 502, "message": "Down"}}, "$0.0010"),
        (chat(usage={"prompt_tokens": 0, "completion_tokens": 0}), "$0.0010"),
        (chat(usage={"prompt_tokens": 100, "total_tokens": 160}), "$0.0006"),
    ],
)
def test_a_call_that_may_be_billed_counts_as_spent(cli, server, arguments, body, spent):
    server.canned["odd"] = (200, body)
    ran = cli("run", *arguments(live(server, "openai", **PRICES), ["odd"]), *PASS_FAIL)
    assert f"{spent} spent" in ran.err


def test_an_unknown_cost_is_not_zero(cli, server, arguments):
    ran = cli("run", *arguments(live(server, "openai"), ["ok"]), *PASS_FAIL)
    assert ("$0.0000" in ran.err, "unknown amount spent on j" in ran.err) == (False, True)
