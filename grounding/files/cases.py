"""The one reader of answers and their chunks, for the app, the command line and Python alike."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from grounding.errors import InputError
from grounding.files.chunk_values import chunk_to_json, is_empty
from grounding.files.columns import (
    LABEL_COLUMNS,
    Columns,
    ColumnsError,
    find_columns,
    flatten,
    is_a_grade,
    likely_paths,
    plain,
    recognise,
    require_no_rival,
)
from grounding.files.grouping import group_rows
from grounding.files.literals import read_literal
from grounding.files.nested import as_data, follow
from grounding.files.opening import InputFile, Notify, open_bytes
from grounding.files.printed import cut_short
from grounding.files.readers import read_rows
from grounding.files.row import Row
from grounding.files.row_chunks import row_chunks
from grounding.files.shapes import Reshaper
from grounding.files.shapes.chats import last_answers, messages_in, question_in
from grounding.files.verdicts import Verdict
from grounding.report import Chunk

_PROBED = 50  # rows, of which one must have usable columns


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
    uncut: tuple[Chunk, ...] = field(default=(), compare=False)  # the chunks as earlier releases read them, if other
    verdicts: tuple[Verdict, ...] = ()  # put here for an export
    reference: str | None = None  # the answer that was wanted; its column stays in `extra` too

    def to_dict(self) -> dict[str, Any]:
        question = {"question": self.question} if self.question else {}
        return {"id": self.id, **question, "answer": self.answer, "chunks": [chunk_to_json(c) for c in self.chunks]}


@dataclass(frozen=True, slots=True)
class Reader:
    """Reads cases. `documents` are added to each row's chunks, and `on_bytes` is told how much has been read."""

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
        def known(names: Sequence[str]) -> int:
            count = recognise(names, self.columns)
            return count + bool(count and self.documents)  # the documents stand in for a column of chunks

        with open_bytes(file) as (stream, counted):
            for row in read_rows(stream, file, known, self.notify):
                self.on_bytes(counted.count)
                yield row

    def cases(self, rows: Iterable[Row], label: str = "") -> Iterator[Case]:
        said: set[str] = set()

        def notify(text: str) -> None:
            if text not in said:
                said.add(text)
                self.notify(f"{label}: {text}" if label else text)

        rows = map(self._spread, rows if self.columns.answer else Reshaper(self._is_plain, notify).rows(rows))
        head = self._probe(rows)
        groups = group_rows(chain(head, rows), self._find, notify)
        for number, group in enumerate(chain.from_iterable(map(self._choices, groups)), 1):
            place = f"{label}, {group[0].place}" if label else group[0].place
            try:
                case = self._case(group, str(number), place, notify)
            except InputError as error:
                name = next((v for k, v in group[0].values.items() if plain(k) == "id" and not is_empty(v)), None)
                has_id = name is not None
                yield Case(str(name if has_id else number), place=place, has_id=has_id, error=f"{place}: {error}")
            else:
                for lacks in (chunk.lacks for chunk in case.chunks if chunk.lacks):
                    notify(f"Source text is missing, so claims that may rest on it are not checked. {lacks}")
                yield case

    def _choices(self, group: list[Row]) -> list[list[Row]]:
        """The rows of an answer, once for each choice of a response that stands in its column."""
        row = group[0]
        try:
            columns = self._find(row)
            value = row.values[columns.answer or ""]
            count = 0 if isinstance(value, str) else len(last_answers(as_data(value)))
        except InputError:
            return [group]
        if count < 2:
            return [group]
        values = {name: value for name, value in row.values.items() if plain(name) not in LABEL_COLUMNS}
        name = row.values.get(columns.id or "")
        ids = [{} if is_empty(name) else {columns.id or "": f"{name}/{n + 1}"} for n in range(count)]
        return [
            [row._replace(place=f"{row.place}, choice {n + 1}", values=values | ids[n], choice=n), *group[1:]]
            for n in range(count)
        ]

    def _spread(self, row: Row) -> Row:
        """The row with a column for each nested value of known tools, and for each path that the user has named."""
        values = row.values if row.is_native else flatten(row.values, lambda value: messages_in(as_data(value)))
        chosen = self.columns
        for path in filter(None, (chosen.answer, *chosen.chunks, chosen.question, chosen.id, chosen.reference)):
            if path not in values and (found := follow(as_data(row.whole or row.values), path)) is not None:
                values = values | {path: found}
        return row._replace(values=values)

    def _is_plain(self, row: Row) -> bool:
        try:
            row = self._spread(row)
            columns = self._find(row)
        except ColumnsError:
            return False
        is_text = isinstance(row.values[columns.answer or ""], str)
        has_chunks = any(not is_empty(row.values[name]) for name in columns.chunks)
        return has_chunks or (is_text and "messages" not in row.values)

    def _find(self, row: Row, *, probing: bool = False) -> Columns:
        names, chosen = tuple(row.values), self.columns
        if chosen.reference and not probing and plain(chosen.reference) not in map(plain, names):
            chosen = replace(chosen, reference=None)  # some rows may have none
        if row.is_native:
            native = Columns("answer", chosen.chunks or ("chunks",), chosen.question or "question", chosen.id or "id")
            return find_columns(names, replace(native, reference=chosen.reference), True)
        columns = find_columns(names, chosen, not self.documents)
        if not self.columns.answer:
            require_no_rival(row.values, columns.answer or "", besides=(*columns.chunks, columns.question))
        return columns

    def _probe(self, rows: Iterator[Row]) -> list[Row]:
        """The first rows, up to one with usable columns. Raises ColumnsError if the columns are unclear in all."""
        head: list[Row] = []
        unclear = None
        for row in islice(rows, _PROBED):
            head.append(row)
            try:
                if row.error is None and self._find(row, probing=True):
                    return head
            except ColumnsError as error:
                unclear = unclear or _with_paths(error, row)
        if unclear:
            raise unclear
        return head

    def _case(self, group: Sequence[Row], number: str, place: str, notify: Notify) -> Case:
        row = group[0]
        if row.error:
            raise InputError(row.error)
        columns, values = self._find(row), row.values
        chunks, uncut, described = row_chunks(group, columns, place, notify, is_chosen=bool(self.columns.chunks))
        used = {columns.answer, columns.question, columns.id, *columns.chunks, *described}
        answer = values[columns.answer or ""]
        if not isinstance(answer, str) and (replies := last_answers(as_data(answer), chunks)):
            answer, chunks = replies[row.choice].text, replies[row.choice].given
        chunks = _without_gaps(chunks) if self.documents else chunks
        # Exported verdicts were given on the text as it is, so they must open.
        if "verdicts" not in values and (problem := cut_short(chunk.text for chunk in chunks)):
            raise InputError(problem)
        name = values.get(columns.id or "")
        question = values.get(columns.question or "")
        question = _text(question, "question", required=False) or question_in(as_data(question))
        answer = _text(answer, "answer", required=True)
        extra = {key: value for key, value in values.items() if key not in used}
        has_id = not is_empty(name)
        name, uncut = str(name).strip() if has_id else number, uncut and uncut + self.documents
        given = name, answer, chunks + self.documents, question or None, extra, place, has_id
        return Case(*given, uncut=uncut, reference=_reference(values.get(columns.reference or "")))


