"""Which labels say that an item is good, and which that it is not."""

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
