"""Damage that a file took on its way here, and settings that were left lying beside it."""

from collections.abc import Iterator, Sequence

import pandas as pd

from judgecheck_core.model.errors import InputError
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.messages import as_typed, flag
from judgecheck_core.model.plan import TablePlan, stored_table
from judgecheck_core.model.settings import DECLARED, Settings
from judgecheck_core.readers.assembly.gathered import Gathered
from judgecheck_core.readers.doubts.wording import doubt
from judgecheck_core.readers.formats.config import settings_in
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.readers.log import some
from judgecheck_core.readers.spelling import ROUNDED_ID

_AS_TEXT = "Save the file again with its ids as text"
# What a spreadsheet makes of 3-1 and of MAR1.
_DATE = r"\d{1,2}-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\d{4}-\d\d-\d\d 00:00:00"


def id_doubts(
    rows: pd.DataFrame, items: "pd.Index[str]", truth: pd.DataFrame, gathered: Gathered
) -> Iterator[Finding]:
    ids = items.append(pd.Index(truth["item"], dtype=str))
    # Those that start with a digit: the colon follows 9.
    digits = ids[(ids >= "0") & (ids < ":")].unique()
    if digits.empty:
        return
    dates = digits[digits.str.fullmatch(_DATE)]
    padded = digits[digits.str.fullmatch(r"0+\d+")]
    damaged = {
        "rounded to the likes of": digits[digits.str.fullmatch(ROUNDED_ID)],
        "turned into dates, such as": dates if 2 * len(dates) < len(items) else dates[:0],
        "stripped of their leading zeros, such as": padded.str.lstrip("0").intersection(digits),
    }
    for how, examples in damaged.items():
        if len(examples):
            own = rows[rows["item"].isin(items.get_indexer(examples[:100]))]
            file = gathered.files[(own if len(own) else truth)["source"].iloc[0]]
            message = (
                f"It seems that a spreadsheet has changed ids: {len(examples):,} are {how} "
                f"{some(examples, 2)}."
            )
            yield doubt("mangled-ids", file, file, message, _AS_TEXT)


def file_doubts(plans: Sequence[TablePlan]) -> Iterator[Finding]:
    rated = [plan for plan in plans if plan.layout in ("wide", "long") and plan.columns]
    numbered = [plan.file for plan in rated if not plan.having("item")]
    if len(numbered) > 1:
        message = f"No column names the items of {some(numbered)}, so they are joined row by row."
        file = numbered[-1]
        yield doubt("joined-by-row", file, file, message, "Give each file a column of ids")


def settings_doubts(
    config: Source, path: str, given: Settings, plans: Sequence[TablePlan]
) -> Iterator[Finding]:
    """A setting given otherwise is a choice. One left at its default may be an oversight."""
    try:
        lying = settings_in(config)
    except InputError:
        unapplied = ["something that cannot be read"]
    else:
        chosen = lying.chosen().keys() - given.chosen().keys() - {"plan"}
        unapplied = [name.replace("_", "-") for name in DECLARED if name in chosen]
        saved = lying.plan.get("files", {})
        if any(saved.get(plan.file, stored_table(plan)) != stored_table(plan) for plan in plans):
            unapplied += ["the columns' roles"] * (not given.plan)
    if unapplied:
        message = (
            f"The settings file among the files was not applied. It sets {', '.join(unapplied)}."
        )
        advice = f"Apply it: {flag('config')} {as_typed(path)}"
        yield doubt("unused-settings", config.name, config.name, message, advice)
