"""The Changes page, and the parts of Raters that improve one judge."""

from judgecheck_core.ui import options
from tests.analysis.test_changes import GOLD, JUDGES, RUN, failing
from tests.helpers.app import button, control, healthy, shown, start, visit


def test_a_panel_with_a_run_column_needs_no_choice():
    assert "In week 8, the outputs changed." in shown(
        visit(start(panel="sample:weekly-runs"), "Changes")
    )


def test_an_upload_joins_the_named_runs_and_its_judges_can_be_matched():
    app = visit(start(), "Changes")
    renamed = RUN.rename(columns={"judge-a": "judge-z"})
    for name, frame in (("old.csv", RUN), ("new.csv", renamed)):
        healthy(
            app.file_uploader[0]
            .set_value([(name, frame.to_csv(index=False).encode(), "text/csv")])
            .run()
        )
    assert control(app, "runs").value == ["file:old.csv", "file:new.csv"]
    assert "judge-a has verdicts in old.csv, and none in this run" in shown(app)
    healthy(control(app, "rename:judge-a").select("judge-z").run())
    assert "No change shows in new.csv, held against old.csv" in shown(
        visit(visit(app, "Report"), "Changes")
    )


def test_a_ruling_on_the_truth_is_used_and_can_be_taken_back():
    app = visit(start(panel="sample:prompt-versions"), "Raters")
    healthy(app.segmented_control[0].set_value("Check the truth").run())
    first = app.dataframe[0].value.iloc[0]
    healthy(button(app, first["v1-plain"]).click().run())
    (project,) = options.workspace().projects()
    assert project.corrections("") == {first["Item"]: (first["Truth"], first["v1-plain"])}
    assert first["Item"] not in app.dataframe[0].value["Item"].tolist()
    assert project.review_counts() == (1, 0)
    app.session_state["acted"] = 0
    healthy(button(app, "Take it back").click().run())
    assert app.dataframe[0].value["Item"].iloc[0] == first["Item"]


def test_a_ruling_on_a_column_of_truth_is_used(monkeypatch, write):
    wrong = RUN.assign(gold=GOLD)
    wrong.loc[0] = ["q0", "pass", "pass", "pass", "fail"]
    monkeypatch.setenv(options.PANELS, str(write("ratings.csv", wrong.to_csv(index=False))))
    app = visit(start(panel="path:0"), "Raters")
    healthy(app.segmented_control[0].set_value("Check the truth").run())
    button(app, "pass").click().run()
    assert options.workspace().projects()[0].corrections("") == {"q0": ("fail", "pass")}
    healthy(app.segmented_control[0].set_value("Keep or drop").run())
    right = (wrong["judge-a"] == wrong["gold"]).sum() + 1
    accuracy = app.dataframe[0].value.set_index("Rater")["Accuracy"]["judge-a"]
    assert accuracy == round(100 * right / 300, 1)


def upload(app, **frames):
    files = [
        (f"{n}.csv", each.to_csv(index=False).encode(), "text/csv") for n, each in frames.items()
    ]
    return healthy(app.file_uploader[0].set_value(files).run())


def test_before_comes_before_after():
    app = upload(visit(start(), "Changes"), after=failing(RUN, JUDGES), before=RUN)
    assert control(app, "runs").value == ["file:before.csv", "file:after.csv"]


def test_a_second_file_of_the_same_name_is_a_second_run():
    app = upload(upload(visit(start(), "Changes"), results=RUN), results=failing(RUN, JUDGES))
    assert "In results.csv (2), the outputs changed." in shown(app)
    assert len(control(upload(app, results=RUN), "runs").value) == 2
