"""Opening a file of answers in the app: upload it, and map its columns."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from grounding.files.cases import Reader
from grounding.files.columns import Columns, ColumnsError
from grounding.files.nested import as_data, text_paths
from grounding.files.opening import InputFile
from grounding.files.shapes import shape_named
from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.run import Run
from grounding.ui.components.controls import show_controls
from grounding.ui.components.file_progress import score_file
from grounding.ui.components.sharing import show_share
from grounding.ui.components.waiting import is_ready
from grounding.ui.components.widgets import show_lines, show_notices, show_text, widgets
from grounding.ui.state.open_file import OpenFile, Origin
from grounding.ui.state.session import open_sample, session
from grounding.views.html.comparison_page import SIDES

_FORMATS = "CSV, TSV, JSON, JSON Lines, Parquet or xlsx"
_MOST_PATHS = 2000  # texts of one row that are offered by their paths
_CHOOSE = "Choose a column, or type a path"
_CLOSED = {"file-menu": False, "remap": None}


class Started(NamedTuple):
    """A page's files, runs and settings, and the column for its Share menu."""

    files: list[OpenFile]
    runs: list[Run]
    settings: Settings
    share: DeltaGenerator


def _reopen() -> None:
    now = session()
    now.file, now.set_aside = now.set_aside, None
    st.session_state.update(_CLOSED)


def _open_samples(*slots: str) -> None:
    if (file := session().file) and file.origin is not Origin.SAMPLE:
        session().set_aside = file
    session().between = []
    for slot in slots:
        setattr(session(), slot, open_sample(slot))
    st.session_state.update(_CLOSED)


def _swap() -> None:
    now = session()
    now.file, now.between, now.later_file = now.later_file, now.between[::-1], now.file
    st.session_state.update(_CLOSED)


def show_uploader(slot: str, label: str) -> None:
    """Show an uploader whose file goes to the session's attribute `slot`."""

    def take() -> None:
        if upload := st.session_state[f"upload-{slot}"]:
            earlier = getattr(session(), slot)
            given = InputFile(upload.name, upload.getvalue())
            setattr(session(), slot, OpenFile(given, replaced=earlier and earlier.fallback))
            st.session_state.update(_CLOSED)

    st.file_uploader(f"{label}: {_FORMATS}", key=f"upload-{slot}", on_change=take)


def _add_later() -> None:
    if upload := st.session_state["upload-another"]:
        now = session()
        now.between = [*now.between, *filter(None, [now.later_file and now.later_file.fallback])]
        now.later_file = OpenFile(InputFile(upload.name, upload.getvalue()), replaced=now.later_file)
        st.session_state.update(_CLOSED)


def _drop_between() -> None:
    session().between = []
    st.session_state.update(_CLOSED)


def _names(slots: Sequence[str]) -> Markup:
    """The names of the open files, with the shapes that they were read as."""
    names = []
    for slot, side in zip(slots, SIDES, strict=False):
        file: OpenFile = getattr(session(), slot)
        notes = ["a model-labelled sample"] * (file.origin is Origin.SAMPLE)
        notes += [f"read as {shape}" for shape in map(shape_named, file.notices) if shape]
        names.append(f"{side}: " * (len(slots) > 1) + file.given.name + f" ({'; '.join(notes)})" * bool(notes))
    return widgets.file_names(names)


