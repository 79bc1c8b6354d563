"""The dialog that adds many sources at once, pasted or from documents."""

from functools import partial

import streamlit as st

from grounding.errors import InputError
from grounding.files.chunk_values import split_pasted
from grounding.files.documents import KINDS, read_document
from grounding.files.opening import InputFile
from grounding.report import Chunk
from grounding.ui.components.typed import typed
from grounding.ui.components.widgets import show_error, show_text
from grounding.ui.state import changes
from grounding.ui.state.inspecting import Inspecting, inspecting


def _chosen(mine: Inspecting) -> list[InputFile]:
    """The chosen documents. One that is chosen again replaces the earlier."""
    uploads = st.session_state.get(f"documents-{mine.additions}") or []
    earlier = [file for file in mine.documents if all(file.name != upload.name for upload in uploads)]
    return [*earlier, *(InputFile(upload.name, upload.getvalue()) for upload in uploads)]


def _close(documents: list[InputFile]) -> None:
    mine = inspecting()
    mine.documents, mine.additions, mine.dialog = documents, mine.additions + 1, None


@st.dialog("Add sources", width="medium", on_dismiss=lambda: _close(_chosen(inspecting())))
def show_adding(mine: Inspecting) -> None:
    pasted = typed("Sources apart by blank lines or ---, numbered [1] [2], or as a JSON list", "pasted", rows=9)
    st.file_uploader(f"Or documents: {KINDS}", accept_multiple_files=True, key=f"documents-{mine.additions}")
    with st.container(horizontal=True, vertical_alignment="center"):
        is_adding = st.button("Add these sources", type="primary", key=f"add-{mine.additions}")
        if mine.documents:
            show_text(f"With {', '.join(file.name for file in mine.documents)}, chosen before.", "quiet")
            st.button("Leave out", on_click=mine.documents.clear)
    if is_adding:
        notices: list[str] = []
        try:
            added: list[Chunk] = list(split_pasted(pasted.text))
            for file in _chosen(mine):
                added += read_document(file, notices.append)
        except InputError as error:
            show_error(f"Nothing was added: {error}")
            return
        mine.draft.change(partial(changes.add, added=added), pasted.stamp)
        mine.notices = notices
        _close([])
        st.rerun()
