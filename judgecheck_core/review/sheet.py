"""A blind spreadsheet for an annotator to fill in, and its way back."""

import io
import json
from collections import Counter
from dataclasses import dataclass

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.panel import Panel
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.formats.tables import Table
from judgecheck_core.readers.log import ReadLog, some, where
from judgecheck_core.readers.names import plain
from judgecheck_core.readers.parts import parse
from judgecheck_core.review.blind import blind_fields, blind_ids, code_of, shown_fields
from judgecheck_core.review.progress import Progress, is_on_scale, score_range
from judgecheck_core.workspace.schema import LABEL, NOTE, SKIP
from judgecheck_core.workspace.store import Answer, Project

_OWN_COLUMNS = ("item", "label", "note")
# On every row, so that it outlasts saving as CSV.
_STAMP = "sheet id"
_SHEET_VERSION = 1
_LONGEST_CELL = 32_000


@dataclass(frozen=True)
class Import:
    """What a filled-in sheet would change."""

    annotator: str
    # False for a sheet that does not say whose it is, or what it is about.
    stamped: bool
    answers: tuple[Answer, ...]
    # Each item whose label would change, with the old and the new label.
    changed: tuple[tuple[str, str, str], ...]
    new: int
    notes: int


def blind_sheet(project: Project, progress: Progress, annotator: str) -> bytes:
    sample = progress.sample
    panel, queue = sample.panel, sample.queue_of(annotator)
    stamp = json.dumps(
        [_SHEET_VERSION, project.id, panel.criterion or "", annotator], ensure_ascii=False
    )
    visible = tuple(shown_fields(panel, sample.plan.fields))
    called = blind_ids(panel, sample.plan.fields)
    shown = [blind_fields(panel, item, visible) for item in queue]
    names = list(dict.fromkeys(name for fields in shown for name in fields))
    taken = (*_OWN_COLUMNS, plain(_STAMP))
    rows = [[*_OWN_COLUMNS, *(f"{n} (field)" if plain(n) in taken else n for n in names), _STAMP]]
    rows += [
        [called(item), "", "", *(fields.get(name, "") for name in names), stamp]
        for item, fields in zip(queue, shown, strict=True)
    ]
    allowed = (
        "A score from {:g} to {:g}".format(*score_range(panel))
        if panel.continuous
        else ", ".join(panel.labels)
    )
    about = [
        ["About this sheet", "Fill in the label column of the other tab, from the top down."],
        ["Project", project.name()],
        *([["Criterion", panel.criterion]] if panel.criterion else []),
        ["Annotator", project.annotators().get(annotator, annotator)],
        ["Allowed", allowed],
        ["Instructions", sample.plan.rubric or "None were given."],
    ]
    book = Workbook()
    sheet, cover, choices = (
        book.worksheets[0],
        book.create_sheet("Instructions"),
        book.create_sheet("labels"),
    )
    sheet.title = "Items"
    cover.column_dimensions["A"].width, cover.column_dimensions["B"].width = 22, 100
    choices.sheet_state = "hidden"
    labels = [] if panel.continuous else [[label] for label in panel.labels]
    for target, content in ((sheet, rows), (cover, about), (choices, labels)):
        for line, row in enumerate(content, 1):
            for column, value in enumerate(row, 1):
                cell = target.cell(
                    line, column, ILLEGAL_CHARACTERS_RE.sub(" ", value)[:_LONGEST_CELL]
                )
                # Text stays text, even if it starts with "=".
                cell.data_type, cell.number_format = "s", "@"
                cell.alignment, cell.font = (
                    Alignment(wrap_text=True, vertical="top"),
                    Font(bold=line == 1),
                )
    for column in range(1, len(rows[0]) + 1):
        sheet.column_dimensions[get_column_letter(column)].width = 22 if column <= 3 else 55
    sheet.freeze_panes = "C2"
    if labels:
        menu = DataValidation(
            type="list", formula1=f"labels!$A$1:$A${len(labels)}", allow_blank=True
        )
        menu.add(f"B2:B{max(len(rows), 2)}")
        sheet.add_data_validation(menu)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def read_sheet(
    source: Source, project: Project, progress: Progress, annotator: str, own_only: bool = False
) -> Import:
    """A stamped sheet is its own annotator's, whoever uploads it; any other is `annotator`'s.

    An empty row above the last filled one is a skip. An empty cell never removes anything.
    """
    frame = _table_in(source)
    stamped = _annotator_of(frame, source.name, project, progress.sample.panel)
    if own_only and stamped not in (None, annotator):
        raise InputError(f"{source.name} is another annotator's sheet. Nothing was imported.")
    annotator = stamped or annotator
    earlier, answers, changed = progress.of(annotator), [], []
    for item, (label, note, reached) in _rows(frame, source.name, progress).items():
        before = progress.label(earlier[item]) if item in earlier else None
        if label and label != before:
            answers.append(Answer(item, annotator, LABEL, label))
            changed += [(item, before, label)] if before else []
        elif not label and reached and item not in earlier:
            answers.append(Answer(item, annotator, SKIP))
        if note and note != progress.notes.get((annotator, item)):
            answers.append(Answer(item, annotator, NOTE, None, note))
    actions = Counter(each.action for each in answers)
    return Import(
        annotator,
        bool(stamped),
        tuple(answers),
        tuple(changed),
        actions[LABEL] - len(changed),
        actions[NOTE],
    )


