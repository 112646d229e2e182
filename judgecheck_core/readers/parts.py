"""Files as parts: a table for each file, sheet or export, before any column has a role."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from judgecheck_core.model.errors import InputError, message_of
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.results import Probe
from judgecheck_core.model.settings import Settings
from judgecheck_core.readers import exports
from judgecheck_core.readers.exports.rows import ITEM
from judgecheck_core.readers.exports.signatures import EXPORTS
from judgecheck_core.readers.formats import documents
from judgecheck_core.readers.formats.delimited import read_delimited
from judgecheck_core.readers.formats.grids import OneHeader
from judgecheck_core.readers.formats.nested import paths_in
from judgecheck_core.readers.formats.probes import read_probes
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.formats.tables import Table, stem, text_frame
from judgecheck_core.readers.layouts.stated import has_one_header, stated_layout
from judgecheck_core.readers.log import ReadLog
from judgecheck_core.readers.names import NAMES, axis_named, names_a_judge, plain

Content = Table | documents.Document


@dataclass(frozen=True, eq=False)
class Part:
    """For an export, `table` holds the items' fields."""

    table: Table
    # "truth" or "items", where the file was given as that.
    given: str | None = None
    export: exports.Export | None = None
    probes: dict[str, dict[str, Probe]] | None = None
    # What became of its rows on the way here. They count only if the part is used.
    notes: tuple[Finding, ...] = ()

    @property
    def file(self) -> str:
        return self.table.file


def parse(source: Source, log: ReadLog, one_header: OneHeader | None = None) -> list[Content]:
    """The readers of rarer formats are imported late, as they bring libraries of their own."""
    if source.suffix == ".xlsx":
        from judgecheck_core.readers.formats.sheets import read_workbook

        return list(read_workbook(source, log, one_header))
    if source.suffix == ".parquet":
        from judgecheck_core.readers.formats.parquet import read_parquet

        return [read_parquet(source)]
    if source.suffix == ".eval":
        return [documents.read_inspect_archive(source)]
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        return [documents.read_json(source, log)]
    return [read_delimited(source, log, one_header)]


def parts_of(source: Source, settings: Settings) -> list[Part]:
    """A file that is set aside or ignored never stops the reading."""
    if source.aside and not source.data:
        return [Part(Table(source.name, pd.DataFrame(), source.aside))]
    log = ReadLog()
    try:
        parts = [
            part_of(each, source.role, settings, log)
            for content in parse(source, log, partial(has_one_header, settings=settings))
            for each in _split(content, source.role)
        ]
    except InputError as error:
        wanted = stated_layout(source.name, settings)
        if wanted != "ignored" and (wanted or not source.aside):
            raise
        return [Part(Table(source.name, pd.DataFrame(), message_of(error)))]
    return [
        replace(
            part,
            table=replace(part.table, aside=part.table.aside or source.aside),
            notes=tuple(n for n in log.notes if n.file in (part.file, source.name)),
        )
        for part in parts
    ]


def _split(content: Content, given: str | None) -> Sequence[Content]:
    if given or isinstance(content, Table) or exports.recognised(content):
        return [content]
    return documents.parts(content)


def part_of(content: Content, given: str | None, settings: Settings, log: ReadLog) -> Part:
    empty = Table(content.file, pd.DataFrame())
    if not isinstance(content, Table) and plain(stem(content.file)) == "probes":
        return Part(empty, probes=read_probes(content))
    layout = stated_layout(content.file, settings) or settings.format
    tool = None if given else layout or exports.recognised(content)
    if tool in EXPORTS:
        export = exports.convert(content, tool, settings.label_key)
        return Part(Table(content.file, _fields(export)), export=export)
    if isinstance(content, Table):
        return Part(content, given)
    shape = "raters-as-rows" if layout == "long" else layout
    table = documents.tabulate(content, shape, log) or empty
    return Part(table if given else _with_listed_ratings(table), given)


def with_exports_reconciled(parts: list[Part], settings: Settings) -> list[Part]:
    """Exports that are set aside are read only for want of others, and never rename those."""
    own = {part: part.export for part in parts if part.export and not part.table.aside}
    if not own:
        return parts
    from judgecheck_core.readers.exports.together import reconciled

    keyed, old = bool(settings.item_key), "before_axes" in settings.plan
    exported = reconciled(list(own.values()), keyed=keyed, as_released=old)
    renewed = {
        part: replace(part, table=replace(part.table, frame=_fields(export)), export=export)
        for part, export in zip(own, exported, strict=True)
    }
    return [renewed.get(part, part) for part in parts]


def _fields(export: exports.Export) -> pd.DataFrame:
    return export.fields.drop(columns=ITEM, errors="ignore")


def _with_listed_ratings(table: Table) -> Table:
    """A record that lists its ratings, each with its rater, becomes a row for each of them."""
    if table.frame.empty or any(plain(name) in NAMES["rater"] for name in table.columns):
        return table
    for name in table.columns:
        cells = table.frame[name]
        keys = {plain(path[1]) for path in paths_in(cells.iloc[0]) if path[0] == "0" and path[1:]}
        # Tags and tool calls have names too.
        who = keys & {*NAMES["rater"], "model"} or ("name" in keys and names_a_judge(cells.iloc[0]))
        rated = keys & {*NAMES["label"], "outcome"} or "criterion" in map(axis_named, keys)
        if who and rated and cells.str.match(r"\[|$").all():
            listed = cells.replace("", "[]").map(json.loads).explode()
            rows = [documents.flatten(each) if isinstance(each, dict) else {} for each in listed]
            ratings = text_frame(rows, list(listed.index))
            ratings = ratings.drop(
                columns=[n for n in ratings.columns if plain(n) in NAMES["item"]]
            )
            rest = table.frame.drop(columns=name).loc[listed.index]
            rest = rest.rename(columns={n: f"item.{n}" for n in ratings.columns})
            return replace(table, frame=pd.concat([rest, ratings], axis=1))
    return table
