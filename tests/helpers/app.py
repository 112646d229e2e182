"""Drives the dashboard through Streamlit's AppTest."""

import time

from streamlit.testing.v1 import AppTest

from judgecheck_core.ui.registry import PAGES
from tests.helpers.paths import ROOT

OWNER_TOKEN = "an-owner-token-for-these-tests"


TITLES = {"Load": "Load a panel", "Run": "Run judges"}


def start(**query):
    app = AppTest.from_file(ROOT / "tests/helpers/entry.py", default_timeout=120)
    app.query_params.update(query)
    return healthy(app.run())


def healthy(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def visit(app, title):
    return healthy(app.switch_page(PAGES[title].path).run())


def shown(app):
    return "\n".join(str(getattr(each, "proto", "")) for each in app.main)


def button(app, label):
    return next(each for each in app.button if each.label == label)


def control(app, key):
    """One of `widgets.bound`, whose key changes when its value is changed from elsewhere."""
    return app.get_by_key(app.session_state["controls"][key])


def answer(app, label):
    """Looks at the item first, since a quicker press counts as meant for the one before."""
    time.sleep(0.3)
    return healthy(button(app, label).click().run())


def tour(app):
    for title in PAGES:
        visit(app, title)
        assert app.title[0].value == TITLES.get(title, title)
        assert not app.error or "gate" in app.error[0].value, app.error[0].value
        for part in (
            app.segmented_control[0].options
            if title in ("Advice", "Review", "Raters") and app.segmented_control
            else ()
        ):
            healthy(app.segmented_control[0].set_value(part).run())
