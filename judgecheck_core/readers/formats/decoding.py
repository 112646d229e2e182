"""Bytes as text."""

import re

from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.log import ReadLog


def decode(source: Source, log: ReadLog | None = None) -> str:
    from bs4 import UnicodeDammit

    read = UnicodeDammit(source.data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = read.unicode_markup, read.original_encoding
    if text is None or "\0" in text:
        raise InputError(f"{source.name} is not text. Save it as UTF-8 CSV, JSON, or .xlsx.")
    if log and text and encoding and (encoding != "utf-8" or read.contains_replacement_characters):
        _note_encoding(source, encoding, log)
    return text


def _note_encoding(source: Source, encoding: str, log: ReadLog) -> None:
    name = encoding.upper().replace("WINDOWS", "Windows")
    line = None if name.startswith(("UTF-16", "UTF-32")) else _line_of_stray_byte(source.data)
    if line is None:
        log.note("encoding", source.name, f"Not UTF-8, so read as {name}.")
    else:
        message = (
            f"Mostly UTF-8, but line {line} has a byte that is not. The file was read as {name}, "
            "which garbles letters such as é. Retype that character, and save the file as UTF-8."
        )
        log.note("mixed-encoding", source.name, message, [line])


def _line_of_stray_byte(data: bytes) -> int | None:
    """None unless most bytes beyond ASCII are UTF-8, which hardly happens by chance."""
    sound = data.decode(errors="ignore")
    strays = len(data) - len(sound.encode())
    if len(sound.encode()) - len(sound.encode("ascii", errors="ignore")) <= strays:
        return None
    rows = (row.decode(errors="surrogateescape") for row in data.splitlines())
    return next((n for n, row in enumerate(rows, 1) if re.search("[\udc80-\udcff]", row)), None)
