"""The menu to export, merge and delete saved verdicts."""

from collections.abc import Collection

import streamlit as st

from grounding.errors import GroundingError, StoreError
from grounding.evaluation.exchange import labelled_lines, merge_files
from grounding.exports.explanations import counted
from grounding.files.opening import InputFile
from grounding.review.store import Saved
from grounding.ui.components.widgets import show_error, show_text
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.stored_verdicts import store

_REFUSED = "Nothing was"
_MESSAGE, _SURE, _ALL = "verdicts-message", "sure", "all-verdicts"


def read_saved(*files: OpenFile) -> Saved:
    """A database that cannot be read is reported, and gives nothing."""
    try:
        if once_whole := [case for file in files for case in file.once_whole]:
            store().adopt(once_whole)
        return store().read()
    except StoreError as error:
        show_error(str(error))
        return Saved()


def show_verdicts_menu(opened: OpenFile) -> None:
    menu = st.popover("Verdicts", key="verdicts-menu", on_change="rerun")
    if not menu.open:
        st.session_state.pop(_MESSAGE, None)
        return
    with menu, st.container(width=420):
        saved = store().saved
        everything = st.toggle(
            "Of every file judged on this machine", key=_ALL, on_change=st.session_state.update, args=({_SURE: False},)
        )
        keys = [key for key in {*saved.stamps, *saved.corrected} if everything or key in opened.keys]
        count = sum(len(saved.verdicts.get(key, ())) for key in keys)
        scope = "every file" if everything else opened.given.name
        show_text(f"{counted(count, 'verdict')} on {scope}, kept in {store().path}", "quiet")
        if everything:
            try:
                store().require_sound()
            except StoreError as error:
                show_error(str(error))
        cases = None if everything else [case for case in opened.cases if case.error is None]
        st.download_button(
            "Export them, with their texts",
            lambda: "".join(labelled_lines(store().ledgers(cases))),
            "verdicts.jsonl",
            on_click="ignore",
            disabled=not keys,
        )
        st.file_uploader("Merge in exported verdicts", key="import-verdicts", on_change=_merge)
        if message := st.session_state.get(_MESSAGE):
            show_text(message, "notice" if message.startswith(_REFUSED) else "info", "status")
        corrections = len(saved.corrected.intersection(keys))
        doomed = counted(count, "verdict") + f" and {counted(corrections, 'correction')}" * bool(corrections)
        sure = st.checkbox(f"I want to delete {doomed}, with the texts", key=_SURE, disabled=not keys)
        st.button("Delete them", disabled=not (sure and keys), on_click=_delete, args=(None if everything else keys,))


def _merge() -> None:
    if upload := st.session_state["import-verdicts"]:
        try:
            st.session_state[_MESSAGE] = merge_files(store(), [InputFile(upload.name, upload.getvalue())])
        except GroundingError as error:
            st.session_state[_MESSAGE] = f"{_REFUSED} merged. {error}"


def _delete(keys: Collection[str] | None) -> None:
    try:
        store().delete(keys)
        st.session_state.update({_MESSAGE: "They are deleted.", _SURE: False})
    except StoreError as error:
        st.session_state[_MESSAGE] = f"{_REFUSED} deleted. {error}"
