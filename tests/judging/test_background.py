"""A saved run keeps its caps over every start, and says truly how it stands."""

import shutil
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from judgecheck_core import InputError
from judgecheck_core.judging import background
from judgecheck_core.judging.account import Caps
from judgecheck_core.judging.roster import read_roster
from judgecheck_core.judging.saved_run import Order, Runs, Status
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_panel
from scripts.browser import free_port
from tests.helpers.judges import PASS_FAIL, live
from tests.helpers.paths import ROOT, STORED

RUN_ID = "0123456789abcdef"
PRICES = {"input-price": 10, "output-price": 10, "max-tokens": 50}


@pytest.fixture
def saved(server, workspace, write):
    def save(scripts, caps, **judges):
        judges = judges or {"j": PRICES}
        roster = read_roster(
            write(
                "j.toml",
                "".join(live(server, "openai", name, **more) for name, more in judges.items()),
            )
        )
        items = "id,output\n" + "".join(f"q{n},{script} #{n}\n" for n, script in enumerate(scripts))
        order = Order(
            "Tone", Source("items.csv", items.encode()), "Be fair.", roster.judges, "pass,fail"
        )
        run = Runs(workspace.folder).create(RUN_ID, order, caps)
        return run, lambda: background.start(run, roster, workspace)

    return save


def until(condition):
    while not condition():
        time.sleep(0.01)


@pytest.mark.parametrize("caps", [Caps(calls=20), Caps(spend=0.02)])
def test_the_caps_hold_over_stopping_and_starting(saved, server, workspace, caps):
    run, start = saved(["steady"] * 60, caps)
    thread = start()
    until(lambda: server.seen)
    background.stop(run)
    thread.join()
    for _ in range(3):
        start().join()
    calls, spent = run.spending()
    # Each reply counts 120 tokens, at $10 a million.
    assert (calls, spent) == (len(server.seen), pytest.approx(0.0012 * calls))
    assert calls == 20 if caps.calls else 0.012 < spent <= 0.02
    assert (background.status_of(run)[0], run.caps()) == (Status.CAPPED, caps)

    run.change_caps(calls=None, spend=None)
    start().join()
    (project,) = workspace.projects()
    assert (len(server.seen), run.tally()["j"]["verdicts"], background.status_of(run)[0]) == (
        60,
        60,
        Status.DONE,
    )
    assert (
        project.name(),
        read_panel(project.sources(), project.settings()).receipt.rows_used,
    ) == ("Tone", 60)


def test_a_second_start_joins_the_first_and_a_lower_cap_applies_at_once(saved, server):
    run, start = saved(["steady"] * 400, Caps())
    thread = start()
    assert start() is None or not thread.is_alive()
    run.change_caps(calls=0)
    thread.join()
    assert (background.status_of(run)[0], len(server.seen) < 400) == (Status.CAPPED, True)
    assert len({each["script"] for each in server.seen}) == len(server.seen)


def test_a_judge_that_failed_on_every_item_fails_the_run(saved):
    run, start = saved(
        ["ok"] * 3,
        Caps(),
        j=PRICES,
        gone={"base-url": f"http://127.0.0.1:{free_port()}/v1", "retries": 0},
    )
    start().join()
    status, messages = background.status_of(run)
    assert (status, run.tally()["gone"]["failed"], messages[0].startswith("gone: ")) == (
        Status.FAILED,
        3,
        True,
    )


@pytest.mark.parametrize(
    ("lost", "warned", "failed"), [(1, False, False), (4, True, False), (5, True, True)]
)
def test_lost_work_counts_alike_on_the_page_and_in_the_command(
    saved, cli, server, arguments, lost, warned, failed
):
    scripts = ["429"] * lost + ["ok"] * (16 - lost)
    run, start = saved(scripts, Caps(), j={"retries": 0})
    start().join()
    status, messages = background.status_of(run)
    items = [f"{script} #{n}" for n, script in enumerate(scripts)]
    ran = cli("run", *arguments(live(server, "openai", retries=0), items), *PASS_FAIL)
    assert (status, ran.code) == ((Status.FAILED, 2) if failed else (Status.DONE, 0))
    warning = f"j: {lost} of 16 calls gave no verdict"
    assert (warning in " ".join(messages), warning in ran.err) == (warned, warned)


def test_a_missing_key_fails_the_run_with_its_reason(saved):
    run, start = saved(["ok"], Caps(), j={"api-key-env": "UNSET_FOR_THIS_TEST"})
    start().join()
    status, (message,) = background.status_of(run)
    assert (status, "needs a key" in message) == (Status.FAILED, True)


WORKER = """
import pathlib, sys
from judgecheck_core.judging import background
from judgecheck_core.judging.roster import Roster
from judgecheck_core.judging.saved_run import Runs
from judgecheck_core.workspace.folder import Workspace

folder = pathlib.Path(sys.argv[1])
background.start(Runs(folder).get(sys.argv[2]), Roster((), ()), Workspace(folder)).join()
"""


def test_a_killed_run_is_stopped_and_its_calls_in_flight_count(saved, server, workspace):
    run, start = saved(["ok"] * 4 + ["slow ok"] * 8, Caps(calls=10))
    with subprocess.Popen(
        [sys.executable, "-c", WORKER, workspace.folder, RUN_ID], cwd=ROOT
    ) as worker:
        until(lambda: len(server.seen) == 8 or worker.poll() is not None)
        assert (background.status_of(run)[0], start()) == (Status.RUNNING, None)
        worker.kill()
    assert (background.status_of(run)[0], run.tally()["j"]["verdicts"]) == (Status.STOPPED, 4)
    start().join()
    assert (len(server.seen), background.status_of(run)[0]) == (10, Status.CAPPED)


def test_names_are_unique_and_versions_are_numbered(saved, workspace):
    run, _ = saved(["ok"], Caps())
    runs = Runs(workspace.folder)
    assert runs.create(RUN_ID, run.order(), Caps()) == run
    with pytest.raises(InputError, match="Another run"):
        runs.create("f" * 16, replace(run.order(), name=" tone "), Caps())
    assert runs.free_name("Tone") == "Tone, version 2"


def test_a_run_of_version_1_resumes(workspace):
    shutil.copytree(STORED.with_name("run-v1"), workspace.folder)
    run = Runs(workspace.folder).get(RUN_ID)
    assert (background.status_of(run)[0], run.spending()[0], run.caps()) == (
        Status.CAPPED,
        1,
        Caps(1, 0.5),
    )
    run.change_caps(calls=None, spend=None)
    background.start(run, read_roster(STORED / "judges.toml"), workspace).join()
    assert (background.status_of(run)[0], run.spending()[0]) == (Status.DONE, 2)
