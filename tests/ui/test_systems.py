"""The Systems page."""

from judgecheck_core.ui import options
from tests.helpers.app import button, healthy, shown, start, visit


def test_the_judges_favourite_is_named_beside_the_leader():
    said = shown(visit(start(panel="sample:systems"), "Systems"))
    assert "maple leads" in said
    assert "would pick laurel" in said


def test_an_opinion_offers_a_review_which_a_second_click_does_not_enlarge():
    app = visit(start(panel="sample:pairwise"), "Systems")
    assert "opinion" in shown(app)
    for _ in range(2):
        healthy(button(app, "Plan a review of 100 items").click().run())
        (project,) = options.workspace().projects()
        assert project.plan("").budget == 100
