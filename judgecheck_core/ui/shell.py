"""What runs around every page: the access check, navigation and the shared settings."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import streamlit as st

from judgecheck_core.model.errors import JudgecheckError, StoreError, message_of
from judgecheck_core.model.ratings import NOT_APPLICABLE
from judgecheck_core.model.settings import DECLARED
from judgecheck_core.model.steps import watched
from judgecheck_core.present.formats import count, listed, literal
from judgecheck_core.ui import access, address, catalogue, options, state, widgets
from judgecheck_core.ui.access import DEMO, Visitor
from judgecheck_core.ui.registry import PAGES
from judgecheck_core.workspace.memory import recall
from judgecheck_core.workspace.store import ANNOTATOR, VIEWER

_CLOSED_TO = {VIEWER: ("Load", "Run"), DEMO: ("Run",)}


def main() -> None:
    st.set_page_config(
        page_title="judgecheck", page_icon=Path(__file__).with_name("icon.svg"), layout="wide"
    )
    st.html(Path(__file__).with_name("style.css"))
    token = st.query_params.get("token") or st.session_state.get("token")
    own_visit = access.is_own_visit()
    st.session_state.update(token=token, identify=partial(access.identify, token, own_visit))
    try:
        visitor = access.identify(token, own_visit)
        if visitor is None:
            st.navigation([st.Page(_locked, title="judgecheck")], position="hidden").run()
            return
        # style.css shows it only once the page has been running for a second.
        with watched(st.container(key="progress").empty().progress):
            _serve(visitor, token)
    except JudgecheckError as error:
        st.error(widgets.said(message_of(error)), icon=":material/error:")
        if "pages" in st.session_state:
            widgets.link("Load", "Change how the panel is read")


def _locked() -> None:
    st.title("judgecheck")
    st.error("This dashboard opens only from a valid link. Ask its owner for one.")


def _serve(visitor: Visitor, token: str | None) -> None:
    if st.session_state.get("visitor", visitor) != visitor:
        for key in set(st.session_state) - {"token", "identify"}:
            del st.session_state[key]
    st.session_state["visitor"] = visitor
    address.arrive()
    page = _navigation(visitor)
    offers = catalogue.offers(visitor)
    if upload := st.session_state.get("upload"):
        offers = {upload.key: f"{upload.name} (not saved)"} | offers
    lost = _keep_open(visitor, offers)
    # A page switch clears the address, and a reload reads it.
    for name, value in (
        ("token", token),
        ("panel", None if visitor.project else state.opened().key),
    ):
        if value and st.query_params.get(name) != value:
            st.query_params[name] = value
    if visitor.role != ANNOTATOR:
        with st.sidebar:
            _sidebar(visitor, offers)
    # One container, so that a notice does not make the browser draw the page anew.
    with st.container(key="notices"):
        _notices(visitor, lost)
    page.run()


def _notices(visitor: Visitor, lost: str | None) -> None:
    failures = [lost, st.session_state.pop("failure", None)]
    if visitor.owns:
        try:
            recall(options.workspace().folder)
        except StoreError as error:
            failures.append(message_of(error))
    for failure in dict.fromkeys(filter(None, failures)):
        st.error(widgets.said(failure), icon=":material/error:")
    if done := st.session_state.pop("done", None):
        st.success(literal(done))
    if visitor.role != ANNOTATOR:
        with suppress(JudgecheckError):
            if left := state.left_out(state.uploaded_panel()):
                said = literal(f"Left out of the figures: {listed(left, 8)}.")
                st.caption(f":material/person_off: {said}")


def _navigation(visitor: Visitor) -> "st.Page":
    titles = [title for title in PAGES if title not in _CLOSED_TO.get(visitor.role, ())]
    titles = ["Review"] if visitor.role == ANNOTATOR else titles
    sections: dict[str, list[st.Page]] = {}
    st.session_state["pages"] = {}
    for title in titles:
        section, name, icon = PAGES[title]
        page = st.Page(
            PAGES[title].path,
            title=title,
            icon=f":material/{icon}:",
            url_path=name,
            default=title == titles[0],
        )
        sections.setdefault(section, []).append(page)
        st.session_state["pages"][title] = page
    return st.navigation(
        sections, position="sidebar" if len(titles) > 1 else "hidden", expanded=True
    )


def _keep_open(visitor: Visitor, offers: dict[str, str]) -> str | None:
    """Make sure that a panel is open. Returns a message if it is not the one that was."""
    now = st.session_state.get("opened")
    if now and now.key in offers:
        state.refresh()
        return None
    wanted = now.key if now else st.query_params.get("panel")
    first = catalogue.first_offer(visitor, offers)
    if visitor.owns:
        options.workspace().sweep()
    try:
        state.switch_to(
            catalogue.open_offer(wanted if wanted and wanted in offers else first, visitor)
        )
    except JudgecheckError as error:
        if visitor.project:
            raise
        state.switch_to(catalogue.open_offer(catalogue.FIRST_SAMPLE, visitor))
        return message_of(error)
    if not wanted or wanted in offers or visitor.project:
        return None
    instead = f"so “{state.opened().name}” is open instead."
    if visitor.owns and wanted.startswith(catalogue.PROJECT):
        which = f"The project “{now.name}”" if now else "The project at this address"
        return f"{which} was deleted, {instead}"
    demo = " A demo keeps no upload past a reload." * (visitor.role == DEMO)
    return f"The panel that was open is gone, {instead}{demo}"


def _sidebar(visitor: Visitor, offers: dict[str, str]) -> None:
    now = state.opened()
    widgets.bound(
        st.selectbox,
        "offer",
        now.key,
        widgets.open_offer,
        "Panel",
        list(offers),
        format_func=offers.get,
    )
    # A panel that cannot be read is explained on the page, not here.
    with suppress(JudgecheckError):
        panel = state.uploaded_panel()
        if (
            parts := state.criteria_on_offer(state.whole_analysis(reviewed=False))
            if panel.criteria or panel.checklist
            else {}
        ):
            widgets.bound(
                st.selectbox,
                "criterion_menu",
                state.criterion_of(parts),
                state.choose_criterion,
                "Criterion",
                list(parts),
            )
        if panel.receipt.doubts:
            widgets.link("Load", f"{count(len(panel.receipt.doubts), 'doubt')} about the reading")
        widgets.bound(
            st.multiselect,
            "left_out",
            list(state.left_out(panel)),
            state.leave_out,
            DECLARED["leave_out"].control,
            panel.rater_names,
            placeholder="No rater",
        )
        if (
            any(
                part.abstention not in (None, NOT_APPLICABLE)
                for part in (panel, *panel.criteria.values())
            )
            and not now.settings.ordered
        ):
            widgets.bound(
                st.toggle,
                "abstentions",
                now.settings.abstain_as == "missing",
                lambda on: state.change(abstain_as="missing" if on else "category"),
                DECLARED["abstain_as"].control,
                help=DECLARED["abstain_as"].help,
            )
    if visitor.role in _CLOSED_TO:
        st.caption(
            "A demo: nothing is stored. If this dashboard is yours, start it with "
            "`judgecheck --share` and open the link that it prints."
            if visitor.role == DEMO
            else "Read only: nothing you change is saved."
        )


def show_fault(_: Exception) -> bool:
    """For an exception that nobody expected. Streamlit has logged its traceback."""
    st.error(
        "Something went wrong in judgecheck. Reload the page to try again. The details are in the "
        "terminal that runs the dashboard.",
        icon=":material/error:",
    )
    return True
