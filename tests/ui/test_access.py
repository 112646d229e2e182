"""Who may open what."""

import pytest

from judgecheck_core.ui import access, catalogue, options
from judgecheck_core.workspace.store import ANNOTATOR, VIEWER
from tests.helpers.app import OWNER_TOKEN, answer, healthy, shown, start, visit
from tests.helpers.paths import SAMPLES


def test_only_a_valid_token_opens_anything(project):
    for query in (
        {},
        {"token": "guess"},
        {"token": f"{project.id}-guess"},
        {"token": OWNER_TOKEN[:-1]},
        {"token": "../é"},
    ):
        app = start(**query)
        assert ("valid link" in app.error[0].value, len(app.sidebar), len(app.metric)) == (
            True,
            0,
            0,
        )
    assert start(token=OWNER_TOKEN).metric


def test_a_revoked_link_stops_working_at_once(project):
    app = start(token=project.add_link(ANNOTATOR, "first"))
    project.revoke(project.links()[0])
    answer(app, "pass")
    assert ("valid link" in app.error[0].value, project.answers("")) == (True, [])


def test_a_viewer_changes_nothing(project):
    app = start(token=project.add_link(VIEWER, "team"))
    before = project.path.read_bytes()
    assert not {"Load", "Run"} & set(app.session_state["pages"])
    healthy(app.sidebar.multiselect[0].set_value(["hazel"]).run())
    assert "3 raters" in shown(app)
    assert all(each.key.startswith("download:") for each in visit(app, "Review").button)
    assert project.path.read_bytes() == before


@pytest.mark.parametrize(
    ("address", "headers", "local"),
    [
        ("127.0.0.1", {"Host": "localhost:8501"}, True),
        ("::1", {"Host": "[::1]:8501"}, True),
        ("0.0.0.0", {"Host": "localhost:8501"}, False),
        (None, {"Host": "localhost:8501"}, False),
        ("127.0.0.1", {"Host": "localhost.example.com"}, False),
        ("127.0.0.1", {"Host": "localhost", "X-Forwarded-For": "127.0.0.1"}, False),
        ("127.0.0.1", {"Host": "localhost", "Forwarded": "for=x"}, False),
    ],
)
def test_who_is_local(address, headers, local):
    assert access.is_local(address, headers) == local


def test_a_visitor_from_elsewhere_gets_a_demo(project, monkeypatch):
    monkeypatch.delenv(options.TOKEN)
    monkeypatch.setenv(options.PANELS, str(SAMPLES / "healthy"))
    monkeypatch.setattr(access, "is_local", lambda *_: False)
    for key in (f"project:{project.id}", "path:0", "sample:../..", f"path:{SAMPLES}"):
        app = start(panel=key)
        assert app.session_state["opened"].key == catalogue.FIRST_SAMPLE
    assert all(title.endswith("(synthetic)") for title in app.sidebar.selectbox[0].options)
    assert "Run" not in app.session_state["pages"]
    labels = {each.label for title in ("Load", "Review") for each in visit(app, title).button}
    assert not labels & {"Save as a project", "Start the review"}