def _reference(value: Any) -> str | None:
    """The text of the answer that was wanted. Of several acceptable ones, the first."""
    if isinstance(value, str) and value.startswith(("['", '["')):
        with suppress(ValueError):
            value = read_literal(value)
    first = next(iter(value), None) if isinstance(value, list) else value
    text = "" if isinstance(first, bool) else _text(first, "reference", required=False)
    return text if text.strip() and not is_a_grade(text) else None


def _without_gaps(chunks: Iterable[Chunk]) -> tuple[Chunk, ...]:
    """The chunks without those that lack their text, for which documents stand in. Their citations are dropped."""
    known = (chunk for chunk in chunks if chunk.text or chunk.label or not chunk.lacks)
    return tuple(replace(chunk, lacks=None, cited_at=chunk.cited_at if chunk.text else ()) for chunk in known)


def _with_paths(error: ColumnsError, row: Row) -> ColumnsError:
    likely = likely_paths(as_data(row.values))
    named = [f"--answer-column {shlex.quote(likely.answer)}"] if likely.answer else []
    named += [f"--chunks-column {' or '.join(map(shlex.quote, likely.chunks))}"] if likely.chunks else []
    if any(path and path not in row.values for path in (likely.answer, *likely.chunks)):
        return ColumnsError(f"{error} It may be a path, such as {' and '.join(named)}.", error.names)
    return error


def _text(value: Any, role: str, *, required: bool) -> str:
    if isinstance(value, list) and len(found := [one for one in value if one is not None]) == 1:
        value = found[0]  # a path may lead through a list of which one item has it
    if isinstance(value, dict):
        value = next((value[name] for name in ("content", "text", "answer", "output", "data") if name in value), value)
    if isinstance(value, str):
        return value
    if isinstance(value, int | float) and not is_empty(value):
        return str(value)
    if required:
        kind = "missing" if is_empty(value) else f"a {type(value).__name__}, not a text"
        raise InputError(f"the {role} is {kind}.")
    return ""
