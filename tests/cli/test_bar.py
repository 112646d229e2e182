import os
import pty
import re
import sys
import time

from judgecheck_core import build_report, load_panel, report_json
from judgecheck_core.cli import bar
from judgecheck_core.cli.output import say
from judgecheck_core.model.steps import counted, step, watched


def test_a_series_divides_the_bar_and_names_the_step_within_each_part():
    shown = []
    with watched(lambda done, name: shown.append((round(done, 3), name))):
        for _ in counted("ab", "Criterion"):
            with step("Scoring"):
                pass
        with step("Writing"):
            pass
    assert shown == [
        (0, "Criterion 1 of 2"),
        (0, "Criterion 1 of 2: Scoring"),
        (0.4, "Criterion 2 of 2"),
        (0.4, "Criterion 2 of 2: Scoring"),
        (0.8, "Writing"),
    ]


def test_a_long_series_is_whole_and_shown_at_most_a_hundred_times():
    shown = []
    with watched(lambda *each: shown.append(each)):
        assert list(counted(range(5000), "Pair")) == list(range(5000))
    assert 50 <= len(shown) <= 100


def test_a_report_on_a_rubric_names_its_steps_and_never_goes_back():
    shown = []
    with watched(lambda *each: shown.append(each)):
        report_json(build_report(load_panel("sample_panels/rubric-scores")))
    shares, names = zip(*shown, strict=True)
    assert list(shares) == sorted(shares)
    assert 0.5 < shares[-1] < 1
    assert (names[0], names[-1]) == ("Reading the files", "Writing the JSON")
    assert any(re.fullmatch(r"Criterion 2 of \d: Checking each rater", each) for each in names)


def test_a_terminal_gets_the_bar_and_has_it_erased_before_other_text(monkeypatch):
    screen, terminal = pty.openpty()
    monkeypatch.setattr(bar, "_FIRST_AFTER", 0)
    with os.fdopen(terminal, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        with bar.BAR.running(), step("Scoring"):
            assert re.match(rb"\r\[-{20}\] \d+ s  Scoring", os.read(screen, 1000))
            say("A note.")
        written = b""
        while b"A note." not in written:
            written += os.read(screen, 1000)
    os.close(screen)
    assert re.search(rb"\r {30,}\rA note\.", written)


def test_a_log_gets_no_bar(monkeypatch, capsys):
    monkeypatch.setattr(bar, "_FIRST_AFTER", 0)
    with bar.BAR.running(), step("Scoring"):
        time.sleep(0.5)
    assert capsys.readouterr().err == ""
