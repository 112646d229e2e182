"""Cases decided by a quorum of judges."""

import json

import pytest

from tests.helpers.files import lines, read_lines
from tests.helpers.judges import live


@pytest.mark.parametrize(
    ("scripts", "expected", "threshold", "verdict", "right"),
    [
        (["ok"], None, 0.9, True, True),
        (["ok"], None, 0.91, False, False),
        (["ok"], False, 0.91, False, True),
        (["400"], False, 0.8, None, False),
        (["400"], True, 0.8, None, False),
    ],
)
def test_eval_by_quorum(cli, server, write, tmp_path, scripts, expected, threshold, verdict, right):
    cases = [
        {"id": "c", "input": "Q", "output": script, "criteria": ["Right"], "expectedPass": expected}
        for script in scripts
    ]
    judges = write("j.toml", live(server, "openai", "a") + live(server, "anthropic", "b"))
    ran = cli(
        "eval",
        write("cases.jsonl", lines(cases)),
        "--judges",
        judges,
        "--out",
        tmp_path,
        "--threshold",
        threshold,
        "--min-pass-rate",
        1,
    )
    (result,) = read_lines(tmp_path / "results.jsonl")
    assert (result["passed"], result["right"], ran.code) == (verdict, right, int(not right))
    assert json.loads((tmp_path / "summary.json").read_text())["undecided"] == (verdict is None)
    assert "expectedPass" not in json.dumps(server.seen[0]["messages"])


def test_a_failed_call_never_counts_towards_the_quorum():
    from judgecheck_core.judging.quorum import Quorum

    verdicts = [
        Quorum(2, 0.8).verdict(scores)
        for scores in ([0.8, 0.8, None], [0.9, None, 0.1], [0.1, 0.1, None])
    ]
    assert verdicts == [True, None, False]
