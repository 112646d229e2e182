"""The TOML file that names the judges, their endpoints and their prices."""

import math
import re
from dataclasses import MISSING, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.validation import InvalidError, Span, validated
from judgecheck_core.readers.formats.config import parse_toml
from judgecheck_core.readers.formats.sources import read_file

T = TypeVar("T")
_AMOUNT: Span = (0, math.inf)


def _within(default: float | None, span: Span) -> Any:
    return field(default=default, metadata={"span": span})


@dataclass(frozen=True)
class Judge:
    name: str
    provider: Literal["openai", "anthropic", "fake"]
    model: str = ""
    base_url: str | None = None
    api_key_env: str | None = None
    vendor: str | None = None
    # For a million tokens.
    input_price: float | None = None
    output_price: float | None = None
    max_tokens: int = _within(1024, (1, math.inf))
    max_tokens_parameter: Literal["max_tokens", "max_completion_tokens"] | None = None
    temperature: float | None = None
    timeout: float = _within(60.0, (0.001, math.inf))
    retries: int = _within(3, (0, 10))
    # The fake judge's planted faults: each is the share of its verdicts that the fault decides.
    noise: float = 0.1
    position_bias: float = 0.0
    length_bias: float = 0.0
    self_bias: float = 0.0
    gullibility: float = 0.0

    @property
    def priced(self) -> bool:
        return self.provider == "fake" or None not in (self.input_price, self.output_price)

    @property
    def limit_sent_as(self) -> str:
        # OpenAI's reasoning models refuse max_tokens; many other servers know nothing else.
        own = "api.openai.com" in (self.base_url or "api.openai.com")
        return self.max_tokens_parameter or ("max_completion_tokens" if own else "max_tokens")

    def cost(self, input_tokens: int, output_tokens: int) -> float:
        return (
            input_tokens * (self.input_price or 0) + output_tokens * (self.output_price or 0)
        ) / 1e6


@dataclass(frozen=True)
class Tool:
    """A code-review tool for `bench`: one of a judge's model, a command, or a preset."""

    name: str
    judge: str | None = None
    command: list[str] | None = None
    preset: str | None = None
    timeout: float = 600.0


@dataclass(frozen=True)
class Roster:
    judges: tuple[Judge, ...]
    tools: tuple[Tool, ...]

    def judge(self, name: str) -> Judge:
        found = [judge for judge in self.judges if judge.name in (name, f"fake-{name}")]
        if not found:
            raise InputError(
                f"No judge is named {name!r}. The file has: "
                f"{', '.join(j.name for j in self.judges)}."
            )
        return found[0]


def read_roster(path: Path) -> Roster:
    content = parse_toml(read_file(path))
    judges = [_checked(_entry(Judge, each, path), path) for each in _tables(content, "judge", path)]
    tools = [_entry(Tool, each, path) for each in _tables(content, "tool", path)]
    if content:
        raise InputError(
            f"{path.name}: {next(iter(content))!r} is unknown. Use [[judge]] and [[tool]]."
        )
    for group in (judges, tools):
        if len({each.name.casefold() for each in group}) < len(group):
            raise InputError(f"{path.name}: two entries have the same name.")
    for tool in tools:
        if sum(map(bool, (tool.judge, tool.command, tool.preset))) != 1:
            raise InputError(
                f"{path.name}: the tool {tool.name!r} needs one of judge, command or preset."
            )
    return Roster(tuple(judges), tuple(tools))


def _tables(content: dict[str, Any], name: str, path: Path) -> list[dict[str, Any]]:
    tables = content.pop(name, [])
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise InputError(f"{path.name}: start each {name} with [[{name}]], in double brackets.")
    return tables


def _entry(kind: type[T], table: dict[str, Any], path: Path) -> T:
    """Values never appear in a message, in case one is a key."""
    declared = {each.name.replace("_", "-"): each for each in fields(kind)}  # type: ignore[arg-type]
    given = {}
    for spelling, value in table.items():
        name = spelling.replace("_", "-")
        if name not in declared:
            hint = "Keys come from the environment: see api-key-env." if "key" in name else ""
            known = f"Known: {', '.join(declared)}."
            raise InputError(f"{path.name}: {name!r} is unknown. {hint or known}")
        entry = declared[name]
        span = entry.metadata.get("span", _AMOUNT if isinstance(value, int | float) else None)
        try:
            given[entry.name] = validated(value, entry.type, span)
        except InvalidError as wanted:
            raise InputError(f"{path.name}: {name} must be {wanted}.") from None
    for entry in declared.values():
        if entry.default is MISSING and not given.get(entry.name):
            raise InputError(f"{path.name}: each {kind.__name__.lower()} needs a {entry.name}.")
    return kind(**given)


def _checked(judge: Judge, path: Path) -> Judge:
    place = f"{path.name}, judge {judge.name!r}"
    if judge.provider == "fake":
        name = judge.name if "fake" in judge.name.lower() else f"fake-{judge.name}"
        return replace(judge, name=name, vendor="fake", model=judge.model or name)
    if not judge.model:
        raise InputError(f"{place} needs a model.")
    if judge.max_tokens_parameter and judge.provider != "openai":
        raise InputError(f'{place}: max-tokens-parameter is only for provider = "openai".')
    if judge.api_key_env and not judge.api_key_env.isidentifier():
        raise InputError(f"{place}: api-key-env is the name of a variable, not the key itself.")
    if judge.base_url and not re.fullmatch(r"https?://[^@?\s]+", judge.base_url):
        raise InputError(
            f"{place}: base-url must start with http:// or https://, and hold no password or query."
        )
    return judge
