"""The pieces that pages are made of. Users' text goes through these, and stays text."""

import html
import re
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, Literal, TypeVar

import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import StopException

from judgecheck_core.model.errors import JudgecheckError, message_of
from judgecheck_core.model.findings import Finding
from judgecheck_core.model.options import SettingName
from judgecheck_core.model.results import Unavailable
from judgecheck_core.model.settings import DECLARED, TYPES
from judgecheck_core.model.steps import step, watched
from judgecheck_core.model.validation import choices_of, without_none
from judgecheck_core.present.charts.base import Chart
from judgecheck_core.present.charts.grids import PICK
from judgecheck_core.present.controls import in_words
from judgecheck_core.present.formats import UNDEFINED, count, csv_bytes, literal, needs
from judgecheck_core.present.glossary import TERMS
from judgecheck_core.ui import address, catalogue, delivery, state
from judgecheck_core.ui.registry import PAGES

T = TypeVar("T")
_MOST_PAIRS = 2000


def said(text: str) -> str:
    """A message of ours, which may quote users' text, as safe Markdown."""
    return literal(in_words(text))


def lead(text: str) -> None:
    st.html(f'<p class="lead">{html.escape(in_words(text))}</p>')


def points(sentences: Iterable[str]) -> None:
    if lines := "".join(f"\n- {said(each)}" for each in sentences):
        st.markdown(lines)


def parts(key: str, names: Sequence[str]) -> str:
    """Not tabs, which would compute every part and send it to the browser."""
    part = next(each for each in (address.get("part", key), names[0]) if each and each in names)
    bound(
        st.segmented_control,
        f"menu:{key}",
        part,
        partial(address.put, "part", key),
        "Part",
        names,
        required=True,
        label_visibility="collapsed",
    )
    return part


def verdict_box(tone: str, headline: str, findings: Iterable[str]) -> None:
    points = "".join(f"<li>{html.escape(in_words(each))}</li>" for each in findings)
    st.html(f'<div class="verdict {tone}"><p>{html.escape(headline)}</p><ul>{points}</ul></div>')


def warnings(findings: Iterable[Finding], most: int = 3) -> None:
    every = list(findings)
    for each in every[:most]:
        st.warning(said(each.text), icon=":material/warning:")
    if every[most:]:
        with st.expander(count(len(every) - most, "more warning" if most else "warning")):
            st.markdown("\n".join(f"- {said(each.text)}" for each in every[most:]))


def not_measured(lacks: Mapping[str, str]) -> None:
    if lacks:
        lines = (f"\n- {topic}: needs {said(what)}." for topic, what in lacks.items())
        st.caption("**Not measured**" + "".join(lines))


def link(title: str, label: str | None = None) -> None:
    if title in st.session_state["pages"]:
        icon = f":material/{PAGES[title].icon}:"
        st.page_link(st.session_state["pages"][title], label=label or title, icon=icon)


def unavailable(section: Unavailable, sample: str, key: str = "") -> None:
    st.info(said(needs(section)), icon=":material/info:")
    if state.visitor().project is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            opener = partial(open_offer, f"{catalogue.SAMPLE}:{sample}")
            st.button("See it on a sample", key=f"sample:{sample}:{key}", on_click=opener)
            link("Load", "Change how the panel is read")


def require(section: T | Unavailable, sample: str) -> T:
    """The section, or else the page ends here with what it needs."""
    if isinstance(section, Unavailable):
        unavailable(section, sample)
        st.stop()
    return section


def guarded(action: Callable[..., object]) -> Callable[..., None]:
    """For callbacks, which run before the shell has checked the visitor or can catch an error."""

    def run(*arguments: Any, **named: Any) -> None:
        try:
            if st.session_state["identify"]() == state.visitor():
                with watched(_bar_of_a_callback()):
                    action(*arguments, **named)
        except JudgecheckError as error:
            st.session_state["failure"] = message_of(error)

    return run


def _bar_of_a_callback() -> Callable[[float, str], None]:
    # In the sidebar, since an element above the page would make the browser draw that anew.
    place = cache(lambda: st.sidebar.container(key=f"progress-{secrets.token_hex(4)}").empty())

    def show(done: float, name: str) -> None:
        # Drawing is where another click stops a script, and this one has something to save.
        with suppress(StopException):
            place().progress(done, name)

    return show


