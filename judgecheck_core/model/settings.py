"""Every choice that affects a report, under the names of the command's flags."""

import difflib
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, get_args, get_type_hints

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError

CHOICES = {
    "duplicates": ("first", "last", "repeats"),
    "scale": ("nominal", "ordinal", "interval", "ratio"),
    "abstain_as": ("category", "missing"),
    "truth_sample": ("random", "by-class"),
    "interval_method": ("calibrated", "percentile"),
    "gate_on": ("point", "lower"),
}
_RANGES = {
    "epsilon": (0, 1),
    "draws": (20, limits.DRAWS),
    "seed": (0, 2**63 - 1),
    "fail_under": (-1, 1),
    "min_effective": (1, limits.RATERS),
    "min_coverage": (0, 1),
}
# These shape the panel itself, so changing one means reading the files again.
READING = (
    *("item_key", "judge_key", "label_key", "truth_key", "criterion_key", "criterion", "format"),
    *("map", "duplicates", "strict", "labels", "scale", "threshold", "positive_label", "abstain"),
)
# These change what a report shows or concludes, and none of its figures.
CONCLUDING = (
    *("intervals", "fail_under", "min_effective", "min_coverage", "gate_on"),
    *("no_items", "advice"),
)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Settings:
    item_key: str | None = None
    judge_key: str | None = None
    label_key: tuple[str, ...] = ()
    truth_key: str | None = None
    criterion_key: str | None = None
    criterion: str | None = None
    format: str | None = None
    map: dict[str, str] = field(default_factory=dict)
    duplicates: str | None = None
    strict: bool = False

    labels: tuple[str, ...] = ()
    scale: str = "nominal"
    threshold: float | None = None
    positive_label: str | None = None
    abstain: str | None = None
    abstain_as: str = "category"
    groups: dict[str, str] = field(default_factory=dict)
    raters: tuple[str, ...] = ()
    humans: tuple[str, ...] = ()
    truth_from_humans: bool = False
    epsilon: float = 0.1
    by: str | None = None
    cluster: str | None = None
    truth_sample: str = "random"
    prices: dict[str, float] = field(default_factory=dict)

    intervals: bool = False
    interval_method: str = "calibrated"
    draws: int = 1000
    seed: int = 0

    fail_under: float | None = None
    min_effective: float | None = None
    min_coverage: float | None = None
    gate_on: str = "point"

    no_items: bool = False
    advice: bool = False

    @property
    def ordered(self) -> bool:
        return self.scale != "nominal"

    @property
    def gated(self) -> bool:
        return (self.fail_under, self.min_effective, self.min_coverage) != (None, None, None)

    def changed(self, options: Mapping[str, Any]) -> "Settings":
        """These settings with checked changes, from flags, TOML, JSON or keyword arguments."""
        named = {name.replace("-", "_"): value for name, value in options.items()}
        return replace(self, **{name: _checked(name, value) for name, value in named.items()})

    def chosen(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        defaults = asdict(Settings())
        return {name: value for name, value in asdict(self).items() if value != defaults[name]}


_TYPES = get_type_hints(Settings)


def _checked(name: str, value: Any) -> Any:
    if name not in _TYPES:
        close = difflib.get_close_matches(name, [each.name for each in fields(Settings)], 1)
        hint = f" Did you mean {close[0].replace('_', '-')}?" if close else ""
        raise InputError(f"There is no setting named {name.replace('_', '-')}.{hint}")
    if value is None:
        return getattr(Settings(), name)
    kind = _TYPES[name]
    if kind == tuple[str, ...]:
        return _words(name, value)
    if kind in (dict[str, str], dict[str, float]):
        return _mapping(name, value, get_args(kind)[1])
    value = _scalar(name, value, (get_args(kind) or (kind,))[0])
    if name in CHOICES and value not in CHOICES[name]:
        raise InputError(f"{flag(name)} must be one of {', '.join(CHOICES[name])}, not {value!r}.")
    if name in _RANGES and not _RANGES[name][0] <= value <= _RANGES[name][1]:
        low, high = _RANGES[name]
        raise InputError(f"{flag(name)} must be between {low} and {high:,}, not {value}.")
    return value


def _scalar(name: str, value: Any, kind: type) -> Any:
    if kind is str and isinstance(value, str | int | float):
        return str(value)
    if kind is float and type(value) is not bool and isinstance(value, int | float):
        if math.isfinite(value):
            return float(value)
    elif type(value) is kind:
        return value
    wanted = {str: "text", float: "a number", int: "a whole number", bool: "true or false"}[kind]
    raise InputError(f"{flag(name)} must be {wanted}, not {value!r}.")


def _words(name: str, value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        value = [value] if name in ("raters", "humans") else value.split(",")
    if not isinstance(value, list | tuple | range):
        raise InputError(f"{flag(name)} must be a list, not {value!r}.")
    return tuple(word for each in value if (word := _scalar(name, each, str).strip()))


def _mapping(name: str, value: Any, kind: type) -> dict[str, Any]:
    if name == "map" and isinstance(value, list | tuple):
        if wrong := [pair for pair in value if "=" not in str(pair)]:
            raise InputError(f"--map takes FROM=TO, not {wrong[0]!r}.")
        value = dict(str(pair).rsplit("=", 1) for pair in value)
    if not isinstance(value, Mapping):
        raise InputError(f'{flag(name)} must map names to values, as in {{"name": value}}.')
    return {str(key): _scalar(name, value[key], kind) for key in sorted(value, key=str)}
