"""A comparison of runs, over all their criteria."""

from collections.abc import Mapping
from dataclasses import replace

from judgecheck_core.analysis.changes.blame import COVERAGE, UNCLEAR
from judgecheck_core.analysis.changes.following import follow, matching_note
from judgecheck_core.analysis.changes.results import Change, Comparison, Run
from judgecheck_core.analysis.overall import every_part, overall
from judgecheck_core.analysis.state import Analysis
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import Severity
from judgecheck_core.model.messages import flag
from judgecheck_core.model.ratings import OVERALL
from judgecheck_core.model.settings import Settings
from judgecheck_core.model.steps import counted
from judgecheck_core.readers.log import some


def compare(
    runs: Mapping[str, Analysis], settings: Settings, scores: Mapping[str, Analysis] | None = None
) -> Comparison:
    """`scores` are the same runs, read by a score that stands beside their verdicts."""
    doubts = (each for run in runs.values() for each in run.panel.receipt.doubts)
    blocking = {each.id: each for each in doubts if each.severity is Severity.BLOCKING}
    return replace(_compared(runs, settings, scores), doubts=tuple(blocking.values()))


def _compared(
    runs: Mapping[str, Analysis], settings: Settings, scores: Mapping[str, Analysis] | None
) -> Comparison:
    if unknown := [name for name in settings.accept_change if name not in runs]:
        raise InputError(
            f"{flag('accept_change')}: no run is named {unknown[0]!r}. The runs: {some(runs, 30)}."
        )
    if len(runs) < 2:
        raise InputError(
            f"A comparison needs two or more runs, and there is only {', '.join(runs) or 'none'}."
        )
    names = _common_names(runs, settings.rename)
    found = [
        each.within(f"{name}: a doubt about {each.file}" if each.file else name)
        for name, run in runs.items()
        for each in run.panel.receipt.doubts
    ]
    found += [
        each.within(f"{name}: {each.count:,} rows of {each.file} were left out")
        for name, run in runs.items()
        for each in run.panel.receipt.notes
        if each.code in ("malformed", "unknown-label")
    ]
    if not any(run.criteria or overall(run) for run in runs.values()):
        whole = follow(runs, names, settings, 1 + bool(scores))
        if scores:
            whole = _with(
                whole, follow(scores, _common_names(scores, settings.rename), settings, 2)
            )
        return replace(whole, findings=(*found, *whole.findings))
    parts = {
        name: {
            own or run.panel.criterion or "lines" * run.panel.checklist: part
            for own, part in every_part(run).items()
        }
        for name, run in runs.items()
    }
    criteria = list(dict.fromkeys(each for own in parts.values() for each in own))
    compared = {}
    for criterion in counted(criteria, "Criterion"):
        having = {name: own[criterion] for name, own in parts.items() if criterion in own}
        if criterion == OVERALL and all(overall(runs[name]) for name in having):
            # It is another figure where it sums up other criteria.
            latest = [*parts.values()][-1].keys()
            having = {name: part for name, part in having.items() if parts[name].keys() == latest}
        if absent := [name for name in runs if criterion not in parts[name]]:
            found.append(
                matching_note(
                    f"The criterion {criterion or 'without a name'} is not in {', '.join(absent)}."
                )
            )
        if len(having) > 1:
            compared[criterion] = follow(having, names, settings, len(criteria))
            found += [each.within(criterion) for each in compared[criterion].findings]
    if not any(list(runs)[-1] == each.runs[-1].name for each in compared.values()):
        raise InputError("The last run has no criterion in common with the others.")
    every = tuple(
        Run(
            name,
            len(run.panel.items),
            (
                *(
                    replace(change, criterion=criterion)
                    for criterion, part in compared.items()
                    for own in part.runs
                    if own.name == name
                    for change in own.changes
                ),
                *(
                    Change(
                        UNCLEAR,
                        None,
                        COVERAGE,
                        1,
                        0,
                        f"It is in {before}, and not in this run.",
                        criterion=gone,
                        evidence=None,
                    )
                    for gone in parts[before]
                    if gone not in (*parts[name], OVERALL)
                ),
            ),
            accepted=name in settings.accept_change or None,
            allowed_for=tuple(
                dict.fromkeys(
                    said
                    for part in compared.values()
                    for own in part.runs
                    if own.name == name
                    for said in own.allowed_for or ()
                )
            )
            or None,
        )
        for before, (name, run) in zip([next(iter(runs)), *runs], runs.items(), strict=False)
    )
    return Comparison(
        bool(every[-1].changes and not every[-1].accepted), every, tuple(found), criteria=compared
    )


def _with(verdicts: Comparison, scores: Comparison) -> Comparison:
    """With the moves of the mean score, where the verdicts do not show the same cause."""

    def joined(run: Run, other: Run) -> Run:
        shown = {(each.cause, each.rater, each.value) for each in run.changes}
        more = (e for e in other.changes if (e.cause, e.rater, e.value) not in shown)
        return replace(
            run, changes=(*run.changes, *(e for e in more if e.figure == scores.measure))
        )

    runs = tuple(map(joined, verdicts.runs, scores.runs))
    return replace(verdicts, runs=runs, changed=bool(runs[-1].changes and not runs[-1].accepted))


def _common_names(runs: Mapping[str, Analysis], rename: Mapping[str, str]) -> dict[str, str]:
    """Names that differ only in case are one judge."""
    every = [name for run in runs.values() for name in run.panel.rater_names]
    spellings = {name.casefold(): name for name in reversed(every)}
    if unknown := [name for name in rename if name.casefold() not in spellings]:
        raise InputError(
            flag("rename") + f": no run has a rater {unknown[0]!r}. The raters: "
            f"{', '.join(sorted(set(every))[:30])}."
        )
    renamed = {old.casefold(): spellings.get(new.casefold(), new) for old, new in rename.items()}
    for _ in renamed:
        renamed = {old: renamed.get(new.casefold(), new) for old, new in renamed.items()}
    names = {name: renamed.get(name.casefold(), spellings[name.casefold()]) for name in every}
    for title, run in runs.items():
        own = [names[name] for name in run.panel.rater_names]
        if twice := [name for name in own if own.count(name) > 1]:
            raise InputError(
                flag("rename") + f" would give run {title} two raters named {twice[0]!r}."
            )
    return names
