"""The Load page shows the plan, changes it, and answers doubts."""

from judgecheck_core.ui import options
from tests.helpers.app import button, control, healthy, shown, start, visit

ROWS = "".join(f"q{n},{'pf'[n % 2]},{'pf'[n % 3 == 0]},{'pf'[n % 2]}\n" for n in range(12))


def uploaded(header):
    content = f"{header}\n{ROWS}"
    app = visit(start(), "Load")
    return healthy(app.file_uploader[0].set_value([("p.csv", content.encode(), "text/csv")]).run())


def test_a_role_can_be_changed_and_changed_back():
    app = uploaded("id,alder,birch,lead")
    assert "3 raters" in shown(app) and "The files hold no truth" in shown(app)
    healthy(control(app, "role:p.csv:lead").set_value("truth").run())
    assert "2 raters" in shown(app) and "Truth was read for 12 items" in shown(app)
    healthy(control(app, "role:p.csv:lead").set_value("ratings").run())
    assert "3 raters" in shown(app) and button(app, "Reset all choices").disabled


def test_a_doubt_is_fixed_by_its_button_or_accepted():
    for label, raters in (("It is a judge", 3), ("It was read rightly", 2)):
        app = visit(uploaded("id,alder,birch,reference"), "Overview")
        assert (
            "the truth? It was read so" in app.warning[0].value and "--" not in app.warning[0].value
        )
        healthy(button(app, label).click().run())
        assert f"{raters} raters" in shown(app) and "the truth? It was read so" not in shown(app)


def test_a_saved_project_keeps_the_whole_plan():
    app = uploaded("id,alder,birch,lead")
    (project,) = options.workspace().projects()
    assert project.settings().plan["files"]["p.csv"]["columns"]["lead"] == "ratings"
    healthy(control(app, "role:p.csv:lead").set_value("truth").run())
    assert "2 raters" in shown(start(panel=f"project:{project.id}"))


def test_a_panel_opens_on_the_criterion_with_the_most_ratings():
    content = b"id,rater,criterion,label\n1,a,aim,x\n1,a,zeal,x\n1,b,zeal,y\n"
    app = visit(start(), "Load")
    healthy(app.file_uploader[0].set_value([("p.csv", content, "text/csv")]).run())
    assert control(app, "criterion_menu").value == "zeal"


def test_a_question_opens_on_its_file_and_is_answered_by_roles(shared):
    files = [
        (p.name, p.read_bytes(), "text/plain")
        for p in (shared / "panels/agent-trajectories").iterdir()
    ]
    app = healthy(visit(start(), "Load").file_uploader[0].set_value(files).run())
    healthy(control(app, "role:verdicts.jsonl:faulty").set_value("label").run())
    healthy(app.main.selectbox[0].set_value("trajectories.jsonl").run())
    healthy(control(app, "role:trajectories.jsonl:label.faulty").set_value("truth").run())
    assert "5 raters" in shown(app) and "Truth was read for 400 items" in shown(app)


def test_the_system_column_is_offered_while_the_ratings_conflict():
    content = b"id,model,variant,a,b\n1,m,x,p,p\n1,n,y,f,p\n2,m,x,f,f\n2,n,y,p,f\n"
    app = visit(start(), "Load")
    app.file_uploader[0].set_value([("p.csv", content, "text/csv")]).run()
    assert {"model", "variant"} <= set(control(app, "setting:system").options)
    for name in ("model", "variant"):
        healthy(control(app, "setting:system").set_value(name).run())
        assert "4 items × 2 raters" in shown(app)
