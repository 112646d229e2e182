"""Bytes as text."""

from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.sources import Source


def decode(source: Source) -> str:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(source.data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{source.name} is not text. Save it as UTF-8 CSV, JSON, or .xlsx.")
    return text
