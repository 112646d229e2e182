"""Improving a judge, from Raters to Run."""

import time

from judgecheck_core.judging.saved_run import Runs
from judgecheck_core.ui import options
from tests.helpers.app import button, healthy, shown, start, visit


def test_a_draft_counts_against_the_run_and_its_version_is_tested():
    app = visit(start(panel="sample:prompt-versions", part="Improve", judge="v1-plain"), "Raters")
    app = visit(healthy(button(app, "Revise the rubric, and test it").click().run()), "Run")
    assert "+- Fail an answer" in shown(healthy(button(app, "Draft a revision").click().run()))
    healthy(button(app, "Start").click().run())
    runs = Runs(options.workspace().folder)
    (run,) = map(runs.get, runs.names())
    while run.stated_status()[0].under_way:
        time.sleep(0.1)
    assert "it is better than v1-plain" in shown(healthy(app.run()))
    assert run.spending()[0] == 1 + len(run.order().job().items.rows)
    healthy(button(app, "Back to the project").click().run())
    assert "v1-plain" in shown(visit(app, "Overview"))


def test_the_rubric_of_a_new_version_names_its_criterion():
    app = visit(start(panel="sample:rubric-scores", part="Improve"), "Raters")
    app = visit(healthy(button(app, "Revise the rubric, and test it").click().run()), "Run")
    rubric = app.text_area[0].value
    assert (
        f"alone: {app.sidebar.selectbox[1].value}" in rubric,
        "Replace this text" in rubric,
    ) == (True, False)
