"""The Changes page, and the parts of Raters that improve one judge."""

import numpy as np
import pandas as pd

from judgecheck_core.ui import options
from tests.analysis.test_changes import GOLD, JUDGES, RUN, failing
from tests.helpers.app import button, control, healthy, shown, start, visit
from tests.helpers.paths import SAMPLES


def test_a_panel_with_a_run_column_needs_no_choice():
    assert "In week 8, the outputs changed." in shown(
        visit(start(panel="sample:weekly-runs"), "Changes")
    )


def add(app, **runs):
    files = [
        (f"{n}.csv", each.to_csv(index=False).encode(), "text/csv") for n, each in runs.items()
    ]
    return healthy(app.file_uploader[0].set_value(files).run())


def reloaded(app):
    return visit(start(panel=app.session_state["opened"].key), "Changes")


def names(app):
    return app.dataframe[0].value["Run"].tolist()


def test_uploaded_runs_are_a_project_and_their_judges_can_be_matched():
    app = add(visit(start(), "Changes"), old=RUN)
    app = reloaded(add(app, new=RUN.rename(columns={"judge-a": "judge-z"})))
    assert "judge-a has verdicts in old, and none in this run" in shown(app)
    healthy(control(app, "rename:judge-a").select("judge-z").run())
    assert "No change shows in new, held against old" in shown(reloaded(app))
    assert len(options.workspace().projects()) == 1


def test_a_ninth_week_joins_the_eight_and_its_change_can_be_accepted():
    rows = pd.read_csv(SAMPLES / "weekly-runs/ratings.csv")
    ninth = rows[rows["run"] == "week 8"].drop(columns="run")
    app = visit(start(panel="sample:weekly-runs"), "Changes")
    healthy(button(app, "Accept this as the new normal").click().run())
    app = reloaded(add(app, **{"week 9": ninth}))
    assert names(app) == [f"week {n}" for n in range(1, 10)]
    assert "No change shows in week 9" in shown(app)


def test_old_outputs_that_were_judged_again_settle_the_cause():
    def run(frame, text):
        return frame[["item", "judge-a"]].assign(output=text + frame["item"])

    app = add(visit(start(), "Changes"), before=run(RUN, "A"), after=run(failing(RUN, JUDGES), "B"))
    assert "the cause is unclear" in shown(app) and button(app, "Old outputs to judge again")
    again = run(failing(RUN, JUDGES), "A")[:60]
    app = add(app, again=again.assign(item="again/before/" + again["item"]))
    assert names(app) == ["before", "after"]
    assert "In after, the judge judge-a changed." in shown(app)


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


def test_before_comes_before_after():
    assert names(add(visit(start(), "Changes"), after=RUN, before=RUN)) == ["before", "after"]


def test_a_second_file_of_the_same_name_is_a_second_run():
    app = add(add(visit(start(), "Changes"), results=RUN), results=failing(RUN, JUDGES))
    assert not app.error, app.error[0].value
    assert "In results (2), the outputs changed." in shown(app)


def dated(frame, *days):
    return frame.assign(item=days[0] + frame["item"], date=np.resize(days, len(frame)))


def week(frame, monday):
    return dated(frame, *(f"2026-11-{monday + n:02}" for n in range(5)))


def test_weekly_sheets_with_a_date_for_each_item_are_a_run_each(monkeypatch, write):
    monkeypatch.setenv(options.PANELS, str(write("first.csv", week(RUN, 2).to_csv(index=False))))
    later = {"second": week(RUN, 9), "third": week(failing(RUN, JUDGES), 16)}
    app = add(visit(start(panel="path:0"), "Changes"), **later)
    assert names(app) == ["first", "second", "third"]
    assert "In third, the outputs changed." in shown(visit(app, "Overview"))


def test_batches_on_days_far_apart_stay_runs_of_their_own(monkeypatch, write):
    days = [f"2026-0{month}-15" for month in range(1, 5)]
    first = write("first.csv", dated(RUN, *days[:2]).to_csv(index=False))
    monkeypatch.setenv(options.PANELS, str(first))
    assert names(add(visit(start(panel="path:0"), "Changes"), more=dated(RUN, *days[2:]))) == days
