"""A doubt, with a fix that can be pasted into the command or applied by a button."""

from typing import Any

from judgecheck_core.model.codes import Code
from judgecheck_core.model.findings import Finding, Remedy, Severity

_BLOCKING: tuple[Code, ...] = ("unused-ratings", "exact-copies")


def doubt(code: Code, file: str, subject: str, cause: str, advice: str, **options: Any) -> Finding:
    """`subject` tells this doubt from others of its kind. `options` carry the advice out."""
    severity = Severity.BLOCKING if code in _BLOCKING else Severity.DOUBT
    if options:
        remedies = (Remedy(advice, options),)
        return Finding(code, cause, "", severity, subject, file, remedies=remedies)
    return Finding(code, cause, f"{advice}.", severity, subject, file)
