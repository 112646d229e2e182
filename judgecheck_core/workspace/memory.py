"""What a workspace remembers beside its projects: the last one, and choices about each panel."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from judgecheck_core.model.errors import StoreError
from judgecheck_core.model.settings import Settings
from judgecheck_core.workspace.locking import locked

MEMORY_VERSION = 1
MEMORY_NAME = "choices.json"
MEMORY_DRAFT = "choices.draft"


@dataclass
class Memory:
    """A panel is `project:ID`, `sample:NAME` or `path:PATH`."""

    last_project: str = ""
    criteria: dict[str, str] = field(default_factory=dict)
    # Where they differ from the panel's own settings file. A project keeps its own.
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)


def recall(folder: Path) -> Memory:
    path = folder / MEMORY_NAME
    try:
        content = json.loads(path.read_bytes())
        newer = content["version"] > MEMORY_VERSION
        memory = Memory() if newer else _checked(content)
    except (FileNotFoundError, NotADirectoryError):
        return Memory()
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise StoreError(
            f"{path} cannot be read, so criteria and choices outside projects are not kept. "
            "Delete it to start afresh. No project is affected."
        ) from error
    if newer:
        raise StoreError(
            f"{path} comes from a newer judgecheck, so it was left untouched. Until you upgrade, "
            "criteria and choices outside projects are not kept."
        )
    return memory


def _checked(content: dict[str, Any]) -> Memory:
    for chosen in content["settings"].values():
        Settings().changed(chosen)
    criteria = {panel: str(name) for panel, name in content["criteria"].items()}
    return Memory(str(content["last_project"]), criteria, content["settings"])


@contextmanager
def remembering(folder: Path) -> Iterator[Memory]:
    """What the block changes is written whole, or not at all."""
    with locked(folder):
        memory = recall(folder)
        before = asdict(memory)
        yield memory
        if asdict(memory) == before:
            return
        draft = folder / MEMORY_DRAFT
        try:
            draft.touch(mode=0o600)
            with draft.open("w", encoding="utf-8") as file:
                json.dump({"version": MEMORY_VERSION, **asdict(memory)}, file, indent=1)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(folder / MEMORY_NAME)
        except OSError as error:
            raise StoreError(
                f"This choice holds until a reload only: {folder} could not be written "
                f"({error.strerror})."
            ) from error
