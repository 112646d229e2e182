"""A doubt, with a fix that can be pasted into the command or applied by a button."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from judgecheck_core.model.codes import DoubtCode
from judgecheck_core.model.messages import flag, joined
from judgecheck_core.model.results import Doubt
from judgecheck_core.model.settings import DECLARED


def doubt(
    code: DoubtCode, file: str, about: str, message: str, advice: str, **remedy: Any
) -> Doubt:
    """`about` tells this doubt from others of its kind. `remedy` holds options."""
    name = f"{code}:{about}"
    fix = advice + (": " + joined(" ", as_flags(remedy)) if remedy else "")
    otherwise = ". If it was read rightly, say " + flag("accept") + f" {shlex.quote(name)}"
    return Doubt(code, file, message, fix + otherwise, name, advice, remedy)


def as_flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, declaration in DECLARED.items():
        value = options.get(name)
        if isinstance(value, Mapping):
            value = [f"{key}={each}" for key, each in value.items()]
        elif isinstance(value, list | tuple) and not declaration.repeatable:
            value = ",".join(value)
        for each in value if isinstance(value, list | tuple) else filter(None, [value]):
            yield flag(name) + f" {shlex.quote(str(each))}"
