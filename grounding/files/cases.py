"""The one reader of answers and their chunks, for the app, the command line and Python alike."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from grounding.errors import InputError
from grounding.files.chunk_values import cell_chunks, chunk_to_json, described, is_empty
from grounding.files.columns import Columns, ColumnsError, chunk_number, find_columns, flatten, plain, recognise
from grounding.files.grouping import ONE_CHUNK, group_rows
from grounding.files.opening import InputFile, Notify, open_bytes
from grounding.files.printed import cut_short
from grounding.files.readers import read_rows
from grounding.files.row import Row
from grounding.report import Chunk
from grounding.verdicts import Verdict

_PROBED = 50  # rows, of which one must have usable columns
_PER_CHUNK = ("passage_id", "chunk_id", "chunk_index", "chunk_number", "rank", "title", "source", "page", "date", "url")


@dataclass(frozen=True, slots=True)
class Case:
    """An answer to check. `extra` holds the file's other columns; without an id of its own it is numbered."""

    id: str
    answer: str = ""
    chunks: tuple[Chunk, ...] = ()
    question: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    place: str = ""
    has_id: bool = False
    error: str | None = None
    scorer_failed: bool = False  # through no fault of its own
    verdicts: tuple[Verdict, ...] = ()  # put here for an export

    def to_dict(self) -> dict[str, Any]:
        question = {"question": self.question} if self.question else {}
        return {"id": self.id, **question, "answer": self.answer, "chunks": [chunk_to_json(c) for c in self.chunks]}


@dataclass(frozen=True, slots=True)
class Reader:
    """`documents` are added after each row's own chunks. `on_bytes` hears how much of the file has been read."""

    columns: Columns = field(default_factory=Columns)
    documents: tuple[Chunk, ...] = ()
    notify: Notify = lambda _: None
    on_bytes: Callable[[int], None] = lambda _: None

    def read(self, file: InputFile) -> Iterator[Case]:
        """The file's cases. A bad row gives a case with an `error`; a file that cannot be used raises InputError."""
        count = 0
        try:
            for case in self.cases(self.rows(file), file.label):
                count += 1
                yield case
        except ColumnsError as error:
            raise ColumnsError(f"{file.label}: {error}", error.names) from None
        except InputError as error:
            if not count:
                raise
            yield Case(str(count + 1), place=file.label, error=f"{error} The rest of the file was not read.")
        if not count:
            raise InputError(f"{file.label} holds no answers.")

    def rows(self, file: InputFile) -> Iterator[Row]:
        extra = bool(self.documents)  # the documents stand in for a column of chunks
        with open_bytes(file) as (stream, counted):
            for row in read_rows(
                stream, file, lambda names: (n := recognise(names, self.columns)) + (extra and n > 0), self.notify
            ):
                self.on_bytes(counted.count)
                yield row._replace(values=flatten(row.values))

    def cases(self, rows: Iterable[Row], label: str = "") -> Iterator[Case]:
        rows = iter(rows)
        head = self._probe(rows)
        groups = group_rows(
            chain(head, rows), self._find, lambda text: self.notify(f"{label}: {text}" if label else text)
        )
        for number, group in enumerate(groups, 1):
            place = f"{label}, {group[0].place}" if label else group[0].place
            try:
                yield self._case(group, str(number), place)
            except InputError as error:
                name = next((v for k, v in group[0].values.items() if plain(k) == "id" and not is_empty(v)), None)
                yield Case(
                    str(number if name is None else name),
                    place=place,
                    has_id=name is not None,
                    error=f"{place}: {error}",
                )

    def _find(self, row: Row) -> Columns:
        names = tuple(row.values)
        columns = find_columns(names, self.columns, not self.documents)
        if len(columns.chunks) == 1 and not self.columns.chunks and is_empty(row.values[columns.chunks[0]]):
            if plain(columns.chunks[0]) == "retrieval_context" and "context" in names:  # DeepEval writes both
                return replace(columns, chunks=("context",))
        return columns

    def _probe(self, rows: Iterator[Row]) -> list[Row]:
        """The first rows, having made sure that the columns are not unclear in all of them."""
        head: list[Row] = []
        unclear = None
        for row in islice(rows, _PROBED):
            head.append(row)
            try:
                if row.error is None and self._find(row):
                    return head
            except ColumnsError as error:
                unclear = unclear or error
        if unclear:
            raise unclear
        return head

    def _case(self, group: Sequence[Row], number: str, place: str) -> Case:
        row = group[0]
        if row.error:
            raise InputError(row.error)
        columns, values = self._find(row), row.values
        used = {columns.answer, columns.question, columns.id, *columns.chunks}
        if len(group) > 1 or (len(columns.chunks) == 1 and plain(columns.chunks[0]) in ONE_CHUNK):
            chunks = _chunks_by_row(group, columns.chunks[0])
            used |= {name for name in values if plain(name) in _PER_CHUNK}
        elif len(columns.chunks) == 1 and chunk_number(columns.chunks[0]) is None:
            deepeval = plain(columns.answer or "") == "actual_output" or plain(columns.chunks[0]) == "retrieval_context"
            chunks = cell_chunks(values[columns.chunks[0]], barred=deepeval)
            if isinstance(values[columns.chunks[0]], str) and len(chunks) == 1:
                chunks = _paragraphs_if_cited(chunks[0], str(values[columns.answer or ""]), place, self.notify)
        else:
            chunks = _chunks_by_column(values, columns.chunks)
        # Exported verdicts were given on the text as it is, so they must open.
        if "verdicts" not in values and (problem := cut_short(chunk.text for chunk in chunks)):
            raise InputError(problem)
        name = values.get(columns.id or "")
        question = _text(values.get(columns.question or ""), "question", required=False)
        answer = _text(values[columns.answer or ""], "answer", required=True)
        extra = {key: value for key, value in values.items() if key not in used}
        has_id = not is_empty(name)
        return Case(
            str(name).strip() if has_id else number,
            answer,
            chunks + self.documents,
            question or None,
            extra,
            place,
            has_id,
        )


