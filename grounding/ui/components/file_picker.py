"""Opening files of answers in the app. Compare has its own `runs`, and the other pages share one `file`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from grounding.errors import InputError
from grounding.files.opening import InputFile
from grounding.judging.settings import Settings
from grounding.reading.text.wording import counted
from grounding.runs.open_file import OpenFile
from grounding.runs.run import Run
from grounding.ui.components.controls import show_controls
from grounding.ui.components.preview import show_preview
from grounding.ui.components.scoring import is_ready, score_file
from grounding.ui.components.sharing import show_share
from grounding.ui.components.widgets import menu, row, show_lines, show_notices, show_text, showing_errors, widgets
from grounding.ui.state.session import SAMPLES, chosen, session, store

_FORMATS = "CSV, TSV, JSON, JSON Lines, Parquet or xlsx"


@dataclass
class _Opening:
    before: tuple[str, list[str]] | None = None  # the choice that Cancel brings back
    previewed: str = ""  # the id of a file whose fields are being chosen


class Started(NamedTuple):
    """A page's files, their runs with their verdicts, the settings, and the column for its Share menu."""

    files: list[OpenFile]
    runs: list[Run]
    settings: Settings
    place: DeltaGenerator

    def share(self, report: Callable[[], bytes | str] | None) -> None:
        with self.place:
            show_share(report, "your file" * any(opened.path is None for opened in self.files))


def _choose(slot: str, ids: list[str], previewed: str = "") -> None:
    """Have the files of these ids open. Another file than before starts on its own queue."""
    choices, mine = chosen(), session().held(_Opening)
    if slot == "file" and ids != choices.file:
        choices.clear()
        choices.show, choices.at = None, ""
    if slot == "runs" and ids != choices.runs:
        choices.direction = choices.chart = ""
    mine.before, mine.previewed = (slot, getattr(choices, slot)), previewed
    setattr(choices, slot, ids)
    st.session_state["file-menu"] = False


def _upload(slot: str, key: str, ids: list[str | None]) -> None:
    """Open the uploaded file in place of the None among the ids, unless it is one that is awaited after a restart."""
    if upload := st.session_state[key]:
        now, awaited = session(), [name for name in getattr(chosen(), slot) if not session().file(name)]
        name = now.upload(InputFile(upload.name, upload.getvalue()))
        _choose(slot, getattr(now.choices, slot) if name in awaited else [name if one is None else one for one in ids])


def _sides(slot: str, count: int) -> list[str]:
    return [""] if slot == "file" else ["Before: ", *(f"Run {n}: " for n in range(2, count)), "After: "]


def _show_choices(slot: str, ids: list[str]) -> None:
    now = session()
    for place, side in enumerate(_sides(slot, len(ids))):
        key, others = f"upload-{slot}-{place}", [*ids[:place], None, *ids[place + 1 :]]
        st.file_uploader(f"{side or 'Answers: '}{_FORMATS}", key=key, on_change=_upload, args=(slot, key, others))
        if side and (opened := now.file(ids[place])):
            show_text(f"{side}{opened.given.name}", "quiet")
    label = "Open the sample batch" if slot == "file" else "Open the sample runs"
    st.button(label, on_click=_choose, args=(slot, list(SAMPLES)[: len(_sides(slot, 2))]))
    for name, opened in now.files.items() if slot == "file" else ():
        if name not in (*ids, *SAMPLES):
            with row():
                st.button("Go back to", key=f"reopen-{name}", on_click=_choose, args=(slot, [name]))
                show_text(opened.given.name)


def _show_menu(slot: str, ids: list[str]) -> None:
    _show_choices(slot, ids)
    if slot == "runs":
        key, label = "upload-another", "A still later run, to see the trend"
        st.file_uploader(label, key=key, on_change=_upload, args=(slot, key, [*ids, None]))
    with row(wrap=True):
        for name, side in zip(ids, _sides(slot, len(ids)), strict=True):
            label = f"See how {side[:-2] or 'it'} is read"
            st.button(label, on_click=_choose, args=(slot, ids, name))
        if slot == "runs":
            st.button("Swap them", on_click=_choose, args=(slot, ids[::-1]))
        if len(ids) > 2:
            st.button("Keep only the first and last", on_click=_choose, args=(slot, [ids[0], ids[-1]]))


