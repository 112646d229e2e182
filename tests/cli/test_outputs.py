"""Output files are written whole or not at all."""

import os
import resource
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from judgecheck_core.model.errors import StoreError
from judgecheck_core.workspace.outputs import write_whole
from scripts.browser import JUDGECHECK
from tests.helpers.paths import STORED


@contextmanager
def no_file_over(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("kind", ["plain", "symlink", "hard link", "summary"])
def test_a_file_keeps_its_identity_and_survives_a_full_disk(tmp_path, monkeypatch, kind):
    real, other = tmp_path / "real", tmp_path / "other"
    real.write_text("earlier")
    real.chmod(0o640)
    path = tmp_path / "link" if "link" in kind else real
    if kind == "summary":
        monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(real))
    elif kind != "plain":
        (os.symlink if kind == "symlink" else os.link)(real, path)
    with pytest.raises(StoreError, match="could not be written"), no_file_over(1000):
        write_whole({other: "small", path: "x" * 2000})
    assert (real.read_text(), set(tmp_path.iterdir())) == ("earlier", {real, path})
    write_whole({path: "new"})
    assert real.read_text() == ("earliernew" if kind == "summary" else "new")
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_pipe_is_written_to():
    reading, writing = os.pipe()
    write_whole({Path(f"/dev/fd/{writing}"): "through"})
    os.close(writing)
    with os.fdopen(reading) as pipe:
        assert pipe.read() == "through"


def test_standard_output_in_a_file_keeps_everything(tmp_path):
    command = [*JUDGECHECK, "report", STORED / "panel.csv", "--html", "/dev/stdout", "--json"]
    with (tmp_path / "log").open("w") as log:
        subprocess.run(command, stdout=log, check=True)
    page, rest = (tmp_path / "log").read_text().split("</html>")
    assert ("<html" in page, "schemaVersion" in rest) == (True, True)


def test_a_report_that_does_not_fit_leaves_the_earlier_one(cli, write):
    page = write("report.html", "earlier")
    given = ["report", STORED / "panel.csv", "--html", page]
    assert cli(*given).code == 0
    earlier = page.read_bytes()
    with no_file_over(len(earlier) // 2):
        ran = cli(*given)
    assert (ran.code, page.read_bytes()) == (2, earlier)
