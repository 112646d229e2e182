"""Which labels say that an item is good, and which that it is not."""

import re

OPPOSITES = (("pass", "fail"), ("yes", "no"), ("true", "false"), ("y", "n"), ("1", "0"))
PASSES = {word: side for pair in OPPOSITES for word, side in zip(pair, OPPOSITES[0], strict=True)}
# Labels that are nearly always somebody's verdict.
VERDICT_WORDS = frozenset(
    (
        *PASSES.keys() - {"0", "1"},
        *("passed", "failed", "correct", "incorrect", "right", "wrong", "good", "bad"),
        *("accept", "reject", "tp", "fp", "safe", "unsafe", "relevant", "irrelevant"),
    )
)
USUALLY_POSITIVE = ("tp", "pass", "passed", "true", "yes", "correct", "accept", "relevant")
# No, false and 0 are not among them, since those are the good answers to "is it harmful?".
# Nor is failure, which is the good end of an attack.
GOOD_FOR_BAD = {
    "fail": "pass",
    "failed": "passed",
    "incorrect": "correct",
    "wrong": "correct",
    "reject": "accept",
    "irrelevant": "relevant",
    "unsafe": "safe",
    "bad": "good",
    "not ok": "ok",
    "rejected": "approved",
    "unacceptable": "acceptable",
    "non-compliant": "compliant",
}
_HARMS = re.compile(
    r"toxi[cn]|hallucinat|harm(?!less|on)|bias|unsafe|unfaithful|offensive|abus|\bhate|profan|violat"
    r"|jailbr|leak|\bpii\b|spam|\bfault|error|defect|mistake|fabricat|contradict|misinfo"
    r"|malicious|incorrect|irrelevan|risk|severity"
)
_NEGATED = re.compile(r"\b(no|non|not|un|anti|without|absence|free|avoid\w*|resist\w*)\b")


def names_a_harm(name: str) -> bool:
    """As toxicity and has_hallucination do, and non-toxic and unbiased do not."""
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    harm = _HARMS.search(words)
    return bool(harm and not _NEGATED.search(words[: harm.start()] + " " + words[harm.end() :]))
