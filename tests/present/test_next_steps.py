from judgecheck_core import load_panel
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.settings import Settings
from judgecheck_core.present.topics.next_steps import next_steps


def test_a_lone_judge_is_not_sent_to_compare_raters(tmp_path):
    rows = [f"q{i},{'pass' if i % 3 else 'fail'},{'pass' if i % 6 else 'fail'}" for i in range(60)]
    (tmp_path / "panel.csv").write_text("\n".join(["item,judge,gold", *rows]))
    analysis = Analysis(load_panel(tmp_path / "panel.csv"), Settings())
    assert analysis.panel.rater_names == ("judge",)
    pages = [step.page for step in next_steps(analysis)]
    assert "Report" in pages
    assert "Agreement" not in pages


def test_a_tie_with_truth_on_every_answer_asks_for_questions_and_not_labels(tmp_path):
    rows = [
        f"{system}{i},q{i},{system},{label},{label},{label}"
        for system, shift in [("oak", 0), ("elm", 1)]
        for i in range(30)
        for label in ["pass" if (i + shift) % 3 else "fail"]
    ]
    (tmp_path / "panel.csv").write_text("\n".join(["item,question,system,a,b,gold", *rows]))
    steps = next_steps(Analysis(load_panel(tmp_path / "panel.csv"), Settings()))
    assert [step.text for step in steps if step.page == "Systems"] == [
        "Add more questions, to settle which system leads."
    ]
