"""Makes calls concurrently, within caps, and never pays twice for a stored reply."""

import random
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace

from judgecheck_core.judging.account import Account
from judgecheck_core.judging.costs import Costs
from judgecheck_core.judging.failures import CallError
from judgecheck_core.judging.fake import FakeProvider
from judgecheck_core.judging.providers import OK, AnthropicProvider, OpenAIProvider, Provider, Reply
from judgecheck_core.judging.questions import Ruling, parse_ruling
from judgecheck_core.judging.replies import FAILED, Call, ReplyStore, Usage
from judgecheck_core.judging.roster import Judge
from judgecheck_core.model.errors import InputError
from judgecheck_core.present.formats import count

_PROVIDERS: dict[str, Callable[[Judge], Provider]] = {
    "openai": OpenAIProvider,
    "anthropic": AnthropicProvider,
    "fake": FakeProvider,
}
_LONGEST_BACKOFF = 60.0
_STOP_POLL_SECONDS = 0.5
_UNEXPLAINED_IN_A_ROW = 5
# A call that may cost more than was set aside has company only this far from the cap.
_ROOM_FOR_COMPANY = 5
NOT_ASKED = "not asked: the run was stopped, or reached a cap"


@dataclass(frozen=True)
class Estimate:
    calls: int
    stored: int
    likely_cost: float
    most_cost: float
    unpriced: tuple[str, ...]

    def __str__(self) -> str:
        said = [f"{count(self.calls, 'call')} to make, and {self.stored:,} already stored."]
        if self.most_cost or not self.unpriced:
            said.append(
                f"Cost: about ${self.likely_cost:,.2f}, and at most ${self.most_cost:,.2f} before "
                "retries."
            )
        if self.unpriced:
            said.append(f"The cost of {', '.join(self.unpriced)} is unknown, without prices.")
        return " ".join(said)


@dataclass(frozen=True)
class Outcome:
    call: Call
    reply: Reply | None = None
    seconds: float = 0.0
    error: str | None = None
    # Of the reply, and of each failed attempt that may have been billed.
    cost: float = 0.0
    judge_stopped: bool = False
    advice: str | None = None
    # False where the judge was stopped before this call's turn.
    tried: bool = True

    @property
    def ruling(self) -> Ruling | None:
        usable = self.reply is not None and self.reply.status == OK
        return (
            parse_ruling(self.reply.text, self.call.question.form)
            if self.reply and usable
            else None
        )

    @property
    def status(self) -> str:
        if self.reply is None:
            return "error" if self.tried and self.error != NOT_ASKED else "skipped"
        return self.reply.status if self.reply.status != OK or self.ruling else "unparseable"


def estimate(calls: Sequence[Call], store: ReplyStore) -> Estimate:
    distinct, stored = {call.fingerprint: call for call in calls}, store.load()
    new = [call for fingerprint, call in distinct.items() if fingerprint not in stored]
    costs = Costs(store.usage())
    likely, most = sum(map(costs.likely, new)), sum(map(costs.most, new))
    unpriced = tuple(sorted({call.judge.name for call in new if not call.judge.priced}))
    return Estimate(len(new), len(distinct) - len(new), likely, most, unpriced)


# Gets each outcome, the number of calls that are done, and the number that were to be made.
Progress = Callable[[Outcome, int, int], object]


