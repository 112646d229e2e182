"""Makes calls concurrently, within caps, and never pays twice for a stored reply."""

import random
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

from judgecheck_core.judging.account import Account
from judgecheck_core.judging.fake import FakeProvider
from judgecheck_core.judging.providers import (
    OK,
    AnthropicProvider,
    CallError,
    OpenAIProvider,
    Provider,
    Reply,
)
from judgecheck_core.judging.questions import Ruling, parse_ruling
from judgecheck_core.judging.replies import Call, ReplyStore
from judgecheck_core.judging.roster import Judge
from judgecheck_core.model.errors import InputError

_PROVIDERS: dict[str, Callable[[Judge], Provider]] = {
    "openai": OpenAIProvider,
    "anthropic": AnthropicProvider,
    "fake": FakeProvider,
}
_LONGEST_WAIT = 60.0
_TEMPLATE_TOKENS = 100
_USUAL_REPLY_TOKENS = 200
NOT_ASKED = "not asked: the run was stopped, or reached a cap"


@dataclass(frozen=True)
class Estimate:
    calls: int
    stored: int
    likely_cost: float
    most_cost: float
    unpriced: tuple[str, ...]

    def __str__(self) -> str:
        said = [f"{self.calls:,} calls to make, and {self.stored:,} already stored."]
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
            return "skipped" if self.error == NOT_ASKED else "error"
        return self.reply.status if self.reply.status != OK or self.ruling else "unparseable"

    @property
    def cost(self) -> float:
        return _cost(self.call, self.reply) if self.reply else 0.0


def _most_cost(call: Call) -> float:
    """No tokenizer makes more tokens than there are bytes."""
    return call.judge.cost(call.prompt_bytes + _TEMPLATE_TOKENS, call.judge.max_tokens)


def _cost(call: Call, reply: Reply) -> float:
    if reply.input_tokens is None or reply.output_tokens is None:
        return _most_cost(call)
    return call.judge.cost(reply.input_tokens, reply.output_tokens)


def estimate(calls: Sequence[Call], store: ReplyStore) -> Estimate:
    distinct, stored = {call.fingerprint: call for call in calls}, store.load()
    new = [call for fingerprint, call in distinct.items() if fingerprint not in stored]
    likely = sum(
        call.judge.cost(call.prompt_bytes // 4, min(_USUAL_REPLY_TOKENS, call.judge.max_tokens))
        for call in new
    )
    unpriced = tuple(sorted({call.judge.name for call in new if not call.judge.priced}))
    return Estimate(len(new), len(distinct) - len(new), likely, sum(map(_most_cost, new)), unpriced)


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
        self._broken: dict[str, str] = {}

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
        self.store.create()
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
            done.get(call.fingerprint) or Outcome(call, *stored[call.fingerprint]) for call in calls
        ]

    def _ask(self, call: Call, provider: Provider) -> Outcome:
        error = NOT_ASKED
        for attempt in range(call.judge.retries + 1):
            if call.judge.name in self._broken or (number := self._reserve(call)) is None:
                break
            start, cost = time.monotonic(), 0.0
            try:
                reply = provider.complete(call.question, call.repeat)
                seconds, cost = time.monotonic() - start, _cost(call, reply)
                self.store.add(call, reply, seconds)
                return Outcome(call, reply, seconds)
            except CallError as failure:
                error, cost = failure.message, _most_cost(call) * failure.maybe_billed
                if failure.fatal:
                    self._broken[call.judge.name] = error
                if not failure.retry or attempt == call.judge.retries:
                    break
                wait = random.uniform(0.5, 1) * 2**attempt if failure.wait is None else failure.wait
            except BaseException:
                self._stop.set()
                raise
            finally:
                self._settle(call, number, cost)
            self._stop.wait(min(wait, _LONGEST_WAIT))
        return Outcome(call, error=self._broken.get(call.judge.name, error))

    def _reserve(self, call: Call) -> int | None:
        """Set aside the most that an attempt can cost, so that the caps are hard."""
        most, account = _most_cost(call), self.account

        def affordable() -> bool:
            cap = account.caps().spend
            return cap is None or (
                call.judge.priced and account.spent + self._reserved + most <= cap
            )

        with self._budget:
            if self._stop.is_set() or account.stop_requested():
                self._stop.set()
                return None
            self._budget.wait_for(lambda: affordable() or not self._in_flight)
            cap = account.caps().calls
            if not affordable() or (cap is not None and account.calls_made >= cap):
                self.capped = True
                return None
            if self._stop.is_set():
                return None
            number = account.begin(most)
            self._in_flight += 1
            self._reserved += most
            return number

    def _settle(self, call: Call, number: int, cost: float) -> None:
        with self._budget:
            self._in_flight -= 1
            self._reserved = self._reserved - _most_cost(call) if self._in_flight else 0.0
            self._budget.notify_all()
            self.account.end(number, cost)
