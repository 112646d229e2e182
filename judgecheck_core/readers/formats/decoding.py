"""Bytes as text."""

import re
from codecs import BOM_UTF8

from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.log import ReadLog


def decode(source: Source, log: ReadLog | None = None) -> str:
    return as_utf8(source, log).decode()


def as_utf8(source: Source, log: ReadLog | None = None) -> bytes:
    """Most files are that already, and a large one is costly to copy."""
    data = source.data.removeprefix(BOM_UTF8) if _is_utf8(source.data) else _recoded(source, log)
    if data is None or b"\0" in data:
        raise InputError(f"{source.name} is not text. Save it as UTF-8 CSV, JSON, or .xlsx.")
    return data


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def _recoded(source: Source, log: ReadLog | None) -> bytes | None:
    from bs4 import UnicodeDammit

    read = UnicodeDammit(source.data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = read.unicode_markup, read.original_encoding
    if log and encoding and (encoding != "utf-8" or read.contains_replacement_characters):
        _note_encoding(source, encoding, log)
    return None if text is None else text.encode(errors="replace")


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