def show_file_menu(*slots: str) -> DeltaGenerator:
    """Show the Open menu. Returns the element beside it that names the open files."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        menu = st.popover("Open", key="file-menu", on_change="rerun")
        names = st.html(_names(slots))
    if menu.open:
        with menu:
            show_choices(*slots)
            if len(slots) > 1:
                st.file_uploader("A still later run, to see the trend", key="upload-another", on_change=_add_later)
            with st.container(horizontal=True):
                for slot, side in zip(slots, SIDES, strict=False):
                    label = f"Choose the columns of {side}" if len(slots) > 1 else "Choose the columns myself"
                    st.button(label, on_click=st.session_state.update, args=(_CLOSED | {"remap": slot},))
                if len(slots) > 1:
                    st.button("Swap them", on_click=_swap)
                if len(slots) > 1 and session().between:
                    st.button("Keep only the first and last", on_click=_drop_between)
    return names


def show_choices(*slots: str) -> None:
    for slot, label in zip(slots, SIDES if len(slots) > 1 else ("Answers",), strict=True):
        show_uploader(slot, label)
        if len(slots) > 1 and (opened := getattr(session(), slot)):
            show_text(f"{label} is now {opened.given.name}.", "quiet")
    st.button("Open the sample runs" if len(slots) > 1 else "Open the sample batch", on_click=_open_samples, args=slots)
    now = session()
    if now.file and now.file.origin is not Origin.SAMPLE:
        show_text(f"A sample takes the place of {now.file.given.name} on every page. Its verdicts stay.", "quiet")
    elif now.set_aside:
        st.button("Go back to your own file", on_click=_reopen)


def load_run(slot: str, settings: Settings, in_part: bool, prefix: str) -> Run | None:
    """The scored file, or None while it is being scored or the user is asked for its columns."""
    opened: OpenFile = getattr(session(), slot)
    try:
        if st.session_state.get("remap") == slot:
            raise ColumnsError("")
        run = score_file(opened, slot, settings, in_part=in_part)
    except ColumnsError as error:
        _map_columns(slot, opened, prefix + str(error).partition(" The columns are")[0])
        return None
    show_notices([notice for notice in opened.notices if not shape_named(notice)], f"notices-{slot}")
    if run and run.errors:
        label = f"{prefix}{counted(len(run.errors), 'row')} could not be checked"
        with st.expander(label, icon=":material/error:", key=f"errors-{slot}"):
            show_lines(run.results[row].report.error or "" for row in run.errors)
            if run is opened.scored(settings) and any(case.scorer_failed for case, _ in run.results):
                st.button("Try again", key=f"retry-{slot}", on_click=opened.forget, args=(settings,))
    return run


def _map_columns(slot: str, opened: OpenFile, problem: str) -> None:
    rows = [row.values for row in islice(Reader(opened.columns).rows(opened.given), 50) if row.error is None][:5]
    first: dict[str, str] = {}  # text under each column or path
    for row in rows:
        for name, value in row.items():
            inner = list(islice(text_paths(as_data(value), name), _MOST_PATHS))
            is_nested = inner and not isinstance(value, str)
            held = f"A {'list' if isinstance(value, list) else 'record'}" if is_nested else str(value)
            for path, text in [(name, held), *inner]:
                first.setdefault(path, text)
    show_text(f"{problem} Choose the columns below.".strip(), "notice")
    with st.container(width=900):
        st.dataframe(pd.DataFrame(first.items(), columns=["Column or path", "Its first value"]), hide_index=True)
        left, right = st.columns(2)
        choose: dict[str, Any] = {"options": list(first), "accept_new_options": True, "placeholder": _CHOOSE}
        answer = left.selectbox("Answer", index=None, key=f"map-answer-{slot}", **choose)
        chunks = right.multiselect("Sources (one column, or one for each)", key=f"map-chunks-{slot}", **choose)
        question = left.selectbox("Question (optional)", index=None, key=f"map-question-{slot}", **choose)
        name = right.selectbox("Id (optional)", index=None, key=f"map-id-{slot}", **choose)
        wanted = left.selectbox("Reference (optional)", index=None, key=f"map-reference-{slot}", **choose)
    with st.container(horizontal=True):
        if st.button("Use these columns", type="primary", disabled=not (answer and chunks), key=f"map-{slot}"):
            setattr(session(), slot, opened.with_columns(Columns(answer, tuple(chunks), question, name, wanted)))
            st.session_state["remap"] = None
            st.rerun()
        st.button("Cancel", key=f"cancel-{slot}", on_click=_cancel, args=(slot, opened))


def _cancel(slot: str, opened: OpenFile) -> None:
    """Go back to the columns in use or, for a file that has none, to the file that was open before."""
    st.session_state["remap"] = None
    session().between = [one for one in session().between if one is not opened.fallback]
    setattr(session(), slot, opened.fallback)


def start_page(invitation: str, *slots: str, in_part: bool = False) -> Started | None:
    """The controls and the scored files of a page, or None while something is still to be chosen.

    With `in_part`, a file is given as soon as some of it is scored.
    """
    if any(getattr(session(), slot) is None for slot in slots):
        with st.container(width=640):
            show_text(invitation, "headline")
            if any(slot in session().linked and not getattr(session(), slot) for slot in slots):
                show_text(
                    "A link cannot carry a file, and the app does not keep one when it stops. Open it here, or ask "
                    "its sender for the report.",
                    "notice",
                )
            show_choices(*slots)
        return None
    subject, share, settings = show_controls()
    with subject:
        names = show_file_menu(*slots)
    prefixes = ("Before: ", "After: ") if len(slots) > 1 else ("",)
    asked = zip(slots, prefixes, strict=True) if is_ready(settings) else ()
    runs = [run for slot, prefix in asked if (run := load_run(slot, settings, in_part, prefix))]
    names.html(_names(slots))
    if len(runs) == len(slots):
        return Started([getattr(session(), slot) for slot in slots], runs, settings, share)
    with share:
        show_share(None, of_file=True)
    return None
