"""Decides what each file is, and hands it to the reader of that layout."""

import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.options import SettingName
from judgecheck_core.readers import exports
from judgecheck_core.readers.formats.delimited import read_delimited
from judgecheck_core.readers.formats.documents import (
    Document,
    parts,
    read_inspect_archive,
    read_json,
    tabulate,
)
from judgecheck_core.readers.formats.probes import read_probes
from judgecheck_core.readers.formats.sheets import read_parquet, read_workbook
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.formats.tables import Table, stem
from judgecheck_core.readers.gathered import Gathered
from judgecheck_core.readers.layouts import long, wide
from judgecheck_core.readers.layouts.columns import Columns
from judgecheck_core.readers.layouts.pairwise import is_pairwise, read_pairwise
from judgecheck_core.readers.layouts.stated import read_stated
from judgecheck_core.readers.log import ReadLog, some
from judgecheck_core.readers.names import (
    CERTAIN_LABEL,
    ITEM_FILES,
    NAMES,
    OTHER_FILES,
    RATER_LIKE,
    TRUTH_LIKE,
    plain,
)

FORMATS = ("long", "wide", "raters-as-rows", "pairwise", *exports.EXPORTS)
Parsed = tuple[Table | Document, str | None]


def parse(source: Source, log: ReadLog) -> list[Table | Document]:
    if source.suffix == ".xlsx":
        return list(read_workbook(source, log))
    if source.suffix == ".parquet":
        return [read_parquet(source)]
    if source.suffix == ".eval":
        return [read_inspect_archive(source)]
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        return [read_json(source, log)]
    return [read_delimited(source, log)]


def gather(parsed: list[Parsed], gathered: Gathered) -> None:
    settings, log = gathered.settings, gathered.log
    if settings.format not in (None, *FORMATS):
        raise InputError(
            flag("format") + f" must be one of {', '.join(FORMATS)}, not {settings.format!r}."
        )
    parsed = [
        (part, role)
        for content, role in parsed
        for part in (
            [content]
            if role or isinstance(content, Table) or exports.recognised(content)
            else parts(content)
        )
    ]
    gathered.tables = len(parsed)
    given = {role for _, role in parsed}
    tables: list[tuple[Columns, str | None]] = []
    for content, stated in parsed:
        name = plain(stem(content.file))
        usual = (
            "truth"
            if TRUTH_LIKE.fullmatch(stem(content.file))
            else "items"
            if name in ITEM_FILES
            else None
        )
        role = stated or (usual if len(parsed) > 1 else None)
        if name == "probes" and isinstance(content, Document) and len(parsed) > 1:
            gathered.probes = read_probes(content)
        elif not stated and role == "truth" and "truth" in given:
            log.note("passed-over", content.file, "The file given as truth takes its place.")
        elif not role and len(parsed) > 1 and name in OTHER_FILES:
            log.note("passed-over", content.file, "By its name, not a file of ratings.")
        elif isinstance(content, Table) and "pairwise" in content.stated and not role:
            read_stated(content, gathered)
        elif role or not _read_export(content, gathered):
            is_table = isinstance(content, Table)
            table = content if is_table else tabulate(content, settings.format, log)  # type: ignore[arg-type]
            if isinstance(table, Table) and len(table.frame):
                tables.append((Columns(table, settings), role))
            else:
                _without_rows(content, role, gathered)
    _require_keys([columns for columns, _ in tables], gathered)

    unclear = [columns for columns, role in tables if not _read_if_clear(columns, role, gathered)]
    if len(unclear) > 1:
        unclear.sort(key=_likeness_to_ratings, reverse=True)
    known = None
    for columns in unclear:
        known = known or _labels_so_far(gathered)
        _read_by_vocabulary(columns, gathered, known)


def _likeness_to_ratings(columns: Columns) -> tuple[int, int]:
    """The likeliest table is read first, and sets the labels that the others are known by."""
    names = long.label_candidates(columns, [*columns.item()])
    return sum(bool(RATER_LIKE.search(name)) for name in names), len(names)


