"""The gathered rows, sorted into ratings and truth for each criterion."""

import numpy as np
import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.ratings import OVERALL
from judgecheck_core.readers.assembly.assemble import merged_names
from judgecheck_core.readers.assembly.gathered import Gathered, stacked
from judgecheck_core.readers.doubts.wording import doubt
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import NAMES, plain
from judgecheck_core.readers.spelling import distinct


def ratings_and_truth(gathered: Gathered) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = stacked(gathered.ratings)
    gathered.ratings.clear()
    # A few names on many rows, which are looked up again and again.
    rows["rater"] = pd.Categorical.from_codes(*distinct(rows["rater"]), validate=False)
    for role in ("item", "rater"):
        rows = gathered.leave_out(rows, rows[role] == "", "malformed", f"No {role}.", fault=True)
    if rows.empty:
        raise InputError(
            f"No row names both an item and a rater. See {flag('item_key')} and "
            f"{flag('judge_key')}."
        )
    roles = {name.casefold(): role for name, role in gathered.settings.role.items()}
    names = {key: distinct(rows[key])[1] for key in ("rater", "kind") if key in rows}
    gathered.raters_given_roles |= {
        name.casefold()
        for own in names.values()
        for name in own
        if roles.get(name.casefold()) in ("ignored", "truth")
    }
    if unwanted := [name for name in names["rater"] if roles.get(name.casefold()) == "ignored"]:
        message = "A rater that is not read, as chosen."
        rows = gathered.leave_out(rows, rows["rater"].isin(unwanted), "not-a-rating", message)
    person = (gathered.true_rater or "").casefold()
    gold = pd.Series(False, rows.index)
    for key, own in names.items():
        true = [n for n in own if plain(n) in NAMES["truth"] or roles.get(n.casefold()) == "truth"]
        true += [name for name in own if name.casefold() == person and key == "rater"]
        gold |= rows[key].isin(true) if true else False
    if gold.any() and not gold.all():
        given = rows[gold & (rows["label"] != "")]
        gathered.truth.append(given.filter(["item", "label", "criterion", "line", "source"]))
        # Beside one judge a person stays a rater too, or there would be no agreement to measure.
        if not (person and len(names["rater"]) == 2):
            rows = gathered.leave_out(rows, gold, "truth", "Read as truth, which is not a rater.")
    truth = stacked(gathered.truth)
    return rows, gathered.leave_out(truth, truth["item"] == "", "malformed", "No item.", fault=True)


def by_criterion(
    rows: pd.DataFrame, truth: pd.DataFrame, gathered: Gathered
) -> tuple[dict[str, tuple[pd.DataFrame, pd.DataFrame]], bool]:
    """The criteria to read, and whether the files hold more than one."""
    wanted = gathered.settings.criterion
    # It is derived from all the others, unless the files have their own.
    if wanted == OVERALL and (
        "criterion" not in rows or OVERALL not in set(rows["criterion"].str.lower())
    ):
        wanted = None
    if "criterion" not in rows or gathered.settings.criterion_key == "none":
        if wanted:
            raise InputError(
                f"{flag('criterion')}: these ratings have no criteria. See {flag('criterion_key')}."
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
        raise InputError(f"{flag('criterion')} must be one of {listed}, not {wanted!r}.")
    remedy = (
        f"{flag('criterion')} reads one of them, and {flag('criterion_key')} none ignores them."
    )
    limits.refuse_over(limits.CRITERIA, len(chosen), "criteria", remedy)
    for side, of in ((rows, own), (truth, true)):
        if len(chosen) > 1 and (of == blank).any():
            file = gathered.files[side.loc[of == blank, "source"].iloc[0]]
            raise InputError(
                f"{file} has labels without a criterion, and the others are on {listed}. Add a "
                f"criterion column to it, or say which one it is about with {flag('criterion')}."
            )
    if len(true) and not np.isin(true, [*rated, blank]).any():
        file, others = gathered.files[truth["source"].iloc[0]], (names[n] for n in np.unique(true))
        cause = f"No truth is used: it is on {some(others)}, and the ratings are on {listed}."
        advice = "Give the criteria the same names in both"
        gathered.doubts.append(doubt("unused-ratings", file, "truth", cause, advice))
    message = "On a criterion that is not being read."
    gathered.leave_out(rows, ~np.isin(own, [*chosen, blank]), "other-criterion", message)
    gathered.leave_out(truth, ~np.isin(true, [*chosen, blank]), "other-criterion", message)
    return {
        names[code]: (rows[np.isin(own, [code, blank])], truth[np.isin(true, [code, blank])])
        for code in chosen
    }, len(rated) > 1
