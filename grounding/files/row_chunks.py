"""The chunks of an answer, from one cell, from a column each, or from a row each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from grounding.errors import InputError
from grounding.files.chunk_values import RULED, by_number, cell_chunks, described, is_empty, split_at_bars
from grounding.files.columns import Columns, chunk_number, plain
from grounding.files.contexts import cut_context, holds_a_prompt
from grounding.files.grouping import ONE_CHUNK
from grounding.files.nested import as_data, get
from grounding.files.opening import Notify
from grounding.files.printed import with_gaps_marked
from grounding.files.results import context_for, sources_among
from grounding.files.row import Row
from grounding.report import Chunk

_PARAGRAPHS = re.compile(r"\r?\n\r?\n")
_CITES_A_SECOND = re.compile(
    r"(?i)(?:\[\^?(?:\d+, ?)*|[\[(](?:source|doc|document|chunk|passage|context)[ _]?)(?:[2-9]|\d\d)[\]),]"
)
_PER_CHUNK = ("passage_id", "chunk_id", "chunk_index", "chunk_number", "rank", "title", "source", "page", "date", "url")
_ABOUT_A_COLUMN = ("title", "source", "page", "date")


class Found(NamedTuple):
    chunks: tuple[Chunk, ...]
    uncut: tuple[Chunk, ...] = ()  # as they stand in the file, if they were cut or some are no source
    described_by: tuple[str, ...] = ()  # further columns


def row_chunks(group: Sequence[Row], columns: Columns, place: str, notify: Notify, *, is_chosen: bool) -> Found:
    """The answer's sources. A column that `is_chosen` by the user is taken at their word."""
    found = _read(group, columns, place, notify, is_chosen)
    if not group[0].is_native and "verdicts" not in group[0].values:  # what a tool returned is all that the model saw
        marked = with_gaps_marked(found.chunks, " ".join(columns.chunks))
        found = found if marked == found.chunks else Found(marked, found.uncut or found.chunks, found.described_by)
    if (sources := sources_among(found.chunks)) == found.chunks:
        return found
    notify("Left out as no source: failed or empty results, the model's own words, or what it was never given.")
    return found._replace(chunks=sources, uncut=found.uncut or found.chunks)


def _read(group: Sequence[Row], columns: Columns, place: str, notify: Notify, is_chosen: bool) -> Found:
    row, names = group[0], columns.chunks
    if len(group) > 1 or (len(names) == 1 and plain(names[0]) in ONE_CHUNK):
        return Found(_chunks_by_row(group, names[0]), (), tuple(n for n in row.values if plain(n) in _PER_CHUNK))
    if len(names) != 1 or chunk_number(names[0]) is not None:
        return Found(_chunks_by_column(row.values, names))
    name, value, answer = names[0], row.values[names[0]], str(row.values[columns.answer or ""])
    is_deepeval = plain(columns.answer or "") == "actual_output" or plain(name) == "retrieval_context"
    chunks = cell_chunks(value, barred=is_deepeval)
    if plain(name) == "retrieval_context" and not chunks and not is_chosen and "context" in row.values:
        gold = _read(group, replace(columns, chunks=("context",)), place, notify, is_chosen)  # DeepEval writes both
        retrieved: Any = "" if isinstance(value, str) and not value else None if is_empty(value) else []
        chunks = tuple(context_for(retrieved, get(as_data(row.values), "expected_output"), gold.chunks))
        return Found(chunks, gold.uncut, ("context",))
    whole, chunks = chunks, sources_among(chunks)
    is_text = len(chunks) == 1 and (isinstance(value, str) or (row.is_native and not chunks[0].cited_at))
    cut = None
    if is_text or isinstance(value, dict):
        cut = cut_context(chunks[0].text if is_text else as_data(value), answer)
    if not (is_chosen or row.is_native or cut) and holds_a_prompt(value):
        raise InputError(f"{name} holds a prompt or a chat, which is no source. Name the sources with --chunks-column.")
    tell: Notify = (lambda _: None) if cut else notify
    if is_text and re.search(r"\[(?:[2-9]|\d\d)\]", answer):  # verdicts on these were always kept under the paragraphs
        whole = _numbered(chunks[0], _PARAGRAPHS.split(chunks[0].text.strip()), place, tell) or whole
    if is_text and not cut and len(whole) == 1 and _CITES_A_SECOND.search(answer):
        text = chunks[0].text.strip()
        pieces = RULED.split(text), _PARAGRAPHS.split(text), list(filter(None, map(str.strip, split_at_bars(text))))
        if parts := _numbered(chunks[0], next((some for some in pieces if len(some) > 1), []), place, notify):
            return Found(parts, whole)
    if cut and not row.is_native:
        notify(f"The column {name} was cut into its passages or records.")
    return Found(cut, whole) if cut else Found(whole)


def _numbered(chunk: Chunk, parts: list[str], place: str, notify: Notify) -> tuple[Chunk, ...]:
    """The parts of a text as chunks, if it has several, since one string may be chunks that were joined."""
    if len(parts) < 2:
        return ()
    notify(f"{place}: the context is one text, so its parts were numbered as sources. Markers may not match them.")
    return tuple(replace(chunk, text=part) for part in parts)


def _chunks_by_column(values: dict[str, Any], names: Sequence[str]) -> tuple[Chunk, ...]:
    """The chunks of chunk_1, chunk_2, ... An empty cell keeps its number, and title_1 or chunk_1_date describe one."""
    chunks: list[Chunk] = []
    spelled = {plain(name): value for name, value in values.items() if name not in names}
    for name in names:
        if isinstance(values[name], list):  # as a path gives them
            chunks += cell_chunks(values[name])
            continue
        stem, number = plain(name).removesuffix("_text"), chunk_number(name)
        about = {part: spelled.get(f"{stem}_{part}", spelled.get(f"{part}_{number}")) for part in _ABOUT_A_COLUMN}
        chunks.append(described("" if is_empty(values[name]) else str(values[name]), about))
    while chunks and not chunks[-1].text:
        chunks.pop()
    return tuple(chunks)


def _chunks_by_row(group: Sequence[Row], column: str) -> tuple[Chunk, ...]:
    if len(group) == 1 and not isinstance(group[0].values[column], str):
        return cell_chunks(group[0].values[column])
    rows = [{plain(name): value for name, value in row.values.items()} for row in group]
    chunks = [described(row.values[column], fields) for row, fields in zip(group, rows, strict=True)]
    marks = [re.fullmatch(r"\[(\d{1,3})\]", str(fields.get("passage_id", fields.get("chunk_id")))) for fields in rows]
    placed = {int(mark[1]): chunk for mark, chunk in zip(marks, chunks, strict=True) if mark and int(mark[1])}
    return by_number(placed) if len(placed) == len(chunks) else tuple(chunks)
