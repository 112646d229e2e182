"""A blind spreadsheet for an annotator to fill in, and its way back."""

import io

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from judgecheck_core.model.errors import InputError
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.formats.tables import Table
from judgecheck_core.readers.log import ReadLog, some, where
from judgecheck_core.readers.names import plain
from judgecheck_core.readers.parts import parse
from judgecheck_core.review.blind import blind_fields
from judgecheck_core.review.progress import Progress, Sample
from judgecheck_core.workspace.store import LABEL, SKIP, Answer

_OWN_COLUMNS = ("item", "label", "note")
_LONGEST_CELL = 32_000


def blind_sheet(sample: Sample) -> bytes:
    panel = sample.panel
    shown = [blind_fields(panel, item) for item in sample.queue]
    names = list(dict.fromkeys(name for fields in shown for name in fields))
    rows = [[*_OWN_COLUMNS, *(f"{n} (field)" if plain(n) in _OWN_COLUMNS else n for n in names)]]
    rows += [
        [item, "", "", *(fields.get(name, "") for name in names)]
        for item, fields in zip(sample.queue, shown, strict=True)
    ]
    book = Workbook()
    sheet, choices = book.worksheets[0], book.create_sheet("labels")
    choices.sheet_state = "hidden"
    labels = [] if panel.continuous else [[label] for label in panel.labels]
    for target, content in ((sheet, rows), (choices, labels)):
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


def read_sheet(source: Source, progress: Progress, annotator: str) -> list[Answer]:
    """The answers that are new. An empty row above the last filled one is a skip."""
    tables = [
        each
        for each in parse(source, ReadLog(strict=True))
        if isinstance(each, Table) and not each.aside
    ]
    frames = (table.frame.rename(columns=plain) for table in tables)
    frame = next((each for each in frames if {"item", "label"} <= set(each.columns)), None)
    if frame is None or not (frame["label"] != "").any():
        raise InputError(
            f"{source.name} needs the columns item and label, with some labels filled in."
        )
    frame = frame.loc[: frame.index[frame["label"] != ""][-1], ~frame.columns.duplicated()]
    earlier, answers = progress.of(annotator), dict[str, Answer]()
    notes = frame["note"] if "note" in frame else [""] * len(frame)
    for line, item, label, note in zip(
        frame.index, frame["item"], frame["label"], notes, strict=True
    ):
        answer, place = (
            Answer(item, annotator, LABEL if label else SKIP, label or None, note),
            where(source.name, line),
        )
        if item not in progress.sample.open:
            raise InputError(
                f"{place}: {item!r} is not an item under review. Nothing was imported."
            )
        if label and progress.label(answer) is None:
            known = some(progress.sample.panel.labels, 12)
            raise InputError(f"{place}: {label!r} is not one of {known}. Nothing was imported.")
        if answers.setdefault(item, answer) != answer:
            raise InputError(
                f"{place}: {item!r} is answered twice, differently. Nothing was imported."
            )
    return [
        answer
        for item, answer in answers.items()
        if item not in earlier
        or (
            answer.label
            and (progress.label(answer), answer.note)
            != (progress.label(earlier[item]), earlier[item].note)
        )
    ]
