"""What a call can cost, from the judges file and from what its judge has been billed for."""

from collections.abc import Iterable
from dataclasses import dataclass

from judgecheck_core.judging.replies import Call, Usage
from judgecheck_core.judging.roster import Judge

_TEMPLATE_TOKENS = 100
_USUAL_REPLY_TOKENS = 200
# Nothing limits thinking that max-tokens does not cover, so the next may be longer than any yet.
_THINKING_MARGIN = 2


@dataclass
class _Record:
    counted: int = 0
    all_output: int = 0
    longest_output: int = 0
    added_input: int = _TEMPLATE_TOKENS


class Costs:
    def __init__(self, history: Iterable[Usage]) -> None:
        self._records: dict[str, _Record] = {}
        for usage in history:
            self.learn(usage)

    def learn(self, usage: Usage) -> None:
        record = self._records.setdefault(usage.setup, _Record())
        if usage.output_tokens is not None:
            record.counted += 1
            record.all_output += usage.output_tokens
            record.longest_output = max(record.longest_output, usage.output_tokens)
        if usage.input_tokens is not None:
            record.added_input = max(record.added_input, usage.input_tokens - usage.prompt_bytes)

    def untried(self, call: Call) -> bool:
        judge = call.judge
        billed = judge.provider != "fake" and judge.cost(1, 1) > 0
        return billed and call.setup not in self._records

    def overruns(self, call: Call) -> bool:
        return self._record(call).longest_output > call.judge.max_tokens

    def most(self, call: Call) -> float:
        """No tokenizer makes more tokens than there are bytes."""
        record = self._record(call)
        output = _most_output(call.judge, record.longest_output)
        return call.judge.cost(call.prompt_bytes + record.added_input, output)

    def likely(self, call: Call) -> float:
        record, usual = self._record(call), min(_USUAL_REPLY_TOKENS, call.judge.max_tokens)
        output = record.all_output // record.counted if record.counted else usual
        return call.judge.cost(call.prompt_bytes // 4, output)

    def of(self, call: Call, input_tokens: int | None, output_tokens: int | None) -> float:
        """A call that the server did not count is taken at its most."""
        if input_tokens is None or output_tokens is None:
            return self.most(call)
        return call.judge.cost(input_tokens, output_tokens)

    def _record(self, call: Call) -> _Record:
        return self._records.get(call.setup) or _Record()


def _most_output(judge: Judge, longest: int) -> int:
    return _THINKING_MARGIN * longest if longest > judge.max_tokens else judge.max_tokens
