"""The encoding is named whenever it is not UTF-8."""

import pytest

from judgecheck_core.readers.formats.decoding import decode
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.log import ReadLog

TEXT = "item,label\n1,échec\n2,réussi\n"


@pytest.mark.parametrize(
    ("encoding", "named"),
    [("utf-8", []), ("utf-8-sig", []), ("cp1252", ["Windows-1252"]), ("utf-16", ["UTF-16"])],
)
def test_another_encoding_is_named(encoding, named):
    log = ReadLog()
    assert decode(Source("p.csv", TEXT.encode(encoding)), log) == TEXT
    assert [(note.kind, note.message) for note in log.notes] == [
        ("encoding", f"Not UTF-8, so read as {name}.") for name in named
    ]


def test_an_empty_file_is_in_no_other_encoding():
    log = ReadLog()
    assert (decode(Source("p.csv", b""), log), log.notes) == ("", [])


def test_a_terminals_colour_codes_are_text():
    assert decode(Source("p.csv", "\x1b[31méchec\x1b[0m".encode())) == "\x1b[31méchec\x1b[0m"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_far_into_a_file_is_read(encoding):
    text = "item,label\n" + "1,pass\n" * 100_000 + "2,échec\n"
    assert decode(Source("p.csv", text.encode(encoding))) == text
