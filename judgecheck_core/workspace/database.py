"""SQLite files that carry a version, only ever grow, and fail with a clear message."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from judgecheck_core.model.errors import StoreError

_BUSY_SECONDS = 30


def create(path: Path, tables: Mapping[str, str], version: int) -> None:
    """`tables` maps each name to its columns. Rows can then be added, never changed."""
    with _errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            if connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                return
            for name, columns in tables.items():
                connection.execute(
                    f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, {columns}, "
                    "at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')))"
                )
                for change in ("UPDATE", "DELETE"):
                    connection.execute(
                        f"CREATE TRIGGER {name}_no_{change} BEFORE {change} ON {name} "
                        "BEGIN SELECT RAISE(ABORT, 'history is append-only'); END"
                    )
            connection.execute(f"PRAGMA user_version = {version:d}")


@contextmanager
def transaction(path: Path, version: int) -> Iterator[sqlite3.Connection]:
    """When this ends without an error, what was written is on disk."""
    address = f"{path.resolve().as_uri()}?mode=rw"
    with (
        _errors(path),
        closing(sqlite3.connect(address, timeout=_BUSY_SECONDS, uri=True)) as connection,
    ):
        connection.execute("PRAGMA synchronous = EXTRA")
        found = connection.execute("PRAGMA user_version").fetchone()[0]
        if found != version:
            cause = "comes from a newer judgecheck" if found > version else "is not judgecheck's"
            raise StoreError(f"{path.name} {cause}, so it was left untouched.")
        with connection:
            yield connection


@contextmanager
def _errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(
            f"Nothing was saved: {path.name} could not be used ({cause}). Check that it still "
            "exists, and that its disk is neither full nor read-only."
        ) from error
