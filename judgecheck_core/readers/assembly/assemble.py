"""From rows of text to a panel: ids, raters, labels, duplicates and truth, on one criterion."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd

from judgecheck_core.model import limits
from judgecheck_core.model.arrays import MISSING, Bools, Ints, tally
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.messages import flag
from judgecheck_core.model.panel import Panel
from judgecheck_core.model.verdict_words import PASSES
from judgecheck_core.readers.assembly import duplicates, scales
from judgecheck_core.readers.assembly.failures import agreed_failures, failed_rows, without_failures
from judgecheck_core.readers.assembly.gathered import Gathered, with_columns
from judgecheck_core.readers.assembly.labels import (
    OUTSIDE,
    LabelSet,
    are_measurements,
    label_set,
    verdicts,
)
from judgecheck_core.readers.assembly.truth import join_truth
from judgecheck_core.readers.doubts.files import id_doubts
from judgecheck_core.readers.doubts.labels import label_doubts, merged_codes
from judgecheck_core.readers.doubts.scores import score_doubts
from judgecheck_core.readers.log import some, where
from judgecheck_core.readers.names import ORDERS, PEOPLE, plain
from judgecheck_core.readers.spelling import (
    AMBIGUOUS_NUMBER,
    NO_VERDICT,
    PLACEHOLDERS,
    Distinct,
    bare_key,
    commonest_spellings,
    distinct,
    item_ids,
    label_key,
    label_keys,
    number,
    numbers,
    sorted_ids,
)


def assemble(
    name: str,
    rows: pd.DataFrame,
    truth: pd.DataFrame,
    fields: pd.DataFrame,
    gathered: Gathered,
    one_of_several: bool,
) -> Panel:
    item_codes, items = item_ids(rows["item"])
    rater_codes, raters = merged_names(rows["rater"], gathered.silent_raters)
    limits.refuse_over(
        limits.RATERS, len(raters), "raters", "Is " + flag("judge_key") + " the right column?"
    )
    limits.refuse_over(limits.GRID_CELLS, len(items) * len(raters), "items × raters")
    rows = with_columns(rows, item=item_codes, rater=rater_codes)
    _note_unmatched(rows, items, gathered)
    gathered.doubts += id_doubts(rows, items, truth, gathered)
    _note_lookalikes(rows, items, truth["item"], gathered)
    about = {role: _per_rater(rows, role, raters) for role in ("kind", "vendor", "model")}

    rows = duplicates.keep_newest(rows, gathered)
    failed = failed_rows(rows)
    beside_failures = _spellings(distinct(rows["label"][failed])) if failed.any() else Counter()
    rows = _divided(without_failures(rows, failed, gathered), raters, gathered)
    truth = _as_passes(truth, rows, gathered)
    said, true = distinct(rows["label"]), distinct(truth["label"])
    counts = _spellings(said)
    scale, written = _scales(rows, counts, truth, gathered, one_of_several)
    apart, uncoded_truth = scale is written, truth
    of_scores = list(score_doubts(rows, raters, scale, beside_failures, gathered, apart))
    if not scale.continuous:
        limits.refuse_over(limits.GRID_CELLS, len(items) * len(scale.labels), "items × labels")
    rows, truth = _coded(rows, said, scale, gathered), _coded(truth, true, scale, gathered)
    # A comparison of runs reads yes and no as pass and fail, and says so.
    respelt = gathered.one_run and {label_key(each) for each in scale.labels} <= PASSES.keys()
    if len(truth) and len(rows) and not scale.continuous and not respelt:
        _require_shared_labels(counts, _spellings(true), scale)

    rows = rows.assign(swapped=_swapped(rows, gathered))
    rows = duplicates.resolve(rows, gathered, raters, items)
    main = (rows["repeat"] == 0).to_numpy() & ~rows["swapped"].to_numpy()
    # Column by column, which is how most statistics read it.
    grid = np.full(
        (len(items), len(raters)), MISSING, np.int32 if scale.continuous else np.int16, order="F"
    )
    in_grid = rows if main.all() else rows[main]
    item, rater, label = (in_grid[column].to_numpy() for column in ("item", "rater", "label"))
    grid[item, rater] = label
    panel = Panel(
        name=name,
        items=items,
        rater_names=raters,
        labels=scale.labels,
        grid=grid,
        fields=fields.reindex(items) if len(fields.columns) else pd.DataFrame(index=items),
        details=_details(rows, ~main),
        truth=join_truth(truth, items, gathered),
        values=scale.values,
        continuous=scale.continuous,
        pairwise=gathered.pairwise,
        positive=scale.positive,
        abstention=scale.abstention,
        people=frozenset(rater for rater, kind in about["kind"].items() if plain(kind) in PEOPLE),
        vendors=about["vendor"],
        models=about["model"],
        probes=gathered.probes,
        settings=scale.settings,
    )

    def file_of(rater: str) -> str:
        own = rows[rows["rater"] == raters.index(rater)] if rater in raters else truth
        return gathered.files[own["source"].iloc[0] if len(own) else 0]

    # Labels on another scale are also nobody else's, and one doubt is enough.
    if not of_scores:
        gathered.doubts += label_doubts(panel.in_one_spelling() if respelt else panel, file_of)
    gathered.doubts += of_scores
    if apart:
        return scales.cut_apart(panel)
    gathered.doubts += merged_codes(counts, panel, gathered.files[0])
    return scales.with_scores(panel, written, in_grid, uncoded_truth) if written else panel


def _scales(
    rows: pd.DataFrame,
    counts: Counter[str],
    truth: pd.DataFrame,
    gathered: Gathered,
    one_of_several: bool,
) -> tuple[LabelSet, LabelSet | None]:
    """The label set, and any scores that it would hide. On scales of their own, they are one."""
    settings, true_counts = gathered.settings, _spellings(distinct(truth["label"]))
    agreed = agreed_failures(rows, counts)
    said = verdicts(counts, true_counts, settings, agreed)
    written = None if gathered.pairwise else scales.as_written(said, rows, truth, settings)
    if settings.pass_mark and written:
        return written, written
    if settings.pass_mark and any(number(each) is not None for each in said.values()):
        raise InputError(
            flag("pass_mark") + " needs each rater, and the truth, to give either scores or pass "
            "and fail. Rename other words with " + flag("map", "FROM=TO") + "."
        )
    undeclared = not settings.labels and settings.threshold is None
    fallback = undeclared and written and scales.evidently_scores(written, truth, settings)
    try:
        scale = label_set(counts, true_counts, settings, gathered.pairwise, one_of_several, agreed)
        if fallback and len(truth) and not scale.continuous:
            _require_shared_labels(counts, true_counts, scale)
    except InputError:
        if not (fallback and written):
            raise
        return written, written
    if not written or scale.values is not None:
        return scale, None
    points = len(set(written.scores.values()))
    if settings.threshold is not None:
        return scale, written if points > 2 else None
    mismatched = points >= scales.FEWEST_POINTS and scales.has_verdicts(written, truth)
    return scale, written if undeclared and mismatched else None


def merged_names(column: "pd.Series[str]", others: list[str]) -> tuple[Ints, tuple[str, ...]]:
    """Codes into sorted names. Names that differ only in case are one name."""
    codes, written = distinct(column)
    ids, found = sorted_ids(written)
    counts = dict.fromkeys(others, 0) | dict(
        zip(found, np.bincount(ids, tally(codes)), strict=True)
    )
    spellings = commonest_spellings(counts, {name: name.casefold() for name in counts})
    names = tuple(sorted(spellings.values()))
    places = {name.casefold(): place for place, name in enumerate(names)}
    return np.array([places[name.casefold()] for name in found[ids]], dtype=np.int32)[codes], names


def _as_passes(truth: pd.DataFrame, rows: pd.DataFrame, gathered: Gathered) -> pd.DataFrame:
    """Truth that is already pass or fail must not be cut at the raters' pass mark."""
    if (threshold := gathered.settings.threshold) is None:
        return truth
    mapping = {label_key(old): label_key(new) for old, new in gathered.settings.map.items()}
    meant = {each: mapping.get(key := bare_key(each), key) for each in truth["label"].unique()}
    keys = set(meant.values()) - NO_VERDICT - PLACEHOLDERS
    if not keys or not keys <= PASSES.keys() or (keys <= {"0", "1"} and 0 < threshold <= 1):
        return truth
    file = gathered.files[truth["source"].iloc[0]]
    if gathered.settings.ordered:
        raise InputError(
            f"{file}: the truth is pass or fail, not a score. Use "
            + flag("threshold")
            + " without "
            + flag("scale")
            + "."
        )
    given = {n for key in label_keys(rows["label"].unique()) if (n := number(key)) is not None}
    if keys <= {"0", "1"} and 0 in given and not are_measurements(given):
        raise InputError(
            f"{file}: its 0 and 1 could be scores, or fail and pass. Write them as fail and pass."
        )
    words = {
        each: PASSES.get(key, each)
        for each, key in meant.items()
        if label_key(each) not in mapping or number(key) is not None
    }
    return truth.assign(label=truth["label"].replace(words).astype(str))


