"""A provider is one method. Retries, caps and the store sit outside it."""

import importlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Protocol

from judgecheck_core.judging.questions import Question
from judgecheck_core.judging.roster import Judge
from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.tables import text
from judgecheck_core.readers.spelling import number

OK, REFUSED, CUT_OFF = "ok", "refused", "cut-off"
_OPENAI_ENDINGS = {"length": CUT_OFF, "content_filter": REFUSED}
_ANTHROPIC_ENDINGS = {"end_turn": OK, "stop_sequence": OK, "refusal": REFUSED}
_NO_KEY = "none"


@dataclass(frozen=True)
class Reply:
    text: str
    status: str
    # None where the server does not count them.
    input_tokens: int | None
    output_tokens: int | None


@dataclass
class CallError(Exception):
    """`fatal` means that every other call to this judge would fail in the same way."""

    message: str
    retry: bool = False
    wait: float | None = None
    fatal: bool = False
    maybe_billed: bool = False


class Provider(Protocol):
    def complete(self, question: Question, repeat: int) -> Reply: ...


class _Official:
    """What the two official clients have in common."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        try:
            self.library: ModuleType = importlib.import_module(judge.provider)
        except ImportError as error:
            raise InputError("Live judges need: pip install 'judgecheck-core[judges]'") from error
        # A vendor's own key goes to another endpoint only if the file says so.
        usual = None if judge.base_url else f"{judge.provider.upper()}_API_KEY"
        variable = judge.api_key_env or usual
        self.key = os.environ.get(variable, "").strip() if variable else _NO_KEY
        if not self.key:
            raise InputError(f"The judge {judge.name!r} needs a key in the variable {variable}.")
        kind = self.library.OpenAI if judge.provider == "openai" else self.library.Anthropic
        self.client = kind(
            api_key=self.key, base_url=judge.base_url, timeout=judge.timeout, max_retries=0
        )
        self.extra = {} if judge.temperature is None else {"temperature": judge.temperature}

    def scrubbed(self, said: str) -> str:
        return text(said if self.key == _NO_KEY else said.replace(self.key, "[key]"))

    def reply(self, said: str, status: str, *tokens: Any) -> Reply:
        used, made = (each if type(each) is int and each >= 0 else None for each in tokens)
        return Reply(self.scrubbed(said), status, used, made)

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except self.library.APIStatusError as error:
            code = error.status_code
            fatal = (
                code in (401, 402, 403, 404) or getattr(error, "code", "") == "insufficient_quota"
            )
            # OpenAI answers a wrong key with its first and last characters.
            detail = (
                "the key was not accepted" if code == 401 else self.scrubbed(error.message)[:300]
            )
            retry = not fatal and (code in (408, 409, 429) or code >= 500)
            wait = number(error.response.headers.get("retry-after", ""))
            raise CallError(f"HTTP {code}: {detail}", retry, wait, fatal) from None
        except self.library.APITimeoutError:
            raise CallError("timed out", retry=True, maybe_billed=True) from None
        except self.library.APIConnectionError:
            raise CallError("the connection failed", retry=True, maybe_billed=True) from None
        except (self.library.APIError, AttributeError, LookupError, TypeError, ValueError):
            raise CallError("the reply is malformed", retry=True, maybe_billed=True) from None


class OpenAIProvider(_Official):
    def complete(self, question: Question, repeat: int) -> Reply:
        # OpenAI's reasoning models refuse max_tokens; other servers know nothing else.
        own = "api.openai.com" in (self.judge.base_url or "api.openai.com")
        limit = {"max_completion_tokens" if own else "max_tokens": self.judge.max_tokens}
        messages = [
            {"role": "system", "content": question.system},
            {"role": "user", "content": question.user},
        ]
        with self.errors():
            found = self.client.chat.completions.create(
                model=self.judge.model, messages=messages, **limit, **self.extra
            )
            choice = found.choices[0]
            refusal = choice.message.refusal
            status = REFUSED if refusal else _OPENAI_ENDINGS.get(choice.finish_reason, OK)
            tokens = (getattr(found.usage, n, None) for n in ("prompt_tokens", "completion_tokens"))
            return self.reply(refusal or choice.message.content or "", status, *tokens)


class AnthropicProvider(_Official):
    def complete(self, question: Question, repeat: int) -> Reply:
        with self.errors():
            found = self.client.messages.create(
                model=self.judge.model,
                max_tokens=self.judge.max_tokens,
                system=question.system,
                messages=[{"role": "user", "content": question.user}],
                extra_body=self.extra,
            )
            said = "".join(block.text for block in found.content if block.type == "text")
            tokens = (getattr(found.usage, n, None) for n in ("input_tokens", "output_tokens"))
            return self.reply(said, _ANTHROPIC_ENDINGS.get(found.stop_reason, CUT_OFF), *tokens)
