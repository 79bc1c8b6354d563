"""The menu to export, import and delete saved verdicts."""

from collections import deque

import streamlit as st

from grounding.errors import GroundingError, StoreError
from grounding.evaluation.labels import labelled_lines, read_verdicts
from grounding.exports.explanations import counted
from grounding.files.cases import Reader
from grounding.files.opening import InputFile
from grounding.review.verdicts import Verdict
from grounding.ui.components.widgets import show_error, show_text
from grounding.ui.state.stored_verdicts import store, stored_verdicts


def saved_verdicts() -> dict[str, list[Verdict]]:
    """A database that cannot be read is reported, and gives none."""
    try:
        return stored_verdicts()
    except StoreError as error:
        show_error(str(error))
        return {}


def show_verdicts_menu(verdicts: dict[str, list[Verdict]]) -> None:
    menu = st.popover("Verdicts", key="verdicts-menu", on_change="rerun")
    if not menu.open:
        return
    with menu:
        saved, count = store(), sum(map(len, verdicts.values()))
        show_text(f"{counted(count, 'verdict')} in {saved.path}", "quiet")
        try:
            deque(saved.judged(), 0)
        except StoreError as error:
            show_error(str(error))
        st.download_button(
            "Export as a labelled file",
            lambda: "".join(labelled_lines(saved.judged(skip_damaged=True))),
            "verdicts.jsonl",
            on_click="ignore",
            disabled=not count,
        )
        st.file_uploader("Merge in exported verdicts", key="import-verdicts", on_change=_import)
        if message := st.session_state.get("verdicts-message"):
            show_text(message, "notice", "status")
        sure = st.checkbox("I want to delete all stored verdicts and their texts", key="sure", disabled=not count)
        st.button("Delete them", disabled=not (sure and count), on_click=_delete)


def _import() -> None:
    if upload := st.session_state["import-verdicts"]:
        try:
            judged = [(case, read_verdicts(case)) for case in Reader().read(InputFile(upload.name, upload.getvalue()))]
            added = store().merge(item for item in judged if item[1])
            message = (
                f"Merged {counted(added, 'new verdict')} of {sum(len(given) for _, given in judged):,} in the file."
            )
        except GroundingError as error:
            message = f"Nothing was merged. {error}"
        st.session_state["verdicts-message"] = message


def _delete() -> None:
    try:
        store().delete_all()
        st.session_state.update({"verdicts-message": "All verdicts are deleted.", "sure": False})
    except StoreError as error:
        st.session_state["verdicts-message"] = str(error)
