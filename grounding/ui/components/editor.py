"""The editor for the answer, the question and the chunks."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st

from grounding.errors import InputError
from grounding.exports.explanations import counted
from grounding.files.chunk_values import split_pasted
from grounding.files.documents import KINDS, read_document
from grounding.files.opening import InputFile
from grounding.report import Chunk
from grounding.ui.components.widgets import show_text
from grounding.ui.state.desk import Desk
from grounding.ui.state.session import kept

_PER_PAGE = 8


def show_editor(desk: Desk) -> None:
    left, right = st.columns([6, 5])
    key = f"{desk.name}-{desk.revision}"
    with left:
        st.text_input(
            "Question (optional)",
            desk.text.question,
            key=f"question-{key}",
            on_change=_typed,
            args=(desk, "question", f"question-{key}"),
        )
        placeholder = "Paste the answer. [1] cites the first source."
        st.text_area(
            "Answer",
            desk.text.answer,
            height=220,
            placeholder=placeholder,
            key=f"answer-{key}",
            on_change=_typed,
            args=(desk, "answer", f"answer-{key}"),
        )
        with st.container(horizontal=True):
            st.button("Check", type="primary")  # leaving a field is what sends it
            st.button("Undo", key="undo-edit", disabled=not desk.can_undo, on_click=desk.undo)
    with right:
        _chunks(desk, key)
        with st.container(horizontal=True):
            st.button("Add a source", on_click=_add_empty, args=(desk,))
            with st.popover("Paste many"):
                st.text_area(
                    "Sources apart by blank lines or ---, numbered [1] [2], or as a JSON list",
                    key="pasted",
                    height=200,
                    width=460,
                    persist_state="session",
                )
                st.button("Add these sources", on_click=_paste, args=(desk,))
            with st.popover("Add documents"):
                uploads = f"documents-{key}"
                st.file_uploader(
                    KINDS,
                    accept_multiple_files=True,
                    key=uploads,
                    on_change=_upload,
                    args=(desk, uploads),
                )
        for message in _messages():
            show_text(message, "notice", "alert")


def _messages() -> list[str]:
    return kept("editor-messages", list)


def _chunks(desk: Desk, key: str) -> None:
    chunks, first = desk.text.chunks, 0
    if len(chunks) > _PER_PAGE:
        starts = range(0, len(chunks), _PER_PAGE)
        if st.session_state.get("chunk-page") not in starts:
            st.session_state["chunk-page"] = 0
        first = st.selectbox(
            "Sources",
            starts,
            format_func=lambda i: f"{i + 1} to {min(i + _PER_PAGE, len(chunks))} of {len(chunks)}",
            key="chunk-page",
        )
    for place, chunk in list(enumerate(chunks))[first : first + _PER_PAGE]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            field = f"chunk-{place}-{key}"
            st.text_area(
                f"Source {place + 1}",
                chunk.text,
                height=92,
                key=field,
                on_change=_typed_chunk,
                args=(desk, place, field),
            )
            st.button("Remove", key=f"remove-{field}", type="tertiary", on_click=_remove, args=(desk, place))


def _typed(desk: Desk, name: str, key: str) -> None:
    desk.typed(replace(desk.text, **{name: st.session_state[key]}))


def _typed_chunk(desk: Desk, place: int, key: str) -> None:
    chunks = list(desk.text.chunks)
    chunks[place] = replace(chunks[place], text=st.session_state[key])
    desk.typed(replace(desk.text, chunks=tuple(chunks)))


def _add_empty(desk: Desk) -> None:
    st.session_state["chunk-page"] = len(desk.text.chunks) // _PER_PAGE * _PER_PAGE
    desk.change(replace(desk.text, chunks=(*desk.text.chunks, Chunk(""))))


def _remove(desk: Desk, place: int) -> None:
    chunks = desk.text.chunks
    moved = " Later sources moved up by one; the answer's markers did not." if place + 1 < len(chunks) else ""
    desk.change(replace(desk.text, chunks=chunks[:place] + chunks[place + 1 :]), f"Removed source {place + 1}.{moved}")


def _add(desk: Desk, added: Iterable[Chunk]) -> None:
    chunks, added = list(desk.text.chunks), list(added)
    while chunks and not chunks[-1].text.strip():
        chunks.pop()
    if added:
        desk.change(replace(desk.text, chunks=(*chunks, *added)), f"Added {counted(len(added), 'source')}.")


def _paste(desk: Desk) -> None:
    _messages().clear()
    try:
        _add(desk, split_pasted(st.session_state["pasted"]))
        st.session_state["pasted"] = ""
    except InputError as error:
        _messages().append(f"Nothing was added: {error}")


def _upload(desk: Desk, key: str) -> None:
    _messages().clear()
    added: list[Chunk] = []
    for upload in st.session_state[key]:
        try:
            added += read_document(InputFile(upload.name, upload.getvalue()), _messages().append)
        except InputError as error:
            _messages().append(str(error))
    _add(desk, added)
