"""Whether the judges changed, or the outputs."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from judgecheck_core.analysis.changes.blame import COVERAGE, JUDGE, OUTPUTS, UNCLEAR
from judgecheck_core.analysis.changes.results import Change, Comparison, Run, RunRater
from judgecheck_core.analysis.changes.verdicts import changed_listing
from judgecheck_core.analysis.contest import MEAN_SCORE
from judgecheck_core.model.results import Interval
from judgecheck_core.present.blocks import Block, Document
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.curves import over_runs
from judgecheck_core.present.formats import count, good_end, listed, span, table
from judgecheck_core.present.topics.receipt import NO_VERDICT_YET, doubt_blocks

METHOD = (
    "A run is held against the earlier runs that showed no change, allowing for the spread among "
    "them, as a whole and in each segment of its items. About 1 quiet run in 20 raises an alarm."
)
_PARTED = {"truth": "parted from the truth", "other-judges": "parted from the other judges"}
_MOST_COLUMNS = 8
_SEGMENTS = "Each segment"
_OF_EACH_JUDGE: dict[str, Callable[[RunRater], Interval | None]] = {
    "Each judge": lambda rater: rater.score,
    "Coverage": lambda rater: rater.coverage,
    "Accuracy": lambda rater: rater.accuracy,
}


def _blamed(change: Change) -> str:
    if change.cause == JUDGE:
        return change.rater or "the judges"
    return "the outputs" if change.cause == OUTPUTS else "unclear"


def _what(change: Change) -> tuple[str, str | None]:
    """What a change's evidence shows, and of which judge."""
    if change.cause != JUDGE:
        unclear = "something changed, and the cause is unclear"
        return "the outputs changed" if change.cause == OUTPUTS else unclear, None
    if change.figure == COVERAGE:
        fewer = (change.after or 0) < (change.before or 0)
        return f"gave {'fewer' if fewer else 'more'} verdicts", change.rater
    return _PARTED.get(change.evidence or "", "changed"), change.rater or ""


def _clause(changes: list[Change]) -> str:
    by_what: dict[str, list[str | None]] = {}
    for each in [each for each in changes if each.cause != UNCLEAR] or changes:
        what, judge = _what(each)
        by_what.setdefault(what, []).append(judge)
    clauses = []
    for what, judges in by_what.items():
        named = list(dict.fromkeys(filter(None, judges)))
        whose = f"the judge{'s' * (len(named) != 1)} {listed(named) if named else ''}".strip()
        clauses.append(what if None in judges else f"{whose} {what}")
    return ", and ".join(clauses)


def _hidden_fall(compared: Comparison) -> Change | None:
    """The change for the worse in a segment, which the total may hide."""
    for each in compared.runs[-1].changes:
        part = (compared.criteria or {}).get(each.criterion or "", compared)
        if each.field and ((each.after or 0) < (each.before or 0)) == (part.better != "low"):
            return each
    return None


def change_headline(compared: Comparison) -> str:
    """Each cause has its own date, the latest first."""
    *earlier, last = compared.runs
    if not last.changes:
        before = earlier[0].name if len(earlier) == 1 else "the earlier runs"
        return f"No change shows in {last.name}, held against {before}."
    said = [
        f"{'Since' if since else 'In'} {since or last.name}, {_clause(own)}."
        for since in (None, *(run.name for run in earlier[::-1]))
        if (own := [each for each in last.changes if each.since == since])
    ][:2]
    if fall := _hidden_fall(compared):
        said.insert(1, f"Results are worse where {fall.field} is {fall.value}.")
    return " ".join(said) + " That was accepted as the new normal." * bool(last.accepted)


def change_sentence(change: Change) -> str:
    still = f" It has been so since {change.since}." if change.since else ""
    return (f"{change.criterion}: " if change.criterion else "") + change.message + still


def change_points(compared: Comparison) -> list[str]:
    first, *middle, last = compared.runs
    points = [
        change_sentence(each) for each in sorted(last.changes, key=lambda each: bool(each.since))
    ]
    points += last.allowed_for or ()
    lasting = {each.since for each in last.changes}
    if others := [
        run.name
        for run in middle
        if run.name not in lasting
        and not all(each.since for each in run.changes)
        and not run.accepted
    ]:
        points.append(f"There were also changes in {listed(others[::-1])}.")
    share = compared.measure != MEAN_SCORE
    if (
        not last.changes
        and middle
        and last.score
        and (was := middle[-1]).score
        and any(each.cause == UNCLEAR and each.figure == compared.measure for each in was.changes)
    ):
        points.append(
            f"Its {compared.measure} is back at {span(last.score, share)}, from "
            f"{span(was.score, share)} in {was.name}. Either that run's change was undone, or a "
            "second change hides it."
        )
    elif not last.changes and min(first.items, last.items) < 2:
        points.append("With a single item in a run, no change can show.")
    elif (
        not (last.changes or last.allowed_for or any(run.accepted for run in middle))
        and last.score
        and first.score
    ):
        points.append(
            f"Its {compared.measure} is {span(last.score, share)}, where that of "
            f"{first.name} is {span(first.score, share)}. A smaller change would not show."
        )
    for name, part in (compared.criteria or {"": compared}).items():
        if part.better and (part.better == "low" or part.measure == MEAN_SCORE):
            points.append(f"{name}: " * bool(name) + good_end(part.better))
    return points


def change_block(compared: Comparison) -> Block:
    if compared.doubts:
        return Block("Changes", NO_VERDICT_YET, tone="unknown")
    chart = partial(
        run_chart, compared, "Each judge" if _a_judge_changed(compared) else "The panel"
    )
    return Block(
        "Changes",
        change_headline(compared),
        tuple(change_points(compared)),
        chart=chart,
        tone="bad" if compared.changed else "good",
    )


