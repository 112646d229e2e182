"""A saved project: its panel's files, settings, review plan, labels and links."""

import hashlib
import json
import secrets
import sqlite3
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from judgecheck_core.model.plan import before_plans
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.workspace import database

STORE_VERSION = 1
ACTIONS = LABEL, SKIP, UNDO, SETTLE = ("label", "skip", "undo", "settle")
ROLES = ANNOTATOR, VIEWER = ("annotator", "viewer")
_TABLES = {
    "names": "name TEXT NOT NULL",
    "files": "upload INTEGER NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL, role TEXT",
    "settings": "chosen TEXT NOT NULL",
    "strata": "criterion TEXT NOT NULL, consensus TEXT NOT NULL, items TEXT NOT NULL",
    "plans": "criterion TEXT NOT NULL, budget INTEGER NOT NULL, splits_only INTEGER NOT NULL, "
    "rubric TEXT NOT NULL",
    "answers": "criterion TEXT NOT NULL, item TEXT NOT NULL, annotator TEXT NOT NULL, "
    f"action TEXT NOT NULL CHECK (action IN {ACTIONS}), label TEXT, note TEXT NOT NULL",
    "links": "digest TEXT NOT NULL UNIQUE, role TEXT NOT NULL, name TEXT NOT NULL",
    "revocations": "link INTEGER NOT NULL",
}


@dataclass(frozen=True)
class Stratum:
    """The items of one consensus class when the plan was drawn, in random order."""

    consensus: str
    items: tuple[str, ...]

    def among(self, wanted: Collection[str]) -> "Stratum":
        return Stratum(self.consensus, tuple(item for item in self.items if item in wanted))


@dataclass(frozen=True)
class Plan:
    budget: int
    splits_only: bool = False
    rubric: str = ""


@dataclass(frozen=True)
class Answer:
    item: str
    annotator: str
    action: str
    label: str | None = None
    note: str = ""


@dataclass(frozen=True)
class Link:
    id: int
    role: str
    name: str


