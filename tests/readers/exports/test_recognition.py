"""Telling which tool wrote a file."""

import pytest

from judgecheck_core import InputError, load_panel


@pytest.mark.parametrize(
    "name", ["langfuse/scores.csv", "label-studio/export.csv", "mlflow/search_traces.csv"]
)
def test_an_export_with_a_retyped_header_is_still_recognised(export, shared, write, name):
    header, rest = (shared / "exports" / name).read_text().split("\n", 1)
    again = load_panel(write("p.csv", f"{header.upper()}\n{rest}")).to_frame()
    assert again["label"].tolist() == export(name).to_frame()["label"].tolist()


def test_a_damaged_export_is_named(write):
    with pytest.raises(InputError, match="not laid out as a mlflow export"):
        load_panel(write("t.json", '[{"trace_id": "t", "assessments": [{"feedback": {}}]}]'))
