"""Items whose columns have the team's own names."""

import pytest

from judgecheck_core import InputError
from judgecheck_core.judging.items import hidden_fields, read_items
from judgecheck_core.readers.formats.sources import Source

ASKED = "Where is the parcel that I ordered from you on the first Monday of last month?"
SAID = "It left our warehouse yesterday and should be with you by the end of the week."


def sheet(answer):
    rows = "".join(f"{n},{ASKED} {n},{SAID} {n},Delivery\n" for n in (1, 2))
    return Source("s.csv", f"id,Customer message,{answer},Topic\n{rows}".encode())


@pytest.mark.parametrize("answer", ["Bot reply", "What we sent"])
def test_the_answer_is_found_among_the_fields_that_are_shown(answer):
    show = hidden_fields(sheet(answer))
    assert show == ["Customer message", answer, "Topic"]
    first = read_items(sheet(answer), show=show).rows[0]
    assert first.answers == (f"{SAID} 1",)
    assert dict(first.context) == {"Customer message": f"{ASKED} 1", "Topic": "Delivery"}


def test_no_field_is_shown_unasked():
    with pytest.raises(InputError, match=r"from 'Customer message', .* with --show"):
        read_items(sheet("Bot reply"))
