"""Text that is read by people, and that keeps what a program needs to know about it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, Self

from judgecheck_core.model.options import SettingName

# Besides the settings, a message may point to these.
FlagName = (
    SettingName
    | Literal[
        "truth",
        "items",
        "config",
        "merge_correlated",
        "scores",
        "pairwise",
        "show",
        "run_key",
        "rename",
    ]
)


@dataclass(frozen=True)
class Pointer:
    """A setting that a message points to. `syntax` shows what its flag takes, as in FROM=TO."""

    name: FlagName
    syntax: str = ""

    def __str__(self) -> str:
        return f"--{self.name.replace('_', '-')} {self.syntax}".strip()


class Message(str):
    """Reads as on the command line, and knows which of its parts point to settings.

    Build on it with `+`, `format` or `joined`. An f-string would lose the pointers.
    """

    parts: tuple[str | Pointer, ...]

    def __new__(cls, *parts: str | Pointer) -> Self:
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(
            leaf for part in parts for leaf in (part.parts if isinstance(part, Message) else [part])
        )
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)

    def format(self, *values: object, **named: object) -> "Message":
        """Fills the places in each part, so a message may have only one unnumbered place."""
        filled = (p if isinstance(p, Pointer) else p.format(*values, **named) for p in self.parts)
        return Message(*filled)


def flag(name: FlagName, syntax: str = "") -> Message:
    return Message(Pointer(name, syntax))


def joined(separator: str, texts: Iterable[str]) -> Message:
    return Message(*[part for text in texts for part in (separator, text)][1:])


def first_few(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


def with_controls(text: str, controls: Mapping[str, str]) -> str:
    """The text for a screen on which each setting is a control with a label."""
    return "".join(
        f"“{controls[part.name]}”" if isinstance(part, Pointer) else part
        for part in Message(text).parts
    )
