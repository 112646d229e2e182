"""Items to look at together, and the owner's ruling on one."""

import streamlit as st

from judgecheck_core.analysis.sections import items
from judgecheck_core.analysis.view import View
from judgecheck_core.model.panel import Panel
from judgecheck_core.present.formats import literal, table
from judgecheck_core.review.progress import require_on_scale
from judgecheck_core.stats.consensus import CLASSES
from judgecheck_core.ui import item_list, state, widgets
from judgecheck_core.ui.review import item as one_item
from judgecheck_core.ui.review.context import Review
from judgecheck_core.workspace.schema import SETTLE
from judgecheck_core.workspace.store import OWNER, Answer


def item_table(view: View, panel: Panel, review: Review | None) -> None:
    first, second = st.columns(2)
    usual = next(
        name
        for name in ("SPLIT", *CLASSES[1::-1], "UNSCORED")
        if CLASSES.index(name) in view.consensus[0]
    )
    classes, search = first.multiselect("Show", CLASSES, [usual]), second.text_input("Search")
    listing = items.browse(view, classes, search, review.progress.settled if review else None)
    if not listing.total:
        st.caption("No item matches.")
        return
    row = item_list.choose(listing, "items", opened=True) or 0
    discuss(panel, listing.rows["Item"].iloc[row], review, "table")


def discuss(panel: Panel, item: str, review: Review | None, where: str) -> None:
    row = panel.row(item)
    one_item.text_of(item, items.fields_of(panel, row))
    if panel.truth is not None and (truth := panel.label(panel.truth.codes[row])):
        st.caption(literal(f"Uploaded truth: {truth}"))
    elif review:
        widgets.show(table(answers_on(review, item)))
        if state.visitor().owns:
            st.caption("Settle it as:")
            settle = widgets.guarded(lambda label: _rule(review, item, label))
            one_item.label_buttons(
                panel, f"{where}:{item}", settle, False, review.progress.settled.get(item)
            )
    one_item.votes(panel, item)


def _rule(review: Review, item: str, label: str) -> None:
    require_on_scale(label, review.panel)
    review.record(Answer(item, OWNER, SETTLE, label))


def answers_on(review: Review, item: str) -> list[dict[str, str]]:
    progress, rows = review.progress, []
    for who, name in review.names.items():
        answer, note = progress.of(who).get(item), progress.notes.get((who, item), "")
        if answer or note:
            label = (answer.label or "skipped") if answer else ""
            blind = "" if answer is None or progress.is_blind(answer) else "not blind"
            rows.append(
                {"Annotator": name, "Label": label, "Note": note, "Changed after the votes": blind}
            )
    return rows
