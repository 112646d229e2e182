"""Which labels say that an item is good, and which that it is not."""

import re

OPPOSITES = (("pass", "fail"), ("yes", "no"), ("true", "false"), ("1", "0"))
PASSES = {word: side for pair in OPPOSITES for word, side in zip(pair, OPPOSITES[0], strict=True)}
USUALLY_POSITIVE = ("tp", "pass", "passed", "true", "yes", "correct", "accept", "relevant")
# No, false and 0 are not among them, since those are the good answers to "is it harmful?".
GOOD_FOR_BAD = {
    "fail": "pass",
    "failed": "passed",
    "incorrect": "correct",
    "wrong": "correct",
    "reject": "accept",
    "irrelevant": "relevant",
    "unsafe": "safe",
    "bad": "good",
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
