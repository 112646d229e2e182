import streamlit as st

from judgecheck_core.ui import options, state, widgets
from judgecheck_core.ui.clicks import page_drawn
from judgecheck_core.ui.run import form, shared, view

if not state.visitor().owns:
    st.stop()

st.title("Run judges", anchor=False)
widgets.lead("Send items and a rubric to each judge, blind, and open the result as a panel.")
if options.judges_file() is None:
    st.caption(
        "These judges are fake, for trying the page. To use real ones, start judgecheck with a "
        "judges file, as the manual shows under Live judges."
    )
runs = shared.runs()
names = {shared.NEW: "A new run", **runs.names()}
# After a reload or a restart: the run in the address, or else the one that was last at work.
wanted = (st.session_state.get("run"), st.query_params.get("run"), *list(names)[1:], shared.NEW)
chosen = next(each for each in wanted if each and each in names)
st.session_state["run"] = st.query_params["run"] = chosen
if len(names) > 1:
    widgets.bound(
        st.selectbox,
        "run_menu",
        chosen,
        shared.show_run,
        "Run",
        sorted(names, key=lambda each: (each != shared.NEW, names[each])),
        format_func=names.get,
        width=420,
    )
try:
    if run := runs.get(chosen):
        view.view(run)
    else:
        form.form()
finally:
    page_drawn()
