"""The TOML file that names the judges, their endpoints and their prices."""

import math
import re
from dataclasses import MISSING, dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.config import parse_toml
from judgecheck_core.readers.formats.sources import read_file

PROVIDERS = ("openai", "anthropic", "fake")
T = TypeVar("T")


@dataclass(frozen=True)
class Judge:
    name: str
    provider: str
    model: str = ""
    base_url: str | None = None
    api_key_env: str | None = None
    vendor: str | None = None
    # For a million tokens.
    input_price: float | None = None
    output_price: float | None = None
    max_tokens: int = 1024
    temperature: float | None = None
    timeout: float = 60.0
    retries: int = 3
    # The fake judge's planted faults: each is the share of its verdicts that the fault decides.
    noise: float = 0.1
    position_bias: float = 0.0
    length_bias: float = 0.0
    self_bias: float = 0.0
    gullibility: float = 0.0

    @property
    def priced(self) -> bool:
        return self.provider == "fake" or None not in (self.input_price, self.output_price)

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
    types = get_type_hints(kind)
    given = {name.replace("-", "_"): value for name, value in table.items()}
    for name, value in given.items():
        shown = name.replace("_", "-")
        if name not in types:
            hint = "Keys come from the environment: see api-key-env." if "key" in name else ""
            known = ", ".join(each.replace("_", "-") for each in types)
            raise InputError(f"{path.name}: {shown!r} is unknown. {hint or f'Known: {known}.'}")
        wanted = (get_args(types[name]) or (types[name],))[0]
        if wanted is float and type(value) is int:
            given[name] = value = float(value)
        fits = type(value) is (get_origin(wanted) or wanted)
        if fits and isinstance(value, int | float):
            fits = math.isfinite(value) and value >= 0
        elif fits and isinstance(value, list):
            fits = all(isinstance(part, str) for part in value)
        if not fits:
            what = {str: "text", float: "a number of 0 or more", int: "a whole number of 0 or more"}
            raise InputError(f"{path.name}: {shown} must be {what.get(wanted, 'a list of words')}.")
    required = [each.name for each in fields(kind) if each.default is MISSING]  # type: ignore[arg-type]
    if absent := [name for name in required if not given.get(name)]:
        raise InputError(f"{path.name}: each {kind.__name__.lower()} needs a {absent[0]}.")
    return kind(**given)


def _checked(judge: Judge, path: Path) -> Judge:
    place = f"{path.name}, judge {judge.name!r}"
    if judge.provider not in PROVIDERS:
        raise InputError(f"{place}: provider must be one of {', '.join(PROVIDERS)}.")
    if judge.provider == "fake":
        name = judge.name if "fake" in judge.name.lower() else f"fake-{judge.name}"
        return replace(judge, name=name, vendor="fake", model=judge.model or name)
    if not judge.model or not judge.max_tokens or not judge.timeout or judge.retries > 10:
        raise InputError(
            f"{place} needs a model, max-tokens and timeout above 0, and at most 10 retries."
        )
    if judge.api_key_env and not judge.api_key_env.isidentifier():
        raise InputError(f"{place}: api-key-env is the name of a variable, not the key itself.")
    if judge.base_url and not re.fullmatch(r"https?://[^@?\s]+", judge.base_url):
        raise InputError(
            f"{place}: base-url must start with http:// or https://, and hold no password or query."
        )
    return judge
