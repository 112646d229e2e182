"""Runs that fail, resume or reach a cap."""

import subprocess
import time

from judgecheck_core.judging.replies import ReplyStore
from scripts.browser import JUDGECHECK
from tests.helpers.judges import PASS_FAIL, live
from tests.helpers.panels import as_json


def test_a_run_without_one_verdict_is_an_error(cli, server, arguments):
    ran = cli("run", *arguments(live(server, "openai"), ["prose", "refused"]), *PASS_FAIL)
    assert (ran.code, "No reply held a verdict" in ran.err, "Next:" in ran.err) == (2, True, False)


def test_a_killed_run_resumes_without_losing_or_repeating_a_reply(cli, server, arguments, tmp_path):
    given = [
        "run",
        *arguments(live(server, "openai"), [f"steady #{n}" for n in range(60)]),
        *PASS_FAIL,
        "--repeats",
        "2",
    ]
    with subprocess.Popen([*JUDGECHECK, *given], stderr=subprocess.DEVNULL) as first:
        while len(server.seen) < 30 and first.poll() is None:
            time.sleep(0.01)
        first.kill()
    time.sleep(0.3)
    store, asked = ReplyStore(tmp_path / "out/replies.sqlite"), len(server.seen)
    stored = len(store.load())
    assert asked - 4 <= stored < 120
    assert cli(*given).code == 0
    assert (len(server.seen) - asked, len(store.load())) == (120 - stored, 120)
    assert "0 calls made" in cli(*given).err
    assert as_json(tmp_path / "out")["retest"]["j"]["n"] == 60


def test_caps_are_hard_and_a_dry_run_calls_nothing(cli, server, arguments, tmp_path):
    prices = {"input-price": 1000, "output-price": 10_000, "max-tokens": 20}
    given = [
        "run",
        *arguments(live(server, "openai", **prices), [f"429 ok #{n}" for n in range(20)]),
        *PASS_FAIL,
    ]
    dry = cli(*given, "--dry-run")
    assert (
        dry.code,
        dry.out.startswith("20 calls to make"),
        server.seen,
        (tmp_path / "out").exists(),
    ) == (0, True, [], False)
    assert (cli(*given, "--max-calls", 5).code, len(server.seen)) == (2, 5)
    store = ReplyStore(tmp_path / "out/replies.sqlite")
    before = len(store.load())
    assert cli(*given, "--max-spend", 2).code == 2
    # Each reply costs 0.30.
    assert 1 <= (len(store.load()) - before) * 0.3 <= 2
    unpriced = cli(
        "run", *arguments(live(server, "openai", "k"), ["ok"]), *PASS_FAIL, "--max-spend", 2
    )
    assert (unpriced.code, "input-price" in unpriced.err) == (2, True)
