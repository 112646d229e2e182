"""Raters who are counted as judges, though by their names they may be people."""

import re
from collections.abc import Mapping

from judgecheck_core.readers.layouts.headers import header_of
from judgecheck_core.readers.names import (
    MODEL_LIKE,
    OCCUPATION,
    SAMPLE_BELOW,
    axis_named,
    names_a_judge,
    spaced,
)

# Such as Lena, or Screener 2.
_OF_A_PERSON = re.compile(r"[A-Z][^\W\d_A-Z]+|[A-Za-z]{3,}[eo]r[ _]?[\dA-Z]")
_PREDICTS = re.compile(r"\b(model|pred\w*|eval|machine)\b")
_PROGRAM = re.compile(
    r"\b(base|regex|rule|random|keyword|heuristic|exact|string|bleu|rouge|bert|nli|verifier"
    r"|detector|(bot|api)\b)"
)


def likely_people(judges: Mapping[str, float], truth_known: bool) -> list[str]:
    """Beside GPT-4o, a name such as Lena or Doctor 1 is seldom a model's. `judges` has each one's
    coverage, since one who rates only a sample is seldom a model either.

    A rater is called just judge or AI to tell it from people, who may then have any name. The same
    goes for one model and one other column, where no truth is known.
    """
    machines = [n for n in judges if names_a_judge(n) or _PREDICTS.search(spaced(n))]
    models = any(map(MODEL_LIKE.search, machines))
    contrasted = not truth_known and (not models or len(judges) == 2)

    def likely(name: str) -> bool:
        stem = header_of(name).stem or name
        if name in machines or _PROGRAM.search(spaced(name)):
            return False
        # A digit tells of a version or a size, unless it numbers the raters.
        sampled = 0 < judges[name] < SAMPLE_BELOW * max(judges[each] for each in machines)
        if sampled and not truth_known and not re.search(r"\d", name.rstrip("0123456789")):
            return True
        if axis_named(stem):
            return False
        unnumbered = contrasted and not re.search(r"\d", name)
        personal = models and _OF_A_PERSON.fullmatch(stem)
        return bool(unnumbered or personal or OCCUPATION.search(spaced(name)))

    return [*filter(likely, judges)] if machines else []
