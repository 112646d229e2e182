import streamlit as st

from judgecheck_core.analysis.changes.verdicts import changed_listing, to_judge_again
from judgecheck_core.present.formats import count, csv_bytes, literal
from judgecheck_core.present.render.html import as_html
from judgecheck_core.present.render.json_report import to_json
from judgecheck_core.present.topics import changes as topic
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.ui import doubts, item_list, series, state, widgets
from judgecheck_core.ui.clicks import once_a_look, page_drawn
from judgecheck_core.ui.run import draft

st.title("Changes", anchor=False)
whole = compared = widgets.require(series.comparison(), "weekly-runs")
doubts.show(whole.doubts)
answer = topic.change_block(whole)
widgets.verdict_box(answer.tone or "unknown", answer.lead, answer.points)
last, accepted = whole.runs[-1], state.opened().settings.accept_change
with st.container(horizontal=True, vertical_alignment="center"):
    if last.changes and not whole.doubts:
        others = [name for name in accepted if name != last.name]
        st.button(
            "Take the acceptance back" if last.accepted else "Accept this as the new normal",
            f"accept:{last.name}:{last.accepted}",
            on_click=once_a_look(lambda names: state.change(accept_change=names)),
            args=[others if last.accepted else [*others, last.name]],
        )
    widgets.setting("fixed_judges")
page_drawn()
if whole.criteria:
    changed = [
        each.criterion for each in whole.runs[-1].changes if each.criterion in whole.criteria
    ]
    compared = whole.criteria[
        st.selectbox("Criterion", list(dict.fromkeys([*changed, *whole.criteria])), width=360)
    ]
unsettled = any(each.evidence in (None, "other-judges", "truth") for each in last.changes)
if unsettled and compared.series and compared.series.runs[0].texts is not None:
    old = csv_bytes(to_judge_again(compared.series))
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download("Old outputs to judge again", lambda: old, "old-outputs.csv")
        if state.visitor().owns and st.button("Judge them on the Run page"):
            draft.with_items(Source("old-outputs.csv", old), "Old outputs")
            st.switch_page(st.session_state["pages"]["Run"])
        st.caption("Keep their ids, and add the verdicts above. They join the latest run.")
if compared.series and compared.series.segments:
    widgets.choice("by", compared.series.segments, "Nothing", width=260)
widgets.chart(topic.run_chart(compared, widgets.parts("part:changes", topic.chart_names(compared))))
widgets.show(topic.run_table(compared), "runs")
st.caption(topic.METHOD)
if earlier := [
    f"{run.name}: " + each.message
    for run in compared.runs[:-1]
    for each in run.changes
    if not each.since
]:
    st.subheader("Earlier changes", anchor=False)
    widgets.points(earlier[::-1])
if whole.notes:
    with st.expander(
        count(len(whole.notes), "note") + " on how the runs were matched",
        expanded=len(whole.notes) < 4,
    ):
        widgets.points(each.text for each in whole.findings)

if compared.series and any(run.shared_items for run in compared.runs):
    st.subheader("Items whose verdict changed", anchor=False)
    runs = {run.name: run for run in compared.series.runs}
    left, right = st.columns(2)
    before = left.selectbox("From", list(runs)[:-1], len(runs) - 2)
    later = list(runs)[list(runs).index(before) + 1 :]
    after = right.selectbox("To", later, len(later) - 1)
    listing = changed_listing(compared.series, runs[before], runs[after])
    st.markdown(
        literal(f"{count(listing.total, 'item')} got another verdict in {after} than in {before}.")
    )
    if (place := item_list.choose(listing, "changed-verdicts")) is not None:
        for column, name in zip(st.columns(2), (before, after), strict=True):
            with column:
                st.markdown(f"**{literal(name)}**")
                item_list.open_item(
                    runs[name].panel, listing.rows["Item"].iloc[place], name, beside=False
                )

with st.container(horizontal=True):
    widgets.download(
        "HTML report", lambda: as_html(topic.comparison_outline(whole)), "changes.html"
    )
    widgets.download("JSON report", lambda: to_json(whole), "changes.json")
