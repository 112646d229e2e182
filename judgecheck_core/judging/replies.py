"""Every reply that was paid for, under a fingerprint of all that affects it."""

import hashlib
import json
from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from pathlib import Path

from judgecheck_core.judging.providers import Reply
from judgecheck_core.judging.questions import Question
from judgecheck_core.judging.roster import Judge
from judgecheck_core.workspace import database

REPLIES_VERSION = 1
_TABLES = {
    "replies": "fingerprint TEXT NOT NULL UNIQUE, judge TEXT NOT NULL, text TEXT NOT NULL, "
    "status TEXT NOT NULL, input_tokens INTEGER, output_tokens INTEGER, seconds REAL NOT NULL"
}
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
        judge = asdict(self.judge)
        names = _AFFECTS_A_REPLY + (_AFFECTS_A_FAKE if self.judge.provider == "fake" else ())
        parts = [
            [judge[name] for name in names],
            self.question.system,
            self.question.user,
            self.repeat,
        ]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()

    @property
    def prompt_bytes(self) -> int:
        return len((self.question.system + self.question.user).encode())


@dataclass(frozen=True)
class ReplyStore:
    path: Path

    def create(self) -> None:
        database.create(self.path, _TABLES, REPLIES_VERSION)

    def load(self) -> dict[str, tuple[Reply, float]]:
        """{fingerprint: (reply, the seconds it took)}"""
        if not self.path.exists() or not self.path.stat().st_size:
            return {}
        columns = "fingerprint, seconds, text, status, input_tokens, output_tokens"
        with database.transaction(self.path, REPLIES_VERSION, "The store of replies") as connection:
            rows = connection.execute(f"SELECT {columns} FROM replies").fetchall()
        return {fingerprint: (Reply(*reply), seconds) for fingerprint, seconds, *reply in rows}

    def add(self, call: Call, reply: Reply, seconds: float) -> None:
        with database.transaction(self.path, REPLIES_VERSION, "The store of replies") as connection:
            connection.execute(
                "INSERT OR IGNORE INTO replies (fingerprint, judge, seconds, text, status, "
                "input_tokens, output_tokens) VALUES (?, ?, ?, ?, ?, ?, ?)",
                (call.fingerprint, call.judge.name, seconds, *astuple(reply)),
            )
