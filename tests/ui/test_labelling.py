"""What an annotator sees and saves."""

import re
import time

from judgecheck_core import majority_vote
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source, read_paths
from judgecheck_core.readers.load import read_panel
from judgecheck_core.ui import options
from judgecheck_core.workspace.records import Answer
from judgecheck_core.workspace.store import ANNOTATOR, OWNER, VIEWER
from tests.helpers.app import OWNER_TOKEN, answer, button, healthy, shown, start, visit
from tests.helpers.paths import SAMPLES
from tests.helpers.reviews import planned, progress


def test_an_annotator_sees_votes_only_after_answering(project):
    app = start(token=project.add_link(ANNOTATOR, "first"), panel="sample:healthy")
    assert (list(app.session_state["pages"]), len(app.sidebar)) == (["Review"], 0)
    assert not any(word in shown(app) for word in ("alder", "SPLIT", "MAJORITY", "UNANIMOUS"))
    item = app.subheader[0].value
    answer(app, "fail")
    assert project.answers("") == [Answer(item, "first", "label", "fail")]
    assert ("How the judges voted" in shown(app), app.subheader[0].value != item) == (True, True)
    assert "alder" not in shown(app)
    answer(app, "Skip")
    assert "How the judges voted" not in shown(app)
    for _ in range(2):
        # Sooner, it would be the second half of a double click.
        time.sleep(0.3)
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


def test_every_skipped_item_can_be_reached(project):
    queue = progress(project, read_panel(project.sources(), project.settings())).sample.queue
    token, skipped = project.add_link(ANNOTATOR, "first"), queue[3:30:10]
    project.record(
        "",
        *(
            Answer(item, "first", *(("skip",) if item in skipped else ("label", "pass")))
            for item in queue
        ),
    )
    app = start(token=token)
    reached = [
        answer(app, label).subheader[0].value
        for label in ("Go through the skipped items (3)", "Next", "fail")
    ]
    assert reached == skipped


def test_a_viewer_sees_the_results_and_can_change_none(project):
    project.record(
        "",
        Answer("t-001", "one", "label", "pass"),
        Answer("t-001", "two", "label", "fail"),
        Answer("t-002", "owner", "settle", "fail"),
    )
    app = visit(start(token=project.add_link(VIEWER, "team")), "Review")
    assert "0 of 1 conflict settled" in shown(app)
    assert app.dataframe[-1].value[["Item", "Ruled"]].to_numpy().tolist() == [["t-002", "fail"]]
    changing = {each.label for each in app.button if not str(each.key).startswith("download:")}
    assert changing == {"Back", "Next"}


def test_the_review_does_not_claim_the_truth_while_the_people_have_it(project):
    project.save(project.settings().changed({"humans": "alder", "truth_from_humans": True}))
    app = visit(start(token=OWNER_TOKEN, panel=f"project:{project.id}"), "Review")
    assert "do not use them" in shown(app)


def test_a_score_off_the_scale_is_not_saved():
    table = "id,a,b\n" + "".join(f"q{n},{n / 31:.2f},{n / 37:.2f}\n" for n in range(30))
    settings = Settings(scale="interval", threshold=0.5)
    project, _ = planned(options.workspace(), [Source("p.csv", table.encode())], settings=settings)
    app = visit(start(panel=f"project:{project.id}"), "Review")
    for score, stored in ((75, []), (0.75, ["0.75"])):
        app.number_input[0].set_value(score)
        answer(app, "Save")
        assert ([each.label for each in project.answers("")], bool(app.error)) == (
            stored,
            not stored,
        )


def test_a_review_measures_by_default_and_says_what_its_labels_buy():
    app = visit(start(panel="sample:no-truth"), "Review")
    healthy(button(app, "Start the review").click().run())
    (project,) = options.workspace().projects()
    assert project.plan("").chances
    panel = read_panel(project.sources(), project.settings())
    votes = majority_vote(panel)
    queue = progress(project, panel).sample.queue[:40]
    project.record("", *(Answer(item, "one", "label", votes[item] or "pass") for item in queue))
    app = visit(start(panel=f"project:{project.id}"), "Review")
    healthy(app.segmented_control[0].set_value("Results").run())
    assert "your 40 labels equal about" in shown(app)
    said = re.search(r"accuracy is (\d+)", shown(app))[1]
    majority = visit(app, "Advice").dataframe[0].value.iloc[0]
    assert majority["Method"].startswith("The majority")
    assert abs(majority["Accuracy on unseen items"] - int(said)) <= 0.5


def test_the_labelling_view_names_no_system():
    app = visit(start(panel="sample:systems"), "Review")
    app = healthy(button(app, "Start the review").click().run())
    seen = str([each.proto for kind in ("subheader", "html", "button") for each in app.get(kind)])
    assert "Thanks for asking" in seen
    assert not [name for name in ("aspen", "laurel", "maple", "rowan", "willow") if name in seen]


def test_annotators_may_differ_on_whether_a_criterion_applies():
    table = "id,a,b\n" + "".join(
        f"q{n},{('pass', 'fail')[n % 2]},{('pass', 'fail', 'not applicable')[n % 3]}\n"
        for n in range(9)
    )
    project, _ = planned(options.workspace(), [Source("p.csv", table.encode())])
    for who, label in (("one", "pass"), ("two", "not applicable")):
        project.record("", Answer("q1", who, "label", label), Answer("q2", who, "label", "fail"))
    app = visit(start(panel=f"project:{project.id}", part="Results"), "Review")
    assert not app.error and "0 of 1 conflict settled" in shown(app)


def test_a_finished_queue_offers_the_labels_that_the_decision_needs():
    project, panel = planned(options.workspace(), read_paths([SAMPLES / "no-truth"], {}), 20)
    votes, queue = majority_vote(panel.raters), progress(project, panel).sample.queue
    project.record("", *(Answer(item, OWNER, "label", votes[item] or "fail") for item in queue))
    app = visit(start(panel=f"project:{project.id}"), "Review")
    (offer,) = (each for each in app.button if "the decision still needs" in each.label)
    healthy(offer.click().run())
    assert project.plan("").budget == 20 + int(re.search(r"\d+", offer.label)[0]) >= 30
    assert not any("the decision still needs" in each.label for each in app.button)