class Runner:
    def __init__(
        self, store: ReplyStore, account: Account, progress: Progress, concurrency: int = 4
    ) -> None:
        self.store, self.account, self.progress = store, account, progress
        self.concurrency, self.capped = concurrency, False
        self._reserved, self._in_flight = 0.0, 0
        self._budget = threading.Condition()
        self._stop = threading.Event()
        self._costs, self._alone = Costs(()), False
        # Judges without prices that were called, for `spending`.
        self.unpriced: set[str] = set()
        self._broken: dict[str, CallError] = {}
        self._unexplained: dict[str, set[frozenset[str]]] = {}

    def ask(self, calls: Sequence[Call]) -> list[Outcome]:
        """An outcome for each call, in order."""
        stored = self.store.load()
        new = {call.fingerprint: call for call in calls if call.fingerprint not in stored}
        judges = {call.judge for call in new.values()}
        if self.account.caps().spend is not None and (
            free := sorted(j.name for j in judges if not j.priced)
        ):
            raise InputError(
                f"A cap on spend needs input-price and output-price for {', '.join(free)}."
            )
        providers = {judge: _PROVIDERS[judge.provider](judge) for judge in judges}
        if new:
            self.store.create()
        self._costs = Costs(self.store.usage())
        done: dict[str, Outcome] = {}
        with ThreadPoolExecutor(self.concurrency) as pool:
            try:
                futures = [
                    pool.submit(self._ask, call, providers[call.judge]) for call in new.values()
                ]
                for future in as_completed(futures):
                    outcome = future.result()
                    done[outcome.call.fingerprint] = outcome
                    self.progress(outcome, len(done), len(new))
            except BaseException:
                # Calls in flight are already being paid for, so they finish and are stored.
                self._stop.set()
                pool.shutdown(cancel_futures=True)
                raise
        return [
            done.get(call.fingerprint) or self._recalled(call, *stored[call.fingerprint])
            for call in calls
        ]

    def _recalled(self, call: Call, reply: Reply, seconds: float) -> Outcome:
        cost = self._costs.of(call, reply.input_tokens, reply.output_tokens)
        return Outcome(call, reply, seconds, cost=cost)

    def _ask(self, call: Call, provider: Provider) -> Outcome:
        failure, spent = CallError(NOT_ASKED), 0.0
        for attempt in range(call.judge.retries + 1):
            if (reserved := self._reserve(call)) is None:
                break
            number, most = reserved
            start, cost = time.monotonic(), most
            try:
                try:
                    reply = provider.complete(call.question, call.repeat)
                except CallError as error:
                    failure, cost = error, most * error.maybe_billed
                    self._note(call, failure)
                    if failure.tokens:
                        cost = self._learn(call, *failure.tokens)
                        counted = Reply(failure.message, FAILED, *failure.tokens)
                        self.store.add(call, counted, time.monotonic() - start)
                else:
                    seconds = time.monotonic() - start
                    cost = self._learn(call, reply.input_tokens, reply.output_tokens)
                    self._unexplained.pop(call.judge.name, None)
                    self.store.add(call, reply, seconds)
                    return Outcome(call, reply, seconds, cost=spent + cost)
            except BaseException:
                self._stop.set()
                raise
            finally:
                self._settle(number, most, cost)
            spent += cost
            if not failure.retry or attempt == call.judge.retries:
                break
            backoff = min(random.uniform(0.5, 1) * 2**attempt, _LONGEST_BACKOFF)
            self.pause(backoff if failure.wait is None else failure.wait)
        tried = failure.message != NOT_ASKED
        failure = self._broken.get(call.judge.name, failure)
        return Outcome(
            call,
            error=failure.message,
            cost=spent,
            judge_stopped=failure.fatal,
            advice=failure.advice,
            tried=tried,
        )

    def pause(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0 and not self._stopping():
            self._stop.wait(min(left, _STOP_POLL_SECONDS))

    def _stopping(self) -> bool:
        with self._budget:
            if not self._stop.is_set() and self.account.stop_requested():
                self._stop.set()
        return self._stop.is_set()

    def _learn(self, call: Call, input_tokens: int | None, output_tokens: int | None) -> float:
        """Returns what the attempt cost."""
        with self._budget:
            self._costs.learn(Usage(call.setup, call.prompt_bytes, input_tokens, output_tokens))
            return self._costs.of(call, input_tokens, output_tokens)

    def _note(self, call: Call, failure: CallError) -> None:
        """Stops a judge whose every call would fail."""
        name = call.judge.name
        with self._budget:
            if failure.unexplained:
                # An item's repeats, orders and probes count once.
                item = frozenset(answer.split("\n\n")[0] for answer in call.question.answers)
                items = self._unexplained.setdefault(name, set())
                items.add(item)
                failure = replace(failure, fatal=len(items) >= _UNEXPLAINED_IN_A_ROW)
            if failure.fatal:
                self._broken.setdefault(name, failure)

    def _reserve(self, call: Call) -> tuple[int, float] | None:
        """Sets aside the most that an attempt can cost. Returns its number and that amount."""
        account = self.account
        with self._budget:
            while not self._stopping() and call.judge.name not in self._broken:
                # Afresh each time, since the call that just ended may have raised it.
                caps, most = account.caps(), self._costs.most(call)
                affordable, alone = True, False
                if caps.spend is not None:
                    room, needed = caps.spend - account.spent, self._reserved + most
                    affordable = call.judge.priced and needed <= room
                    near_the_cap = _ROOM_FOR_COMPANY * max(needed, most * self.concurrency) > room
                    # Only a reply shows whether a server keeps to max-tokens.
                    alone = self._costs.untried(call) or (
                        self._costs.overruns(call) and near_the_cap
                    )
                if self._in_flight and (alone or self._alone or not affordable):
                    self._budget.wait()
                    continue
                if not affordable or (caps.calls is not None and account.calls_made >= caps.calls):
                    self.capped = True
                    return None
                number = account.begin(most)
                self._in_flight += 1
                self._reserved += most
                self._alone = alone
                if not call.judge.priced:
                    self.unpriced.add(call.judge.name)
                return number, most
        return None

    def _settle(self, number: int, most: float, cost: float) -> None:
        with self._budget:
            self._in_flight -= 1
            self._reserved = self._reserved - most if self._in_flight else 0.0
            self._budget.notify_all()
            self.account.end(number, cost)