def _text(value: Any, role: str, *, required: bool) -> str:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, dict):
        value = next((value[name] for name in ("content", "text", "answer", "output", "data") if name in value), value)
    if isinstance(value, str):
        return value
    if isinstance(value, int | float) and not is_empty(value):
        return str(value)
    if required:
        raise InputError(
            f"the {role} is {'missing' if is_empty(value) else 'a ' + type(value).__name__ + ', not a text'}."
        )
    return ""


def _paragraphs_if_cited(chunk: Chunk, answer: str, place: str, notify: Notify) -> tuple[Chunk, ...]:
    """One string may be several chunks joined by blank lines. That only matters where the answer cites them."""
    paragraphs = re.split(r"\r?\n\r?\n", chunk.text.strip())
    if len(paragraphs) < 2 or not re.search(r"\[(?:[2-9]|\d\d)\]", answer):
        return (chunk,)
    notify(f"{place}: the context is one text, so its paragraphs were numbered as sources. Markers may not match them.")
    return tuple(replace(chunk, text=paragraph) for paragraph in paragraphs)


def _chunks_by_column(values: dict[str, Any], names: Sequence[str]) -> tuple[Chunk, ...]:
    """chunk_1, chunk_2, ... An empty cell keeps its number, and title_1 or chunk_1_date describe a chunk."""
    chunks = []
    spelled = {plain(name): value for name, value in values.items() if name not in names}
    for name in names:
        about = {
            part: spelled.get(f"{plain(name)}_{part}", spelled.get(f"{part}_{chunk_number(name)}"))
            for part in ("title", "source", "page", "date")
        }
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
    if len(placed) == len(chunks):
        return tuple(placed.get(number, Chunk("")) for number in range(1, max(placed) + 1))
    return tuple(chunks)
