"""A project as one zip, to back it up or hand it on. Links are not exported."""

import io
import json
import zipfile
from typing import Any

from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.sources import Source, opened_zip
from judgecheck_core.stats.consensus import CLASSES
from judgecheck_core.workspace.folder import Workspace
from judgecheck_core.workspace.store import Project, saved_settings, to_save

ARCHIVE_VERSION = 1
_HISTORY: dict[str, dict[str, Any]] = {
    "strata": {"criterion": str, "consensus": str, "items": str, "at": str},
    "plans": {"criterion": str, "budget": int, "splits_only": int, "rubric": str, "at": str},
    "answers": {
        **{"criterion": str, "item": str, "annotator": str, "action": str},
        **{"label": str | None, "note": str, "at": str},
    },
}


def export_project(project: Project) -> bytes:
    sources = project.sources()
    content: dict[str, object] = {
        "version": ARCHIVE_VERSION,
        "name": project.name(),
        "settings": to_save(project.settings()),
        "files": [{"name": source.name, "role": source.role} for source in sources],
    }
    with project.open() as connection:
        for table, columns in _HISTORY.items():
            rows = connection.execute(f"SELECT {', '.join(columns)} FROM {table} ORDER BY id")
            content[table] = [dict(zip(columns, row, strict=True)) for row in rows]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project.json", json.dumps(content, indent=1))
        for place, source in enumerate(sources):
            archive.writestr(f"files/{place}", source.data)
    return buffer.getvalue()


def import_project(workspace: Workspace, source: Source) -> Project:
    """Always as a new project, so that nothing is overwritten."""
    with opened_zip(source) as archive:
        if "project.json" not in archive.namelist():
            raise InputError(f"{source.name} is not an exported project. Upload a panel as files.")
        content = json.loads(archive.read("project.json"))
        if content["version"] != ARCHIVE_VERSION:
            raise InputError(f"{source.name} comes from a newer judgecheck. Upgrade to read it.")
        sources = [
            Source(
                str(file["name"]),
                archive.read(f"files/{place}"),
                file["role"] and str(file["role"]),
            )
            for place, file in enumerate(content["files"])
        ]
        name, settings = str(content["name"]), saved_settings(content["settings"])
        history = {
            table: [[row[column] for column in columns] for row in content[table]]
            for table, columns in _HISTORY.items()
        }
        typed = all(
            isinstance(row[column], kind)
            for table, columns in _HISTORY.items()
            for row in content[table]
            for column, kind in columns.items()
        )
        if not (sources and typed and all(map(_is_stratum, content["strata"]))):
            raise InputError(f"{source.name} is damaged: its project.json is not as exported.")
    with workspace.drafting(name) as draft:
        draft.save(settings, sources)
        with draft.open() as connection:
            for table, columns in _HISTORY.items():
                marks = ", ".join("?" * len(columns))
                query = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})"
                connection.executemany(query, history[table])
    return Project(draft.path.with_suffix(".sqlite"))


def _is_stratum(row: dict[str, str]) -> bool:
    items = json.loads(row["items"])
    return row["consensus"] in CLASSES and all(isinstance(item, str) for item in list(items))