def _table_in(source: Source) -> pd.DataFrame:
    tables = [each for each in parse(source, ReadLog(strict=True)) if isinstance(each, Table)]
    frames = (table.frame.rename(columns=plain) for table in tables if not table.aside)
    frame = next((each for each in frames if {"item", "label"} <= set(each.columns)), None)
    if frame is not None:
        frame = frame.loc[:, ~frame.columns.duplicated()]
    if frame is None or not (frame.filter(["label", "note"]) != "").any(axis=None):
        raise InputError(
            f"{source.name} needs the columns item and label, with some labels filled in."
        )
    return frame


def _annotator_of(frame: pd.DataFrame, file: str, project: Project, panel: Panel) -> str | None:
    stamps = set(frame.get(plain(_STAMP), ())) - {""}
    if not stamps:
        return None
    try:
        ((version, project_id, criterion, annotator),) = map(json.loads, stamps)
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(
            f"{file} mixes several sheets, or its column {_STAMP!r} was edited. Nothing "
            "was imported."
        ) from error
    if version != _SHEET_VERSION:
        raise InputError(f"{file} comes from a newer judgecheck. Upgrade to read it.")
    if criterion != (panel.criterion or ""):
        raise InputError(
            f"{file} is about {criterion or 'another question'}, not "
            f"{panel.criterion or 'this one'}. Nothing was imported."
        )
    if project_id != project.id or annotator not in [*project.annotators()]:
        raise InputError(
            f"{file} belongs to another project. Nothing was imported. If this project is "
            "a copy of "
            f"that one, delete the column {_STAMP!r} and upload the sheet again."
        )
    return str(annotator)


def _rows(
    frame: pd.DataFrame, file: str, progress: Progress
) -> dict[str, tuple[str | None, str, bool]]:
    """For each item: its label, its note, and whether a label stands in its row or below."""
    panel, rows = progress.sample.panel, dict[str, tuple[str | None, str, bool]]()
    last = max(frame.index[frame["label"] != ""], default=-1)
    coded = {code_of(item): item for item in progress.sample.open}
    for line, name, said, note in frame.reindex(columns=_OWN_COLUMNS, fill_value="").itertuples():
        item = name if name in progress.sample.open else coded.get(name, name)
        place, label = where(file, line), progress.label(Answer(item, "", LABEL, said or None))
        if item not in progress.sample.open:
            if said or note:
                raise InputError(
                    f"{place}: {item!r} is not an item under review. Nothing was imported."
                )
            continue
        if said and (label is None or not is_on_scale(label, panel)):
            known = (
                "a score from {:g} to {:g}".format(*score_range(panel))
                if panel.continuous
                else f"one of {some(panel.labels, 12)}"
            )
            raise InputError(f"{place}: {said!r} is not {known}. Nothing was imported.")
        if rows.setdefault(item, (label, note, line <= last))[:2] != (label, note):
            raise InputError(
                f"{place}: {name!r} is answered twice, differently. Nothing was imported."
            )
    return rows
