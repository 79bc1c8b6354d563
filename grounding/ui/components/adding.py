"""The dialog that adds many sources at once, pasted or from documents."""

from functools import partial

import streamlit as st

from grounding.errors import InputError
from grounding.files.chunk_values import split_pasted
from grounding.files.documents import KINDS, read_document
from grounding.files.opening import InputFile
from grounding.report import Chunk
from grounding.ui.components.widgets import show_error
from grounding.ui.state import changes
from grounding.ui.state.desk import Desk, close_dialog


@st.dialog("Add sources", width="medium", on_dismiss=close_dialog)
def show_adding(desk: Desk) -> None:
    pasted = st.text_area(
        "Sources apart by blank lines or ---, numbered [1] [2], or as a JSON list",
        key=f"pasted-{desk.additions}",
        height=200,
        persist_state="session",
    )
    uploads = st.file_uploader(f"Or documents: {KINDS}", accept_multiple_files=True, key=f"documents-{desk.additions}")
    if st.button("Add these sources", type="primary", key=f"add-{desk.additions}"):
        notices: list[str] = []
        try:
            added: list[Chunk] = list(split_pasted(pasted))
            for upload in uploads:
                added += read_document(InputFile(upload.name, upload.getvalue()), notices.append)
        except InputError as error:
            show_error(f"Nothing was added: {error}")
            return
        desk.draft.change(partial(changes.add, added=added))
        desk.notices, desk.additions, desk.dialog = notices, desk.additions + 1, None
        st.rerun()
