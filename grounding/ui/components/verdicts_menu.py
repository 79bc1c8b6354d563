"""The menu to export, merge and delete saved verdicts."""

from collections import Counter
from collections.abc import Collection, Sequence

import streamlit as st

from grounding.errors import GroundingError, StoreError
from grounding.files.opening import InputFile
from grounding.files.verdicts import Verdict
from grounding.judging.scorers.judge import forget
from grounding.reading.text.wording import counted
from grounding.runs.verdicts.exchange import labelled_lines, merge_files
from grounding.runs.verdicts.history import Verdicts
from grounding.runs.verdicts.store import Saved
from grounding.ui.components.widgets import show_text, showing_errors
from grounding.ui.state.browser import Browser
from grounding.ui.state.open_file import OpenFile
from grounding.ui.state.stored_verdicts import store

_REFUSED = "Nothing was"
_MESSAGE, _SURE, _ALL = "verdicts-message", "sure", "all-verdicts"
_NAMES_SHOWN = 8


def read_saved(opened: OpenFile) -> Verdicts:
    """The verdicts on a file. If the database cannot be read, an error is shown and there may be none."""
    with showing_errors():
        store().adopt_corrections(opened.cases)
        return opened.following.update(store().read().histories)
    return {}


def show_verdicts_menu(opened: OpenFile, browser: Browser) -> None:
    menu = st.popover("Verdicts", key="verdicts-menu", on_change="rerun")
    if not menu.open:
        st.session_state.pop(_MESSAGE, None)
        return
    with menu, st.container(width=420):
        saved = store().saved
        everything = st.toggle("Of every file judged on this machine", key=_ALL)
        own = opened.following.own_keys()
        keys = [key for key in {*saved.stamps, *saved.corrected} if everything or key in own]
        verdicts = saved.verdicts(set(keys))
        scope = "every file" if everything else opened.given.name
        show_text(f"{counted(len(verdicts), 'verdict')} on {scope}, kept in {store().path}", "quiet")
        if everything:
            with showing_errors():
                store().require_sound()
        cases = None if everything else [case for case in opened.cases if case.error is None]
        st.download_button(
            "Export them, with their texts",
            lambda: "".join(labelled_lines(store().histories(cases))),
            "verdicts.jsonl",
            on_click="ignore",
            disabled=not keys,
        )
        st.file_uploader("Merge in exported verdicts", key="import-verdicts", on_change=_merge)
        if message := st.session_state.get(_MESSAGE):
            show_text(message, "notice" if message.startswith(_REFUSED) else "info", "status")
        if unnamed := sum(one.person == saved.identity for one in verdicts):
            st.button(
                f"Sign {counted(unnamed, 'unnamed verdict')} of an earlier release as mine",
                help=None if browser.reviewer else "Type your name first.",
                disabled=not browser.reviewer,
                on_click=_sign,
                args=(browser.reviewer, keys),
            )
        _show_delete(verdicts, keys, saved, browser)


def _show_delete(verdicts: Sequence[Verdict], keys: Collection[str], saved: Saved, browser: Browser) -> None:
    choices: dict[str, str | None] = {"This browser's": browser.id}
    if any(one.store == saved.identity for one in verdicts):
        choices["An earlier release's"] = saved.identity
    choices["Everybody's"] = None
    whose = choices[st.radio("Verdicts to delete", choices, horizontal=True)]
    doomed = [one for one in verdicts if whose in (None, one.store)]
    names = Counter("you" if one.person == browser.id else one.name for one in doomed)
    shown = [f"{count:,} by {name}" for name, count in names.most_common(_NAMES_SHOWN)]
    shown += [f"those of {counted(len(names) - len(shown), 'other')}"] * (len(names) > len(shown))
    corrections = len(saved.corrected.intersection(keys))
    going = corrections * (whose is None)
    stay = _in_words(len(verdicts) - len(doomed), corrections - going)
    is_any = bool(keys if whose is None else doomed)
    show_text(
        (f"To go: {', '.join(shown)}." if shown else "No verdict would go.")
        + f" To stay, with their texts: {stay}." * (len(doomed) < len(verdicts) or going < corrections),
        "quiet",
    )
    # The box is a new one, and unticked, whenever it would mean other verdicts than those that it was ticked for.
    meant = f"{_SURE}-{hash((whose, frozenset(keys), frozenset(one.id for one in doomed), going))}"
    sure = st.checkbox(f"I want to delete {_in_words(len(doomed), going)}", key=meant, disabled=not is_any)
    st.button("Delete them", disabled=not (sure and is_any), on_click=_delete, args=(keys, whose))


def _in_words(verdicts: int, corrections: int) -> str:
    return counted(verdicts, "verdict") + f" and {counted(corrections, 'correction')}" * bool(corrections)


def _merge() -> None:
    if upload := st.session_state["import-verdicts"]:
        try:
            st.session_state[_MESSAGE] = merge_files(store(), [InputFile(upload.name, upload.getvalue())])[1]
        except GroundingError as error:
            st.session_state[_MESSAGE] = f"{_REFUSED} merged. {error}"


def _sign(name: str, keys: Collection[str]) -> None:
    try:
        st.session_state[_MESSAGE] = (
            f"Your name is now on {counted(store().rename('', name, store().saved.identity, set(keys)), 'verdict')}."
        )
    except StoreError as error:
        st.session_state[_MESSAGE] = f"{_REFUSED} signed. {error}"


def _delete(keys: Collection[str], whose: str | None) -> None:
    try:
        cases = store().delete(keys, whose)
    except StoreError as error:
        st.session_state[_MESSAGE] = f"{_REFUSED} deleted. {error}"
        return
    try:
        forget(case.answer for case in cases)
        st.session_state[_MESSAGE] = "They are deleted."
    except StoreError as error:
        st.session_state[_MESSAGE] = f"They are deleted, but a judge's cached quotations are not. {error}"
