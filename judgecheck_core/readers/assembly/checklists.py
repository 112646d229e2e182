"""Criteria that are particular to each question, as the lines of a checklist."""

import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.ratings import ANSWER, LINE, OVERALL
from judgecheck_core.model.systems import QUESTION
from judgecheck_core.readers.assembly.gathered import Gathered
from judgecheck_core.readers.spelling import spelt_ids

FEWEST_LINES = 10
# A criterion of a rubric is on more of the answers than this share, or on more than so many.
_SHARE_OF_ANSWERS, _MOST_ANSWERS = 0.25, 30


def is_checklist(rows: pd.DataFrame, gathered: Gathered) -> bool:
    settings = gathered.settings
    if "criterion" not in rows or settings.criterion_key == "none" or gathered.before_axes:
        return False
    if settings.criterion not in (None, OVERALL) or "criterion" in settings.role.values():
        return False
    if (lines := rows["criterion"].nunique()) < FEWEST_LINES:
        return False
    usual = rows.groupby("criterion")["item"].nunique().median()
    rare = usual <= _SHARE_OF_ANSWERS * rows["item"].nunique()
    return bool(rare and (usual < _MOST_ANSWERS or lines > limits.CRITERIA))


def as_lines(rows: pd.DataFrame) -> pd.DataFrame:
    """A row without a criterion has the id of its line already, as a review's truth does."""
    if "criterion" not in rows:
        return rows
    lines = spelt_ids(rows["item"]) + "/" + rows["criterion"]
    return rows.assign(item=lines.where(rows["criterion"] != "", rows["item"])).drop(
        columns="criterion"
    )


def line_fields(
    rows: pd.DataFrame, of_answers: pd.DataFrame, of_lines: pd.DataFrame, gathered: Gathered
) -> pd.DataFrame:
    """Each line has its own fields, those of its answer, and a question to cluster by."""
    rows = rows[["item", "criterion"]].drop_duplicates()
    answers = spelt_ids(rows["item"]).to_series()
    fields = of_answers.reindex(answers)
    if len(of_lines.columns):
        own = of_lines.reindex(
            pd.MultiIndex.from_arrays([answers, rows["criterion"].str.casefold()])
        )
        fields = fields.assign(**{str(name): own[name].to_numpy() for name in own})
    if QUESTION not in fields:
        asked = pd.concat([pd.DataFrame(columns=["item", "question"]), *gathered.answers])
        questions = answers.map(asked.drop_duplicates("item").set_index("item")["question"])
        fields[QUESTION] = questions.fillna(answers).to_numpy()
    fields[ANSWER] = answers.to_numpy()
    fields.insert(0, LINE, rows["criterion"].to_numpy())
    fields = fields.set_axis(spelt_ids(as_lines(rows)["item"])).astype(str)
    return fields[~fields.index.duplicated()]