def _labels_so_far(gathered: Gathered) -> wide.Vocabulary | None:
    if not gathered.ratings:
        return None
    labels = pd.concat([rows["label"].head(1000) for rows in gathered.ratings])
    known = wide.Vocabulary.of(labels, gathered.settings.map)
    return known if known.keys else None


def _without_rows(content: Table | Document, role: str | None, gathered: Gathered) -> None:
    if role or gathered.tables == 1:
        raise InputError(f"{content.file} holds no rows of {role or 'ratings'}.")
    headed = isinstance(content, Table) and any(plain(n) in NAMES["label"] for n in content.columns)
    if headed or content.file.endswith(".jsonl"):
        gathered.silent_raters.append(long.rater_of_file(content.file))
        gathered.log.note("empty", content.file, "An empty file: a rater without labels.")
    else:
        gathered.log.note("passed-over", content.file, "It holds no table.")


def _require_keys(tables: list[Columns], gathered: Gathered) -> None:
    """A key that no file has is a typo, and must not fall back to a guess."""
    settings = gathered.settings
    keys: list[tuple[SettingName, str | None]] = [
        ("judge_key", settings.judge_key),
        ("truth_key", settings.truth_key),
        ("criterion_key", settings.criterion_key),
    ]
    keys += [("label_key", key) for key in settings.label_key]
    if not any(columns.find(settings.item_key) for columns in tables):
        keys += [("item_key", key.strip()) for key in (settings.item_key or "").split(",")]
    names = [name for columns in tables for name in columns.table.columns]
    names += [str(name) for fields in gathered.spare_fields for name in fields]
    names += [name for read in gathered.log.files for name in read.columns.values()]
    if any({"weight", "origin"} <= set(columns.table.columns) for columns in tables):
        # A review's truth file has replaced the one that the key was about.
        names.append(settings.truth_key or "")
    for setting, key in keys:
        if (
            key
            and (setting, key) != ("criterion_key", "none")
            and plain(key) not in map(plain, names)
        ):
            found = some(dict.fromkeys(names), 20)
            raise InputError(flag(setting) + f": no file has a column {key!r}. They have: {found}.")


def _read_if_clear(columns: Columns, role: str | None, gathered: Gathered) -> bool:
    layout = None if role else gathered.settings.format
    if layout == "pairwise" and not is_pairwise(columns):
        raise InputError(f"{columns.table.file} needs the columns model_a, model_b and winner.")
    if role != "items" and layout in (None, "pairwise") and is_pairwise(columns):
        read_pairwise(columns, gathered, truth=role == "truth")
    elif role == "truth":
        long.read_truth(columns, gathered)
    elif role == "items":
        long.read_items(columns, gathered)
    elif layout == "raters-as-rows" or (not layout and _has_raters_as_rows(columns)):
        wide.read_raters_as_rows(columns, gathered)
    elif layout == "long" or (not layout and _is_long(columns)):
        long.read_long(columns, gathered)
    elif chosen := columns.chosen_labels():
        wide.read_wide(columns, gathered, columns.item() or columns.leading_id(), chosen)
    else:
        return False
    return True


def _has_raters_as_rows(columns: Columns) -> bool:
    rater = columns.rater()
    if rater is None or columns.item() or columns.label() or columns.chosen_labels():
        return False
    keys = [name for name in (rater, columns.criterion()) if name]
    return len(columns.table.columns) > 2 and not columns.frame.duplicated(keys).any()


def _is_long(columns: Columns) -> bool:
    rater, chosen = columns.rater(), columns.chosen_labels()
    if chosen:
        return rater is not None or len(chosen) == 1
    label = columns.label()
    if rater and (label or columns.settings.judge_key):
        return True
    item = columns.item() or columns.leading_id()
    if rater:
        # In `item, human, judge` the judge is a rater, not the column that names one.
        repeats = columns.ids(item).nunique() * 2 <= len(columns.frame) if item else False
        others = [n for n in columns.table.columns if n != rater and n not in item]
        own = wide.Vocabulary.of(columns.frame[rater], columns.settings.map)
        return (repeats and not columns.criterion()) or not any(
            own.fits(wide.Vocabulary.of(columns.frame[name], columns.settings.map))
            for name in others
        )
    if label is None:
        return False
    own = wide.Vocabulary.of(columns.frame[label], columns.settings.map)
    alike = wide.rater_columns(columns, [*item, label], own) if own.keys else []
    if alike and plain(label) not in CERTAIN_LABEL:
        return False
    if alike:
        raise InputError(
            f"{columns.table.file}: {label!r} stands beside {some(alike)}, with similar values. If "
            "it is the truth, say "
            + flag("truth_key")
            + f" {label}. Otherwise name the column, or the "
            "raters' columns, with " + flag("label_key") + "."
        )
    return True