@dataclass(frozen=True)
class Project:
    """The newest row of names, files, settings and plans counts. `criterion` may be ""."""

    path: Path

    @property
    def id(self) -> str:
        return self.path.stem

    def create(self) -> None:
        database.create(self.path, _TABLES, STORE_VERSION)

    def open(self) -> AbstractContextManager[sqlite3.Connection]:
        return database.transaction(self.path, STORE_VERSION)

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self.open() as connection:
            return connection.execute(query, values).fetchall()

    def name(self) -> str:
        return str(self._rows("SELECT name FROM names ORDER BY id DESC LIMIT 1")[0][0])

    def rename(self, name: str) -> None:
        self._rows("INSERT INTO names (name) VALUES (?)", name)

    def upload(self) -> int:
        return int(self._rows("SELECT upload FROM files ORDER BY id DESC LIMIT 1")[0][0])

    def sources(self) -> list[Source]:
        rows = self._rows("SELECT name, data, role FROM files WHERE upload = ?", self.upload())
        return [Source(*row) for row in rows]

    def settings(self) -> Settings:
        chosen = self._rows("SELECT chosen FROM settings ORDER BY id DESC LIMIT 1")[0][0]
        return saved_settings(json.loads(chosen))

    def save(self, settings: Settings, sources: Sequence[Source] = ()) -> None:
        with self.open() as connection:
            connection.execute(
                "INSERT INTO settings (chosen) VALUES (?)", [json.dumps(to_save(settings))]
            )
            upload = connection.execute(
                "SELECT coalesce(max(upload), 0) + 1 FROM files"
            ).fetchone()[0]
            connection.executemany(
                "INSERT INTO files (upload, name, data, role) VALUES (?, ?, ?, ?)",
                [(upload, source.name, source.data, source.role) for source in sources],
            )

    def plan(self, criterion: str) -> Plan | None:
        query = "SELECT budget, splits_only, rubric FROM plans WHERE criterion = ? ORDER BY id DESC"
        rows = self._rows(query, criterion)
        return Plan(rows[0][0], bool(rows[0][1]), rows[0][2]) if rows else None

    def strata(self, criterion: str) -> list[Stratum]:
        query = "SELECT consensus, items FROM strata WHERE criterion = ? ORDER BY id"
        return [
            Stratum(name, tuple(json.loads(items))) for name, items in self._rows(query, criterion)
        ]

    def save_plan(self, criterion: str, plan: Plan, new: Sequence[Stratum] = ()) -> None:
        with self.open() as connection:
            connection.execute(
                "INSERT INTO plans (criterion, budget, splits_only, rubric) VALUES (?, ?, ?, ?)",
                (criterion, *astuple(plan)),
            )
            connection.executemany(
                "INSERT INTO strata (criterion, consensus, items) VALUES (?, ?, ?)",
                [(criterion, each.consensus, json.dumps(each.items)) for each in new],
            )

    def answers(self, criterion: str) -> list[Answer]:
        columns = "item, annotator, action, label, note"
        query = f"SELECT {columns} FROM answers WHERE criterion = ? ORDER BY id"
        return [Answer(*row) for row in self._rows(query, criterion)]

    def record(self, criterion: str, *answers: Answer) -> None:
        """All of them reach the disk, or none does and this raises."""
        columns = "criterion, item, annotator, action, label, note"
        # A page that is interrupted may send one key press again. Only an undo can mean it twice.
        query = (
            f"INSERT INTO answers ({columns}) SELECT ?, ?, ?, ?, ?, ? WHERE ? OR "
            f"(?, ?, ?, ?, ?, ?) IS NOT (SELECT {columns} FROM answers ORDER BY id DESC LIMIT 1)"
        )
        rows = [((criterion, *astuple(answer)), answer.action == UNDO) for answer in answers]
        with self.open() as connection:
            connection.executemany(query, [(*row, undo, *row) for row, undo in rows])

    def review_counts(self) -> tuple[int, int]:
        """Over all criteria: the items that have a label, and the items that are planned."""
        labelled = (
            "SELECT count(*) FROM (SELECT DISTINCT criterion, item FROM answers WHERE label "
            "IS NOT NULL)"
        )
        planned = (
            "SELECT total(budget) FROM plans WHERE id IN (SELECT max(id) FROM plans GROUP BY "
            "criterion)"
        )
        return self._rows(labelled)[0][0], int(self._rows(planned)[0][0])

    def revision(self) -> tuple[int, int]:
        """Changes whenever the answers, or the plans, do."""
        query = "SELECT (SELECT count(*) FROM answers), (SELECT count(*) FROM plans)"
        answers, plans = self._rows(query)[0]
        return answers, plans

    def add_link(self, role: str, name: str) -> str:
        """The token. Only its hash is kept, so it can be shown this once."""
        token = f"{self.id}-{secrets.token_urlsafe(24)}"
        self._rows(
            "INSERT INTO links (digest, role, name) VALUES (?, ?, ?)", _digest(token), role, name
        )
        return token

    def links(self, token: str | None = None) -> list[Link]:
        """The links that are not revoked: all, or the one with this token."""
        rows = self._rows(
            "SELECT id, role, name FROM links WHERE id NOT IN (SELECT link FROM revocations) "
            "AND digest = coalesce(?, digest) ORDER BY id",
            None if token is None else _digest(token),
        )
        return [Link(*row) for row in rows]

    def revoke(self, link: Link) -> None:
        self._rows("INSERT INTO revocations (link) VALUES (?)", link.id)


def to_save(settings: Settings) -> dict[str, Any]:
    return settings.chosen() | {"plan": settings.plan}


def saved_settings(saved: dict[str, Any]) -> Settings:
    """What was saved without a plan keeps the item ids that it had."""
    return Settings().changed({"plan": before_plans()} | saved)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
