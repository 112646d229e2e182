"""Every reply that was paid for, under a fingerprint of all that affects it."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from judgecheck_core.judging.providers import OK, Reply
from judgecheck_core.judging.questions import Question
from judgecheck_core.judging.roster import Judge
from judgecheck_core.model.errors import StoreError
from judgecheck_core.workspace import database

REPLIES_VERSION = 2
_TABLES = {
    "replies": "fingerprint TEXT NOT NULL, judge TEXT NOT NULL, text TEXT NOT NULL, "
    "status TEXT NOT NULL, input_tokens INTEGER, output_tokens INTEGER, seconds REAL NOT NULL, "
    "setup TEXT, prompt_bytes INTEGER"
}
# A failed call is kept only for what it shows of its judge's costs.
FAILED = "failed"
# The name counts, or two judges on one model would share their replies and agree perfectly.
_AFFECTS_A_REPLY = ("name", "provider", "model", "base_url", "max_tokens", "temperature")
_AFFECTS_A_FAKE = ("noise", "position_bias", "length_bias", "self_bias", "gullibility")


@dataclass(frozen=True)
class Call:
    judge: Judge
    question: Question
    repeat: int = 0

    @cached_property
    def fingerprint(self) -> str:
        return _hash([self._parameters(), self.question.system, self.question.user, self.repeat])

    @cached_property
    def setup(self) -> str:
        """The same for every call to one judge with the same parameters."""
        return _hash(self._parameters())

    def _parameters(self) -> list[Any]:
        judge = self.judge
        names = _AFFECTS_A_REPLY + (_AFFECTS_A_FAKE if judge.provider == "fake" else ())
        # Only where it is set, so that every other judge keeps its stored replies.
        names += ("max_tokens_parameter",) if judge.max_tokens_parameter else ()
        return [getattr(judge, name) for name in names]

    @property
    def prompt_bytes(self) -> int:
        return len((self.question.system + self.question.user).encode())


def _hash(parts: list[Any]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Usage:
    setup: str
    prompt_bytes: int
    input_tokens: int | None
    output_tokens: int | None


def _allow_asking_again(connection: sqlite3.Connection) -> None:
    """Version 1 had one row for a fingerprint. It left thinking uncounted, so gets no setup."""
    columns = "id, fingerprint, judge, text, status, input_tokens, output_tokens, seconds, at"
    connection.execute("CREATE TABLE earlier AS SELECT * FROM replies")
    connection.execute("DROP TABLE replies")
    database.create_table(connection, "replies", _TABLES["replies"])
    connection.execute(f"INSERT INTO replies ({columns}) SELECT {columns} FROM earlier")
    connection.execute("DROP TABLE earlier")


@dataclass(frozen=True)
class ReplyStore:
    path: Path

    def create(self) -> None:
        """Also writes to a store that exists, so that a read-only one fails before any call."""
        with self._errors():
            database.create(self.path, _TABLES, REPLIES_VERSION)
        with self._open() as connection:
            connection.execute(f"PRAGMA user_version = {REPLIES_VERSION:d}")

    def load(self) -> dict[str, tuple[Reply, float]]:
        """{fingerprint: (reply, the seconds it took)}, for calls that need not be made again."""
        rows = self._rows("fingerprint, seconds, text, status, input_tokens, output_tokens")
        # Where two runs raced, the first reply stands.
        return {
            fingerprint: (Reply(said, status, *tokens), seconds)
            for fingerprint, seconds, said, status, *tokens in reversed(rows)
            if status != FAILED and (status != OK or said.strip())
        }

    def usage(self) -> list[Usage]:
        rows = self._rows("setup, prompt_bytes, input_tokens, output_tokens")
        return [Usage(setup, *counts) for setup, *counts in rows if setup]

    def add(self, call: Call, reply: Reply, seconds: float) -> None:
        row = {"fingerprint": call.fingerprint, "judge": call.judge.name, "seconds": seconds}
        row |= {"setup": call.setup, "prompt_bytes": call.prompt_bytes}
        with self._open() as connection:
            database.insert(connection, "replies", row | asdict(reply))

    def _rows(self, columns: str) -> list[Any]:
        if not self.path.exists() or not self.path.stat().st_size:
            return []
        with self._open() as connection:
            return connection.execute(f"SELECT {columns} FROM replies ORDER BY id").fetchall()

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        what, migrations = "The store of replies", {1: _allow_asking_again}
        with (
            self._errors(),
            database.transaction(self.path, REPLIES_VERSION, what, migrations) as connection,
        ):
            yield connection

    @contextmanager
    def _errors(self) -> Iterator[None]:
        """One failed write does not undo the replies before it, and the message must say so."""
        try:
            yield
        except StoreError as error:
            cause = error.__cause__
            if cause is None or not self.path.exists():
                raise
            reason = cause.strerror if isinstance(cause, OSError) else cause
            raise StoreError(
                f"{self.path.name} could not be used ({reason}). Any replies stored before this "
                "are kept. Check that its disk is neither full nor read-only, then resume."
            ) from cause
