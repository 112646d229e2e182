"""Prodigy's exports."""

from tests.helpers.exports import rows


def test_prodigy_questions_on_one_text_are_items(load):
    def task(start, answer, **more):
        hashes = {"_input_hash": 1, "_task_hash": start, "_timestamp": start}
        return {
            **hashes,
            "_annotator_id": "a",
            "answer": answer,
            "spans": [{"start": start}],
        } | more

    panel = load([task(0, "accept"), task(5, "reject"), task(9, "accept", _view_id="ner_manual")])
    assert (rows(panel), panel.receipt.rows_read) == ({"a": "accept reject"}, 3)
