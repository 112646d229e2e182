from importlib.resources import files
from pathlib import Path

import streamlit as st

from judgecheck_core.judging.account import Account, Caps
from judgecheck_core.judging.items import read_items
from judgecheck_core.judging.panel_run import Job, form_of, panel_files, tally
from judgecheck_core.judging.probes import probe_calls, probe_files
from judgecheck_core.judging.replies import ReplyStore
from judgecheck_core.judging.roster import read_roster
from judgecheck_core.judging.runner import Runner, estimate
from judgecheck_core.present.formats import count, literal
from judgecheck_core.readers.formats.sources import Source, read_file
from judgecheck_core.ui import catalogue, options, state, widgets

if not state.visitor().owns:
    st.stop()
st.title("Run judges", anchor=False)
widgets.lead("Send items and a rubric to each judge, blind, and open the result as a panel.")
if result := st.session_state.get("run_result"):
    st.success(
        "The panel is open, and saved as a project.\n"
        + "".join(f"\n- {literal(line)}" for line in result)
    )
    widgets.link("Overview", "See the verdict")
shipped = Path(str(files("judgecheck_core.judging")))
if options.judges_file() is None:
    st.info(
        "These judges are fake, for trying the page. Name real ones in a file, and start with "
        "`judgecheck app --judges judges.toml`."
    )
roster = read_roster(options.judges_file() or shipped / "fake_judges.toml")

left, right = st.columns(2)
with left:
    upload = st.file_uploader(
        "Items: a table with an id, and an input and output (or output_1 and output_2)"
    )
    names = st.multiselect(
        "Judges", [judge.name for judge in roster.judges], [judge.name for judge in roster.judges]
    )
    kind = st.segmented_control(
        "The judges give",
        ["A label", "A score", "The better of two"],
        default="A label",
        required=True,
    )
    labels = st.text_input("Labels, the best first", "pass,fail") if kind == "A label" else None
    scores = st.text_input("Scores", "1-5") if kind == "A score" else None
rubric = right.text_area("Rubric", (shipped / "rubric.md").read_text(encoding="utf-8"), height=330)

pairwise = kind == "The better of two"
if upload is None and pairwise:
    st.stop()
source = (
    Source(upload.name, upload.getvalue())
    if upload
    else read_file(options.ROOT / "sample_panels" / "no-truth" / "items.csv")
)
items = read_items(source, pairwise)
show = st.multiselect(
    "Also let the judges see",
    items.hidden,
    [] if upload else ["policy"],
    help="Never the truth, or who wrote an answer.",
)
probing = st.toggle(
    "Probe for bias too",
    help="Asks again with swapped order, padding, a named author and a planted instruction.",
)
job = Job(
    read_items(source, pairwise, show),
    rubric,
    form_of(labels, scores, pairwise),
    tuple(map(roster.judge, names)),
)
calls, store = (
    probe_calls(job) if probing else job.calls(),
    ReplyStore(options.workspace().folder / "replies.sqlite"),
)
expected = estimate(calls, store)
whose = "" if upload else " of a synthetic sample"
st.markdown(
    literal(
        f"{count(len(items.rows), 'item')}{whose}. The judges see: {', '.join(job.items.shown)}. "
        f"{expected}"
    )
)

with st.container(horizontal=True, vertical_alignment="bottom"):
    most_calls = st.number_input("Most calls, with retries", 0, value=2 * expected.calls, width=200)
    most_spend = st.number_input(
        "Most spend ($)",
        0.0,
        value=None if expected.unpriced else round(expected.most_cost + 0.01, 2),
        disabled=bool(expected.unpriced),
        width=200,
    )
    started = st.button("Start", type="primary")
if started:
    bar = st.progress(0.0)
    runner = Runner(
        store,
        Account(Caps(most_calls, most_spend)),
        lambda _, done, total: bar.progress(done / total, f"{done:,} of {total:,} calls"),
    )
    outcomes = runner.ask(calls)
    if not any(outcome.ruling for outcome in outcomes):
        st.error(literal("No judge gave a verdict. " + "; ".join(tally(outcomes))))
        st.stop()
    written = (probe_files if probing else panel_files)(job, outcomes)
    name = f"Run on {source.name}"
    opened = catalogue.from_sources(
        catalogue.UPLOAD,
        name,
        [Source(f"run/{file}", text.encode()) for file, text in written.items()],
    )
    state.switch_to(
        catalogue.from_project(options.workspace().create(name, opened.sources, opened.settings))
    )
    capped = ["A cap was reached. Start again to go on."] if runner.capped else []
    st.session_state["run_result"] = [
        *tally(outcomes),
        f"${runner.account.spent:,.4f} spent.",
        *capped,
    ]
    st.rerun()
