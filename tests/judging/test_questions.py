"""Reading a verdict out of a reply."""

import pytest

from judgecheck_core.judging.questions import Form, parse_ruling


@pytest.mark.parametrize(
    ("reply", "want"),
    [
        ('Sure!\n```json\n{"Label": "PASS"}\n```', "pass"),
        ("**fail**.", "fail"),
        ('<think>{"label": "pass"}</think>{"label": "fail"}', "fail"),
        ('{"label": "pass"} or {"label": "fail"}', None),
        ('Your label is "pass".', "pass"),
        ("**Verdict:** fail", "fail"),
        ("The label is not pass.", None),
        ("Your label is pass or fail.", None),
        ("It does not pass.", None),
        ('{"label": "maybe"}', None),
        ('{"label": "pa', None),
        ("", None),
    ],
)
def test_only_one_clear_label_is_a_verdict(reply, want):
    found = parse_ruling(reply, Form(("pass", "fail")))
    assert (found and found.label) == want


def test_a_score_must_be_on_the_scale():
    found = [
        parse_ruling(f'{{"score": {score}}}', Form(span=(1, 5), whole=True))
        for score in (4.0, 6, 2.5, "NaN", "true")
    ]
    assert [each and each.label for each in found] == ["4", None, None, None, None]
