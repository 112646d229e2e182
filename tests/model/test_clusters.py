"""Which field groups the items when no flag says."""

import pandas as pd
import pytest

from judgecheck_core import build_report, load_panel


def cluster_of(options=(), **fields):
    votes = {"item": range(120), "a": ["pass", "fail"] * 60, "b": ["pass", "fail", "fail"] * 40}
    panel = load_panel(pd.DataFrame(votes | fields), label_key=["a", "b"], item_key="item")
    return build_report(panel, **dict(options)).truth_sample.cluster


def repeated(values):
    return [f"v{n % values}" for n in range(120)]


@pytest.mark.parametrize(
    "name", ["question_id", "Conversation ID", "sessionId", "thread", "metadata.trace_id", "qid"]
)
def test_a_shared_source_groups_the_items(name):
    assert cluster_of(**{name: repeated(12)}) == name
    assert cluster_of({"cluster": "none"}, **{name: repeated(12)}) is None


def test_slices_and_unrepeated_sources_do_not():
    assert cluster_of(topic=repeated(12), language=repeated(20), question_type=repeated(12)) is None
    assert cluster_of(task=repeated(9)) is None
    assert cluster_of(question=repeated(118)) is None


def test_the_widest_source_wins():
    assert cluster_of(trace_id=repeated(60), session_id=repeated(12)) == "session_id"


def test_a_slice_keeps_the_clusters_unless_it_is_one():
    votes = {"item": range(120), "a": ["pass", "fail"] * 60, "b": ["pass", "fail", "fail"] * 40}
    frame = pd.DataFrame(votes | {"query": repeated(12), "topic": repeated(3)})
    panel = load_panel(frame, label_key=["a", "b"])
    for by, want in (("topic", "query"), ("query", None)):
        assert build_report(panel, by=by).slices["v0"].truth_sample.cluster == want