def _divided(rows: pd.DataFrame, raters: tuple[str, ...], gathered: Gathered) -> pd.DataFrame:
    places = {name.casefold(): place for place, name in enumerate(raters)}
    for name, divisor in gathered.settings.divide.items():
        own = rows["rater"] == places.get(name.casefold(), MISSING)
        scores = {each: number(bare_key(each)) for each in rows.loc[own, "label"].unique()}
        smaller = {each: f"{n / divisor:.12g}" for each, n in scores.items() if n is not None}
        rows = rows.assign(label=rows["label"].mask(own, rows["label"].replace(smaller)))
        gathered.note(rows[own], "mapped", f"The scores of {name} are divided by {divisor:g}.")
    return rows


def _spellings(labels: Distinct) -> Counter[str]:
    """The commonest first."""
    places, spellings = labels
    counts = Counter(dict(zip(spellings.tolist(), tally(places).tolist(), strict=True)))
    return Counter(dict(counts.most_common()))


def _per_rater(rows: pd.DataFrame, role: str, raters: tuple[str, ...]) -> dict[str, str]:
    """What every row of a rater says alike."""
    if role not in rows:
        return {}
    pairs = rows.loc[rows[role] != "", ["rater", role]].drop_duplicates()
    if role == "kind":
        pairs = pairs.assign(kind=pairs["kind"].str.casefold()).drop_duplicates()
    pairs = pairs.drop_duplicates("rater", keep=False).sort_values("rater")
    return {raters[code]: value for code, value in zip(pairs["rater"], pairs[role], strict=True)}


