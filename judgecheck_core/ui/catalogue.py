"""The panels on offer: samples, the paths that the server was started with, and saved projects."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePosixPath

from judgecheck_core.model.errors import StoreError
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.config import settings_in
from judgecheck_core.readers.formats.sources import CONFIG_NAME, Source, read_paths, unzipped
from judgecheck_core.ui import options
from judgecheck_core.ui.access import Visitor
from judgecheck_core.workspace.store import Project

SAMPLE, PATH, PROJECT, UPLOAD = "sample", "path", "project", "upload"
FIRST_SAMPLE = f"{SAMPLE}:code-review"


@dataclass(frozen=True)
class Opened:
    """A panel's files and the visitor's choices about them."""

    key: str
    name: str
    sources: tuple[Source, ...] = field(repr=False)
    digest: str
    settings: Settings
    project: Project | None = None
    upload: int = 0

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]


def digest_of(sources: Sequence[Source]) -> str:
    digest = hashlib.sha256()
    for source in sorted(sources, key=lambda source: source.name):
        digest.update(
            f"{source.name}\0{source.role}\0{len(source.data)}\0".encode(errors="replace")
        )
        digest.update(source.data)
    return digest.hexdigest()


def from_sources(key: str, name: str, sources: Sequence[Source]) -> Opened:
    """A judgecheck.toml among the files gives the settings. Paths in it are never followed."""
    files = [file for source in sources for file in unzipped(source)]
    settings = Settings()
    for file in files:
        if PurePosixPath(file.name).name == CONFIG_NAME:
            settings = settings.changed(settings_in(file).chosen())
    return Opened(key, name, tuple(sources), digest_of(sources), settings)


def merged(old: Sequence[Source], new: Sequence[Source]) -> list[Source]:
    """New files join the old ones' folder, and replace those of the same name or role."""
    if role := new[0].role:
        return [*(source for source in old if source.role != role), *new]
    kept, added = ([file for source in side for file in unzipped(source)] for side in (old, new))
    folders = {PurePosixPath(file.name).parent for file in kept if not file.role}
    folder = min(folders, key=lambda each: len(each.parts))
    added = [replace(file, name=str(folder / file.name.split("/", 1)[-1])) for file in added]
    return list({(file.name, file.role): file for file in (*kept, *added)}.values())


def from_project(project: Project) -> Opened:
    upload, sources = project.upload(), project.sources()
    opened = Opened(
        f"{PROJECT}:{project.id}",
        project.name(),
        tuple(sources),
        digest_of(sources),
        project.settings(),
    )
    return replace(opened, project=project, upload=upload)


@cache
def samples() -> dict[str, str]:
    """{name: its story}"""
    listing = (options.ROOT / "sample_panels" / "README.md").read_text(encoding="utf-8")
    return dict(re.findall(r"^\| `(.+)` \| (.+) \|$", listing, re.MULTILINE))


def _paths(visitor: Visitor) -> dict[str, Path]:
    found = {f"{SAMPLE}:{name}": options.ROOT / "sample_panels" / name for name in samples()}
    offered = enumerate(options.offered_paths() if visitor.owns else [])
    return {f"{PATH}:{place}": path for place, path in offered} | found


def offers(visitor: Visitor) -> dict[str, str]:
    """{key: title}. A key is only ever looked up here, so no visitor can name a path."""
    if visitor.project:
        return {f"{PROJECT}:{visitor.project.id}": visitor.project.name()}
    found = {
        key: f"{path.name} (synthetic)" if key.startswith(SAMPLE) else path.name
        for key, path in _paths(visitor).items()
    }
    for project in options.workspace().projects() if visitor.owns else ():
        try:
            found[f"{PROJECT}:{project.id}"] = f"{project.name()} (saved)"
        except StoreError:
            found[f"{PROJECT}:{project.id}"] = f"{project.path.name} (unreadable)"
    return found


def open_offer(key: str, visitor: Visitor) -> Opened:
    if key.startswith(PROJECT):
        project = visitor.project or options.workspace().project(key.partition(":")[2])
        if project is None:
            raise StoreError("That project has been deleted.")
        return from_project(project)
    path = _paths(visitor)[key]
    return from_sources(key, path.name, read_paths([path], {}))
