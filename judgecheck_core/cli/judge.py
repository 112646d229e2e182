"""`run`, `eval`, `probe` and `bench`: the commands that call live judges."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from judgecheck_core.cli.bar import BAR
from judgecheck_core.cli.options import FILE, F
from judgecheck_core.cli.output import emit, say
from judgecheck_core.judging import bench as benching
from judgecheck_core.judging.account import Account, Caps, spending
from judgecheck_core.judging.diffs import read_diffs
from judgecheck_core.judging.items import read_items
from judgecheck_core.judging.panel_run import (
    Job,
    cautions,
    failed_judges,
    form_of,
    losses,
    panel_files,
    tally,
)
from judgecheck_core.judging.probes import measure, probe_calls, probe_files
from judgecheck_core.judging.quorum import Quorum, eval_files, eval_job
from judgecheck_core.judging.replies import Call, ReplyStore
from judgecheck_core.judging.roster import read_roster
from judgecheck_core.judging.runner import NOT_ASKED, Outcome, Runner, estimate
from judgecheck_core.model.errors import InputError, StoreError
from judgecheck_core.model.messages import as_typed
from judgecheck_core.present.blocks import Block
from judgecheck_core.present.render.text import text_blocks
from judgecheck_core.present.topics.bias import probe_rows
from judgecheck_core.readers.formats.decoding import decode
from judgecheck_core.readers.formats.sources import CONFIG_NAME, read_file
from judgecheck_core.workspace.outputs import check_writable, write_whole


def _finite(_: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("must be a number", param=option)
    return value


def all_of(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


_SHARE: dict[str, Any] = {"type": click.FloatRange(0, 1), "callback": _finite}
CALLING = (
    click.option("--judges", type=FILE, required=True, help="The TOML file that names the judges."),
    click.option(
        "--out",
        type=click.Path(file_okay=False, path_type=Path),
        required=True,
        help="The folder to write.",
    ),
    click.option(
        "--store", type=FILE, help="The store of replies. Default: replies.sqlite in --out."
    ),
    click.option(
        "--dry-run", is_flag=True, help="Show the first prompt and the cost, and call nothing."
    ),
    click.option("--max-calls", type=click.IntRange(0), help="A hard cap, retries included."),
    click.option(
        "--max-spend",
        type=click.FloatRange(0),
        callback=_finite,
        help="A cap, at the file's prices. Only thinking beyond max-tokens can pass it.",
    ),
    click.option("--concurrency", type=click.IntRange(1, 64), default=4, show_default=True),
)
_ASKING = (
    click.argument("items", type=FILE),
    click.option("--rubric", type=FILE, required=True, help="A text file of instructions."),
    click.option("--labels", metavar="A,B,C", help="Ask for one of these labels, the best first."),
    click.option("--scores", metavar="LOW-HIGH", help="Ask for a score, as in 1-5."),
    click.option(
        "--pairwise", is_flag=True, help="Ask which of two answers is better, in both orders."
    ),
    click.option(
        "--show", metavar="FIELD", multiple=True, help="Let the judges see this field too."
    ),
)


class Session:
    """The calling options of one command."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.roster, self.out, self.dry = (
            read_roster(given["judges"]),
            given["out"],
            given["dry_run"],
        )
        self.store = ReplyStore(given["store"] or self.out / "replies.sqlite")
        self.account = Account(Caps(given["max_calls"], given["max_spend"]))
        self.runner = Runner(self.store, self.account, _progress, given["concurrency"])

    def ask(
        self, calls: list[Call], files_of: Callable[[list[Outcome]], dict[str, str]]
    ) -> list[Outcome]:
        """`files_of` gives the output, which is tried out before anything is paid for."""
        if self.dry:
            first = "".join(f"\n{c.question.system}\n\n{c.question.user}\n" for c in calls[:1])
            emit(f"{estimate(calls, self.store)}\n{first}")
            raise click.exceptions.Exit(0)
        self.out.mkdir(parents=True, exist_ok=True)
        check_writable(self._placed(files_of([Outcome(call, error=NOT_ASKED) for call in calls])))
        say(str(estimate(calls, self.store)))
        try:
            return self.runner.ask(calls)
        finally:
            spent = spending(self.account.spent, sorted(self.runner.unpriced))
            say(f"{self.account.calls_made:,} calls made. {spent}.")

    def _placed(self, files: dict[str, str]) -> dict[Path, str]:
        return {self.out / name: content for name, content in files.items()}

    def finish(self, files: dict[str, str], outcomes: list[Outcome]) -> None:
        for caution in cautions(outcomes):
            say(f"Warning: {caution}")
        try:
            write_whole(self._placed(files))
        except StoreError as error:
            if not any(outcome.reply for outcome in outcomes):
                raise
            raise StoreError(
                f"{error} The replies are kept in {self.store.path}, so running again does not "
                "pay for them twice."
            ) from error
        say(f"Wrote {self.out}.")
        if self.runner.capped:
            raise InputError("A cap was reached, so the result is partial. Run again to go on.")

    def finish_panel(self, files: dict[str, str], outcomes: list[Outcome]) -> None:
        _say_tally(outcomes)
        self.finish(files, outcomes)
        if any(o.reply for o in outcomes) and not any(o.ruling for o in outcomes):
            raise InputError(
                "No reply held a verdict, so there is no panel. "
                f"The replies are under `reasoning` in {self.out}."
            )
        _require_every_judge(outcomes)
        say(
            "Next: "
            + as_typed(
                "judgecheck", "report", str(self.out), "--config", str(self.out / CONFIG_NAME)
            )
        )


