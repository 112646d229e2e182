"""What the user has said of a table: in a saved plan, by --role, or by keys like --item-key."""

from collections.abc import Callable
from dataclasses import dataclass

from judgecheck_core.model.options import SettingName
from judgecheck_core.model.plan import ROLES, SINGLE_ROLES, Role, StoredTable
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.tables import Table
from judgecheck_core.readers.names import plain

KEYS: dict[SettingName, Role] = {
    "item_key": "item",
    "judge_key": "rater",
    "criterion_key": "criterion",
    "label_key": "label",
    "truth_key": "truth",
}
# The settings that name columns.
NAMING: tuple[SettingName, ...] = (*KEYS, "system")


@dataclass(frozen=True)
class Stated:
    layout: str | None
    rater: str | None
    roles: dict[str, Role]
    # Whether a saved plan, rater included, is what applies to this file.
    saved: bool


def finder(table: Table) -> Callable[[str], str | None]:
    """Finds a column whatever its case and punctuation."""
    exact = set(table.columns)
    by_plain_name = {plain(name): name for name in reversed(table.columns)}
    return lambda name: name if name in exact else by_plain_name.get(plain(name))


def names_in(setting: SettingName, settings: Settings) -> list[str]:
    value = getattr(settings, setting)
    if not value or (setting, value) == ("criterion_key", "none"):
        return []
    if setting == "item_key":
        return [part.strip() for part in value.split(",")]
    return list(value) if isinstance(value, tuple) else [value]


def same_file(file: str, name: str) -> bool:
    """A file's name gains its folder when another folder joins it."""
    return f"/{file}".endswith(f"/{name}") or f"/{name}".endswith(f"/{file}")


def _saved(file: str, settings: Settings) -> StoredTable:
    files = settings.plan.get("files", {})
    alike = [name for name in files if same_file(file, name)]
    return files.get(file, files[alike[0]] if len(alike) == 1 else {})


def stated_layout(file: str, settings: Settings) -> str | None:
    by_role = (role for name, role in settings.role.items() if same_file(file, name))
    saved = _saved(file, settings).get("layout")
    # A flag wins over the plan, except that --format is not about the truth or the items.
    overruled = settings.format and saved not in ("truth", "items", "ignored", settings.format)
    return next(by_role, None if overruled else saved)


def stated_columns(file: str, settings: Settings) -> list[str]:
    keys = [name for setting in NAMING for name in names_in(setting, settings)]
    files = settings.plan.get("files", {}).values()
    return [*keys, *settings.role, *{name for each in files for name in each.get("columns", {})}]


def stated_for(table: Table, settings: Settings) -> Stated:
    find, layout = finder(table), stated_layout(table.file, settings)
    saved = _saved(table.file, settings)
    if saved and saved.get("layout", layout) != layout:
        saved = {}
    elif not saved and not layout and not settings.format:
        saved = _namesake(table, settings)
        layout = saved.get("layout")
    columns = saved.get("columns") or table.stated.get("columns", {})
    roles: dict[str, Role] = {name: role for name, role in columns.items() if name in table.frame}
    for name, word in settings.role.items():
        for role in (role for role in ROLES if role == word):
            if (column := find(name)) and role in SINGLE_ROLES:
                roles = {n: "field" if held == role else held for n, held in roles.items()}
            roles |= {column: role} if column else {}
    for setting, role in KEYS.items():
        whole = find(settings.item_key or "") if setting == "item_key" else None
        found = [whole] if whole else [find(name) for name in names_in(setting, settings)]
        chosen = [name for name in found if name and (all(found) or role == "label")]
        rivals = ("label", "ratings") if role == "label" else (role,)
        if chosen and {n for n in roles if roles[n] in rivals} != set(chosen):
            roles = {n: held for n, held in roles.items() if held not in rivals and n not in chosen}
            roles |= dict.fromkeys(chosen, role)
            if saved and layout in ("long", "wide"):
                layout, saved = None, {}
    return Stated(
        layout, saved.get("rater"), roles, bool(saved) and saved is _saved(table.file, settings)
    )


def _namesake(table: Table, settings: Settings) -> StoredTable:
    """Next week's file may have another name. With the same columns, it is read the same way."""
    alike = [
        (each.get("layout"), each.get("columns", {}))
        for each in settings.plan.get("files", {}).values()
        if each.get("columns") and set(each["columns"]) == set(table.columns)
    ]
    layout, columns = alike[0] if alike else (None, {})
    # A file of one label for each item could be a rater or the truth, which only its name tells.
    telling = {"rater", "ratings"} & set(columns.values())
    agreed = layout and telling and all(each == alike[0] for each in alike)
    return {"layout": layout, "columns": columns} if layout and agreed else {}
