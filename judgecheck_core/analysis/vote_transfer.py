"""Takes a learned vote from one run to another, and checks that it still fits."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from judgecheck_core.analysis.evidence import MOST_WEIGHED_RATERS, evidence_of
from judgecheck_core.analysis.learned_vote import Labelled
from judgecheck_core.analysis.sections.acceptance import DEPENDABLE
from judgecheck_core.analysis.state import Analysis, analyse
from judgecheck_core.analysis.vote_saving import restored
from judgecheck_core.model.arrays import MISSING, translate
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.saved_vote import CARRIED, SavedVoice, SavedVote
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.log import some
from judgecheck_core.readers.spelling import label_key
from judgecheck_core.stats.panel_model import CONFIDENCE, SCORE, SWAPPED, VOTE, Evidence, Voice

# A voice that the model heard this often cannot be done without.
_RELIED_ON = 0.5
_COVERAGE_SLACK = 0.2
# In spreads, which are two standard deviations.
_FAR_OFF, _FEWEST_AMOUNTS = 1.0, 10
_KINDS = {VOTE: "verdicts", SWAPPED: "second order", CONFIDENCE: "confidences", SCORE: "scores"}
_AGAIN = "or learn the vote again."


def label_run(
    vote: SavedVote, read: Callable[[dict[str, Any]], Panel], asked: dict[str, Any]
) -> tuple[Labelled, list[str], list[Finding]]:
    """The labels, the items that need a person, and how the run differs from the vote's own.

    `read` gives the run under some options.
    """
    options = _options_for(vote, asked)
    panel = read(options)
    if panel.criteria and vote.criterion in panel.criteria:
        panel = read(options | {"criterion": vote.criterion})
    analysis = analyse(panel)
    answered = {name for name, share in analysis.view.answered.items() if share}
    lean = vote.lean if vote.lean and not answered >= set(vote.raters) else None
    result, notes = _applied(lean or vote, analysis, set(vote.raters))
    return result, result.below((lean or vote).accepted or DEPENDABLE), notes


def _options_for(vote: SavedVote, asked: dict[str, Any]) -> dict[str, Any]:
    """The options under which a run's answers mean what they meant when the vote was learned."""
    then = Settings(scale="nominal").changed(vote.settings)
    now = then.changed({name: asked[name] for name in CARRIED if name in asked})
    merged = then.map | now.map
    meant = {label_key(old): label_key(new) for old, new in then.map.items()}
    remapped = any(meant.get(label_key(a), label_key(b)) != label_key(b) for a, b in merged.items())
    fixed = (name for name in CARRIED if name not in ("labels", "map", "duplicates"))
    differing = [flag(name) for name in fixed if getattr(now, name) != getattr(then, name)]
    if then.ordered and then.threshold is not None and then.labels and then.labels != now.labels:
        differing.append(flag("labels"))
    if differing := differing + [flag("map")] * remapped:
        raise InputError(
            f"The vote carries its own settings, and {', '.join(differing)} would change what the "
            f"judges' answers mean. Leave that out, {_AGAIN}"
        )
    # Once declared, a label is read as one even where it is rare, or looks like a failed call.
    scored = any(voice.kind == SCORE for voice in vote.voices)
    labels = now.labels or (() if scored else vote.labels)
    return (
        asked | {name: getattr(now, name) for name in CARRIED} | {"map": merged, "labels": labels}
    )


def _applied(
    vote: SavedVote, analysis: Analysis, familiar: set[str]
) -> tuple[Labelled, list[Finding]]:
    """The run's labels, and notes on what differs. What would make them wrong is refused."""
    view = analysis.view
    criterion = view.everyone.criterion or analysis.settings.criterion
    if criterion and vote.criterion and criterion.casefold() != vote.criterion.casefold():
        raise InputError(f"The vote was learned on {vote.criterion}, and this is {criterion}.")
    scores = view.decided(view.everyone)
    votes = view.as_votes(scores)
    if votes is None:
        raise InputError("The vote was learned on labels, and this run holds continuous scores.")
    scored = None if votes is scores and not votes.scored else view.written
    known = set(vote.raters)
    new = [name for name in votes.rater_names if name not in familiar]
    kept = tuple(
        n for n in votes.rater_names if n in known or (vote.crowd and n not in view.people)
    )
    panel, strange = _in_labels_of(vote, votes.with_raters(kept))
    weighed = {voice.rater for voice in vote.voices}
    said = evidence_of(panel.with_raters(tuple(n for n in kept if n in weighed)), scored)
    heard = {(voice.rater, voice.kind): voice for voice in said.voices if voice.given.any()}
    _require_match(vote, heard, strange, new)

    # A second order that the model never saw must stay out of the shares.
    twice = {voice.rater for voice in vote.voices if voice.kind == SWAPPED}
    once = [place for place, name in enumerate(kept) if name in weighed - twice]
    unseen = panel.details["swapped"] & panel.details["rater"].isin(once)
    shares = evidence_of(replace(panel, details=panel.details[~unseen])).shares
    silent = Voice("", VOTE, np.full(len(shares), MISSING))
    voices = tuple(heard.get((each.rater, each.kind), silent) for each in vote.voices)
    result = restored(vote, kept).labels(panel, Evidence(shares, voices, panel.grid))
    return result, [Finding("vote-differs", each) for each in _notes(vote, heard, new)]