def _names(ids: list[str], files: list[OpenFile], sides: list[str]) -> Markup:
    """The names of the first and the last file, each with how it is read."""
    names = []
    for name, file, side in zip(ids, files, sides, strict=True):
        plan = None
        with suppress(InputError):  # which the page shows where the file is read
            plan = file.plan
        notes = ["a model-labelled sample"] * (name in SAMPLES)
        notes += [f"read as {plan.shape}"] if plan and plan.shape else []
        names.append((side + file.given.name + f" ({'; '.join(notes)})" * bool(notes), plan or ""))
    return widgets.file_names([names[0], *names[1:][-1:]])


def _cancel(*, is_read: bool) -> None:
    """Go back to the fields in use or, for a file that has none, to the file that was open before."""
    mine = session().held(_Opening)
    if mine.before and not is_read:
        setattr(chosen(), *mine.before)
    mine.previewed = ""


def _load(name: str, opened: OpenFile, side: str, settings: Settings, in_part: bool) -> Run | None:
    """The scored file with its verdicts, or None while it is being scored or its fields are being chosen."""
    mine = session().held(_Opening)
    if opened.plan.doubt or mine.previewed == name:
        if reread := show_preview(opened, name, side, lambda: _cancel(is_read=not opened.plan.doubt)):
            session().hold(name, reread)
            mine.previewed = ""
            st.rerun()
        return None
    if run := score_file(opened, settings, side or "file", in_part=in_part):
        with showing_errors():
            session().memo(("adopted", side), opened, lambda: store().adopt_corrections(opened.cases))
            store().read()
        run.update(opened.following.update(store().saved.histories))
    show_notices(opened.notices, f"notices-{side}")
    if run and run.errors:
        label = f"{side}{counted(len(run.errors), 'row')} could not be checked"
        with st.expander(label, icon=":material/error:", key=f"errors-{side}"):
            show_lines(run.results[row].report.error or "" for row in run.errors)
            if len(run.results) == len(opened.cases) and any(case.scorer_failed for case, _ in run.results):
                st.button(
                    "Try again", f"retry-{side}", on_click=opened.forget, args=(replace(settings, threshold=None),)
                )
    return run


def start_page(invitation: str, slot: str = "file", *, in_part: bool = False) -> Started | None:
    """The controls and the scored files of a page, or None while something is still to be chosen.

    With `in_part`, a file is given as soon as some of it is scored.
    """
    choices = chosen()
    if slot == "file":
        choices.file = choices.file[:1] or list(filter(None, choices.runs[-1:]))
    ids = choices.file if slot == "file" else choices.runs or choices.file[:1]
    ids = ids + [""] * (len(sides := _sides(slot, len(ids))) - len(ids))
    if len(files := list(filter(None, map(session().file, ids)))) < len(ids):
        with st.container(width=640):
            show_text(invitation, "headline")
            if len(files) < sum(map(bool, ids)):
                lost = "A link cannot carry a file, and the app does not keep one when it stops."
                show_text(f"{lost} Open it here to go on where you were, or ask its sender for the report.", "notice")
            _show_choices(slot, ids)
        return None
    subject, share, settings = show_controls()
    with subject, row():
        opened = menu("Open", "file-menu", 420)
        st.html(_names(ids, files, sides))
    if opened:
        with opened:
            _show_menu(slot, ids)
    asked = zip(ids, files, sides, strict=True) if is_ready(settings) else ()
    started = Started(files, [run for one in asked if (run := _load(*one, settings, in_part))], settings, share)
    if len(started.runs) < len(files):
        started.share(None)
        return None
    return started
