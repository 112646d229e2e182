"""Names, drafts, and what a workspace remembers."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from judgecheck_core.model.errors import InputError, StoreError
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.workspace.memory import MEMORY_NAME, Memory, recall, remembering
from tests.helpers.paths import STORED

FILES = [Source("p.csv", b"id,a,b\n1,x,y\n")]
KILLED = """
import os, pathlib, sys
from judgecheck_core.workspace.folder import Workspace
with Workspace(pathlib.Path(sys.argv[1])).drafting("p"):
    os._exit(1)
"""


def test_names_are_unique_even_when_made_at_once(workspace):
    with ThreadPoolExecutor() as pool:
        made = list(pool.map(lambda name: workspace.create(name, FILES, Settings()), "pPp"))
    assert sorted(each.name().lower() for each in made) == ["p", "p (2)", "p (3)"]
    for name in (" ", f" {made[1].name().upper()} "):
        with pytest.raises(InputError):
            workspace.rename(made[0], name)
    workspace.rename(made[0], "new  name")
    assert made[0].name() == "new name"


def test_the_draft_of_a_killed_server_is_swept(workspace):
    kept = workspace.create("p", FILES, Settings())
    subprocess.run([sys.executable, "-c", KILLED, workspace.folder], check=False)
    assert list(workspace.folder.glob("*.draft"))
    workspace.sweep()
    assert list(workspace.folder.iterdir()) == [kept.path]


def test_version_1_choices_are_read_and_added_to(workspace):
    shutil.copytree(STORED.with_name("choices-v1"), workspace.folder)
    with remembering(workspace.folder) as memory:
        memory.criteria["sample:healthy"] = "tone"
    assert recall(workspace.folder) == Memory(
        "9c369c53226c5ea9",
        {"sample:rubric-scores": "clarity", "sample:healthy": "tone"},
        {"sample:no-truth": {"leave_out": ["alder"], "fail_under": 0.6}},
    )


@pytest.mark.parametrize("content", ['{"version": 2}', '{"version": 1, "settings": 3}', "[", "[]"])
def test_newer_or_damaged_choices_are_left_untouched(workspace, write, content):
    path = write(f"workspace/{MEMORY_NAME}", content)
    with pytest.raises(StoreError, match=MEMORY_NAME), remembering(workspace.folder) as memory:
        memory.last_project = "x"
    assert path.read_text() == content
