"""A frame from `Panel.to_frame`, which says what its columns are."""

from judgecheck_core.model.frames import OWN_COLUMNS
from judgecheck_core.readers.formats.tables import Table
from judgecheck_core.readers.gathered import Gathered


def read_stated(table: Table, gathered: Gathered) -> None:
    frame, file = table.frame, table.file
    rows = frame.filter(OWN_COLUMNS)
    for mark in {"flipped", "inconsistent"} & set(rows):
        rows[mark] = rows[mark].where(rows[mark] == "true", "")
    gathered.pairwise |= table.stated["pairwise"]
    gathered.add_ratings(
        file, rows[rows["rater"] != ""].drop(columns=["truth", "weight"], errors="ignore")
    )
    if "truth" in rows:
        known = rows[rows["truth"] != ""]
        gathered.add_truth(
            file, known.filter(["item", "criterion", "weight"]).assign(label=known["truth"])
        )
    fields = frame.drop(columns=rows.columns).rename(columns=table.stated["fields"])
    gathered.add_fields(file, frame["item"], fields)
    gathered.describe(file, "long", {name: name for name in rows.columns})