@guarded
def open_offer(key: str) -> None:
    upload = st.session_state.get("upload")
    state.switch_to(
        upload if upload and upload.key == key else catalogue.open_offer(key, state.visitor())
    )


def bound(
    widget: Callable[..., Any],
    key: str,
    value: Any,
    apply: Callable[[Any], object],
    /,
    *arguments: Any,
    **named: Any,
) -> None:
    """A control that shows `value` and hands a change to `apply`, so that it cannot go stale."""
    # Each click sends every control's value, so the second of a double click sends those from
    # before the first. A control whose value was changed from elsewhere is therefore a new one.
    names: dict[str, str] = st.session_state.setdefault("controls", {})
    if st.session_state.get(names.setdefault(key, key), value) != value:
        names[key] = f"{key}:{secrets.token_hex(4)}"
    name, panel = names[key], (state.opened().key, state.opened().digest)

    def changed() -> None:
        if (name, panel) == (names[key], (state.opened().key, state.opened().digest)):
            apply(st.session_state[name])

    st.session_state[name] = value
    widget(*arguments, key=name, on_change=guarded(changed), **named)


def on_screen(key: str, default: Any) -> Any:
    """What the browser last sent for a control of `bound`, or `default` if it is not drawn."""
    return st.session_state.get(st.session_state.get("controls", {}).get(key, key), default)


def setting(
    name: SettingName, *arguments: Any, widget: Callable[..., Any] | None = None, **named: Any
) -> None:
    """A setting's control, as its declaration describes it."""
    declaration, kind = DECLARED[name], without_none(TYPES[name])
    usual: dict[str, Any] = {"help": declaration.help}
    if widget is None and kind is bool:
        widget = st.toggle
    elif widget is None and (choices := choices_of(kind)):
        widget, arguments = st.selectbox, (choices,)
        usual["format_func"] = lambda choice: declaration.wording.get(choice, choice)
    elif widget is None:
        low, high = declaration.span or (None, None)
        # A browser's numbers are exact only this far.
        ends = [None if end is None else kind(min(end, 2**53 - 1)) for end in (low, high)]
        widget, arguments = st.number_input, tuple(ends)
        usual |= {"step": declaration.step} | ({} if kind is TYPES[name] else {"value": None})
    value = getattr(state.opened().settings, name)
    shown = list(value) if isinstance(value, tuple) else value
    bound(
        widget,
        f"setting:{name}",
        shown,
        lambda new: state.change(**{name: new}),
        declaration.control,
        *arguments,
        **usual | named,
    )


def choice(name: SettingName, choices: Iterable[str], empty: str, **named: Any) -> None:
    """A setting that may be left unset."""
    current = getattr(state.opened().settings, name)
    several = isinstance(current, tuple)
    listed = list(dict.fromkeys([*choices, *(current if several else filter(None, [current]))]))
    if several:
        setting(name, listed, widget=st.multiselect, placeholder=empty, **named)
    else:
        setting(name, listed, widget=st.selectbox, index=None, placeholder=empty, **named)


def show(
    frame: pd.DataFrame,
    name: str | None = None,
    rows: int = 12,
    headings: Mapping[str, str] | None = None,
    of_criterion: bool = True,
    **named: Any,
) -> Any:
    """A table. With a name, it can be downloaded. `headings` gives columns shorter titles."""
    if frame.empty:
        return None
    config: dict[str, Any] = {}
    shown = frame.copy()
    for column in frame.columns:
        how: dict[str, Any] = {"help": TERMS.get(column)}
        if headings and headings.get(column, column) != column:
            how = {"label": headings[column], "help": literal(column)}
        if column in frame.attrs.get("shares", ()):
            # Rounded here, since the browser rounds a half the other way than the reports do.
            shown[column] = [float(f"{each:.1%}"[:-1]) for each in shown[column].astype(float)]
            config[column] = st.column_config.NumberColumn(format="%.1f%%", **how)
        elif pd.api.types.is_float_dtype(frame[column]):
            config[column] = st.column_config.NumberColumn(format="%.3f", **how)
        elif how["help"]:
            config[column] = st.column_config.Column(**how)
    # Left to itself, the grid cuts these to make room for the figures.
    for column in {"Advice", "Flags"} & set(frame):
        letters = max(len(str(each)) for each in (column, *frame[column]))
        config[column] = st.column_config.TextColumn(width=min(270, 8 * letters + 24))
    shown.attrs = {}
    height: int | Literal["content"] = "content" if len(frame) <= rows else 33 * rows + 52
    event = st.dataframe(
        shown, hide_index=True, column_config=config, placeholder=UNDEFINED, height=height, **named
    )
    if name:
        file = state.file_of_the_criterion(f"{name}.csv") if of_criterion else f"{name}.csv"
        download("CSV", lambda: csv_bytes(frame), file, type="tertiary")
    return event


