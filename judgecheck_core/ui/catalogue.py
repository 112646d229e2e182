"""The panels on offer: samples, the paths that the server was started with, and saved projects."""

import hashlib
import re
import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from judgecheck_core.model.errors import StoreError
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source, read_paths
from judgecheck_core.ui import options
from judgecheck_core.ui.access import Visitor
from judgecheck_core.workspace.filing import configured
from judgecheck_core.workspace.memory import Memory, recall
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
    # Its name in the workspace's memory. A path's key is only its place on the command line.
    known_as: str = ""
    # What a sample's or a path's own settings file says.
    given: Settings = field(default_factory=Settings)
    opening: str = field(default_factory=secrets.token_hex, compare=False)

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
    """A judgecheck.toml among the files gives the settings."""
    settings = configured(Settings(), sources)
    return Opened(key, name, tuple(sources), digest_of(sources), settings, given=settings)


def with_sources(opened: Opened, sources: Sequence[Source], settings: Settings) -> Opened:
    return replace(opened, sources=tuple(sources), digest=digest_of(sources), settings=settings)


def key_of(project: Project) -> str:
    return f"{PROJECT}:{project.id}"


def from_project(project: Project) -> Opened:
    key, upload, sources = key_of(project), project.upload(), project.sources()
    opened = Opened(key, project.name(), tuple(sources), digest_of(sources), project.settings())
    return replace(opened, project=project, upload=upload, known_as=key)


def memory(visitor: Visitor) -> Memory:
    """Empty in a demo, and where it cannot be read, which the shell reports."""
    if visitor.owns or visitor.project:
        with suppress(StoreError):
            return recall(options.workspace().folder)
    return Memory()


@cache
def samples() -> dict[str, str]:
    """{name: its story}"""
    listing = (options.ROOT / "sample_panels" / "README.md").read_text(encoding="utf-8")
    return dict(re.findall(r"^\| `(.+)` \| (.+) \|$", listing, re.MULTILINE))


def _paths(visitor: Visitor) -> dict[str, Path]:
    found = {f"{SAMPLE}:{name}": options.ROOT / "sample_panels" / name for name in samples()}
    offered = enumerate(options.offered_paths() if visitor.owns else [])
    return {f"{PATH}:{place}": path for place, path in offered} | found


def project_titles() -> dict[str, str]:
    """{id: name}. Projects from before names were unique may share one, and then show their id."""
    names = {}
    for project in options.workspace().projects():
        try:
            names[project.id] = project.name()
        except StoreError:
            names[project.id] = f"{project.path.name} (unreadable)"
    return dict(sorted(_told_apart(names).items(), key=lambda each: each[1].casefold()))


def _told_apart(titles: dict[str, str]) -> dict[str, str]:
    """A menu takes two options with one label for one option."""
    uses = Counter(titles.values())
    return {key: title if uses[title] == 1 else f"{title} [{key}]" for key, title in titles.items()}


def offers(visitor: Visitor) -> dict[str, str]:
    """{key: title}. A key is only ever looked up here, so no visitor can name a path."""
    if visitor.project:
        return {key_of(visitor.project): visitor.project.name()}
    paths = _paths(visitor)
    uses = Counter(path.name for key, path in paths.items() if key.startswith(PATH))
    found = {}
    for key, path in paths.items():
        title = path.name if uses[path.name] == 1 else f"{path.parent.name}/{path.name}"
        found[key] = f"{path.name} (synthetic)" if key.startswith(SAMPLE) else title
    if visitor.owns:
        found |= {f"{PROJECT}:{key}": f"{name} (saved)" for key, name in project_titles().items()}
    return _told_apart(found)


def first_offer(visitor: Visitor, offered: dict[str, str]) -> str:
    """A panel that the command line names, or else the last project."""
    first, last = next(iter(offered)), f"{PROJECT}:{memory(visitor).last_project}"
    return last if last in offered and not first.startswith(PATH) else first


def open_offer(key: str, visitor: Visitor) -> Opened:
    if key.startswith(PROJECT):
        project = visitor.project or options.workspace().project(key.partition(":")[2])
        if project is None:
            raise StoreError("That project has been deleted.")
        return from_project(project)
    path = _paths(visitor)[key]
    opened = from_sources(key, path.name, read_paths([path], {}))
    known_as = key if key.startswith(SAMPLE) else f"{PATH}:{path.resolve()}"
    chosen = memory(visitor).settings.get(known_as, {})
    return replace(opened, known_as=known_as, settings=opened.given.changed(chosen))
