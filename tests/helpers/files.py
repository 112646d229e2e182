"""One small panel in every layout, and ways to write files."""

import io
import json
import zipfile

import pandas as pd

RATERS = {
    "gpt": {"q1": "pass", "q2": "fail", "q3": "pass", "q4": "fail"},
    "zoë": {"q1": "pass", "q2": "pass", "q4": "fail"},
}


WANT = {(item, rater, label) for rater, own in RATERS.items() for item, label in own.items()}


LONG = pd.DataFrame(sorted(WANT), columns=["item", "rater", "label"])


WIDE = LONG.pivot(index="item", columns="rater", values="label").reset_index()


RECORDS = LONG.to_dict("records")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(frame, **how):
    buffer = io.BytesIO()
    frame.to_excel(buffer, index=False, **how)
    return buffer.getvalue()


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


FOLDER = {
    f"p/verdicts-{r}.jsonl": lines({"findingId": i, "label": x} for i, x in own.items())
    for r, own in RATERS.items()
}


LAYOUTS = {
    "long.csv": LONG.to_csv(index=False),
    "indexed.csv": LONG.to_csv(),
    "long.tsv": LONG.to_csv(index=False, sep="\t"),
    "renamed.csv": LONG.set_axis(["Sample ID", "Annotator", "Verdict"], axis=1).to_csv(index=False),
    "row-ids.csv": LONG.rename(columns={"item": "task"}).rename_axis("id").to_csv(),
    "concatenated.csv": LONG[:3].to_csv(index=False) + LONG[3:].to_csv(index=False),
    "wide.csv": WIDE.to_csv(index=False),
    "any-id.csv": WIDE.rename(columns={"item": "Frage"}).to_csv(index=False),
    "with-text.csv": WIDE.assign(
        answer=[f"A long answer, number {n}" for n in range(4)], length=[80, 95, 300, 41]
    ).to_csv(index=False),
    "with-total.csv": WIDE.to_csv(index=False) + "Total,4,3\n",
    "fenced.csv": f"```csv\n{WIDE.to_csv(index=False)}```\n",
    "rows.csv": LONG.pivot(index="rater", columns="item", values="label").to_csv(),
    "long.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"note": "x", "data": RECORDS}),
    "mapping.json": json.dumps(RATERS),
    "columns.json": json.dumps(LONG.to_dict("list")),
    "lines-inside.json": lines(RECORDS),
    "long.jsonl": lines(RECORDS),
    "wide.jsonl": WIDE.to_json(orient="records", lines=True),
    "long.parquet": LONG.to_parquet(),
    "wide.parquet": WIDE.set_index("item").to_parquet(),
    "wide.xlsx": workbook(WIDE, startrow=3, startcol=2),
    "folder.zip": zipped(
        FOLDER | {"__MACOSX/p/._x.jsonl": "\0", "p/.DS_Store": "\0", "p/notes.md": "x"}
    ),
}


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]
