"""The one reader of answers and their chunks, for the app, the command line and Python alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from grounding.errors import InputError
from grounding.files.chunk_values import chunk_to_json, is_empty
from grounding.files.columns import LABEL_COLUMNS, ROLES, Columns, ColumnsError, Recognise, complete, is_a_grade, plain
from grounding.files.grouping import group_rows
from grounding.files.nested import as_data, listed, parsed, text_in, text_paths
from grounding.files.opening import InputFile, Notify, open_bytes
from grounding.files.plan import Plan, in_words
from grounding.files.printed import cut_short
from grounding.files.ranking import Ranking
from grounding.files.readers import read_rows
from grounding.files.row import Row
from grounding.files.row_chunks import row_chunks
from grounding.files.shapes import Reshaper
from grounding.files.shapes.chats import last_answers, question_in
from grounding.files.verdicts import Verdict, require_texts
from grounding.report import Chunk

_PROBED = 50  # rows that a plan is made from
_PREVIEWED = 300  # characters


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
    """Reads cases. `documents` are added to each row's chunks, and `on_bytes` is told how much has been read.

    `on_plan` is given each file's label and plan. Without it, a notice names any shape that was found.
    """

    columns: Columns = field(default_factory=Columns)
    documents: tuple[Chunk, ...] = ()
    notify: Notify = lambda _: None
    on_bytes: Callable[[int], None] = lambda _: None
    on_plan: Callable[[str, Plan], None] | None = None

    def plan(self, file: InputFile) -> Plan:
        """How the file will be read. Unclear columns give a plan with a `doubt`; a damaged file raises InputError."""
        with self._open(file) as (form, rows):
            return _Reading(self, rows, file.label, form).plan

    def read(self, file: InputFile) -> Iterator[Case]:
        """The file's cases. A bad row gives a case with an `error`; a file that cannot be used raises InputError."""
        with self._open(file) as (form, rows):
            cases = _Reading(self, rows, file.label, form).cases()
            if (first := next(cases, None)) is None:
                raise InputError(f"{file.label} holds no answers.")
            yield from chain([first], cases)

    def cases(self, rows: Iterable[Row]) -> Iterator[Case]:
        """The cases of records that are already in memory."""
        return _Reading(self, iter(rows)).cases()

    def rows(self, file: InputFile) -> Iterator[Row]:
        with self._open(file) as (_, rows):
            yield from rows

    @contextmanager
    def _open(self, file: InputFile) -> Iterator[tuple[str, Iterator[Row]]]:
        """The file's format and rows. If it breaks off after some, the last row says so."""

        def counting(rows: Iterator[Row]) -> Iterator[Row]:
            row = None
            try:
                for row in rows:
                    self.on_bytes(counted.count)
                    yield row
            except InputError as error:
                if row is None:
                    raise
                yield Row(f"after {row.place}", {}, f"{error} The rest of the file was not read.")

        with open_bytes(file) as (stream, counted):
            form, rows = read_rows(stream, file, Recognise(self.columns, bool(self.documents)), self.notify)
            yield form, counting(rows)


