"""The Review page's parts: the plan, the table of items, the results and the team."""

from urllib.parse import urljoin

import streamlit as st

from judgecheck_core.analysis.sections import items
from judgecheck_core.analysis.view import View
from judgecheck_core.api import krippendorff_alpha
from judgecheck_core.model.errors import InputError
from judgecheck_core.model.panel import Panel
from judgecheck_core.present import charts
from judgecheck_core.present.formats import count, csv_bytes, literal, number, percent, span, table
from judgecheck_core.readers.formats.sources import Source
from judgecheck_core.review import plan as planning
from judgecheck_core.review.progress import Progress, draw_strata, open_items, sample_of
from judgecheck_core.review.sheet import blind_sheet, read_sheet
from judgecheck_core.review.truth import truth_json
from judgecheck_core.stats.consensus import CLASSES, SPLIT
from judgecheck_core.ui import options, state, widgets
from judgecheck_core.ui.load import projects
from judgecheck_core.ui.review import labelling
from judgecheck_core.workspace.store import ANNOTATOR, ROLES, SETTLE, Answer, Plan, Project

_LARGEST_BUDGET = 10_000


def progress_of(project: Project | None, panel: Panel) -> Progress | None:
    if project is None:
        return None
    now = state.opened()
    key = [now.key, id(panel), project.revision()[1]]
    sample = state.remembered("sample", key, lambda: sample_of(project, panel))
    return Progress(sample, project.answers(panel.criterion or "")) if sample else None


def plan_form(view: View, panel: Panel, progress: Progress | None) -> None:
    waiting = len(open_items(panel))
    if not waiting:
        st.info("Every item already has truth, and uploaded truth is never overwritten.")
        st.button("Try a review on a sample", on_click=widgets.open_offer, args=["sample:no-truth"])
        return
    plan = progress.sample.plan if progress else Plan(min(waiting, 60))
    st.markdown(
        "Labelling only the disputed items makes good judges look bad, and can turn linked errors "
        "into seemingly independent ones. So the queue adds a random audit of the other items, and "
        "weighs each label by how many items it stands for. You can stop at any point."
    )
    first, second = st.columns(2)
    key = f"{state.opened().key}:{panel.criterion}"
    most = min(waiting, _LARGEST_BUDGET)
    first.number_input(
        "How many items can the team label?", 1, most, min(plan.budget, most), key=f"budget:{key}"
    )
    splits_only = first.toggle("SPLIT items only", plan.splits_only)
    second.text_area("Rubric for the annotators (optional)", plan.rubric, key=f"rubric:{key}")
    if splits_only:
        st.warning(
            "This settles the disputes, but says nothing of accuracy or independence: gates that "
            "need truth will fail."
        )

    def start() -> None:
        if splits_only and SPLIT not in view.consensus[0]:
            raise InputError("No item is SPLIT, so that queue would be empty.")
        project, criterion = state.opened().project or projects.save(""), panel.criterion or ""
        new = draw_strata(view, project.strata(criterion))
        # From the session, since a click can arrive together with the last edit.
        budget, rubric = (st.session_state[f"{name}:{key}"] for name in ("budget", "rubric"))
        project.save_plan(criterion, Plan(budget, splits_only, rubric), new)

    hint = None if state.opened().project else "Saves the panel as a project on this machine."
    st.button(
        "Update the plan" if progress else "Start the review",
        type="primary",
        on_click=widgets.guarded(start),
        help=hint,
    )
    if progress:
        sample = progress.sample
        shares = planning.allocate(sample.strata, plan.budget, plan.splits_only)
        rows = [
            {
                "Class": stratum.consensus,
                "Items": len(stratum.items),
                "In the queue": share,
                "Settled": sum(item in progress.settled for item in stratum.items),
            }
            for stratum, share in zip(sample.strata, shares, strict=True)
        ]
        widgets.show(table(rows))


def item_table(
    view: View, panel: Panel, project: Project | None, progress: Progress | None
) -> None:
    """Meeting mode. With a project, the owner can settle the open item."""
    first, second = st.columns(2)
    usual = next(
        name
        for name in ("SPLIT", *CLASSES[1::-1], "UNSCORED")
        if CLASSES.index(name) in view.consensus[0]
    )
    classes = first.multiselect("Show", CLASSES, [usual])
    found = items.browse(view, classes, second.text_input("Search"))
    if not found.total:
        st.caption("No item matches.")
        return
    if progress:
        found.rows.insert(3, "Settled as", found.rows["Item"].map(progress.settled))
    event = widgets.listing(
        found,
        "items",
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"items:{classes}:{found.total}",
        rows=6,
    )
    item = found.rows["Item"].iloc[min(next(iter(event.selection.rows), 0), len(found.rows) - 1)]
    _discuss(panel, item, project, progress, "table")