def download(label: str, make: Callable[[], str | bytes], file: str, **named: Any) -> None:
    """The click runs the page again, so `make` sees what was just typed and what is stored now.
    The visitor is checked before the file is made, and again when the browser collects it."""
    identify, visitor = st.session_state["identify"], state.visitor()

    def allowed() -> bool:
        return bool(identify() == visitor)

    # With the panel in the key, a click cannot fetch the file of one that has taken its place.
    key = f"download:{state.opened().key}:{file}"
    with st.container(width="content", gap=None):
        if st.button(label, key, icon=":material/download:", **named) and allowed():
            try:
                with step("Making the file"):
                    made = make()
            except JudgecheckError as error:
                st.error(said(message_of(error)), icon=":material/error:")
                return
            parcel = delivery.Parcel(
                file, made.encode() if isinstance(made, str) else made, allowed
            )
            st.html(delivery.script_for(parcel), width="content", unsafe_allow_javascript=True)


def chart(figure: Chart | None, **named: Any) -> None:
    if figure is not None:
        st.vega_lite_chart(spec=figure, width="stretch", **named)


def terms(*frames: pd.DataFrame) -> None:
    """For tables whose terms stand in rows, where no heading's help can explain them."""
    names = [str(name) for frame in frames for name in frame.get("Figure", ())]
    used = [
        t for t in TERMS if any(re.search(rf"^(\S+'s )?{re.escape(t)}\b", n, re.I) for n in names)
    ]
    with st.expander("What these figures mean"):
        st.markdown("\n".join(f"- **{term}.** {TERMS[term]}" for term in used))


def picked_pair(
    figure: Chart | None, key: str, pairs: list[tuple[str, str]]
) -> tuple[str, str] | None:
    """A heatmap above a menu of its pairs. Both choose, and the first pair is chosen until then."""
    if not pairs:
        chart(figure)
        return None
    session, now = st.session_state, state.opened()
    scope = now.key, now.digest, address.get("criterion"), pairs[0]
    held = session.setdefault(f"{key}:held", {"scope": None, "pair": None, "drawn": 0})

    def choose_anew(pair: tuple[str, str]) -> None:
        # A chart reports only a changed selection, so its old one has to go with it.
        held.update(scope=scope, pair=pair, drawn=held["drawn"] + 1)

    if held["scope"] != scope or held["pair"] not in pairs:
        choose_anew(pairs[0])
    name = f"{key}:chart:{held['drawn']}"

    def click() -> None:
        for cell in session[name]["selection"].get(PICK) or []:
            names = {cell.get("Rater"), cell.get("With")}
            held["pair"] = next((pair for pair in pairs if set(pair) == names), held["pair"])

    chart(figure, key=name, on_select=click, selection_mode=PICK)
    chosen: tuple[str, str] = held["pair"]
    cut = f" The menu has the worst {_MOST_PAIRS:,} of {len(pairs):,} pairs."
    bound(
        st.selectbox,
        f"{key}:pair",
        chosen,
        choose_anew,
        "Click a cell, or choose a pair." + cut * (len(pairs) > _MOST_PAIRS),
        list(dict.fromkeys([*pairs[:_MOST_PAIRS], chosen])),
        format_func=" and ".join,
    )
    return chosen
