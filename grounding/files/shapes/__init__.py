"""Records that other tools wrote, each recognised by its shape and turned into rows of the native form."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from grounding.errors import InputError
from grounding.files.chunk_values import is_empty
from grounding.files.columns import LABEL_COLUMNS, Columns, ColumnsError, complete, plain, usual
from grounding.files.nested import as_data, get
from grounding.files.opening import Notify
from grounding.files.ranking import Ranking
from grounding.files.row import Row
from grounding.files.shapes.chats import Answer, messages_in, role_of
from grounding.files.shapes.conversions import WHOLE
from grounding.files.shapes.exchanges import find_exchange
from grounding.files.shapes.known import Kind, read_shape
from grounding.files.shapes.responses import read_response
from grounding.files.shapes.spans import Span, read_spans
from grounding.files.shapes.streams import joined
from grounding.files.shapes.traces import read_trace

_THREADS = ("conversation_id", "session_id", "thread_id", "chat_id")
_OF_A_TOOL = {"run_type", "vars", "observations", "startTime", "parent_observation_id"}  # even beside usual names
_NO_ANSWER = "Traces that hold no answer to check"


def is_one_record(value: Any) -> bool:
    """Whether a JSON value is to be read whole, and not as a list or a table of records."""
    if isinstance(value, list):
        return bool(value) and all(map(role_of, value)) and not all(read_response(item)[0] for item in value)
    kinds = Kind.SPAN, Kind.CASE, Kind.PIECE
    return isinstance(value, dict) and bool(read_shape(value, *kinds)[0] or find_exchange(value))


class Reshaper:
    """Turns other tools' records into native rows, and lists the shapes that it has `found`."""

    def __init__(self, has_documents: bool, notify: Notify) -> None:
        self._has_documents, self._notify, self.found = has_documents, notify, dict[str, None]()
        self._left_out: Counter[str] = Counter()
        self._traces: dict[str, dict[str, Span]] = {}

    def rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The native rows. Those of traces come last, since a trace's spans may lie anywhere."""
        whole = joined((row, row.values) for row in rows)
        for thread, some in groupby((row._replace(values=dict(values)) for row, values in whole), _thread):
            for row in some if thread is None else [_as_chat(list(some), thread)]:
                try:
                    yield from [row] if row.error else self._read(row)
                except InputError as error:
                    yield row._replace(values={}, error=str(error))
        for name, spans in self._traces.items():
            try:
                answers = read_trace(list(spans.values()))
            except InputError as error:
                yield Row(f"trace {name}", {"id": name}, str(error))
                continue
            self._left_out[_NO_ANSWER] += not answers
            yield from self._rows(f"trace {name}", answers, name, {})
        for reason, count in (+self._left_out).items():
            self._notify(f"{reason}: {count:,}.")

    def _read(self, row: Row) -> list[Row]:
        if (is_plain := self._is_plain(row)) and not _OF_A_TOOL & row.values.keys():
            return [row]
        shape, found = read_shape(record := as_data(row.values), Kind.SPAN, Kind.CASE)
        if shape:
            self.found[shape.name] = None
            if shape.kind is Kind.SPAN:
                for span in (span for one in found for span in read_spans(one)):
                    spans = self._traces.setdefault(span.trace, {})
                    if span.output is not None or span.id not in spans:  # it may be saved as it starts, and again
                        spans[span.id or str(len(spans))] = span
                return []
            places = [row.place if len(found) == 1 else f"{row.place}, case {n + 1}" for n in range(len(found))]
            inner = (
                Row(place, one, one.get("error"), is_native="answer" in one, whole=one.pop(WHOLE, None))
                for place, one in zip(places, map(dict, found), strict=True)
            )
            return [made for one in inner for made in ([one] if one.error or one.is_native else self._read(one))]
        if is_plain or not (exchange := find_exchange(record)):
            return [row]
        answers, columns = exchange.answers, exchange.columns
        if exchange.column and not any(answer.given for answer in answers):
            with suppress(ColumnsError):  # a reply whose sources lie elsewhere, after a chat that is its history
                Ranking([record], Columns()).choose()
                return [row]
        self.found[exchange.name] = None
        own = columns.pop(next(iter(usual(columns, "id")), ""), None)
        name = get(columns, "custom_id") or own or get(columns, "name", *_THREADS)
        rows = [one._replace(whole=record) for one in self._rows(row.place, answers, name, columns)]
        return rows or [Row(row.place, {"id": name}, "no assistant's message in it has any text.")]

    def _is_plain(self, row: Row) -> bool:
        """Whether a row has an answer and chunks under usual names, so that a chat beside them is only its history."""
        values = row.spread(Columns()).values
        columns = complete(tuple(values), Columns())
        if not columns.answer or not (columns.chunks or self._has_documents):
            return False
        has_chunks = any(not is_empty(values[name]) for name in columns.chunks)
        return has_chunks or (isinstance(values[columns.answer], str) and "messages" not in values)

    def _rows(self, place: str, answers: list[Answer], name: Any, columns: dict[str, Any]) -> Iterator[Row]:
        """A row for each answer. Of several, each is numbered, and none has the record's labels."""
        if is_several := len(answers) > 1:
            columns = {key: value for key, value in columns.items() if plain(key) not in LABEL_COLUMNS}
        part = "choice" if all(answer.is_alternative for answer in answers[1:]) else "turn"
        for number, answer in enumerate(answers, 1):
            self._left_out.update(answer.left_out)
            at, own = (f"{place}, {part} {number}", name and f"{name}/{number}") if is_several else (place, name)
            native = {"id": own, "question": answer.question, "answer": answer.text, "chunks": answer.chunks}
            yield Row(at, columns | native, is_native=True, uncut=answer.uncut)


def _thread(row: Row) -> str | None:
    """The chat's id ("" for none) if the row is one message of a chat, and else None."""
    if row.error or not ({"role", "type", "lc"} & row.values.keys()):
        return None
    record = as_data(row.values)
    is_message = role_of(record) and messages_in(record) and not read_response(record)[0]
    return str(get(record, *_THREADS) or "") if is_message and not get(record, "answer", "chunks") else None


def _as_chat(messages: list[Row], thread: str) -> Row:
    return Row(messages[0].place, {"id": thread or None, "messages": [row.values for row in messages]})
