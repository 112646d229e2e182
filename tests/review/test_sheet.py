"""Labelling in a spreadsheet."""

import io

import openpyxl
import pytest

from judgecheck_core import InputError
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.review.blind import blind_fields
from judgecheck_core.review.sheet import blind_sheet, read_sheet
from judgecheck_core.workspace.store import LABEL, SKIP
from tests.helpers.reviews import planned, progress


def test_the_blind_sheet_hides_votes_and_imports_back(workspace):
    table = "item,a,b,text,majority,a_reason\n" + "".join(
        f"00{n},=1+1,{'=1+1' if n % 2 else 'no'},=cmd() {n},no,why\n" for n in range(6)
    )
    project, panel = planned(workspace, [Source("p.csv", table.encode())])
    found = progress(project, panel)
    assert blind_fields(panel, "001") == {"text": "=cmd() 1"}
    book = openpyxl.load_workbook(io.BytesIO(blind_sheet(found.sample)))
    sheet = book.worksheets[0]
    assert [cell.value for cell in sheet[1]] == ["item", "label", "note", "text"]
    assert "f" not in {cell.data_type for each in book for row in each for cell in row}

    def filled(label):
        sheet["B2"], sheet["C2"], sheet["B4"] = label, "unsure", "no"
        book.save(buffer := io.BytesIO())
        return Source("review.xlsx", buffer.getvalue())

    with pytest.raises(InputError, match="line 2: 'maybe' is not one of"):
        read_sheet(filled("maybe"), found, "one")
    project.record("", *read_sheet(filled("NO"), found, "one"))
    assert [(each.item, each.action) for each in project.answers("")] == list(
        zip(found.sample.queue, (LABEL, SKIP, LABEL), strict=False)
    )
    assert read_sheet(filled("no"), progress(project, panel), "one") == []
