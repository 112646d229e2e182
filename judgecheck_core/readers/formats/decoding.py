"""Bytes as text."""

import chardet

from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.log import ReadLog

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252")


def decode(source: Source, log: ReadLog | None = None) -> str:
    return as_utf8(source, log).decode()


def as_utf8(source: Source, log: ReadLog | None = None) -> bytes:
    data = source.data
    if data.startswith(b"%PDF-"):
        raise InputError(f"{source.name} is a PDF. Save its table as CSV, JSON, or .xlsx.")
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)
    encoding = found["encoding"] or "utf-8"
    # ASCII is UTF-8 as it stands, and a large file is slow to copy.
    if encoding != "ascii":
        data = data.decode(encoding, errors="replace").encode()
        if log and not encoding.lower().startswith("utf-8"):
            log.note("encoding", source.name, f"Not UTF-8, so read as {encoding}.")
        elif log and "\ufffd".encode() in data:
            message = "Some characters could not be read, and show as \ufffd."
            log.note("encoding", source.name, message)
    if b"\0" in data:
        raise InputError(f"{source.name} is not text. Save it as UTF-8 CSV, JSON, or .xlsx.")
    return data
