"""The settings file, and the small files of groups and prices."""

from pathlib import Path
from typing import Any

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.settings import FROM_FILES, Settings
from judgecheck_core.readers.formats.decoding import decode
from judgecheck_core.readers.formats.documents import parse_json
from judgecheck_core.readers.formats.sources import Source, read_file

CONFIG_VERSION = 1
PATH_SETTINGS = ("truth", "items", "markdown", "html", "brief", "check")


def parse_toml(source: Source) -> dict[str, Any]:
    import tomllib  # late, since most panels come without settings

    try:
        content = tomllib.loads(decode(source))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{source.name} is not valid TOML: {error}.") from error
    if content.pop("version", CONFIG_VERSION) != CONFIG_VERSION:
        raise InputError(f"{source.name} comes from a newer judgecheck. Upgrade to read it.")
    return content


def read_config(path: Path) -> dict[str, Any]:
    """Options by their Python names. Paths in the file start from its own folder."""
    options = {k.replace("-", "_"): v for k, v in parse_toml(read_file(path)).items()}
    for name in (*PATH_SETTINGS, *FROM_FILES):
        if isinstance(options.get(name), str):
            options[name] = path.parent / options[name]
        elif name in options and name in PATH_SETTINGS:
            raise InputError(f"{path.name}: {name} must be a path in quotes.")
    return options


def read_json_object(path: Path) -> dict[str, Any]:
    content = parse_json(path.name, decode(read_file(path)))
    if not isinstance(content, dict):
        raise InputError(f'{path.name} must hold a JSON object, as in {{"name": "value"}}.')
    return content


def settings_in(source: Source) -> Settings:
    """Of a settings file that came with a panel's files. Paths in it are never followed."""
    given = {name.replace("-", "_"): value for name, value in parse_toml(source).items()}
    paths = [name for name in FROM_FILES if isinstance(given.get(name), str)]
    ignored = (*PATH_SETTINGS, "json", *paths)
    return Settings().changed({name: given[name] for name in given if name not in ignored})
