"""Holds a value from a flag, a file or a keyword against its declared type and range."""

import sys
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

Span = tuple[float, float]

_WANTED = {str: "text", float: "a number", int: "a whole number", bool: "true or false"}
_FINITE = (-sys.float_info.max, sys.float_info.max)


class InvalidError(ValueError):
    """Says what the value must be. It never quotes the value, which might be a secret."""


def without_none(hint: Any) -> Any:
    if get_origin(hint) in (Union, UnionType):
        return next(kind for kind in get_args(hint) if kind is not NoneType)
    return hint


def choices_of(hint: Any) -> tuple[str, ...]:
    kind = without_none(hint)
    return get_args(kind) if get_origin(kind) is Literal else ()


def validated(value: Any, hint: Any, span: Span | None = None) -> Any:
    # Imported here, since a report without options should not pay for it.
    import msgspec

    kind = without_none(hint)
    try:
        value = msgspec.convert(value, kind)
        if kind is float:
            msgspec.convert(value, Annotated[float, msgspec.Meta(ge=_FINITE[0], le=_FINITE[1])])
    except msgspec.ValidationError:
        if choices := choices_of(kind):
            raise InvalidError(f"one of {', '.join(choices)}") from None
        raise InvalidError(_WANTED.get(kind, "a list of words")) from None
    if span is None:
        return value
    low, high = span
    bounded = high < float("inf")
    try:
        within = msgspec.Meta(ge=low, le=high if bounded else None)
        return msgspec.convert(value, Annotated[kind, within])
    except msgspec.ValidationError:
        raise InvalidError(f"between {low} and {high:,}" if bounded else f"{low} or more") from None
