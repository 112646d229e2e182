"""Review tools on a corpus of diffs."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.helpers.judges import FAKES
from tests.helpers.panels import as_json


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_bench_carries_on_past_a_failing_tool(cli, write, tmp_path, monkeypatch):
    repository = write("repo/a.py", "x = 1\n").parent
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for text, steps in (
        ("x = 1\n", ["init -q", "add .", "commit -qm one"]),
        ("x = 2\n", ["commit -qam two"]),
    ):
        write("repo/a.py", text)
        for step in steps:
            subprocess.run([*git, *step.split()], check=True)
    review = {
        "review": {
            "key_issues_to_review": [
                {
                    "relevant_file": "a.py",
                    "issue_header": "=Bug",
                    "issue_content": "Bad",
                    "start_line": 1,
                }
            ]
        }
    }
    stand_ins = {
        "gh": "print('+++ b/pull.py')",
        "pr-agent": f"import sys; open(sys.argv[4], 'w').write({json.dumps(review)!r})",
    }
    for name, code in stand_ins.items():
        write(f"bin/{name}", f"#!{sys.executable}\n{code}\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    tools = {
        "baseline": 'judge = "fair"',
        "agent": 'preset = "pr-agent"',
        "crash": f"command = {json.dumps([sys.executable, '-c', 'raise SystemExit(3)'])}",
        "hang": (
            "command = "
            f"{json.dumps([sys.executable, '-c', 'import time; time.sleep(60)'])}\ntimeout = 0.3"
        ),
    }
    roster = write(
        "j.toml",
        FAKES + "".join(f'[[tool]]\nname = "{name}"\n{how}\n' for name, how in tools.items()),
    )
    corpus = [
        write("one.patch", "+++ b/one.py\n+++ b/two.py\n"),
        "--range",
        "HEAD~1..HEAD",
        "--pr",
        "7",
        "--repo",
        repository,
    ]
    ran = cli("bench", *corpus, "--judges", roster, "--out", tmp_path / "bench")
    assert [
        (each["provider"], each["count"], each["failed"]) for each in ran.json["providers"]
    ] == [("fake-baseline", 4, 0), ("agent", 3, 0), ("crash", 0, 3), ("hang", 0, 3)]
    assert "'=Bug" in (tmp_path / "bench/findings.csv").read_text()

    judging = [
        "run",
        tmp_path / "bench/findings.jsonl",
        "--judges",
        roster,
        "--rubric",
        write("r.md", "Real?"),
        "--labels",
        "TP,FP",
        "--out",
        tmp_path / "panel",
    ]
    assert "provider" not in cli(*judging, "--dry-run").out
    assert cli(*judging).code == 0
    slices = as_json(tmp_path / "panel", by="provider")["slices"]
    assert {name: part["items"] for name, part in slices.items()} == {
        "agent": 3,
        "fake-baseline": 4,
    }
    assert "Majority says TP" in cli("report", tmp_path / "panel", "--by", "provider").out
