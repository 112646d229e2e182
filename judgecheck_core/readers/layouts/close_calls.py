"""Questions and notes on the columns that were nearly read as labels."""

import re

from judgecheck_core.model.findings import Remedy
from judgecheck_core.model.messages import flag
from judgecheck_core.readers.layouts.candidates import (
    ENOUGH,
    candidates,
    is_bare,
    name_evidence,
)
from judgecheck_core.readers.layouts.draft import Draft, Known
from judgecheck_core.readers.layouts.profile import Column, Vocabulary
from judgecheck_core.readers.log import some
from judgecheck_core.readers.names import (
    GOLD_LIKE,
    NAMES,
    SAMPLE_BELOW,
    TRUTH_LIKE,
    axis_named,
    names_a_person,
    names_the_truth,
    plain,
)

# Nobody expects labels under these names.
_BESIDE = (*NAMES["vendor"], *NAMES["run"], *NAMES["system"])
_OF_THE_TASK = re.compile(r"((?P<text>answer|output)|result|value|outcome)s?$")


def ask_if_unused(draft: Draft, column: Column, known: Known) -> None:
    name, what = column.name, "ratings"
    remedy = Remedy("Read it as a rater", {"role": {name: "ratings"}})
    differs = known.differs(draft, name) if draft.having("rater") else None
    checks = differs is False and column.filled < SAMPLE_BELOW * len(draft.frame)
    if GOLD_LIKE.fullmatch(plain(name)) or checks or (is_bare(column) and draft.layout == "items"):
        what, remedy = "the truth", Remedy("Read it as the truth", {"role": {name: "truth"}})
    elif differs is not None:
        remedy = Remedy("Read it as a criterion", {"label_key": [*draft.having("label"), name]})
    cause = f"The column {name!r} looks like {what}, but is read as a description of the items."
    draft.ask("unused-ratings", name, cause, remedy)


def ask_if_of_the_task(draft: Draft, truth: Column, labels: Vocabulary) -> None:
    """Such as expected_answer, which may be what the system should say, and not the judges."""
    name, ending = truth.name, _OF_THE_TASK.search(plain(truth.name))
    if not ending or draft.columns[name].chosen or TRUTH_LIKE.fullmatch(name):
        return
    displaces = sum(map(names_a_person, draft.having("label"))) == 1
    unlike = labels.are_verdicts and not truth.labels.share_in(labels.counts)
    if displaces or (unlike and ending["text"]):
        question = f"Is the column {name!r} what the judges should say? It was read as the truth."
        draft.ask(
            "open-axis", name, question, Remedy("It describes the item", {"role": {name: "field"}})
        )


def note_close_calls(
    draft: Draft, picked: list[Column], weights: dict[Column, float], known: Known
) -> None:
    remedy = f"If that is wrong, name the columns with {flag('label_key')}."
    unnamed = [each.name for each in picked if name_evidence(each, known) < 1]
    if 0 < len(unnamed) < len(picked) and not draft.having("rater"):
        said = f"Read as labels, going by their values: {some(unnamed)}. {remedy}"
        draft.notes.append(("guessed-raters", said))
    passed = [c for c in weights if c not in picked and c.sample and name_evidence(c, known) >= 0]
    if unused := [c.name for c in passed if axis_named(c.name) == "rater" and len(c.sample) == 1]:
        unused = [name for name in unused if name_evidence(draft.profile[name], known) >= ENOUGH]
    if unused:
        said = f"Not read as raters, having one value that no rater uses: {some(unused)}. {remedy}"
        draft.notes.append(("guessed-raters", said))
    if picked and (unknown := [each.name for each in passed if plain(each.name) not in _BESIDE]):
        said = f"Not read as labels: {some(unknown, 12)}. {remedy}"
        draft.notes.append(("column", said))


def ask_if_copied(draft: Draft, label: Column, known: Known) -> None:
    """What every judge says alike is often the dataset's own label."""
    spare = [draft.profile[name] for name in draft.having("field")]
    spare += [*candidates(draft), *candidates(draft, nested=True)]
    rivals = [each for each in spare if name_evidence(each, known) >= 0 and each.labels.counts]
    rivals = [each for each in rivals if not names_the_truth(each.name)]
    if not rivals or known.differs(draft, label.name) is not False:
        return
    if rivals := [each for each in rivals if known.differs(draft, each.name)]:
        rival = max(rivals, key=lambda each: each.labels.fits(label.labels)).name
        truth = {} if draft.having("truth") else {"truth_key": label.name}
        draft.ask(
            "exact-copies",
            label.name,
            f"The raters never differ in {label.name!r}, which was read as their labels, but do in "
            f"{rival!r}.",
            Remedy(f"Read {rival!r} as the labels", {"label_key": [rival], **truth}),
        )
