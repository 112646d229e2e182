import streamlit as st

from judgecheck_core.analysis.sections.consensus import class_counts
from judgecheck_core.present.formats import count, literal
from judgecheck_core.present.topics.agreement import disputes_sentence
from judgecheck_core.ui import state, widgets
from judgecheck_core.ui.review import labelling, parts
from judgecheck_core.workspace.store import ANNOTATOR

visitor, project, whole = state.visitor(), state.opened().project, state.uploaded_panel()

if visitor.role == ANNOTATOR and project:
    st.title(literal(f"Review: {state.opened().name}"), anchor=False)
    planned = [name for name in whole.criteria if project.plan(name)]
    panel = whole.criteria[st.selectbox("Criterion", planned, width=360)] if planned else whole
    progress = None if panel.criteria else parts.progress_of(project, panel)
    if progress is None:
        st.info("The owner has not planned a review yet.")
        st.stop()
    st.caption(literal(f"Labelling as {visitor.name}. Each answer is saved at once."))
    labelling.queue_view(project, progress, visitor.name)
    with st.expander("Prefer a spreadsheet?"):
        parts.sheet(project, progress, visitor.name)
    st.stop()

st.title("Review", anchor=False)
analysis = state.analysis(reviewed=False)
counts = widgets.require(class_counts(analysis), "no-truth")
panel = whole.criteria[analysis.panel.criterion or ""] if whole.criteria else whole
view, progress = analysis.view, parts.progress_of(project, panel)

if not (visitor.owns and project and progress):
    widgets.lead(disputes_sentence(counts))
    if visitor.owns:
        with st.expander("Plan a review", expanded=panel.truth is None):
            parts.plan_form(view, panel, None)
    parts.item_table(view, panel, None, None)
    st.stop()

conflicts = f", and {len(progress.conflicts):,} in conflict" if progress.conflicts else ""
widgets.lead(
    f"{count(len(progress.settled), 'item')} settled{conflicts}. The other pages use them as truth."
)
if progress.sample.unplanned:
    st.warning(
        f"{count(progress.sample.unplanned, 'new item')} came after the plan. Update the plan to "
        "include them."
    )
if progress.unusable:
    st.warning(
        f"{count(progress.unusable, 'answer')} no longer fit the panel's items or labels. They "
        "are kept, and not used."
    )

# Not tabs, which would send the judges' votes to the browser while labelling.
part = st.segmented_control(
    "Part",
    ["Label", "Meeting mode", "Results", "Team", "Plan"],
    default="Label",
    required=True,
    label_visibility="collapsed",
)
if part in ("Label", "Team"):
    name = st.session_state.get("annotator") or st.query_params.get("name", "")
    if part == "Team" or not name:
        widgets.bound(
            st.text_input,
            "annotator_box",
            name,
            lambda new: st.session_state.update(annotator=new.strip()),
            "Annotator's name",
            max_chars=60,
            width=360,
            placeholder="Type a name and press Enter",
        )
    if name and st.query_params.get("name") != name:
        st.query_params["name"] = st.session_state["annotator"] = name
    if part == "Team":
        parts.sheet(project, progress, name)
        st.subheader("Links", anchor=False)
        parts.links(project)
    elif name:
        labelling.queue_view(project, progress, name)
        st.caption(literal(f"Labelling as {name}. Change the name under Team."))
elif part == "Meeting mode":
    parts.item_table(view, panel, project, progress)
elif part == "Results":
    parts.results(view, project, progress)
else:
    parts.plan_form(view, panel, progress)
