"""A message reads as on the command line, and can name controls instead."""

import pickle

from judgecheck_core import InputError, Unavailable
from judgecheck_core.model.errors import message_of
from judgecheck_core.model.findings import Finding, Remedy, Severity
from judgecheck_core.model.messages import flag, with_controls, with_flags

CONTROLS = {"map": "Merge labels", "scale": "Scale"}


def test_only_settings_become_controls_and_never_users_text():
    message = f"The label '--scale' is odd. Use {flag('map', 'FROM=TO')}."
    assert with_flags(message) == "The label '--scale' is odd. Use --map FROM=TO."
    assert with_controls(message, CONTROLS) == "The label '--scale' is odd. Use “Merge labels”."


def test_settings_outlast_joining_filling_and_pickling():
    message = " or ".join([("{}: " + flag("map")).format("{x}"), f"{flag('scale')}"])
    assert (
        with_controls(pickle.loads(pickle.dumps(message)), CONTROLS)
        == "{x}: “Merge labels” or “Scale”"
    )


def test_programs_get_plain_flags_and_pages_still_get_controls():
    said = f"See {flag('scale')}"
    error, lacking = InputError(said), Unavailable(said)
    assert str(error) == lacking.needs == Finding("rare-label", said).message == "See --scale"
    for marked in (message_of(error), lacking.lacks):
        assert with_controls(marked, CONTROLS) == "See “Scale”"


def test_a_warning_holds_its_remedy_and_a_doubt_has_it_apart():
    remedies = (Remedy("Join them", {"map": {"a b": "c"}}),)
    warning = Finding("own-labels", "Odd.", subject="gpt", remedies=remedies)
    doubt = Finding("own-labels", "Odd.", "", Severity.DOUBT, "gpt", "a.csv", remedies=remedies)
    assert warning.message == "Odd. Join them: --map 'a b=c'."
    assert (doubt.message, doubt.fix) == (
        "Odd.",
        "Join them: --map 'a b=c'. If it was read rightly, say --accept own-labels:gpt",
    )
