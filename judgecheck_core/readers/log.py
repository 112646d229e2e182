"""The running account of what reading did to every row."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from judgecheck_core.model.codes import Code
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import Finding, Severity
from judgecheck_core.model.messages import flag
from judgecheck_core.model.results import FileRead, Receipt

LINES_LISTED = 50
# The notes on ratings that were not used. Their counts make up the receipt's difference.
LEFT_OUT: tuple[Code, ...] = (
    "malformed",
    "no-verdict",
    "unknown-label",
    "duplicate",
    "superseded",
    "not-a-rating",
    "other-criterion",
    "truth",
)
_WORRYING: tuple[Code, ...] = (
    "export-limit",
    "guessed-raters",
    "items-differ",
    "lookalike-ids",
    "unmatched-truth",
    "truth-corrected",
)
_WITHOUT_LINES = (".json", ".parquet", ".eval")


def where(file: str, line: int) -> str:
    unit = "record" if file.lower().split(":")[0].endswith(_WITHOUT_LINES) else "line"
    return f"{file}, {unit} {line}"


def some(values: Iterable[object], most: int = 5) -> str:
    """A few quoted examples for a message."""
    first = [repr(str(value)[:60]) for value in islice(values, most + 1)]
    return ", ".join(first[:most]) + (", …" if len(first) > most else "")


class ReadLog:
    def __init__(self, strict: bool = False) -> None:
        self.strict = strict
        self.rows_read = 0
        self.rows_left_out = 0
        self.notes: list[Finding] = []
        self.files: list[FileRead] = []

    def note(
        self, kind: Code, file: str, message: str, lines: Iterable[int] = (), count: int = 1
    ) -> None:
        listed = tuple(int(line) for line in islice(lines, LINES_LISTED))
        severity = Severity.WARNING if kind in _WORRYING else Severity.NOTE
        self.notes.append(Finding(kind, message, "", severity, "", file, count, listed))

    def fault(self, kind: Code, file: str, message: str, lines: Iterable[int], count: int) -> None:
        """A note on rows that are wrong rather than merely empty, which --strict refuses."""
        self.note(kind, file, message, lines, count)
        if self.strict:
            place = where(file, self.notes[-1].lines[0])
            rule = f"With {flag('strict')}, no such row may be left out."
            raise InputError(f"{place}: {message} {rule}")

    def unreadable(self, file: str, message: str, lines: list[int]) -> None:
        """Rows that never became part of a table. They count once their file is adopted."""
        if lines:
            self.fault("malformed", file, message, lines, len(lines))

    def unused(self, kind: Code, file: str, message: str, lines: list[int]) -> None:
        """Rows that hold no rating."""
        self.rows_read += len(lines)
        self.rows_left_out += len(lines)
        self.note(kind, file, message, dict.fromkeys(lines), len(lines))

    def adopt(self, notes: Iterable[Finding], of_ratings: bool) -> None:
        """Take on what was noted while a file was parsed, now that the file is to be used."""
        for note in notes:
            write = self.fault if note.code == "malformed" else self.note
            write(note.code, note.file, note.text, note.lines, note.count)
            if note.code == "malformed" and of_ratings:
                self.rows_read += note.count
                self.rows_left_out += note.count

    def receipt(self) -> Receipt:
        # Criteria repeat what is noted of a file, but each leaves out ratings of its own.
        merged = (
            replace(note, count=note.count * times) if note.code in LEFT_OUT else note
            for note, times in Counter(self.notes).items()
        )
        notes = sorted(merged, key=lambda note: (note.file, note.code))
        files = sorted(self.files, key=lambda read: read.file)
        used = self.rows_read - self.rows_left_out
        return Receipt(self.rows_read, used, tuple(notes), tuple(files))
