"""A message reads as on the command line, and can name controls instead."""

import pickle

from judgecheck_core.model.messages import flag, joined, with_controls

CONTROLS = {"map": "Merge labels", "scale": "Scale"}


def test_only_pointers_become_controls_and_never_users_text():
    message = "The label '--scale' is odd. Use " + flag("map", "FROM=TO") + "."
    assert message == "The label '--scale' is odd. Use --map FROM=TO."
    assert with_controls(message, CONTROLS) == "The label '--scale' is odd. Use “Merge labels”."


def test_pointers_outlast_joining_filling_and_pickling():
    message = joined(" or ", [("{}: " + flag("map")).format("{x}"), flag("scale")])
    assert (
        with_controls(pickle.loads(pickle.dumps(message)), CONTROLS)
        == "{x}: “Merge labels” or “Scale”"
    )
