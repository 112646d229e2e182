"""A column's name, taken apart: whose column it is, and what it holds of theirs."""

import re
from dataclasses import dataclass
from functools import lru_cache

from judgecheck_core.readers.formats.tables import BETWEEN_HEADERS
from judgecheck_core.readers.names import NAMES, plain, spaced

# What a column of labels may be called, the likeliest to be the rater's last word first.
OF_LABELS = ("verdict", "score", "", "reply")
_ASPECTS = {
    **dict.fromkeys((*NAMES["label"], "pass", "passed", "passfail", "pred", "winner"), "verdict"),
    **dict.fromkeys(("pick", "preference", "prefers"), "verdict"),
    **dict.fromkeys(("score", "rating", "value"), "score"),
    **dict.fromkeys(("response", "answer", "output", "reply"), "reply"),
    **dict.fromkeys(("success", "succeeded", "ok", "valid", "parsed", "errortype"), "status"),
    **dict.fromkeys(("failed", "errored", "timedout"), "error"),
    **{
        word: role
        for role in ("confidence", "reasoning", "status", "error")
        for word in NAMES[role]
    },
}
_MAY_LEAD = ("label", "verdict", "score", "rating", "grade", "confidence", *NAMES["reasoning"])
# The steps of a path in JSON that only hold other things.
_CONTAINER = re.compile(
    r"-?\d+|(model)?outputs?|feedback|metrics|scores|ratings|results?|eval(uations?)?|judges"
    r"|response|body|choices|candidates|message|content|parts|text",
    re.IGNORECASE,
)
_STEP = re.compile(r"(?<=[^\s.])\.(?=[^\s.])(?!(?<=\d\.)\d)")
_SCALE = re.compile(r"\s*[(\[](\d+ ?(-|–|to) ?\d+|\w+/\w+|optional)[)\]]")
_CUT = re.compile(r"[\s_\-:/|()\[\]–]+|\.(?!\d)|(?<=[a-z\d])(?=[A-Z][a-z])")


@dataclass(frozen=True)
class Header:
    """`gpt4_reason` has the stem gpt4, and the aspect reasoning. Either may be empty."""

    stem: str
    aspect: str


def cuts(name: str) -> list[tuple[str, str]]:
    """Each way to part a name in two. A name from two header rows parts where they meet."""
    if BETWEEN_HEADERS in name:
        marks = re.finditer(re.escape(BETWEEN_HEADERS), name)
    else:
        marks = _CUT.finditer(name)
    halves = ((_trimmed(name[: mark.start()]), _trimmed(name[mark.end() :])) for mark in marks)
    return [(left, right) for left, right in halves if left and right]


def _trimmed(part: str) -> str:
    lone_bracket = sum(map(part.count, "([")) != sum(map(part.count, ")]"))
    return part.strip(" ()[]") if lone_bracket else part


@lru_cache(maxsize=4096)
def header_of(name: str) -> Header:
    steps = _STEP.split(_SCALE.sub("", name))
    if steps[1:] and steps[-1] in ("content", "text"):
        steps[-1] = "reply"
    whole = ".".join([*(each for each in steps[:-1] if not _CONTAINER.fullmatch(each)), steps[-1]])
    leading = [(right, left) for left, right in cuts(whole) if plain(left) in _MAY_LEAD]
    found = ((s, _ASPECTS.get(plain(word))) for s, word in [("", whole), *cuts(whole), *leading])
    stem, aspect = next(((s, each) for s, each in found if each), (whole, ""))
    *parents, own = _STEP.split(stem)
    # Azure's relevance.gpt_relevance says no more than relevance does.
    repeats = parents and set(spaced(own).split()[-1:]) & set(spaced(parents[-1]).split())
    return Header(".".join(parents) if repeats else stem, aspect)
