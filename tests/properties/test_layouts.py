"""One panel, written in each layout and with any harmless companion, reads the same."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from judgecheck_core import load_panel
from judgecheck_core.model.plan import stored_plan
from tests.helpers.panels import ratings

VOCABULARIES = (
    ("pass", "fail"),
    ("1", "2", "3", "4", "5"),
    ("refund", "billing", "delivery"),
    ("yes", "no"),
)
NAMES = (("gpt-4o", "claude", "gemini"), ("alder", "birch", "cedar"))


def made_up(seed):
    rng = np.random.default_rng(seed)
    labels, raters = VOCABULARIES[seed % 4], NAMES[seed // 4 % 2]
    n = int(rng.integers(25, 60))
    truth = rng.choice(labels, n)
    votes = {r: np.where(rng.random(n) < 0.75, truth, rng.choice(labels, n)) for r in raters}
    return pd.DataFrame({"item": [f"What about case {i}?" for i in range(n)], **votes}), rng


def long(wide):
    return wide.melt("item", var_name="rater", value_name="label")


def own(wide):
    return {name: rows.drop(columns="rater") for name, rows in long(wide).groupby("rater")}


def without_ids(wide):
    return (
        wide.rename(columns={"item": "Question"})
        .set_axis(["general"] * len(wide))
        .rename_axis("Category")
    )


LAYOUTS = {
    "long": lambda w: {"ratings.csv": long(w).to_csv(index=False)},
    "long JSON Lines": lambda w: {"r.jsonl": long(w).to_json(orient="records", lines=True)},
    "long Parquet": lambda w: {"r.parquet": long(w).to_parquet()},
    "wide": lambda w: {"ratings.csv": w.to_csv(index=False, sep=";")},
    "wide without ids": lambda w: {"ratings.csv": without_ids(w).to_csv()},
    "workbook": lambda w: {"book.xlsx": {"Sheet1": w}},
    "raters as rows": lambda w: {"r.csv": w.set_index("item").T.rename_axis("rater").to_csv()},
    "mapping": lambda w: {"r.json": w.set_index("item").to_json()},
    "a file each": lambda w: {f"{r}.csv": rows.to_csv(index=False) for r, rows in own(w).items()},
    "a folder each": lambda w: {
        f"{r}/results.json": rows.to_json(orient="records") for r, rows in own(w).items()
    },
    "a sheet each": lambda w: {"book.xlsx": own(w)},
}


def companions(wide, rng):
    labels = sorted(set(long(wide)["label"]))
    topics = rng.choice(["maths", "law", "travel"], len(wide))
    return {
        "Notes": pd.DataFrame({"Run on Monday": ["Temperature 0", "Ask before reuse"]}),
        "Instructions": pd.DataFrame(
            {"Label": labels, "Meaning": [f"Use this one for kind {x}" for x in labels]}
        ),
        "Stats": pd.DataFrame(
            {"Judge": wide.columns[1:], "Accuracy": [0.81, 0.74, 0.9], "Cost": [12.5, 30.1, 8.2]}
        ),
        "Pivot": pd.DataFrame({"Label": labels, "Count": 40 + np.arange(len(labels))}),
        "topics": pd.DataFrame({"item": wide["item"], "subject area": topics}),
        "items": pd.DataFrame(
            {
                "item": wide["item"],
                "is_hard": rng.random(len(wide)) < 0.5,
                "has_code": rng.random(len(wide)) < 0.5,
            }
        ),
    }


def workbook_of(sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as book:
        for title, frame in sheets.items():
            frame.to_excel(book, sheet_name=title, index=False)
    return buffer.getvalue()


@pytest.mark.parametrize("seed", [0, 1, 3, 5, 6])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_with_any_companion_reads_the_same(write, tmp_path, layout, seed):
    wide, rng = made_up(seed)
    want = set(long(wide).itertuples(index=False, name=None))
    beside = companions(wide, rng)
    for names in ([], *([name] for name in beside), list(beside)):
        files, folder = LAYOUTS[layout](wide), tmp_path / "+".join(["with", *names])
        for name in names:
            if "book.xlsx" in files:
                files["book.xlsx"][name] = beside[name]
            else:
                files[f"{name}.csv"] = beside[name].to_csv(index=False)
        for name, content in files.items():
            write(folder / name, workbook_of(content) if isinstance(content, dict) else content)
        panel = load_panel(folder)
        assert (ratings(panel) == want, panel.receipt.doubts) == (True, ()), (
            names,
            panel.receipt.plan,
        )
    saved = json.loads(json.dumps(stored_plan(panel.receipt.plan)))
    again = load_panel(folder, plan=saved)
    assert (ratings(again) == want, again.settings.plan) == (True, {})
