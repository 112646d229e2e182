"""The Advice page's acceptance curve."""

import pandas as pd
from pytest import approx

from judgecheck_core.readers.load import read_panel
from judgecheck_core.review.truth import truth_rows
from judgecheck_core.ui import access, options
from judgecheck_core.workspace.store import Answer
from tests.helpers.app import healthy, start, tour, visit
from tests.helpers.paths import SAMPLES
from tests.helpers.reviews import progress


def accepting(app):
    visit(app, "Advice")
    return healthy(app.segmented_control[0].set_value("Accept or review").run())


def queue_buttons(app):
    return [each for each in app.button if each.label.startswith("Queue")]


def test_the_owner_queues_the_rest_and_the_uploaded_truth_keeps_its_worth():
    app = accepting(start(panel="sample:healthy"))
    healthy(app.main.selectbox[0].select_index(0).run())
    (button,) = queue_buttons(app)
    label = button.label
    healthy(button.click().run())
    assert "least sure first" in app.success[0].value
    (project,) = options.workspace().projects()
    panel = read_panel(project.sources(), project.settings())
    queued = progress(project, panel).sample.queue
    assert label == f"Queue {len(queued)} items for review"
    assert queued
    assert not set(queued) & set(pd.read_csv(SAMPLES / "healthy/truth.csv").iloc[:, 0])
    assert visit(app, "Review").subheader[0].value.replace("\\", "") == queued[0]

    project.record("", *(Answer(item, "owner", "label", "fail") for item in queued[:10]))
    rows = pd.DataFrame(truth_rows(project, panel))
    assert set(rows["weight"][rows["origin"] == "review"]) == {1}
    assert rows["weight"].sum() == approx(len(panel.items))
    assert "Accepted" in accepting(app).dataframe[0].value
    tour(app)


def test_a_visitor_sees_the_curve_and_cannot_queue(monkeypatch):
    monkeypatch.setattr(access, "is_local", lambda *_: False)
    app = accepting(start(panel="sample:healthy"))
    assert ("Accepted" in app.dataframe[0].value, queue_buttons(app)) == (True, [])
