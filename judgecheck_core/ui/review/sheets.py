"""The queue as a spreadsheet, out and back."""

import streamlit as st

from judgecheck_core.model.errors import JudgecheckError, message_of
from judgecheck_core.present.formats import count, literal, table
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.review.blind import blind_ids
from judgecheck_core.review.progress import progress_now
from judgecheck_core.review.sheet import Import, blind_sheet, read_sheet
from judgecheck_core.ui import state, widgets
from judgecheck_core.ui.clicks import once_a_look
from judgecheck_core.ui.review.context import Review


def out_and_back(review: Review, annotator: str) -> None:
    """`annotator` gets the download, and any upload that does not say whose it is."""
    project, panel = review.project, review.panel

    def current() -> bytes:
        return blind_sheet(project, progress_now(project, panel) or review.progress, annotator)

    name = "".join(
        c if c.isalnum() else "-"
        for c in f"review {review.names[annotator]} {review.criterion}".strip()
    )
    widgets.download("Blind sheet", current, f"{name}.xlsx")
    # A new key empties the box once its sheet is dealt with.
    key = f"sheet:{review.key}:{st.session_state.get('sheets', 0)}"
    if file := st.file_uploader("The filled-in sheet", ["xlsx", "csv", "tsv"], key=key):
        try:
            _offer(review, Source(file.name, file.getvalue()), annotator)
        except JudgecheckError as error:
            st.error(widgets.said(message_of(error)), icon=":material/error:")
    _imports(review, None if state.visitor().owns else annotator)


def _offer(review: Review, source: Source, annotator: str) -> None:
    own_only = not state.visitor().owns
    pending = read_sheet(source, review.project, review.progress, annotator, own_only)
    if not pending.answers:
        st.info("This sheet holds nothing new.")
        return
    _preview(review, pending)

    def put_away() -> None:
        st.session_state["sheets"] = st.session_state.get("sheets", 0) + 1

    def take() -> None:
        progress = progress_now(review.project, review.panel) or review.progress
        # If answers have come in since, the page shows what the sheet would change now.
        if read_sheet(source, review.project, progress, annotator, own_only) == pending:
            review.project.record_sheet(
                review.criterion, pending.annotator, source.name, pending.answers
            )
            put_away()

    with st.container(horizontal=True):
        st.button("Import", type="primary", on_click=once_a_look(take))
        st.button("Cancel", on_click=put_away)


def _preview(review: Review, pending: Import) -> None:
    name, about = (
        review.names[pending.annotator],
        f" on {review.criterion}" * bool(review.criterion),
    )
    st.markdown(
        literal(
            f"As {name}'s answers{about}, this sheet adds {count(pending.new, 'label')} and "
            f"{count(pending.notes, 'note')}, and changes {count(len(pending.changed), 'label')}."
        )
    )
    if not pending.stamped:
        st.warning("The sheet does not say whose it is, or what it is about. Check that sentence.")
    called = blind_ids(review.panel, review.progress.sample.plan.fields)
    widgets.show(
        table(
            [
                {"Item": called(item), "Now": old, "In the sheet": new}
                for item, old, new in pending.changed
            ]
        ),
        rows=6,
    )


def _imports(review: Review, only: str | None) -> None:
    project, withdrawals = review.project, review.project.withdrawals(review.criterion)
    for sheet in reversed(project.sheets(review.criterion)):
        if only not in (None, sheet.annotator):
            continue
        undone = [each for each in withdrawals if each.sheet == sheet.id]
        with st.container(horizontal=True, vertical_alignment="center"):
            said = (
                f"{sheet.file}: {count(sheet.answers, 'item')} from "
                f"{review.names[sheet.annotator]}, {sheet.at[:10]}"
            )
            st.text(said + " (undone)" * bool(undone))
            if undone:
                st.button(
                    "Restore this import",
                    f"redo:{sheet.id}",
                    on_click=once_a_look(project.restore),
                    args=[undone],
                    type="tertiary",
                )
            else:
                st.button(
                    "Undo this import",
                    f"unsheet:{sheet.id}",
                    on_click=once_a_look(project.withdraw),
                    args=[review.criterion, sheet.annotator, sheet.id],
                    type="tertiary",
                )
