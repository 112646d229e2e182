"""Writes the keywords that editors see from the settings: `python -m scripts.make_options`."""

import textwrap
from pathlib import Path
from typing import Any, get_args, get_origin, is_typeddict

from judgecheck_core.model.declarations import Stage
from judgecheck_core.model.settings import DECLARED, TYPES, Settings
from judgecheck_core.model.validation import choices_of, without_none

PATH = Path(__file__).parents[1] / "judgecheck_core" / "model" / "options.py"
_HEAD = '''"""The settings as keywords, written by `python -m scripts.make_options`."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypedDict
'''
_ACCEPTED = {str: "str", float: "SupportsFloat", int: "SupportsIndex", bool: "bool"}


def _accepted(hint: Any, takes: str | None, repeatable: bool) -> str:
    """Wider than the stored type, since NumPy's and pandas' values go in too."""
    if choices := choices_of(hint):
        return "Literal[" + ", ".join(f'"{choice}"' for choice in choices) + "]"
    if is_typeddict(hint):
        return "Mapping[str, Any]"
    if get_origin(hint) is tuple:
        return "Iterable[Any]"
    if get_origin(hint) is dict:
        values = "SupportsFloat" if get_args(hint)[1] is float else "Any"
        return f"Mapping[Any, {values}]" + " | Iterable[str]" * repeatable
    return "str | float" if takes == "LABEL" else _ACCEPTED[without_none(hint)]


def _keywords(reading: bool) -> str:
    lines = []
    for name, each in DECLARED.items():
        if (each.stage is Stage.READING) == reading:
            default = getattr(Settings(), name)
            said = each.help + (f" Default: {default}." if default or name == "seed" else "")
            wrapped = "\n    ".join(textwrap.wrap(said, 90))
            kind = _accepted(TYPES[name], each.takes, each.repeatable)
            lines.append(f'    {name}: {kind} | None\n    """{wrapped}"""\n')
    return "".join(lines)


def source() -> str:
    names = "".join(f'    "{name}",\n' for name in DECLARED)
    return (
        f"{_HEAD}\nSettingName = Literal[\n{names}]\n\n\n"
        'class ReportOptions(TypedDict, total=False):\n    """What `build_report` takes."""\n\n'
        f"{_keywords(reading=False)}\n\n"
        "class Options(ReportOptions, total=False):\n"
        '    """What `load_panel` takes: those that shape the panel, too."""\n\n'
        f"{_keywords(reading=True)}"
    )


if __name__ == "__main__":
    PATH.write_text(source(), encoding="utf-8")
