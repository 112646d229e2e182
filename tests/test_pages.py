"""Every page on every kind of panel, and who may open what."""

import pytest
from streamlit.testing.v1 import AppTest

from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source, read_paths
from judgecheck_core.ui import access, catalogue, options, widgets
from judgecheck_core.ui.review import labelling
from judgecheck_core.workspace.store import ANNOTATOR, VIEWER, Answer
from tests.degenerate import DEGENERATE
from tests.helpers import ROOT, SAMPLES
from tests.test_review import planned

OWNER_TOKEN = "an-owner-token-for-these-tests"
TITLES = {"Overview": "Can this panel be trusted?", "Load": "Load a panel", "Run": "Run judges"}


def start(**query):
    app = AppTest.from_file(ROOT / "tests/entry.py", default_timeout=120)
    app.query_params.update(query)
    return healthy(app.run())


def healthy(app):
    assert not app.exception, app.exception[0].stack_trace
    return app


def visit(app, title):
    return healthy(app.switch_page(widgets.page_path(title)).run())


def shown(app):
    return "\n".join(str(getattr(each, "proto", "")) for each in app.main)


def button(app, label):
    return next(each for each in app.button if each.label == label)


def tour(app):
    for title in widgets.PAGES:
        visit(app, title)
        assert app.title[0].value == TITLES.get(title, title)
        assert not app.error or "gate" in app.error[0].value, app.error[0].value
        for part in (
            app.segmented_control[0].options
            if title in ("Advice", "Review") and app.segmented_control
            else ()
        ):
            healthy(app.segmented_control[0].set_value(part).run())


@pytest.mark.parametrize("sample", catalogue.samples())
def test_every_page_on_every_sample(sample):
    tour(start(panel=f"sample:{sample}"))


@pytest.mark.parametrize("name", DEGENERATE)
def test_every_page_on_degenerate_panels(name):
    content, chosen = DEGENERATE[name]
    project = options.workspace().create(
        name, [Source("p.csv", content.encode())], Settings().changed(chosen | {"draws": 50})
    )
    app = visit(start(panel=f"project:{project.id}"), "Review")
    if starters := [each for each in app.button if each.label == "Start the review"]:
        healthy(starters[0].click().run())
        panel = app.session_state["cache:panel"].popitem()[1]
        labels = panel.labels
        queue = () if panel.criteria else project.strata("")[0].items
        project.record(
            "",
            *(
                Answer(item, who, "label", labels[(n + (n == 0) * len(who)) % len(labels)])
                for n, item in enumerate(queue)
                for who in ("a", "bb")
            ),
        )
        app.session_state["annotator"] = "c"
    tour(app)


def test_pages_follow_the_sidebar():
    app = start()
    alphas = [app.metric[0].value]
    alphas.append(healthy(app.sidebar.toggle[0].set_value(True).run()).metric[0].value)
    alphas.append(healthy(app.sidebar.multiselect[0].set_value(["hazel"]).run()).metric[0].value)
    assert len(set(alphas)) == 3
    assert "hazel" not in visit(app, "Raters").dataframe[0].value["Rater"].tolist()


def test_the_load_page_repairs_a_panel_that_cannot_be_read():
    content = b"item,rater,helpful,safe\n1,a,1,2\n1,b,2,2\n2,a,1,1\n2,b,1,2\n"
    app = visit(start(), "Load")
    healthy(app.file_uploader[0].set_value([("p.csv", content, "text/csv")]).run())
    assert "“Label columns”" in app.error[0].value
    healthy(app.multiselect(key="setting:label_key").set_value(["safe"]).run())
    assert not app.error
    assert "2 items" in shown(visit(app, "Overview"))
    assert options.workspace().projects() == []


def test_the_run_page_opens_its_result():
    app = visit(start(), "Run")
    assert "360 calls to make" in shown(app)
    healthy(button(app, "Start").click().run())
    assert "fake-hasty" in visit(app, "Raters").dataframe[0].value["Rater"].tolist()
    assert "0 calls to make, and 360 already stored" in shown(visit(app, "Run"))


def test_two_runs_are_compared():
    app = visit(start(panel="sample:healthy"), "Report")
    healthy(app.main.selectbox[-1].set_value("sample:no-truth").run())
    assert "On 120 shared items" in shown(app)


@pytest.fixture
def project(monkeypatch):
    monkeypatch.setenv(options.TOKEN, OWNER_TOKEN)
    monkeypatch.setattr(labelling, "_SHORTEST_LOOK", 0)
    return planned(options.workspace(), read_paths([SAMPLES / "no-truth"], {}))[0]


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


def test_an_annotator_sees_votes_only_after_answering(project):
    app = start(token=project.add_link(ANNOTATOR, "first"), panel="sample:healthy")
    assert (list(app.session_state["pages"]), len(app.sidebar)) == (["Review"], 0)
    assert not any(word in shown(app) for word in ("alder", "SPLIT", "MAJORITY", "UNANIMOUS"))
    item = app.subheader[0].value
    healthy(button(app, "fail").click().run())
    assert project.answers("") == [Answer(item, "first", "label", "fail")]
    assert (shown(app).count("alder"), app.subheader[0].value != item) == (1, True)
    healthy(button(app, "Skip").click().run())
    assert "alder" not in shown(app)
    for _ in range(2):
        healthy(button(app, "Undo").click().run())
    assert (app.subheader[0].value, "alder" in shown(app)) == (item, False)


def test_a_revoked_link_stops_working_at_once(project):
    app = start(token=project.add_link(ANNOTATOR, "first"))
    project.revoke(project.links()[0])
    healthy(button(app, "pass").click().run())
    assert ("valid link" in app.error[0].value, project.answers("")) == (True, [])


def test_a_failed_save_is_shown_and_the_item_stays(project):
    app = start(token=project.add_link(ANNOTATOR, "first"))
    item = app.subheader[0].value
    with project.open() as connection:
        connection.execute(
            "CREATE TRIGGER no_room BEFORE INSERT ON answers BEGIN SELECT RAISE(ABORT, 'disk is "
            "full'); END"
        )
    healthy(button(app, "pass").click().run())
    assert (
        "Nothing was saved" in app.error[0].value,
        app.subheader[0].value,
        "Saved" in shown(app),
    ) == (True, item, False)


def test_a_viewer_changes_nothing(project):
    app = start(token=project.add_link(VIEWER, "team"))
    before = project.path.read_bytes()
    assert not {"Load", "Run"} & set(app.session_state["pages"])
    healthy(app.sidebar.multiselect[0].set_value(["hazel"]).run())
    assert "3 raters" in shown(app)
    assert not visit(app, "Review").button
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


def test_an_uploaded_settings_file_names_no_path(write):
    secret = write("secret.json", '{"a": "x"}')
    config = Source(
        "judgecheck.toml", f'truth = "{secret}"\ngroups = "{secret}"\nseed = 4'.encode()
    )
    assert catalogue.from_sources("upload", "x", [config]).settings == Settings(seed=4)