def _note_unmatched(rows: pd.DataFrame, items: "pd.Index[str]", gathered: Gathered) -> None:
    if rows.empty or not np.ptp(rows["source"].to_numpy()):
        return
    pairs = rows.drop_duplicates(["item", "source"])
    totals = pairs["source"].value_counts()
    gathered.note(
        pairs.drop_duplicates("item", keep=False),
        "unmatched",
        lambda own: (
            f"{totals[own['source'].iloc[0]] - len(own):,} items match another file and "
            f"{len(own):,} do not, such as {some(items[np.sort(own['item'])], 3)}."
        ),
    )


def _note_lookalikes(
    rows: pd.DataFrame, items: "pd.Index[str]", others: "pd.Series[str]", gathered: Gathered
) -> None:
    """Ids such as 007 and 7 stay apart, though a spreadsheet may have made one from the other."""
    ids = items.append(pd.Index(others, dtype=str))
    keys = ids.str.lower().str.lstrip("0")
    if keys.equals(ids):
        return
    first = ~ids.duplicated()
    ids, keys = ids[first], keys[first]
    if len(alike := ids[keys.duplicated(keep=False)]):
        example = sorted(alike, key=lambda each: (each.lower().lstrip("0"), each))[:2]
        message = (
            f"{len(alike):,} ids differ from another only in case or leading zeros, as "
            f"{some(example)} do. They are kept apart; spell them alike if they are one item."
        )
        file = gathered.files[rows["source"].min()]
        gathered.log.note("lookalike-ids", file, message, count=len(alike))


