"""What the user has said of a table: in a saved plan, by --role, or by keys like --item-key."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from judgecheck_core.model.options import SettingName
from judgecheck_core.model.plan import AXES, ROLES, SINGLE_ROLES, Axis, Place, Role, StoredTable
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers.formats.tables import Table
from judgecheck_core.readers.layouts.profile import Profile

KEYS: dict[SettingName, Role] = {
    "item_key": "item",
    "judge_key": "rater",
    "criterion_key": "criterion",
    "label_key": "label",
    "truth_key": "truth",
}


@dataclass(frozen=True)
class Stated:
    layout: str | None
    roles: dict[str, Role]
    # What the columns of labels are, and what the files are.
    axes: tuple[Axis, ...]
    files_are: Axis | None
    # Whether a saved plan gives the columns' roles, and its places for them.
    saved: bool = False
    places: dict[str, Place] = field(default_factory=dict)
    # See StoredPlan.
    before_axes: bool = False

    def roles_of(self, role: Role) -> list[str]:
        return [name for name, own in self.roles.items() if own == role]

    def follows(self, names: Sequence[str]) -> bool:
        """Whether a saved plan says all that there is to say of these columns of labels."""
        placed = [name in self.places for name in names if self.roles.get(name) != "truth"]
        return self.saved and set(names) <= self.roles.keys() and (all(placed) or not any(placed))


def names_in(setting: SettingName, settings: Settings) -> list[str]:
    value = getattr(settings, setting)
    if not value or (setting, value) == ("criterion_key", "none"):
        return []
    if setting in ("item_key", "truth_key"):
        return [part.strip() for part in value.split(",")]
    return list(value) if isinstance(value, tuple) else [value]


def same_file(file: str, name: str) -> bool:
    """A file's name gains its folder when another folder joins it."""
    return f"/{file}".endswith(f"/{name}") or f"/{name}".endswith(f"/{file}")


def saved_by_name(file: str, settings: Settings) -> StoredTable:
    files = settings.plan.get("files", {})
    alike = [] if file in files else [name for name in files if same_file(file, name)]
    return files.get(file, files[alike[0]] if len(alike) == 1 else {})


def has_one_header(file: str, settings: Settings) -> bool:
    saved = saved_by_name(file, settings)
    return "headers" not in saved if "columns" in saved else "before_axes" in settings.plan


def saved_for(table: Table, settings: Settings) -> StoredTable:
    """Next week's file may have another name. With the same columns, it is read the same way."""
    if saved := saved_by_name(table.file, settings):
        layout = stated_layout(table.file, settings)
        return saved if saved.get("layout", layout) == layout else {}
    alike: list[StoredTable] = [
        {"layout": each["layout"], "columns": each["columns"], "places": each.get("places", {})}
        for each in settings.plan.get("files", {}).values()
        if "layout" in each and set(each.get("columns") or [None]) == set(table.columns)
    ]
    if not alike or stated_layout(table.file, settings) or alike.count(alike[0]) < len(alike):
        return {}
    # A file of one label for each item could be a rater or the truth, which only its name tells.
    telling = {"rater", "ratings"} & set(alike[0]["columns"].values())
    return alike[0] if telling and not settings.format else {}


def stated_layout(file: str, settings: Settings) -> str | None:
    saved = saved_by_name(file, settings).get("layout")
    # A flag wins over the plan, except that --format is not about the truth or the items.
    overruled = settings.format and saved not in ("truth", "items", "ignored", settings.format)
    return _layout_by_role(file, settings) or (None if overruled else saved)


def _layout_by_role(file: str, settings: Settings) -> str | None:
    return next((role for name, role in settings.role.items() if same_file(file, name)), None)


def stated_for(profile: Profile, settings: Settings, saved: StoredTable | None = None) -> Stated:
    table, find, saved = profile.table, profile.find, saved or {}
    layout = _layout_by_role(table.file, settings) or saved.get("layout")
    columns = saved.get("columns") or table.stated.get("columns", {})
    roles: dict[str, Role] = {name: role for name, role in columns.items() if find(name) == name}
    whole = "columns" in saved or "columns" in table.stated
    for name, word in settings.role.items():
        for role in (role for role in ROLES if role == word):
            if (column := find(name)) and role in SINGLE_ROLES:
                roles = {n: "field" if held == role else held for n, held in roles.items()}
            roles |= {column: role} if column else {}
    for setting, role in KEYS.items():
        unsplit = find(getattr(settings, setting) or "") if role in ("item", "truth") else None
        found = [unsplit] if unsplit else [find(name) for name in names_in(setting, settings)]
        chosen = [name for name in found if name and (all(found) or role != "item")]
        rivals = ("label", "ratings") if role == "label" else (role,)
        if chosen and {n for n in roles if roles[n] in rivals} != set(chosen):
            roles = {n: held for n, held in roles.items() if held not in rivals and n not in chosen}
            roles |= dict.fromkeys(chosen, role)
            if saved and layout in ("long", "wide"):
                layout, whole = None, False
    axes = tuple(axis for word in settings.columns_are for axis in AXES if axis == word)
    if axes and layout in ("long", "wide") and saved:
        roles = {name: "label" if role == "ratings" else role for name, role in roles.items()}
        layout, whole = None, False
    old = "before_axes" in settings.plan and not saved_for(table, settings)
    return Stated(
        layout,
        roles,
        axes or (("rater",) if old else ()),
        settings.files_are or ("rater" if old else None),
        whole,
        saved.get("places", {}),
        old,
    )