def _read_by_vocabulary(
    columns: Columns, gathered: Gathered, known: wide.Vocabulary | None
) -> None:
    file, item = columns.table.file, columns.item() or columns.leading_id()
    if (
        known
        and columns.find(gathered.settings.truth_key)
        and not wide.rater_columns(columns, item, known)
    ):
        long.read_truth(columns, gathered)
    elif (item or gathered.tables == 1) and (raters := wide.rater_columns(columns, item, known)):
        wide.read_wide(columns, gathered, item, raters)
    elif item and gathered.tables > 1 and long.only_failures(columns):
        rows = pd.DataFrame({"item": columns.ids(item), "label": ""})
        gathered.add_ratings(file, rows.assign(rater=long.rater_of_file(file)))
        gathered.describe(file, "one rater", {"item": ",".join(item)})
    elif gathered.tables == 1:
        raise InputError(
            f"{file} has no column of labels among {some(columns.table.columns, 12)}. "
            "Name it, or a column for each rater, with " + flag("label_key") + "."
        )
    elif item:
        gathered.log.note("column", file, "No column holds labels, so it describes the items.")
        long.read_items(columns, gathered)
    else:
        gathered.log.note(
            "passed-over", file, "No column names the item; see " + flag("item_key") + "."
        )


def _read_export(content: Table | Document, gathered: Gathered) -> bool:
    settings, file = gathered.settings, content.file
    name = settings.format or exports.recognised(content)
    if name is None or name not in exports.EXPORTS:
        return False
    rows = exports.convert(content, name, settings.label_key)
    for reason, lines in rows.skipped.items():
        gathered.log.rows_read += len(lines)
        gathered.log.rows_left_out += len(lines)
        gathered.log.note("not-a-rating", file, reason, dict.fromkeys(lines), len(lines))
    paged = ["This is one page of a longer answer. Give all of the pages."]
    for caution in (*rows.cautions, *paged * (gathered.tables == 1 and rows.paged)):
        gathered.log.note("export-limit", file, caution)
    if gathered.tables > 1 and rows.anonymous and len(rows.ratings):
        rows.ratings["rater"] = rows.ratings["rater"].replace(rows.anonymous, stem(file))
    gathered.describe(file, name, _add(rows, file, gathered))
    return True


def _add(rows: exports.Export, file: str, gathered: Gathered) -> dict[str, str]:
    """Hand the rows over. The user's keys may name any of the items' fields."""
    ratings, truth, fields = rows.ratings, rows.truth, rows.fields
    settings, parts = (
        gathered.settings,
        {f"label {n}": key for n, key in enumerate(gathered.settings.label_key)},
    )
    if len(fields):
        ids = fields.pop("\0item")
        by_name = {plain(name): name for name in fields.columns}
        if key := by_name.get(plain(settings.item_key or "")):
            renamed = dict(zip(ids, fields[key], strict=True))
            ratings, truth = (
                each.assign(item=each["item"].map(renamed).fillna("")) if len(each) else each
                for each in (ratings, truth)
            )
            ids, parts["item"] = fields[key], key
        names = [plain(settings.truth_key)] if settings.truth_key else NAMES["truth"]
        if key := next((by_name[name] for name in names if name in by_name), None):
            known = fields.pop(key).to_frame("label").assign(item=ids)
            gathered.add_truth(file, known[known["label"] != ""])
            parts["truth"] = key
        gathered.add_fields(file, ids, fields)
    if len(ratings):
        gathered.add_ratings(file, ratings)
    if len(truth):
        gathered.add_truth(file, truth)
    return parts
