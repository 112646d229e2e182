"""Reads the file of a learned vote."""

from pathlib import Path

import msgspec

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.saved_vote import CARRIED, VOTE_FORMAT, VOTE_VERSION, SavedVote
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.decoding import decode
from judgecheck_core.readers.formats.documents import parse_json
from judgecheck_core.readers.formats.sources import read_file

_LARGEST = 1e100


def read_vote(path: Path) -> SavedVote:
    content = parse_json(path.name, decode(read_file(path)))
    if not isinstance(content, dict) or content.get("format") != VOTE_FORMAT:
        raise InputError(f"{path.name} is not a vote from judgecheck combine --save.")
    if isinstance(version := content.get("version"), int) and version > VOTE_VERSION:
        raise InputError(f"{path.name} comes from a newer judgecheck. Upgrade to read it.")
    try:
        vote = msgspec.convert(content, SavedVote)
        _require_whole(vote)
    except (msgspec.ValidationError, InputError) as fault:
        cause = str(fault).rstrip(".")
        raise InputError(f"{path.name} is damaged ({cause}). Save the vote again.") from None
    return vote


def _require_whole(vote: SavedVote) -> None:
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
    ranged = all(voice.spread > 0 and 0 <= voice.coverage <= 1 for voice in voices)
    if not ranged or not all(abs(n) < _LARGEST for n in numbers):
        raise InputError("a number is out of range")
