"""A learned vote as the content of its file, and back."""

from dataclasses import replace

import numpy as np

from judgecheck_core.analysis.learned_vote import LearnedVote, learned_vote
from judgecheck_core.analysis.policies import gold
from judgecheck_core.analysis.sections.acceptance import acceptance
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.arrays import MISSING
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.results import available, needed
from judgecheck_core.model.saved_vote import (
    CARRIED,
    VOTE_FORMAT,
    VOTE_VERSION,
    SavedPolicy,
    SavedVoice,
    SavedVote,
)
from judgecheck_core.stats.panel_model import VOTE, Evidence, PanelModel, Voice
from judgecheck_core.stats.policies import AtLeast, LeastExpectedLoss, Median, Policy, WeightedVote


def saved_vote(analysis: Analysis, lean: bool = False) -> SavedVote:
    vote, panel = needed(learned_vote(analysis, lean)), analysis.view.voters
    known, model, labels = gold(analysis, vote.raters), vote.model, panel.labels
    accepted = available(acceptance(analysis, lean))
    base, weights = np.hsplit(model.coefficients, [-len(model.standards)])
    voices = tuple(
        SavedVoice(
            voice.rater,
            voice.kind,
            float(voice.given.mean()),
            float(standard[0]),
            float(standard[1]),
            dict(zip(labels, own.tolist(), strict=True)),
        )
        for voice, standard, own in zip(
            known.evidence.voices, model.standards, weights.T, strict=True
        )
    )
    return SavedVote(
        VOTE_FORMAT,
        VOTE_VERSION,
        len(known.truth),
        panel.criterion or analysis.settings.criterion,
        {name: value for name, value in analysis.settings.chosen().items() if name in CARRIED},
        labels,
        vote.raters,
        panel.crowd,
        vote.calibration,
        dict(zip(labels, base.tolist(), strict=True)),
        voices,
        _saved_policy(vote, labels),
        accepted.suggested.probability if accepted and accepted.suggested else None,
        None if vote.voters == vote.raters else saved_vote(analysis, lean=True),
    )


def _saved_policy(vote: LearnedVote, labels: tuple[str, ...]) -> SavedPolicy:
    match policy := vote.policy:
        case AtLeast():
            return SavedPolicy(
                "at-least", vote.voters, policy.votes, (labels[policy.label], labels[policy.other])
            )
        case WeightedVote():
            influence = dict(zip(vote.raters, policy.influence.tolist(), strict=True))
            return SavedPolicy("weighted-vote", vote.voters, influence=influence)
        case LeastExpectedLoss():
            return SavedPolicy("panel-model", vote.voters, losses=policy.losses.tolist())
    assert policy.kind != "dawid-skene"
    return SavedPolicy(policy.kind, vote.voters)


def _policy(vote: SavedVote, model: PanelModel, raters: tuple[str, ...]) -> Policy:
    saved = vote.policy
    if saved.kind == "at-least" and saved.votes and saved.labels:
        return AtLeast(
            vote.labels.index(saved.labels[0]), vote.labels.index(saved.labels[1]), saved.votes
        )
    if saved.kind == "weighted-vote" and saved.influence:
        newcomers = float(np.median([*saved.influence.values()]))
        return WeightedVote(np.array([saved.influence.get(name, newcomers) for name in raters]))
    if saved.kind == "panel-model" and saved.losses:
        return LeastExpectedLoss(model, np.array(saved.losses))
    return Median() if saved.kind == "median" else Policy()


def _model(vote: SavedVote) -> PanelModel:
    rows = [[*vote.base[label], *(v.weights[label] for v in vote.voices)] for label in vote.labels]
    model = PanelModel(np.array([(v.centre, v.spread) for v in vote.voices]), np.empty(0))
    silent = Voice("", VOTE, np.full(1, MISSING))
    try:
        model = replace(model, coefficients=np.array(rows))
        model.probabilities(
            Evidence(np.ones((1, len(rows))), (silent,) * len(vote.voices), np.empty((1, 0), int))
        )
    except ValueError:
        raise InputError(
            "The vote's file is damaged (its base is of the wrong size). Save the vote again."
        ) from None
    return model


def restored(vote: SavedVote, raters: tuple[str, ...]) -> LearnedVote:
    """For a run with these raters."""
    model = _model(vote)
    unheard = set(vote.raters) - set(vote.policy.raters)
    voters = tuple(name for name in raters if name not in unheard)
    return LearnedVote(_policy(vote, model, voters), voters, raters, model, vote.calibration)
