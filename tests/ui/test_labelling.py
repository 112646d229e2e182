"""What an annotator sees and saves."""

from judgecheck_core.workspace.store import ANNOTATOR, Answer
from tests.helpers.app import answer, shown, start


def test_an_annotator_sees_votes_only_after_answering(project):
    app = start(token=project.add_link(ANNOTATOR, "first"), panel="sample:healthy")
    assert (list(app.session_state["pages"]), len(app.sidebar)) == (["Review"], 0)
    assert not any(word in shown(app) for word in ("alder", "SPLIT", "MAJORITY", "UNANIMOUS"))
    item = app.subheader[0].value
    answer(app, "fail")
    assert project.answers("") == [Answer(item, "first", "label", "fail")]
    assert (shown(app).count("alder"), app.subheader[0].value != item) == (1, True)
    answer(app, "Skip")
    assert "alder" not in shown(app)
    for _ in range(2):
        answer(app, "Undo")
    assert (app.subheader[0].value, "alder" in shown(app)) == (item, False)


def test_a_failed_save_is_shown_and_the_item_stays(project):
    app = start(token=project.add_link(ANNOTATOR, "first"))
    item = app.subheader[0].value
    with project.open() as connection:
        connection.execute(
            "CREATE TRIGGER no_room BEFORE INSERT ON answers BEGIN SELECT RAISE(ABORT, 'disk is "
            "full'); END"
        )
    answer(app, "pass")
    assert (
        "Nothing was saved" in app.error[0].value,
        app.subheader[0].value,
        "Saved" in shown(app),
    ) == (True, item, False)
