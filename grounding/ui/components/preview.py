"""How a file is read: its first record, field by field, each of which can be changed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from grounding.files.cases import Case, Reader
from grounding.files.columns import Columns
from grounding.runs.open_file import OpenFile
from grounding.ui.components.widgets import row, show_text

_LONGEST = 2000  # characters
_ROLES = {
    "question": "Question (optional)",
    "answer": "Answer",
    "chunks": "Sources (one column, or one for each)",
    "id": "Id (optional)",
    "reference": "Reference (optional)",
}


def _fields(case: Case) -> dict[str, str]:
    """The text of each role, as the record was read."""
    chunks = "\n".join(f"[{number}] {chunk.text}" for number, chunk in enumerate(case.chunks, 1))
    texts = case.question, case.error or case.answer, chunks, case.id, case.reference
    return {role: (text or "")[:_LONGEST] for role, text in zip(_ROLES, texts, strict=True)}


def show_preview(opened: OpenFile, name: str, side: str, cancel: Callable[[], None]) -> OpenFile | None:
    """Show the preview of the file with that id. Returns the file as it is read anew, once the user asks for that."""
    plan, picked = opened.plan, dict[str, Any]()
    show_text(side + (f"{plan.doubt} Choose below." if plan.doubt else str(plan)), "notice" if plan.doubt else "info")
    read = {} if plan.doubt else _fields(opened.cases[0])
    for role, label in _ROLES.items():
        left, right = st.columns([1, 2], vertical_alignment="center")
        now = plan.columns.of(role)
        options = list(dict.fromkeys([*now, *plan.candidates.get(role, ()), *plan.preview]))
        with left:
            asked: dict[str, Any] = {"placeholder": "Choose a column, or type a path", "accept_new_options": True}
            if role == "chunks":
                picked[role] = paths = tuple(st.multiselect(label, options, now, key=f"map-{role}-{name}", **asked))
            else:
                picked[role] = st.selectbox(label, options, 0 if now else None, key=f"map-{role}-{name}", **asked)
                paths = (picked[role],)
        with right:
            values = "\n".join(plan.preview.get(path, "") for path in paths if path)
            show_text(read[role] if read and list(filter(None, paths)) == now else values, "first-value")
    columns = Columns(**picked)
    with row():
        is_whole = plan.shape or (columns.answer and columns.chunks)
        is_taken = st.button("Read it so", type="primary", disabled=not is_whole, key=f"map-{name}")
        st.button("Cancel", key=f"cancel-{name}", on_click=cancel)
    if not is_taken:
        return None
    is_same = columns == plan.columns and not plan.doubt
    return opened if is_same else OpenFile(opened.given, Reader(columns), opened.path)
