"""The folder that holds the projects."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from judgecheck_core.model.errors import StoreError
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.workspace.store import Project

_PROJECT_ID = re.compile(r"[0-9a-f]{16}")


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
        """A new project, which nobody can open until the block has filled it."""
        draft = Project(self.folder / f"{secrets.token_hex(8)}.draft")
        try:
            draft.create()
            draft.rename(name)
            yield draft
            draft.path.rename(draft.path.with_suffix(".sqlite"))
        finally:
            with suppress(OSError):
                draft.path.unlink()

    def create(self, name: str, sources: Sequence[Source], settings: Settings) -> Project:
        with self.drafting(name) as draft:
            draft.save(settings, sources)
        return Project(draft.path.with_suffix(".sqlite"))

    def delete(self, project: Project) -> None:
        try:
            project.path.unlink()
        except OSError as error:
            raise StoreError(f"The project could not be deleted: {error.strerror}.") from error