def _say_tally(outcomes: list[Outcome]) -> None:
    for line in (*tally(outcomes), *(f"Warning: {loss}" for loss in losses(outcomes))):
        say(line)


def _require_every_judge(outcomes: list[Outcome]) -> None:
    if outcomes and not any(outcome.reply for outcome in outcomes):
        raise InputError(f"Every call failed: {outcomes[0].error}.")
    _refuse_without(failed_judges(outcomes))


def _refuse_without(failed: list[str]) -> None:
    if failed:
        raise InputError(
            f"The result is partial: {', '.join(failed)} stopped early, or lost too many calls."
        )


def _progress(_: Outcome, done: int, total: int) -> None:
    if sys.stderr.isatty():
        BAR.show(done / total, f"Call {done:,} of {total:,}")
    elif done * 10 // total > (done - 1) * 10 // total:
        say(f"{done:,} of {total:,}")


def _job(session: Session, given: dict[str, Any]) -> Job:
    form = form_of(given["labels"], given["scores"], given["pairwise"])
    if given["items"].resolve() == (session.out / "items.jsonl").resolve():
        raise InputError("--out would overwrite the file of items. Choose another folder.")
    items = read_items(read_file(given["items"]), given["pairwise"], given["show"])
    say(
        f"The judges see: {', '.join(items.shown)}. Hidden: {', '.join(items.hidden) or 'nothing'}."
    )
    return Job(
        items,
        decode(read_file(given["rubric"])),
        form,
        session.roster.judges,
        given.get("repeats", 1),
    )


@click.command()
@all_of(*_ASKING, *CALLING)
@click.option(
    "--repeats", type=click.IntRange(1, 100), default=1, help="Ask each question this often."
)
def run(**given: Any) -> None:
    """Send items and a rubric to every judge, and write a panel folder."""
    session = Session(given)
    job = _job(session, given)
    outcomes = session.ask(job.calls(), partial(panel_files, job))
    session.finish_panel(panel_files(job, outcomes), outcomes)


@click.command()
@all_of(*_ASKING, *CALLING)
def probe(**given: Any) -> None:
    """Ask again with swapped order, padding, an author and a planted instruction."""
    session = Session(given)
    job = _job(session, given)
    outcomes = session.ask(probe_calls(job), partial(probe_files, job))
    emit(text_blocks([Block("Probes", tables={"": probe_rows(measure(job, outcomes))})]))
    session.finish_panel(probe_files(job, outcomes), outcomes)


@click.command("eval")
@click.argument("cases", type=FILE)
@all_of(*CALLING)
@click.option(
    "--required-count",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    help="Judges that must pass a case.",
)
@click.option(
    "--threshold", default=0.8, show_default=True, help="The score that passes.", **_SHARE
)
@click.option("--min-pass-rate", help="Gate: the share of cases that must be right.", **_SHARE)
def evaluate(cases: Path, **given: Any) -> int:
    """Score cases against their criteria, and pass each by a quorum of judges."""
    session = Session(given)
    quorum = Quorum(given["required_count"], given["threshold"], given["min_pass_rate"])
    job = eval_job(read_items(read_file(cases)), session.roster.judges, quorum)
    outcomes = session.ask(job.calls(), lambda blank: eval_files(job, blank, quorum)[0])
    files, met = eval_files(job, outcomes, quorum)
    emit(files["summary.json"])
    _say_tally(outcomes)
    session.finish(files, outcomes)
    # Under a gate, failed calls are cases that are not right, and so a shortfall.
    if met:
        _require_every_judge(outcomes)
    return int(not met)


@click.command()
@click.argument("patches", nargs=-1, type=click.Path(path_type=Path))
@click.option("--range", "ranges", metavar="A..B", multiple=True, help="A git range. Repeatable.")
@click.option(
    "--pr",
    "pulls",
    metavar="NUMBER|URL",
    multiple=True,
    help="A pull request, through gh. Repeatable.",
)
@click.option(
    "--repo",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="Where git and gh run.",
)
@all_of(*CALLING)
def bench(**given: Any) -> None:
    """Compare the code-review tools in --judges on one corpus of diffs."""
    session = Session(given)
    benching.tools_of(session.roster)
    diffs = read_diffs(given["patches"], given["ranges"], given["pulls"], given["repo"])
    outcomes = session.ask(
        benching.baseline_calls(session.roster, diffs), lambda _: benching.bench_files([], diffs)
    )
    done = []
    for review in benching.reviews(session.roster, diffs, outcomes):
        say(
            f"{review.tool} on {review.source}: "
            f"{review.error or f'{len(review.findings)} findings'}"
        )
        done.append(review)
    files = benching.bench_files(done, diffs)
    emit(files["summary.json"])
    session.finish(files, outcomes)
    if all(review.error for review in done):
        raise InputError("Every tool failed.")
    stopped = {outcome.call.judge for outcome in outcomes if outcome.judge_stopped}
    working = {review.tool for review in done if not review.error}
    _refuse_without(
        [
            tool.name
            for tool in benching.tools_of(session.roster)
            if tool.judge
            and (tool.name not in working or session.roster.judge(tool.judge) in stopped)
        ]
    )