def _in_labels_of(vote: SavedVote, panel: Panel) -> tuple[Panel, list[str]]:
    """The panel in the vote's own codes, and a sentence for each label that has none."""
    keys = {label_key(label): place for place, label in enumerate(vote.labels)}
    exact = {label: place for place, label in enumerate(vote.labels)}
    table = [exact.get(label, keys.get(label_key(label), MISSING)) for label in panel.labels]
    given = panel.details["label"].to_numpy()
    unknown = [
        label
        for code, label in enumerate(panel.labels)
        if table[code] < 0 and ((panel.grid == code).any() or (given == code).any())
    ]
    faults = [f"{n.file}: {n.text}" for n in panel.receipt.notes if n.code == "unknown-label"]
    faults += [f"Not in the vote: {some(unknown)}."] if unknown else []
    details = panel.details.assign(label=translate(given, table))
    recoded = replace(
        panel,
        labels=vote.labels,
        grid=translate(panel.grid, table),
        details=details[details["label"] >= 0],
        truth=None,
    )
    return recoded, faults


def _require_match(
    vote: SavedVote, heard: dict[tuple[str, str], Voice], strange: list[str], new: list[str]
) -> None:
    faults = []
    if strange:
        faults.append(
            f"{' '.join(strange)} The vote knows {some(vote.labels, 50)}. Use --map FROM=TO, or "
            "--map FROM= for no verdict."
        )
    lost = [v for v in vote.voices if v.coverage >= _RELIED_ON and (v.rater, v.kind) not in heard]
    if lost:
        others = f" New in this run: {some(new, MOST_WEIGHED_RATERS)}." if new else ""
        faults.append(f"It needs, and this run lacks, {_named(lost)}.{others} Add them, {_AGAIN}")
    if faults:
        raise InputError("The vote does not fit this run. " + " ".join(faults))


def _notes(vote: SavedVote, heard: dict[tuple[str, str], Voice], new: list[str]) -> list[str]:
    notes = []
    if new:
        fate = "have no weight of their own" if vote.crowd else "are left out"
        notes.append(f"Raters that are not in the vote {fate}: {some(new, MOST_WEIGHED_RATERS)}.")
    saved = {(voice.rater, voice.kind): voice for voice in vote.voices}
    if extra := [voice for key, voice in heard.items() if key not in saved]:
        notes.append(f"Not used, since the vote was learned without them: {_named(extra)}.")
    if absent := [voice for key, voice in saved.items() if key not in heard and voice.coverage]:
        notes.append(f"This run lacks {_named(absent)}, which few items had before.")
    thin = set()
    for key in [key for key in saved if key in heard]:
        then, now = saved[key], heard[key]
        given = now.given
        if given.mean() < then.coverage - _COVERAGE_SLACK and then.rater not in thin:
            thin.add(then.rater)
            notes.append(
                f"Only {given.mean():.0%} of the items have {_named([then])}, against "
                f"{then.coverage:.0%} of those that it learned from. Expect more errors on "
                "the others."
            )
        if now.amounts is not None and then.coverage and given.sum() >= _FEWEST_AMOUNTS:
            centre = float(now.amounts[given].mean())
            if abs(centre - then.centre) > _FAR_OFF * then.spread:
                notes.append(
                    f"On average {_named([then])} are {centre:.3g}, against {then.centre:.3g} "
                    "before. If their scale changed, these labels are wrong."
                )
    return notes


def _named(voices: list[SavedVoice] | list[Voice]) -> str:
    """Where a rater's verdicts are meant, the rest of what it says goes without saying."""
    whole = {voice.rater for voice in voices if voice.kind == VOTE}
    return ", ".join(
        f"the {_KINDS.get(voice.kind, voice.kind)} of {voice.rater}"
        for voice in voices
        if voice.kind == VOTE or voice.rater not in whole
    )
