"""Every layout gives the same ratings."""

import pytest

from judgecheck_core import InputError, load_panel
from tests.helpers.files import LAYOUTS, WANT
from tests.helpers.panels import ratings


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts_agree(write, name):
    assert ratings(load_panel(write(name, LAYOUTS[name]))) == WANT


@pytest.mark.parametrize(
    "content",
    [
        "hello\nworld\n",
        "Dear team\nThe judges ran last night.\nMost of them did well.\nThanks\n",
        "starting\nok\nok\nretry\nok\ndone\n",
        "import os\ndef f():\n    pass\ndef g():\n    pass\n",
        "Lines\n" + "It is just some more text.\n" * 8,
        "1\n2\n3\n4\n",
    ],
)
def test_mere_text_is_no_table(write, content):
    with pytest.raises(InputError, match=r"notes\.txt is not a table of ratings: it has one col"):
        load_panel(write("notes.txt", content))


@pytest.mark.parametrize(
    ("rater", "labels"),
    [("Ana", [*"yny"]), ("Ana", ["4", "2"]), ("Ana", [*"xzxz"]), ("gpt", ["cat", "dog"])],
)
def test_one_column_of_labels_is_one_rater(write, rater, labels):
    panel = load_panel(write("p.csv", "\n".join([rater, *labels])))
    assert panel.raters == {rater: {f"row {n}": label for n, label in enumerate(labels, 1)}}


def test_one_column_that_was_refused_can_be_named(write):
    panel = load_panel(write("p.csv", "Ana\ncat\ndog\n"), label_key="Ana")
    assert list(panel.to_frame()["label"]) == ["cat", "dog"]
