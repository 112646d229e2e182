"""Joining files on their items."""

from judgecheck_core import load_panel
from tests.helpers.panels import as_json, codes


def test_lookalike_ids_stay_apart_with_a_warning():
    found = as_json({"a": {"007": "x", "8": "y"}, "b": {"7": "x", "8": "y"}})
    assert (found["items"], "lookalike-ids" in codes(found["warnings"])) == (3, True)


def test_files_join_on_the_item_with_counts(write):
    judges = write("judges.csv", "id,gpt,claude\n1,pass,pass\n2,fail,pass\n3,fail,fail\n")
    person = write("lead.csv", "id,correct\n1,Pass\n2,Fail\n9,Fail\n")
    topics = write("topics.csv", "id,hard\n1,yes\n2,no\n3,no\n")
    panel = load_panel([judges, person, topics])
    assert (panel.rater_names, list(panel.fields)) == (("claude", "gpt", "lead"), ["hard"])
    said = [note.message for note in panel.receipt.notes if note.kind == "unmatched"]
    assert [each[:39] for each in said] == ["2 items match another file and 1 do not"] * 2


def test_tables_of_different_items_get_a_warning(write):
    write("p/a.csv", "id,question,label\n1,Why?,yes\n2,How?,no\n")
    folder = write("p/b.csv", "id,question,label\n1,How?,no\n2,Why?,yes\n").parent
    assert "items-differ" in codes(as_json(folder)["warnings"])
    write("p/b.csv", "id,question,label\n2,How?,no\n1,Why?,yes\n")
    assert "items-differ" not in codes(as_json(folder)["warnings"])
