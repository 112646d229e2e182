"""The gathered rows, sorted into ratings and truth for each criterion."""

import numpy as np
import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.readers.assembly.assemble import merged_names
from judgecheck_core.readers.assembly.gathered import Gathered, stacked
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.spelling import distinct


def ratings_and_truth(gathered: Gathered) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = stacked(gathered.ratings, ())
    gathered.ratings.clear()
    # A few names on many rows, which are looked up again and again.
    rows["rater"] = pd.Categorical.from_codes(*distinct(rows["rater"]), validate=False)
    for role in ("item", "rater"):
        rows = gathered.leave_out(rows, rows[role] == "", "malformed", f"No {role}.", fault=True)
    if rows.empty:
        raise InputError(
            "No row names both an item and a rater. See "
            + flag("item_key")
            + " and "
            + flag("judge_key")
            + "."
        )
    ignored = {
        name.casefold() for name, role in gathered.settings.role.items() if role == "ignored"
    }
    if (
        unwanted := [n for n in rows["rater"].unique() if n.casefold() in ignored]
        if ignored
        else []
    ):
        gathered.raters_given_roles |= {name.casefold() for name in unwanted}
        rows = gathered.leave_out(
            rows,
            rows["rater"].isin(unwanted),
            "not-a-rating",
            "A rater that is not read, as chosen.",
        )
    gold = pd.Series(False, rows.index)
    chosen = {name.casefold() for name, role in gathered.settings.role.items() if role == "truth"}
    for role in {"rater", "kind"} & set(rows):
        names = [
            n
            for n in distinct(rows[role])[1]
            if plain(n) in NAMES["truth"] or n.casefold() in chosen
        ]
        gold |= rows[role].isin(names) if names else False
        gathered.raters_given_roles |= {name.casefold() for name in names}
    if gold.any() and not gold.all():
        gathered.truth.append(rows[gold].filter(["item", "label", "criterion", "line", "source"]))
        rows = gathered.leave_out(rows, gold, "truth", "Read as truth, which is not a rater.")
    truth = stacked(gathered.truth, ("item", "label"))
    return rows, gathered.leave_out(truth, truth["item"] == "", "malformed", "No item.", fault=True)


def by_criterion(
    rows: pd.DataFrame, truth: pd.DataFrame, gathered: Gathered
) -> tuple[dict[str, tuple[pd.DataFrame, pd.DataFrame]], bool]:
    """The criteria to read, and whether the files hold more than one."""
    wanted = gathered.settings.criterion
    if "criterion" not in rows or gathered.settings.criterion_key == "none":
        if wanted:
            raise InputError(
                flag("criterion")
                + ": these ratings have no criteria. See "
                + flag("criterion_key")
                + "."
            )
        return {"": (rows, truth)}, False
    stated = pd.concat([rows["criterion"], truth.get("criterion", pd.Series("", truth.index))])
    codes, names = merged_names(stated.astype(str), [])
    own, true = np.split(codes, [len(rows)])
    blank = names.index("") if "" in names else -1
    rated = [code for code in np.unique(own) if code != blank] or [blank]
    chosen = [code for code in rated if not wanted or names[code].casefold() == wanted.casefold()]
    listed = some((names[code] for code in rated), 12)
    if not chosen:
        raise InputError(flag("criterion") + f" must be one of {listed}, not {wanted!r}.")
    remedy = (
        flag("criterion")
        + " reads one of them, and "
        + flag("criterion_key")
        + " none ignores them."
    )
    limits.refuse_over(limits.CRITERIA, len(chosen), "criteria", remedy)
    for side, of in ((rows, own), (truth, true)):
        if len(chosen) > 1 and (of == blank).any():
            file = gathered.files[side.loc[of == blank, "source"].iloc[0]]
            raise InputError(
                f"{file} has labels without a criterion, and the others are on {listed}. Add a "
                "criterion column to it, or say which one it is about with "
                + flag("criterion")
                + "."
            )
    message = "On a criterion that is not being read."
    gathered.leave_out(rows, ~np.isin(own, [*chosen, blank]), "other-criterion", message)
    gathered.leave_out(truth, ~np.isin(true, [*chosen, blank]), "other-criterion", message)
    return {
        names[code]: (rows[np.isin(own, [code, blank])], truth[np.isin(true, [code, blank])])
        for code in chosen
    }, len(rated) > 1