class _Reading:
    """One pass over some rows: the plan that the first ones give, and the cases of all."""

    def __init__(self, reader: Reader, rows: Iterator[Row], label: str = "", form: str = "") -> None:
        self._reader, self._label, self._said, self._question = reader, label, set[str](), ""
        self._given, self._held = list(islice(rows, _PROBED)), list[str]()
        require_texts([] if reader.columns.answer else [row.values for row in self._given if not row.error], label)
        shapes, rows = Reshaper(bool(reader.documents), self._held.append), chain(self._given, rows)
        rows = (row.spread(reader.columns) for row in (rows if reader.columns.answer else shapes.rows(rows)))
        head = list(islice(rows, _PROBED))
        self._rows, self.plan = chain(head, rows), self._make_plan(head, Plan(form, " and ".join(shapes.found)))

    def _make_plan(self, head: list[Row], plan: Plan) -> Plan:
        chosen, shaped = self._reader.columns, any(row.is_native for row in head)
        own = [row for row in head if not row.error and not row.is_native]
        # Of a shape's records, the first is shown as it was given, so that the user can name other fields.
        ranking = Ranking([_sample(row) for row in own or self._given[:1]], chosen)
        preview = {path: _preview(one.values) for path, one in ranking.fields.items()}
        plan = replace(plan, candidates={role: ranking.candidates(role) for role in ROLES}, preview=preview)
        try:
            if shaped and chosen.of():
                Ranking([dict.fromkeys(row.values) for row in head], _of_a_shape(chosen)).choose()
            return replace(plan, columns=ranking.choose(needs_chunks=not self._reader.documents) if own else chosen)
        except ColumnsError as error:
            if shaped and not chosen.of():  # the other rows are errors of their own
                return plan
            tried = tuple(self._suggestions(error.role, plan.candidates[error.role]))
            guess = complete(tuple(preview), tried[0] if tried else chosen)
            plan = replace(plan, columns=guess, doubt=str(error), suggestions=tried)
            self._question = plan.question(ranking.names, error.role)
            return plan

    def _suggestions(self, role: str, candidates: Sequence[str]) -> Iterator[Columns]:
        """The best choices for a role under which the first rows give an answer with sources."""
        for name in [name for name in candidates if name not in self._reader.columns.of()][:3]:
            change: dict[str, Any] = {role: (name,) if role == "chunks" else name}
            reader = Reader(replace(self._reader.columns, **change), self._reader.documents)
            trial = _Reading(reader, iter(self._given))
            if trial.plan.doubt:
                yield from trial.plan.suggestions[:1]
            elif any(case.answer and case.chunks for case in trial.cases()):
                yield reader.columns

    def _notify(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._reader.notify(f"{self._label}: {text}" if self._label else text)

    def cases(self) -> Iterator[Case]:
        if self.plan.doubt:
            raise ColumnsError(f"{self._label}: {self._question}" if self._label else self._question)
        if self._reader.on_plan and (self.plan.shape or self.plan.columns.of()):
            self._reader.on_plan(self._label, self.plan)
        elif self.plan.shape:
            self._notify(f"Read as {self.plan.shape}.")
        number = 0
        for group in group_rows((row.spread(self.plan.columns) for row in self._rows), self._columns, self._notify):
            place = f"{self._label}, {group[0].place}" if self._label else group[0].place
            try:
                cases = self._cases(group, place)
            except InputError as error:
                name = next((v for k, v in group[0].values.items() if plain(k) == "id" and not is_empty(v)), "")
                own = "" if group[0].error else text_in(group[0].values.get("error"))[:200]
                message = f"{place}: {error} Its error is: {own}" if own else f"{place}: {error}"
                cases = [Case(str(name), place=place, has_id=name != "", error=message)]
            for case in cases:
                number += 1
                for lacks in (chunk.lacks for chunk in case.chunks if chunk.lacks):
                    self._notify(f"Source text is missing, so claims that may rest on it are not checked. {lacks}")
                yield case if case.has_id else replace(case, id=str(number))
        for notice in self._held:
            self._notify(notice)

    def _columns(self, row: Row) -> Columns:
        """The plan's columns in a row. Where the row lacks one that the user did not choose, a usual name stands in."""
        chosen = self._reader.columns
        planned = _of_a_shape(chosen) if row.is_native else self.plan.columns
        columns = complete(tuple(row.values), planned)
        for role in ("answer", "chunks"):
            is_needed = role == "answer" or not self._reader.documents
            if set(columns.of(role)) <= set(planned.of(role)) and (columns.of(role) or not is_needed):
                continue
            if not columns.of(role) or (chosen.of(role) and not row.is_native):
                raise ColumnsError(f"it has no {' or '.join(map(repr, planned.of(role))) or role}.", role)
            if not row.is_native:
                self._notify(f"Some rows have other columns: {in_words(Columns(columns.answer, columns.chunks))}.")
        return columns

    def _cases(self, group: Sequence[Row], place: str) -> list[Case]:
        """The case of some rows, or one for each choice of a response that stands in the answer's column."""
        row, documents = group[0], self._reader.documents
        if row.error:
            raise InputError(row.error)
        columns, values = self._columns(row), row.values
        is_chosen = bool(self._reader.columns.chunks)
        chunks, uncut, described = row_chunks(group, columns, place, self._notify, is_chosen=is_chosen)
        answer, name, asked = (values.get(one or "") for one in (columns.answer, columns.id, columns.question))
        replies = [] if isinstance(answer, str) else last_answers(as_data(answer), chunks)
        said = [(reply.text, reply.given) for reply in replies] or [(_answer(as_data(answer)), chunks)]
        used = {*columns.of("answer", "chunks", "question", "id"), *described}
        used |= {key for key in values if len(said) > 1 and plain(key) in LABEL_COLUMNS}  # of no one choice
        case = Case(
            "" if is_empty(name) else str(name).strip(),
            question=_question(as_data(asked)) or None,
            extra={key: value for key, value in values.items() if key not in used},
            has_id=not is_empty(name),
            uncut=(row.uncut or uncut) and (row.uncut or uncut) + documents,
            reference=_reference(as_data(values.get(columns.reference or ""))),
        )
        found = []
        for number, (text, chunks) in enumerate(said, 1):
            chunks = _without_gaps(chunks) if documents else chunks
            # Exported verdicts were given on the text as it is, so they must open.
            if "verdicts" not in values and (problem := cut_short(chunk.text for chunk in chunks)):
                raise InputError(problem)
            name, at = (f"{case.id}/{number}", f"{place}, choice {number}") if len(said) > 1 else (case.id, place)
            found.append(replace(case, id=name, answer=text, chunks=chunks + documents, place=at))
        return found


def _of_a_shape(chosen: Columns) -> Columns:
    return replace(chosen, answer="answer", chunks=chosen.chunks or ("chunks",))


def _sample(row: Row) -> dict[str, Any]:
    """A row's values as plain data. One that is nested too deeply is left to be an error of its row."""
    sample = dict.fromkeys(row.values)
    for name, value in row.values.items():
        with suppress(InputError):
            sample[name] = None if is_empty(value) else as_data(value)
    return sample


def _preview(values: Iterable[Any]) -> str:
    first = next((value for value in values if not is_empty(value)), "")
    return (" | ".join(text for _, text in islice(text_paths(first), 20)) or str(first))[:_PREVIEWED]


def _answer(value: Any) -> str:
    if (text := text_in(value)) or value == "" or (isinstance(value, dict) and "" in value.values()):
        return text
    raise InputError(f"the answer is {'missing' if is_empty(value) else f'a {type(value).__name__}, not a text'}.")


def _question(value: Any) -> str:
    """A text, the last thing that a user said in some messages, or the last of some turns."""
    return text_in(value) or question_in(value) or text_in(listed(value)[-1:])


def _reference(value: Any) -> str | None:
    """The text of the answer that was wanted. Of several acceptable ones, the first."""
    value = parsed(value)
    first = next(iter(value), None) if isinstance(value, list) else value
    text = "" if isinstance(first, bool) else text_in(first)
    return text if text.strip() and not is_a_grade(text) else None


def _without_gaps(chunks: Iterable[Chunk]) -> tuple[Chunk, ...]:
    """The chunks without those that lack their text, for which documents stand in. Their citations are dropped."""
    known = (chunk for chunk in chunks if chunk.text or chunk.label or not chunk.lacks)
    return tuple(replace(chunk, lacks=None, cited_at=chunk.cited_at if chunk.text else ()) for chunk in known)
