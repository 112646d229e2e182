"""How much a vote rests on each rater."""

from dataclasses import replace

import numpy as np

from judgecheck_core.model.arrays import MISSING, Floats, Ints, ratio
from judgecheck_core.stats.panel_model import SWAPPED, VOTE, Evidence, PanelModel, Voice

# Of the items outside the commonest label, since anyone matches a vote that hardly varies.
_MOST_DEPARTURES = 0.05


def sole_voice(grid: Ints, codes: Ints) -> tuple[int, int] | None:
    """The rater whose labels the vote all but repeats, and on how many items it does."""
    voted = codes >= 0
    same = (grid[voted] == codes[voted, None]).sum(axis=0)
    varied = voted.sum() - np.bincount(codes[voted]).max(initial=0)
    if not varied or voted.sum() - same.max() > _MOST_DEPARTURES * varied:
        return None
    return int(same.argmax()), int(same.max())


def shares_of_vote(model: PanelModel, evidence: Evidence, raters: tuple[str, ...]) -> Floats:
    """How far the probabilities move when each rater falls silent, as shares of all such moves."""
    whole, labels = model.probabilities(evidence), np.arange(evidence.shares.shape[1])
    moves = np.zeros(len(raters))
    cast = [v for v in evidence.voices if v.kind in (VOTE, SWAPPED)]

    def counted(voices: list[Voice]) -> Floats:
        votes = (v.codes[:, None] == labels for v in voices if v.codes is not None)
        return sum(votes, np.zeros_like(whole))

    counts = counted(cast)
    for place, rater in enumerate(raters):
        rest = counts - counted([voice for voice in cast if voice.rater == rater])
        shares = np.nan_to_num(ratio(rest, rest.sum(axis=1, keepdims=True)), nan=1 / len(labels))
        voices = tuple(silenced(v) if v.rater == rater else v for v in evidence.voices)
        moves[place] = np.abs(
            model.probabilities(Evidence(shares, voices, evidence.grid)) - whole
        ).sum()
    return moves / moves.sum() if moves.any() else np.full(len(raters), 1 / len(raters))


def silenced(voice: Voice) -> Voice:
    return replace(
        voice,
        codes=None if voice.codes is None else np.full_like(voice.codes, MISSING),
        amounts=None if voice.amounts is None else np.full_like(voice.amounts, np.nan),
    )
