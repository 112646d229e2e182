"""The frozen panels on which the first release's surface was recorded."""

import json
from functools import cache

from tests.helpers.paths import ROOT

RELEASED = ROOT / "tests/promises/released"


@cache
def surface():
    return json.loads((RELEASED / "surface.json").read_text(encoding="utf-8"))


def by_path(part):
    """{path: the names found there}"""
    return {path: names.split() for names, paths in surface()[part].items() for path in paths}
