"""From answers to settled labels."""

from judgecheck_core.analysis.state import analyse
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.load import read_panel
from judgecheck_core.review.progress import draw_strata
from judgecheck_core.workspace.store import LABEL, SETTLE, SKIP, UNDO, Answer, Plan
from tests.helpers.reviews import progress


def test_agreement_settles_and_the_owner_rules(review):
    project, panel = review
    a, b, c, d = progress(project, panel).sample.queue[:4]
    project.record(
        "",
        *(Answer(item, "one", LABEL, "pass") for item in (a, b, c, d)),
        Answer(a, "two", LABEL, "PASS"),
        Answer(b, "two", LABEL, "fail"),
        Answer(c, "two", SKIP),
        Answer(d, "One", UNDO),
    )
    found = progress(project, panel)
    assert (found.settled, found.conflicts, list(found.of("ONE"))) == (
        {a: "pass", c: "pass"},
        [b],
        [a, b, c],
    )
    project.record("", Answer(b, "owner", SETTLE, "fail"))
    assert progress(project, panel).settled[b] == "fail"
    assert len(project.answers("")) == 9


def test_undoing_a_change_brings_the_earlier_label_back(review):
    project, panel = review
    steps = [
        ("t-001", LABEL, "pass"),
        ("t-002", LABEL, "pass"),
        ("t-001", LABEL, "fail"),
        ("t-001", UNDO, None),
    ]
    project.record("", *(Answer(item, "one", action, label) for item, action, label in steps))
    found = progress(project, panel)
    assert (found.settled, found.last_item("one")) == ({"t-001": "pass", "t-002": "pass"}, "t-002")


def test_labels_survive_a_new_judge_and_new_items(review):
    project, panel = review
    before = progress(project, panel).sample.queue
    project.record("", *(Answer(item, "one", LABEL, "pass") for item in before))
    rows = "".join(f"t-{n:03},pass\n" for n in range(100, 140))
    project.save(
        Settings(), [*project.sources(), Source("no-truth/new.csv", f"item,label\n{rows}".encode())]
    )
    grown = read_panel(project.sources(), project.settings())
    found = progress(project, grown)
    assert (found.sample.queue, len(found.settled), found.sample.unplanned) == (before, 30, 19)
    project.save_plan("", Plan(45), draw_strata(analyse(grown).view, project.strata("")))
    assert any(item > "t-120" for item in progress(project, grown).sample.queue)
