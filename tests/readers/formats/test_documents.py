"""JSON in its many shapes."""

import json

import pytest

from judgecheck_core import load_panel
from tests.helpers.frames import LONG, WORDS
from tests.helpers.panels import ratings


@pytest.mark.parametrize(
    "content",
    [
        WORDS.to_json(),
        LONG.to_json(),
        WORDS.to_json(orient="split"),
        json.dumps(
            {"results": LONG[:12].to_dict("records"), "people": LONG[12:].to_dict("records")}
        ),
    ],
)
def test_json_shapes_lose_nothing(write, content):
    assert ratings(load_panel(write("p.json", content))) == ratings(load_panel(WORDS))
