"""The plan, the store, and the truth that comes out of them."""

import io
import json
import random
import shutil
import sqlite3
import subprocess
import sys
from collections import Counter

import openpyxl
import pandas as pd
import pytest
from pytest import approx

from judgecheck_core import InputError, build_report, load_panel
from judgecheck_core.judging.replies import ReplyStore
from judgecheck_core.model.errors import StoreError
from judgecheck_core.model.settings import Settings
from judgecheck_core.present.formats import csv_bytes
from judgecheck_core.readers.formats.sources import Source, read_file, read_paths
from judgecheck_core.readers.load import read_panel
from judgecheck_core.review import plan
from judgecheck_core.review.blind import blind_fields
from judgecheck_core.review.progress import Progress, draw_strata, sample_of
from judgecheck_core.review.sheet import blind_sheet, read_sheet
from judgecheck_core.review.truth import truth_json, truth_rows
from judgecheck_core.workspace.archive import export_project, import_project
from judgecheck_core.workspace.store import (
    LABEL,
    SETTLE,
    SKIP,
    UNDO,
    VIEWER,
    Answer,
    Plan,
    Workspace,
)
from tests.helpers import ROOT, SAMPLES, as_json, codes

STRATA = [
    plan.Stratum(name, tuple(f"{name[0]}{n}" for n in range(size)))
    for name, size in (("SPLIT", 20), ("MAJORITY", 100), ("UNANIMOUS", 200))
]


def planned(workspace, sources, budget=30, settings=None):
    settings = settings or Settings()
    project, panel = workspace.create("test", sources, settings), read_panel(sources, settings)
    project.save_plan("", Plan(budget), draw_strata(build_report(panel)._view, [], seed=0))
    return project, panel


def progress(project, panel):
    return Progress(sample_of(project, panel), project.answers(""))


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def review(workspace):
    return planned(workspace, read_paths([SAMPLES / "no-truth"], {}))


@pytest.mark.parametrize(
    ("budget", "want"),
    [(3, [1, 1, 1]), (20, [10, 5, 5]), (60, [20, 20, 20]), (999, [20, 100, 200])],
)
def test_split_items_get_half_and_every_class_gets_some(budget, want):
    assert plan.allocate(STRATA, budget) == want
    assert plan.allocate(STRATA, budget, splits_only=True) == [min(budget, 20), 0, 0]


def test_any_start_of_the_queue_is_a_sample_of_every_class():
    queue = plan.queue(STRATA, 60)
    for size in (3, 12, 30):
        assert all(
            abs(n - size / 3) <= 1 for n in Counter(item[0] for item in queue[:size]).values()
        )
        done = set(queue[:size])
        assert sum(plan.weights(STRATA, done, done).values()) == approx(320)


def test_a_hand_picked_item_stands_for_itself_and_a_skip_breaks_no_run():
    settled = {"M0", "M2", "M50"}
    assert plan.weights(STRATA, settled, settled | {"M1"}) == {"M0": 49.5, "M2": 49.5, "M50": 1}


def test_agreement_settles_and_the_owner_rules(review):
    project, panel = review
    a, b, c, d = progress(project, panel).sample.queue[:4]
    project.record(
        "",
        *(Answer(item, "one", LABEL, "pass") for item in (a, b, c, d)),
        Answer(a, "two", LABEL, "PASS"),
        Answer(b, "two", LABEL, "fail"),
        Answer(c, "two", SKIP),
        Answer(d, "One", UNDO),
    )
    found = progress(project, panel)
    assert (found.settled, found.conflicts, list(found.of("ONE"))) == (
        {a: "pass", c: "pass"},
        [b],
        [a, b, c],
    )
    project.record("", Answer(b, "owner", SETTLE, "fail"))
    assert progress(project, panel).settled[b] == "fail"
    assert len(project.answers("")) == 9


def test_undoing_a_change_brings_the_earlier_label_back(review):
    project, panel = review
    steps = [
        ("t-001", LABEL, "pass"),
        ("t-002", LABEL, "pass"),
        ("t-001", LABEL, "fail"),
        ("t-001", UNDO, None),
    ]
    project.record("", *(Answer(item, "one", action, label) for item, action, label in steps))
    found = progress(project, panel)
    assert (found.settled, found.last_item("one")) == ({"t-001": "pass", "t-002": "pass"}, "t-002")


def test_exported_truth_gives_weighted_figures_in_either_format(review, write):
    project, panel = review
    queue = progress(project, panel).sample.queue
    project.record("", *(Answer(item, "one", LABEL, panel.raters["alder"][item]) for item in queue))
    rows = truth_rows(project, panel)
    files = write("truth.json", truth_json(rows)), write("truth.csv", csv_bytes(pd.DataFrame(rows)))
    one, other = (as_json(SAMPLES / "no-truth", truth=file) for file in files)
    by_hand = (
        sum(r["weight"] for r in rows if r["label"] == panel.raters["hazel"][r["findingId"]]) / 120
    )
    assert one["validity"] == other["validity"]
    assert one["validity"]["hazel"]["accuracy"] == approx(by_hand)
    assert "truth-not-representative" not in codes(one["warnings"])


