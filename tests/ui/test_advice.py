"""The Advice page's acceptance curve."""

import pandas as pd

from judgecheck_core.ui import access
from judgecheck_core.ui.review import planning
from tests.helpers.app import healthy, start, visit
from tests.helpers.paths import SAMPLES


def accepting(app):
    visit(app, "Advice")
    return healthy(app.segmented_control[0].set_value("Accept or review").run())


def queue_buttons(app):
    return [each for each in app.button if each.label.startswith("Queue")]


def test_the_owner_queues_items_without_truth(monkeypatch):
    queued = []
    monkeypatch.setattr(planning, "queue_first", queued.extend, raising=False)
    app = accepting(start(panel="sample:healthy"))
    healthy(app.main.selectbox[0].select_index(0).run())
    (button,) = queue_buttons(app)
    label = button.label
    healthy(button.click().run())
    assert label == f"Queue {len(queued)} items for review"
    assert queued
    assert not set(queued) & set(pd.read_csv(SAMPLES / "healthy/truth.csv").iloc[:, 0])
    assert "least sure first" in app.success[0].value


def test_a_visitor_sees_the_curve_and_cannot_queue(monkeypatch):
    monkeypatch.setattr(access, "is_local", lambda *_: False)
    app = accepting(start(panel="sample:healthy"))
    assert ("Accepted" in app.dataframe[0].value, queue_buttons(app)) == (True, [])