def _coded(
    rows: pd.DataFrame, labels: Distinct, scale: LabelSet, gathered: Gathered
) -> pd.DataFrame:
    places, spellings = labels
    mapped = {label_key(old) for old in gathered.settings.map}
    for spelling in filter(AMBIGUOUS_NUMBER.fullmatch, spellings):
        # Other decimal commas in the data settle it.
        if not any("," in each and not AMBIGUOUS_NUMBER.fullmatch(each) for each in spellings):
            row = rows[rows["label"] == spelling].iloc[0]
            raise InputError(
                f"{where(gathered.files[row['source']], row['line'])}: {spelling!r} could be in "
                "the thousands or have three decimals. Write it without the comma."
            )
    codes = np.array([scale.codes[each] for each in spellings], dtype=np.int32)
    rows = with_columns(rows.assign(said=rows["label"]), label=codes[places])

    def listing(message: str) -> Callable[[pd.DataFrame], str]:
        return lambda own: message.format(some(sorted(own["said"].unique())))

    if not scale.continuous:
        respelt = [
            code >= 0 and each != scale.labels[code] and label_key(each) not in mapped
            and label_key(each) == label_key(scale.labels[code])
            for each, code in zip(spellings, codes, strict=True)
        ]  # fmt: skip
        if any(respelt):
            message = listing("Read as a label that is spelt otherwise: {}.")
            gathered.note(rows[np.array(respelt)[places]], "respelt", message)
    dressed = [
        c >= 0 and bare_key(s) != label_key(s) for s, c in zip(spellings, codes, strict=True)
    ]
    if any(dressed):
        message = listing("Read as the verdict within the reply: {}.")
        gathered.note(rows[np.array(dressed)[places]], "respelt", message)
    remapped = np.array([label_key(each) in mapped for each in spellings] if mapped else False)
    if remapped.any():
        gathered.note(
            rows[remapped[places]], "mapped", listing("Changed by " + flag("map") + ": {}.")
        )
    rows = gathered.leave_out(
        rows, rows["label"] == MISSING, "no-verdict", listing("No verdict: {}.")
    )
    message = listing("Not in the label set: {}. " + flag("map") + " can rename them.")
    return gathered.leave_out(rows, rows["label"] == OUTSIDE, "unknown-label", message, fault=True)


def _require_shared_labels(given: Counter[str], true: Counter[str], scale: LabelSet) -> None:
    rated, known = (
        {scale.codes[each] for each in side} - {MISSING, OUTSIDE} for side in (given, true)
    )
    if not rated & known and len(rated) > 1:
        raise InputError(
            f"The truth says {some(sorted(label_keys(true)))} and the raters say "
            f"{some(sorted(label_keys(given)))}. Join them with " + flag("map", "FROM=TO") + "."
        )


def _swapped(rows: pd.DataFrame, gathered: Gathered) -> "pd.Series[bool]":
    """Whether a rating is of the second order, in a panel that was judged in both."""
    swapped = pd.Series(False, rows.index)
    if "flipped" in rows:
        flipped = rows["flipped"] != ""
        swapped = flipped & ~flipped.groupby([rows["item"], rows["rater"]]).transform("all")
    if "order" in rows:
        orders = {order: ORDERS.get(plain(order)) for order in rows["order"].unique() if order}
        if unknown := [order for order, second in orders.items() if second is None]:
            file = gathered.files[rows.loc[rows["order"] == unknown[0], "source"].iloc[0]]
            raise InputError(f"{file}: the order must be original or swapped, not {some(unknown)}.")
        stated = rows["order"].isin([order for order, second in orders.items() if second])
        swapped = stated.where(rows["order"] != "", swapped)
    return swapped


def _details(rows: pd.DataFrame, beyond_grid: Bools) -> pd.DataFrame:
    texts = ("confidence", "reasoning", "flipped", "inconsistent")
    if not beyond_grid.any() and not any(name in rows for name in texts):
        rows = rows.head(0)
    blank = pd.Series("", rows.index, dtype=str)
    confidence, reasoning, flipped, inconsistent = (rows.get(name, blank) for name in texts)
    details = rows[["item", "rater", "label", "repeat", "swapped"]].assign(
        flipped=flipped != "" if "flipped" in rows else rows["swapped"],
        inconsistent=inconsistent != "",
        confidence=numbers(confidence),
        reasoning=reasoning,
    )
    return details.sort_values(["item", "rater", "swapped", "repeat"], ignore_index=True)