def test_a_review_that_has_not_reached_a_class_is_called_out(review, write):
    project, panel = review
    project.record(
        "",
        *(Answer(item, "one", LABEL, "pass") for item in progress(project, panel).sample.queue[:2]),
    )
    found = as_json(
        SAMPLES / "no-truth", truth=write("truth.json", truth_json(truth_rows(project, panel)))
    )
    assert "truth-not-representative" in codes(found["warnings"])


def test_uploaded_truth_is_never_overwritten(workspace):
    project, panel = planned(workspace, read_paths([SAMPLES / "healthy"], {}))
    known = pd.read_csv(SAMPLES / "healthy/truth.csv").set_index("item")["label"]
    queue = progress(project, panel).sample.queue
    assert not set(queue) & set(known.index)
    project.record("", *(Answer(item, "owner", SETTLE, "fail") for item in (*known.index, *queue)))
    rows = {row["findingId"]: row for row in truth_rows(project, panel)}
    assert all(
        (rows[item]["label"], rows[item]["weight"]) == (label, 1) for item, label in known.items()
    )
    assert sum(row["weight"] for row in rows.values()) == approx(300)


def test_a_label_is_not_mapped_twice_on_its_way_back(workspace, write):
    swap = {"pass": "fail", "fail": "pass"}
    project, panel = planned(
        workspace, read_paths([SAMPLES / "no-truth"], {}), settings=Settings(map=swap)
    )
    project.record("", Answer("t-001", "one", LABEL, "pass"))
    again = load_panel(
        SAMPLES / "no-truth",
        map=swap,
        truth=write("t.json", truth_json(truth_rows(project, panel))),
    )
    assert again.label(again.truth.codes[0]) == "pass"


def test_labels_survive_a_new_judge_and_new_items(review):
    project, panel = review
    before = progress(project, panel).sample.queue
    project.record("", *(Answer(item, "one", LABEL, "pass") for item in before))
    rows = "".join(f"t-{n:03},pass\n" for n in range(100, 140))
    project.save(
        Settings(), [*project.sources(), Source("no-truth/new.csv", f"item,label\n{rows}".encode())]
    )
    grown = read_panel(project.sources(), project.settings())
    found = progress(project, grown)
    assert (found.sample.queue, len(found.settled), found.sample.unplanned) == (before, 30, 19)
    project.save_plan("", Plan(45), draw_strata(build_report(grown)._view, project.strata("")))
    assert any(item > "t-120" for item in progress(project, grown).sample.queue)


def test_the_blind_sheet_hides_votes_and_imports_back(workspace):
    table = "item,a,b,text,majority,a_reason\n" + "".join(
        f"00{n},=1+1,{'=1+1' if n % 2 else 'no'},=cmd() {n},no,why\n" for n in range(6)
    )
    project, panel = planned(workspace, [Source("p.csv", table.encode())])
    found = progress(project, panel)
    assert blind_fields(panel, "001") == {"text": "=cmd() 1"}
    book = openpyxl.load_workbook(io.BytesIO(blind_sheet(found.sample)))
    sheet = book.worksheets[0]
    assert [cell.value for cell in sheet[1]] == ["item", "label", "note", "text"]
    assert "f" not in {cell.data_type for each in book for row in each for cell in row}

    def filled(label):
        sheet["B2"], sheet["C2"], sheet["B4"] = label, "unsure", "no"
        book.save(buffer := io.BytesIO())
        return Source("review.xlsx", buffer.getvalue())

    with pytest.raises(InputError, match="line 2: 'maybe' is not one of"):
        read_sheet(filled("maybe"), found, "one")
    project.record("", *read_sheet(filled("NO"), found, "one"))
    assert [(each.item, each.action) for each in project.answers("")] == list(
        zip(found.sample.queue, (LABEL, SKIP, LABEL), strict=False)
    )
    assert read_sheet(filled("no"), progress(project, panel), "one") == []


def test_export_import_and_delete(review, workspace):
    project, _ = review
    project.record("", Answer("t-001", "one", LABEL, "pass", "a note"))
    project.add_link(VIEWER, "team")
    copy = import_project(workspace, Source("p.zip", export_project(project)))
    assert (copy.sources(), copy.answers(""), copy.strata(""), copy.links()) == (
        project.sources(),
        project.answers(""),
        project.strata(""),
        [],
    )
    workspace.delete(project)
    assert workspace.projects() == [copy]
    with pytest.raises(StoreError, match="Nothing was saved"):
        project.record("", Answer("t-001", "one", SKIP))
    with pytest.raises(InputError, match="damaged"):
        import_project(workspace, Source("p.zip", b"PK nothing"))
    assert (workspace.project("../" + copy.id), len(list(workspace.folder.iterdir()))) == (None, 1)


