"""For tests that need something that a machine may lack."""

import os

import pytest


def skip_or_fail(reason):
    """CI must not pass by skipping."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
