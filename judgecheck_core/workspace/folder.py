"""The folder that holds the projects."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from judgecheck_core.model.errors import InputError, StoreError
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.workspace.locking import locked
from judgecheck_core.workspace.memory import MEMORY_DRAFT, remembering
from judgecheck_core.workspace.store import Project

LONGEST_NAME = 100
_PROJECT_ID = re.compile(r"[0-9a-f]{16}")
_DRAFT = re.compile(r"[0-9a-f]{16}\.draft(-journal)?")


@dataclass(frozen=True)
class Workspace:
    """A folder with a SQLite file for each project. It is created at the first save."""

    folder: Path

    def projects(self) -> list[Project]:
        found = (self.project(path.stem) for path in sorted(self.folder.glob("*.sqlite")))
        return [project for project in found if project]

    def project(self, project_id: str) -> Project | None:
        path = self.folder / f"{project_id}.sqlite"
        return Project(path) if _PROJECT_ID.fullmatch(project_id) and path.is_file() else None

    @contextmanager
    def drafting(self, name: str) -> Iterator[Project]:
        """A new project, which nobody can open until the block has filled it. A name that is
        taken gets a number."""
        draft = Project(self.folder / f"{secrets.token_hex(8)}.draft")
        with locked(self.folder):
            try:
                draft.create()
                draft.rename(self._free(_tidy(name) or "Project"))
                yield draft
                draft.path.rename(draft.path.with_suffix(".sqlite"))
            finally:
                self._remove_drafts()

    def create(self, name: str, sources: Sequence[Source], settings: Settings) -> Project:
        with self.drafting(name) as draft:
            draft.save(settings, sources)
        return Project(draft.path.with_suffix(".sqlite"))

    def rename(self, project: Project, name: str) -> None:
        if not (name := _tidy(name)):
            raise InputError("A project needs a name.")
        with locked(self.folder):
            if name.casefold() in self._names(apart_from=project):
                raise InputError(f"Another project is named “{name}”. Choose another name.")
            project.rename(name)

    def delete(self, project: Project) -> None:
        """With its journal, and any other file under its id."""
        try:
            with locked(self.folder):
                for path in (project.path, *self.folder.glob(f"{project.id}.*")):
                    path.unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(f"The project could not be deleted: {error.strerror}.") from error
        with suppress(StoreError), remembering(self.folder) as memory:
            memory.criteria.pop(f"project:{project.id}", None)

    def sweep(self) -> None:
        """Removes the drafts that a killed server left."""
        if self._drafts():
            with locked(self.folder):
                self._remove_drafts()

    def _drafts(self) -> list[Path]:
        found = self.folder.glob("*.draft*")
        return [path for path in found if _DRAFT.fullmatch(path.name) or path.name == MEMORY_DRAFT]

    def _remove_drafts(self) -> None:
        """Under the lock, when nobody else can be writing one."""
        for path in self._drafts():
            with suppress(OSError):
                path.unlink()

    def _names(self, apart_from: Project | None = None) -> set[str]:
        names = set()
        for project in self.projects():
            if project != apart_from:
                with suppress(StoreError):
                    names.add(_tidy(project.name()).casefold())
        return names

    def _free(self, name: str) -> str:
        taken = self._names()
        if name.casefold() not in taken:
            return name
        numbered = (name[: LONGEST_NAME - len(f" ({n})")].strip() + f" ({n})" for n in count(2))
        return next(each for each in numbered if each.casefold() not in taken)


def _tidy(name: str) -> str:
    """Names that look alike on a page are alike."""
    return " ".join(name.split())[:LONGEST_NAME].strip()