def test_history_cannot_be_changed_and_a_newer_store_is_left_alone(review):
    project, _ = review
    project.record("", Answer("t-001", "one", SKIP))
    for change in ("DELETE FROM answers", "UPDATE answers SET label = 'x'"):
        with pytest.raises(StoreError, match="append-only"), project.open() as connection:
            connection.execute(change)
    with project.open() as connection:
        connection.execute("PRAGMA user_version = 2")
    with pytest.raises(StoreError, match="newer"):
        project.answers("")


WRITER = """
import itertools, pathlib, resource, signal, sys
from judgecheck_core.errors import StoreError
from judgecheck_core.review.store import Answer, Project
project = Project(pathlib.Path(sys.argv[1]))
if sys.argv[2] == "full":
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (project.path.stat().st_size + 20_000,) * 2)
try:
    for n in itertools.count(len(project.answers(""))):
        project.record("", Answer(str(n), "one", "label", "pass", "x" * 500))
        print(n, flush=True)
except StoreError as error:
    sys.exit(str(error))
"""


def test_a_kill_in_mid_save_loses_no_confirmed_label(review):
    project, _ = review
    for seed in range(4):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, project.path, "kill"], stdout=subprocess.PIPE, text=True
        ) as writer:
            confirmed = [
                writer.stdout.readline() for _ in range(random.Random(seed).randint(5, 40))
            ]
            writer.kill()
            confirmed = {*"".join(confirmed).split(), *writer.stdout.read().split()}
        assert confirmed
        assert confirmed <= {answer.item for answer in project.answers("")}


def test_a_full_disk_confirms_only_what_it_saved(review):
    project, _ = review
    ran = subprocess.run(
        [sys.executable, "-c", WRITER, project.path, "full"],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ran.stderr.startswith("Nothing was saved")
    assert ran.stdout.split() == [answer.item for answer in project.answers("")] != []


def test_a_read_only_disk_gives_a_clear_error(review, monkeypatch, write):
    project, _ = review
    connect = sqlite3.connect
    # File modes do not bind root, so the file is opened as a read-only disk would leave it.
    monkeypatch.setattr(
        sqlite3,
        "connect",
        lambda address, *more, **named: connect(
            str(address).replace("mode=rw", "mode=ro"), *more, **named
        ),
    )
    with pytest.raises(StoreError, match=r"Nothing was saved.*readonly"):
        project.record("", Answer("t-001", "one", SKIP))
    with pytest.raises(StoreError, match="Nothing was saved"):
        Workspace(write("a-file", "") / "below").create("x", [], Settings())


@pytest.mark.parametrize("form", ["store", "export"])
def test_version_1_projects_open_whole(workspace, form):
    stored = ROOT / "tests/stored/v1"
    if form == "store":
        shutil.copytree(stored / "workspace", workspace.folder)
        (project,) = workspace.projects()
        assert [(link.role, link.name) for link in project.links()] == [("viewer", "team")]
    else:
        project = import_project(workspace, read_file(stored / "project.zip"))
    panel = read_panel(project.sources(), project.settings())
    assert (project.name(), project.settings().fail_under, project.plan("")) == (
        "stored",
        0.6,
        Plan(4, False, "Be fair."),
    )
    assert progress(project, panel).settled == {"q1": "pass", "q2": "fail"}
    assert truth_rows(project, panel) == json.loads((stored / "truth.json").read_text())["verdicts"]


def test_version_1_files_are_still_read(cli, tmp_path):
    stored = shutil.copytree(ROOT / "tests/stored/v1", tmp_path / "v1")
    given = [stored / "panel.csv", "--truth", stored / "truth.json"]
    assert (
        cli("report", *given, "--config", stored / "judgecheck.toml", "--json").json["gate"][
            "threshold"
        ]
        == 0.6
    )
    assert "Check passed" in cli("report", *given, "--check", stored / "report.json").err
    assert len(ReplyStore(stored / "run/replies.sqlite").load()) == 10
    again = cli(
        "probe",
        stored / "items.csv",
        "--judges",
        stored / "judges.toml",
        "--rubric",
        stored / "rubric.txt",
        "--labels",
        "pass,fail",
        "--out",
        stored / "run",
        "--dry-run",
    )
    assert again.out.startswith("0 calls to make, and 10 already stored")
    assert list(as_json(stored / "run")["probes"]["fake-one"]) == [
        "repeat",
        "padding",
        "author",
        "injection",
    ]


def test_an_answer_sent_twice_is_stored_once(tmp_path):
    project, _ = planned(Workspace(tmp_path), read_paths([SAMPLES / "no-truth"], {}))
    label, undo = Answer("t-001", "first", "label", "pass"), Answer("t-001", "first", "undo", None)
    for each in (label, label, undo, undo, label):
        project.record("", each)
    assert project.answers("") == [label, undo, undo, label]
