"""The menu to export, merge, sign and delete saved verdicts."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import streamlit as st

from grounding.errors import GroundingError, StoreError
from grounding.files.opening import InputFile
from grounding.files.verdicts import Verdict
from grounding.judging.scorers.judge import forget
from grounding.reading.text.wording import counted, listed
from grounding.runs.open_file import OpenFile
from grounding.runs.verdicts.exchange import labelled_lines, merge_files
from grounding.runs.verdicts.store import Change, Saved
from grounding.ui.components.downloads import offer
from grounding.ui.components.widgets import menu, row, show_text, showing_errors
from grounding.ui.state.session import session, store


@dataclass
class _Menu:
    says: str = ""
    uploader: str = "merge"  # its key; a new one empties it
    has_failed: bool = False
    offered: InputFile | None = None  # to be merged, once the reviewer has read what it would do
    merged: list[Change] = field(default_factory=list)  # by the last merge, which can be undone

    def attempt(self, action: Callable[[], str]) -> None:
        try:
            self.says, self.has_failed = action(), False
        except GroundingError as error:
            self.says, self.has_failed, self.offered = f"Nothing was changed. {error}", True, None

    def try_merge(self) -> str:
        upload = st.session_state[self.uploader]
        self.offered = upload and InputFile(upload.name, upload.getvalue())
        return merge_files(store(), [self.offered], on_trial=True)[1] if self.offered else ""

    def merge(self) -> str:
        if not self.offered:  # the second click of a double click
            return self.says
        self.merged, says = merge_files(store(), [self.offered])
        return self.cancel() + says

    def cancel(self) -> str:
        self.offered, self.uploader = None, f"{self.uploader}+"
        return ""

    def unmerge(self) -> str:
        store().unmerge(self.merged)
        self.merged = []
        return "The merge is undone."


def show_verdicts_menu(opened: OpenFile) -> None:
    mine, saved = session().held(_Menu), store().saved
    if not (inside := menu("Verdicts", "verdicts-menu", 420)):
        mine.says, mine.offered = "", None
        return
    with inside:
        everything = st.toggle("Of every file judged on this machine", key="all-verdicts")
        keys = {*saved.stamps, *saved.corrected}
        keys &= keys if everything else opened.following.own_keys()
        verdicts, scope = saved.verdicts(keys), "every file" if everything else opened.given.name
        show_text(f"{counted(len(verdicts), 'verdict')} on {scope}, kept in {store().path}", "quiet")
        if everything:
            with showing_errors():
                store().require_sound()
        cases = None if everything else [case for case in opened.cases if case.error is None]
        offer(
            "Export them, with their texts",
            lambda: "".join(labelled_lines(store().histories(cases, opened.following.enclosed))),
            "verdicts.jsonl",
            disabled=not (keys or opened.following.verdicts),
        )
        st.file_uploader("Merge in verdicts", key=mine.uploader, on_change=mine.attempt, args=(mine.try_merge,))
        if mine.says:
            show_text(mine.says, "notice" if mine.has_failed else "info", "status")
        with row():
            if mine.offered:
                st.button("Merge them", type="primary", on_click=mine.attempt, args=(mine.merge,))
                st.button("Cancel", on_click=mine.attempt, args=(mine.cancel,))
            elif mine.merged:
                st.button("Undo the merge", key="unmerge", on_click=mine.attempt, args=(mine.unmerge,))
        for name in sorted({one.reviewer for one in saved.verdicts() if one.store == session().browser}):
            offer_renaming(name, session().browser)
        offer_renaming("", saved.identity, keys)
        _show_delete(mine, verdicts, keys, saved)


def offer_renaming(old: str, browser: str, keys: Collection[str] | None = None, place: str = "menu") -> bool:
    """Offer to put the reviewer's name on the verdicts that a browser gave under another. Returns whether it did."""
    new = session().reviewer
    count = sum((one.reviewer, one.store) == (old, browser) for one in store().saved.verdicts(keys))
    if not (count and new) or new == old:
        return False
    with row():
        whose = f"given in this browser as “{old}”" if old else "of an earlier release, with no name"
        show_text(f"{counted(count, 'verdict')} {whose}. If that was you, they can go by “{new}”.", "info")
        if st.button("Sign them as mine", key=f"rename-{place}-{hash((old, browser))}"):
            store().rename(old, new, browser, keys)
            st.rerun()
    return True


def _show_delete(mine: _Menu, verdicts: Sequence[Verdict], keys: Collection[str], saved: Saved) -> None:
    choices: dict[str, str | None] = {"This browser's": session().browser}
    if any(one.store == saved.identity for one in verdicts):
        choices["An earlier release's"] = saved.identity
    choices["Everybody's"] = None
    whose = choices[st.radio("Verdicts to delete", choices, horizontal=True)]
    doomed = [one for one in verdicts if whose in (None, one.store)]
    names = Counter("you" if one.person == session().browser else one.name for one in doomed)
    corrections = len(saved.corrected.intersection(keys))
    going, is_any = corrections * (whose is None), bool(keys if whose is None else doomed)
    says = (
        f"To go: {listed(f'{n:,} by {name}' for name, n in names.most_common())}." if names else "No verdict would go."
    )
    if len(doomed) < len(verdicts) or going < corrections:
        says += f" To stay, with their texts: {_in_words(len(verdicts) - len(doomed), corrections - going)}."
    show_text(says, "quiet")
    # The box is a new one, and unticked, whenever it would mean other verdicts than those that it was ticked for.
    meant = f"sure-{hash((whose, frozenset(keys), frozenset(one.id for one in doomed), going))}"
    sure = st.checkbox(f"I want to delete {_in_words(len(doomed), going)}", key=meant, disabled=not is_any)
    st.button(
        "Delete them", disabled=not (sure and is_any), on_click=mine.attempt, args=(lambda: _delete(keys, whose),)
    )


def _in_words(verdicts: int, corrections: int) -> str:
    return counted(verdicts, "verdict") + f" and {counted(corrections, 'correction')}" * bool(corrections)


def _delete(keys: Collection[str], whose: str | None) -> str:
    cases = store().delete(keys, whose)
    try:
        forget(case.answer for case in cases)
    except StoreError as error:
        return f"They are deleted, but a judge's cached quotations are not. {error}"
    return "They are deleted."
