"""The verdict in a model's reply, whether it is stored in a file or comes from a live judge."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

_MOST_OBJECTS = 200
_VERDICT_KEYS = ("label", "verdict", "score", "rating", "grade", "judgment", "decision", "winner")
_LEAD_IN = re.compile(
    r"^\W*((your|my|the) )?((final|overall) )?"
    rf"({'|'.join(_VERDICT_KEYS)}|judgement|answer|result)( is\b:?|\W{{0,2}} ?[:=])",
    re.IGNORECASE,
)
# Markdown, quotes and MT-Bench's double brackets, on both sides of a verdict.
_WRAPPED = re.compile(r"""(\*{1,3}|_{1,2}|`+|["'])(.+?)\1\.?|\[\[([^][]+)\]\]\.?|#+ (.+)""")
_OUT_OF = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:/|out of) ?(\d+)\.?", re.IGNORECASE)


def json_objects(reply: str) -> Iterator[dict[str, Any]]:
    """Those at the top level of a reply, whatever prose or code fence surrounds them."""
    decoder, start = json.JSONDecoder(strict=False), reply.find("{")
    for _ in range(_MOST_OBJECTS):
        if start < 0:
            return
        try:
            content, end = decoder.raw_decode(reply, start)
            yield content
        except (ValueError, RecursionError):
            end = start + 1
        start = reply.find("{", end)


def verdicts_in(
    reply: str, keys: Sequence[str] = _VERDICT_KEYS
) -> list[tuple[Any, dict[str, Any]]]:
    """Each verdict that the reply states, with the JSON object that it stands in, if any.

    A verdict is a value in JSON, a line such as `Verdict: pass`, or else the whole reply. Nothing
    is guessed from prose.
    """
    reply = reply.rpartition("</think>")[2].strip()
    objects = [{k.lower(): v for k, v in each.items()} for each in json_objects(reply)]
    if not objects and reply.startswith("{'"):
        # A dict that pandas or print() wrote.
        with suppress(
            ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError
        ):
            objects = [{str(k).lower(): v for k, v in ast.literal_eval(reply).items()}]
    for key in keys:
        if stated := [(each[key], each) for each in objects if key in each]:
            return stated
    # Prometheus ends its feedback in this way.
    lines = reply.replace("[RESULT]", "\nResult:").splitlines()
    said = [line[lead.end() :] for line in lines if (lead := _LEAD_IN.match(line))]
    if len(lines) > 1 and not all(each.strip(" *") for each in said):
        # The verdict is on the line below its lead-in.
        said = [_LEAD_IN.sub("", reply)]
    return [(_unwrapped(each.strip(" \n.*") if said else each), {}) for each in said or [reply]]


def _unwrapped(said: str) -> str:
    while wrapped := _WRAPPED.fullmatch(said):
        said = (wrapped[2] or wrapped[3] or wrapped[4]).strip()
    return said


def out_of(said: str) -> tuple[str, int | None]:
    """`4/5` as the score and its scale's top. Anything else comes back as it is, with None."""
    parts = _OUT_OF.fullmatch(said)
    if parts and float(parts[1].replace(",", ".")) <= int(parts[2][:15]):
        return parts[1], int(parts[2][:15])
    return said, None
