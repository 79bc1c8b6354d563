"""Saved verdicts in the app: reading them quickly, and the menu to export, import and delete them."""

from collections import deque
from functools import lru_cache
from pathlib import Path

import streamlit as st

from grounding.errors import GroundingError, StoreError
from grounding.exports.explanations import counted
from grounding.files.cases import Reader
from grounding.files.opening import Source
from grounding.review.labels import labelled_lines, read_verdicts
from grounding.review.store import Store, home
from grounding.review.verdicts import Verdict
from grounding.ui.widgets import show_error, show_text


@lru_cache(maxsize=1)
def _store(folder: Path) -> Store:
    return Store(folder)


def store() -> Store:
    return _store(home())


@lru_cache(maxsize=1)
def _verdicts(saved: Store, revision: object) -> dict[str, list[Verdict]]:
    return saved.verdicts()


def saved_verdicts() -> dict[str, list[Verdict]]:
    """The same object until any tab or process writes. A database that cannot be read is reported, and gives none."""
    try:
        return _verdicts(store(), store().revision())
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
            judged = [(case, read_verdicts(case)) for case in Reader().read(Source(upload.name, upload.getvalue()))]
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