def _discuss(
    panel: Panel, item: str, project: Project | None, progress: Progress | None, where: str
) -> None:
    row = panel.row(item)
    with st.container(border=True, gap="xsmall"):
        st.subheader(literal(item), anchor=False)
        widgets.item_fields(items.fields_of(panel, row))
    if panel.truth is not None and (truth := panel.label(panel.truth.codes[row])):
        st.caption(literal(f"Uploaded truth: {truth}"))
    elif project and progress:
        said = [
            {"Annotator": name, "Label": own[item].label or "skipped", "Note": own[item].note}
            for name, own in progress.answers.items()
            if item in own
        ]
        widgets.show(table(said))
        st.caption("Settle it as:")
        settle = widgets.guarded(
            lambda label: project.record(
                panel.criterion or "", Answer(item, "owner", SETTLE, label)
            )
        )
        labelling.label_buttons(panel, f"{where}:{item}", settle, False, progress.settled.get(item))
    labelling.show_votes(panel, item)


def results(view: View, project: Project, progress: Progress) -> None:
    panel = progress.sample.panel
    if progress.conflicts:
        st.markdown(
            f"**{count(len(progress.conflicts), 'conflict')} to settle.** Until then these items "
            "have "
            "no truth, and leaving out hard items flatters the judges."
        )
        _discuss(panel, st.selectbox("Conflict", progress.conflicts), project, progress, "conflict")
        st.divider()
    if not progress.votes and not progress.settled:
        st.caption("Nothing has been labelled yet.")
        return
    labels = {
        name: {i: v[name] for i, v in progress.votes.items() if name in v}
        for name in progress.answers
    }
    if sum(map(bool, labels.values())) > 1:
        alpha = krippendorff_alpha(
            labels,
            labels=None if panel.continuous else panel.labels,
            scale=view.settings.scale,
            abstain=None if panel.continuous else panel.abstention,
        )
        st.markdown(
            f"The annotators agree at alpha **{number(alpha.value)}**, on "
            f"{count(alpha.n, 'shared item')}."
        )
    widgets.show(table([{"Annotator": name, "Labels": len(own)} for name, own in labels.items()]))
    if not progress.sample.plan.splits_only and (steps := progress.narrowing(view)):
        st.markdown(
            f"**The majority is right on {percent(steps[-1].point)}** of items "
            f"({span(steps[-1], True)}). The interval narrows as "
            "you label."
        )
        widgets.chart(charts.narrowing(steps, "Majority's accuracy"))
    notes = [
        {"Item": item, "Annotator": name, "Label": answer.label, "Note": answer.note}
        for name, own in progress.answers.items()
        for item, answer in own.items()
        if answer.note
    ]
    widgets.show(table(notes), "notes")
    if rows := state.review_truth():
        with st.container(horizontal=True):
            widgets.download(
                "truth.json",
                lambda: truth_json(rows),
                state.TRUTH_FILE,
                help="For `judgecheck report --truth`.",
            )
            widgets.download("truth.csv", lambda: csv_bytes(table(rows)), "truth.csv")
            widgets.link("Raters", "See what it says about each rater")


def sheet(project: Project, progress: Progress, annotator: str) -> None:
    """The queue as a spreadsheet, out and back."""
    sample = progress.sample
    widgets.download("Blind sheet", lambda: blind_sheet(sample), "review.xlsx")

    def take() -> None:
        if file := st.session_state["sheet"]:
            answers = read_sheet(Source(file.name, file.getvalue()), progress, annotator)
            project.record(sample.panel.criterion or "", *answers)
            st.toast(f"Saved {count(sum(bool(each.label) for each in answers), 'label')}.")

    label = (
        literal(f"The filled-in sheet, as {annotator}'s answers")
        if annotator
        else "The filled-in sheet (give a name first)"
    )
    st.file_uploader(
        label,
        ["xlsx", "csv", "tsv"],
        key="sheet",
        on_change=widgets.guarded(take),
        disabled=not annotator,
    )


def links(project: Project) -> None:
    if options.owner_token() is None:
        st.info(
            "To give annotators and viewers links of their own, start with `judgecheck app "
            "--share`."
        )
        return

    def create() -> None:
        name, role = st.session_state["link_name"].strip(), st.session_state["link_role"]
        if not name:
            raise InputError("Say whom the link is for.")
        address = urljoin(st.context.url or "", f"./?token={project.add_link(role, name)}")
        st.session_state["new_link"] = address

    with (
        st.form("link", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input("Link for", key="link_name", max_chars=60)
        st.selectbox(
            "Role",
            ROLES,
            key="link_role",
            help=f"An {ANNOTATOR} sees the queue only. A viewer reads the results.",
        )
        st.form_submit_button("Make a link", on_click=widgets.guarded(create))
    if address := st.session_state.pop("new_link", None):
        st.code(address, language=None, wrap_lines=True)
        st.caption("Copy it now: it is not stored, and cannot be shown again.")
    for link in project.links():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{link.name} ({link.role})")
            st.button(
                "Revoke",
                f"revoke:{link.id}",
                on_click=widgets.guarded(project.revoke),
                args=[link],
                type="tertiary",
            )
