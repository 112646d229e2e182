"""JSON in its many shapes."""

import json

import pytest

from judgecheck_core import InputError, load_panel
from judgecheck_core.readers.formats.documents import Document, tabulate
from judgecheck_core.readers.log import ReadLog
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


@pytest.mark.parametrize(("name", "form"), [("p.json", "[{}]"), ("p.jsonl", "{}\n")])
@pytest.mark.parametrize(
    ("more", "refusal"),
    [('"label": "y"', "'label' two different values"), ('"v": ' + "[" * 50 + "]" * 50, "nesting")],
)
def test_json_and_json_lines_refuse_alike(write, name, form, more, refusal):
    record = '{"item": 1, "rater": "a", "label": "x", ' + more + "}"
    with pytest.raises(InputError, match=refusal):
        load_panel(write(name, form.format(record)))


def tabulated(records):
    return tabulate(Document("p.json", records), None, ReadLog()).frame


@pytest.mark.parametrize("parent", ["metadata", "extra", None])
def test_rare_keys_share_a_column(parent):
    own = [{f"key{n}": n % 2} for n in range(3000)]
    records = [{"item": n, "a": "x", **({parent: o} if parent else o)} for n, o in enumerate(own)]
    records[0]["gold"] = "x"
    frame = tabulated(records)
    name = parent or "(other keys)"
    assert len(frame.columns) == 4
    assert frame["gold"].iloc[0] == "x"
    assert list(map(json.loads, frame[name])) == own


@pytest.mark.parametrize("step", [1, 2])
def test_a_sparse_crowd_keeps_its_columns(step):
    frame = tabulated(
        [
            {"item": n, "label": "x", f"w{n * step}": "x", f"w{n * step + 1}": "y"}
            for n in range(300)
        ]
    )
    assert len(frame.columns) == 2 + 299 * step + 2
