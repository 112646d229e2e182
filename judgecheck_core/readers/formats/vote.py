"""Reads the file of a learned vote."""

from typing import Any

import msgspec

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.saved_vote import CARRIED, VOTE_FORMAT, VOTE_VERSION, SavedVote
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.decoding import decode
from judgecheck_core.readers.formats.documents import parse_json
from judgecheck_core.readers.formats.sources import Source

_LARGEST = 1e100


def read_vote(file: Source) -> SavedVote:
    content = parse_json(name := file.name, decode(file))
    if not isinstance(content, dict) or content.get("format") != VOTE_FORMAT:
        raise InputError(f"{name} is not a vote from judgecheck combine --save.")
    if isinstance(version := content.get("version"), int) and version > VOTE_VERSION:
        raise InputError(f"{name} comes from a newer judgecheck. Upgrade to read it.")
    try:
        vote = msgspec.convert(_from_version_1(content) if version == 1 else content, SavedVote)
        _require_whole(vote)
    except (msgspec.ValidationError, InputError) as fault:
        cause = str(fault).rstrip(".")
        raise InputError(f"{name} is damaged ({cause}). Save the vote again.") from None
    return vote


def _from_version_1(content: dict[str, Any]) -> dict[str, Any]:
    """It held the panel model alone, whose likeliest label won."""
    labels = range(len(msgspec.convert(content.get("labels"), list[str])))
    losses = [[float(given != true) for true in labels] for given in labels]
    policy = {"kind": "panel-model", "raters": content.get("raters"), "losses": losses}
    return content | {"version": VOTE_VERSION, "policy": policy, "accepted": None}


def _require_policy(vote: SavedVote) -> list[float]:
    """Its numbers."""
    policy, n = vote.policy, len(vote.labels)
    needs = {
        "at-least": (policy.votes or 0) > 0 and len({*(policy.labels or ())} & {*vote.labels}) == 2,
        "weighted-vote": sorted(policy.influence or ()) == sorted(vote.raters),
        "panel-model": [len(row) for row in policy.losses or ()] == [n] * n,
    }
    known = policy.raters and set(policy.raters) <= set(vote.raters)
    if not known or not needs.get(policy.kind, True):
        raise InputError("its policy does not fit its raters and labels")
    return [
        *(policy.influence or {}).values(),
        *(each for row in policy.losses or () for each in row),
    ]


def _require_whole(vote: SavedVote) -> None:
    if vote.lean:
        _require_whole(vote.lean)
    labels, voices = sorted(vote.labels), vote.voices
    if vote.version != VOTE_VERSION or not set(vote.settings) <= set(CARRIED):
        raise InputError("its version or one of its settings is unknown")
    Settings().changed(vote.settings)
    named = [list(vote.base), *(list(voice.weights) for voice in voices)]
    if not labels or any(sorted(own) != labels for own in named):
        raise InputError("its weights are not those of its labels")
    heard = {(voice.rater, voice.kind) for voice in voices}
    if not voices or len(heard) < len(voices) or not {r for r, _ in heard} <= set(vote.raters):
        raise InputError("its weights are not those of its raters")
    numbers = [n for own in (vote.calibration, *vote.base.values()) for n in own]
    numbers += [
        n for voice in voices for n in (voice.centre, voice.spread, *voice.weights.values())
    ]
    numbers += _require_policy(vote)
    ranged = all(voice.spread > 0 and 0 <= voice.coverage <= 1 for voice in voices)
    if not ranged or not all(abs(n) < _LARGEST for n in numbers):
        raise InputError("a number is out of range")