def _a_judge_changed(compared: Comparison) -> bool:
    return any(each.rater for run in compared.runs for each in run.changes)


def chart_names(compared: Comparison) -> list[str]:
    names = ["The panel", _SEGMENTS, *_OF_EACH_JUDGE, "Agreement"]
    names = [name for name in names if _lines(compared, name)]
    return (
        sorted(names, key=lambda name: name != "Each judge")
        if _a_judge_changed(compared)
        else names
    )


def _lines(compared: Comparison, name: str) -> dict[str, dict[str, Interval]]:
    lines: dict[str, dict[str, Interval]] = {}
    for run in compared.runs:
        if name in _OF_EACH_JUDGE:
            figures = {
                judge: _OF_EACH_JUDGE[name](own) for judge, own in (run.raters or {}).items()
            }
        elif name == _SEGMENTS:
            figures = dict(run.segments or {})
        elif name == "Agreement":
            figures = {"Agreement": run.agreement}
        else:
            figures = {"By the judges": run.score, "By the truth": run.true_score}
        for line, each in figures.items():
            if each and each.point is not None:
                lines.setdefault(line, {})[run.name] = each
    return lines


def run_chart(compared: Comparison, name: str) -> Chart | None:
    if not (lines := _lines(compared, name)):
        return None
    marks = {
        run.name: ", ".join(dict.fromkeys(blamed))
        for run in compared.runs
        if (blamed := [_blamed(each) for each in run.changes if not each.since])
    }
    suspects = [each.rater for run in compared.runs[::-1] for each in run.changes if each.rater]
    followed = name in ("The panel", "Each judge", _SEGMENTS)
    title = str(compared.measure).capitalize() if followed else name
    share = compared.measure != MEAN_SCORE if followed else name != "Agreement"
    return over_runs(lines, [run.name for run in compared.runs], marks, title, share, suspects)


def run_table(compared: Comparison) -> pd.DataFrame:
    measure, share = str(compared.measure).capitalize(), compared.measure != MEAN_SCORE

    def row(run: Run) -> dict[str, object]:
        blamed = ", ".join(
            dict.fromkeys(_blamed(each) + " (still)" * bool(each.since) for each in run.changes)
        )
        return {
            "Run": run.name,
            "What changed": blamed + " (accepted)" * bool(run.accepted)
            or ("nothing" if run is not compared.runs[0] else "(the first)"),
            "Items": run.items,
            measure: run.score and run.score.point,
            "95% interval": span(run.score, share),
            "By the truth": run.true_score and run.true_score.point,
            "Agreement": run.agreement and run.agreement.point,
            "Changed verdicts": f"{run.changed_items:,} of {run.shared_items:,}"
            if run.shared_items
            else "",
        }

    return table([row(run) for run in compared.runs], [measure, "By the truth"] if share else [])


def _judge_table(
    compared: Comparison, lines: dict[str, dict[str, Interval]], shares: bool
) -> pd.DataFrame:
    """A column for each judge or, where they are many, for the first run and the latest."""
    runs = [run.name for run in compared.runs]
    cells = {(judge, run): each.point for judge, own in lines.items() for run, each in own.items()}
    corner, rows, columns = "Run", runs, list(lines)
    if len(lines) > _MOST_COLUMNS:
        corner, rows, columns = "Judge", columns, [runs[0], *runs[1:][1 - _MOST_COLUMNS :]]
        cells = {(run, judge): point for (judge, run), point in cells.items()}
    # The space keeps a judge named Run from the first column.
    return table(
        [{corner: row} | {f"{each} ": cells.get((each, row)) for each in columns} for row in rows],
        [f"{each} " for each in columns] * shares,
    )


def _evidence(compared: Comparison, of: str) -> Iterator[Block]:
    points = [
        f"{run.name}: " + each.message
        for run in compared.runs
        for each in run.changes
        if not each.since
    ]
    yield Block(
        f"{of}Runs",
        "",
        tuple(points),
        {"": run_table(compared)},
        partial(run_chart, compared, "The panel"),
    )
    for name in chart_names(compared):
        if name != "The panel":
            lines = _lines(compared, name)
            shares = name not in ("Each judge", _SEGMENTS) or compared.measure != MEAN_SCORE
            frames = {"": _judge_table(compared, lines, shares)} if name != "Agreement" else {}
            spread = {each.point for own in lines.values() for each in own.values()}
            if name != "Coverage" or len(spread) > 1:
                lead = "Krippendorff's alpha, as in the table of runs." * (name == "Agreement")
                yield Block(f"{of}{name}", lead, (), frames, partial(run_chart, compared, name))
    if (series := compared.series) and compared.runs[-1].changed_items:
        listing = changed_listing(series, *series.runs[-2:])
        lead = (
            f"{count(listing.total, 'item')} got another verdict in {series.runs[-1].name} "
            f"than in {series.runs[-2].name}."
        )
        yield Block(
            f"{of}Changed verdicts",
            lead,
            tables={"": listing.rows.head(20).drop(columns="Text", errors="ignore")},
        )


def comparison_outline(compared: Comparison) -> Document:
    opening = [
        *doubt_blocks(compared.doubts),
        change_block(compared),
        *([Block("Notes", points=compared.notes)] * bool(compared.notes)),
    ]
    parts = {f"{name}: ": part for name, part in (compared.criteria or {}).items()} or {
        "": compared
    }
    evidence = [block for of, part in parts.items() for block in _evidence(part, of)]
    name = f"{compared.runs[0].name} to {compared.runs[-1].name}"
    return Document(
        name,
        "Did the judges change, or the outputs?",
        opening,
        [*evidence, Block("Method", METHOD)],
    )
