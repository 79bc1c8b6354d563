"""Rows from JSON and JSON Lines."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from grounding.errors import InputError
from grounding.files.columns import Recognise, plain, rank, usual
from grounding.files.literals import DEEPEST
from grounding.files.nested import Record, follow, listed, parsed, records, text_in
from grounding.files.opening import LARGEST_WHOLE, Notify, too_large
from grounding.files.row import Row
from grounding.files.shapes import is_one_record
from grounding.files.shapes.chats import role_of
from grounding.files.shapes.conversions import EVENT
from grounding.files.shapes.known import pick

_NEXT_PAGE = r"cursors.next,next_cursor,next_page_token,meta.cursor,has_more=True,meta.total_pages=[2-9]|\d\d+"
_NO_ANSWERS = re.compile(r"gold|expect|truth|target|reference|history|step|tool|example|shot")  # within a record
_INHERITED = ("question", "chunks", "reference")
_LOOKED_AT = 20  # items of a list, of which one must be a record
_JSON = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s,\ufeff\x1a]*")


def json_rows(head: list[str], rest: Iterator[str], label: str, recognise: Recognise, notify: Notify) -> Iterator[Row]:
    filled = [line.strip() for line in head if line.strip()]
    opens_a_document = bool(filled) and (filled[0] in ("{", "[") or filled[0].endswith(("[", "{", ",")))
    whole_lines = sum(line.startswith("{") and line.rstrip().endswith("}") for line in head)
    if not opens_a_document or (filled[0][0] != "[" and whole_lines > max(1, len(filled) / 2)):
        last: list[Any] = []
        for number, line in enumerate(chain(head, rest), 1):
            try:
                values = list(_json_values(line))
            except ValueError as error:
                yield Row(f"line {number}", {}, _json_message(error))
            else:
                yield from _rows(values, f"line {number}", recognise, is_all=len(filled) == 1)
                last = values or last
        _note_pages(last, label, notify)
        return
    text = io.StringIO(newline="")
    for line in chain(head, rest):
        if text.write(line) and text.tell() > LARGEST_WHOLE:
            raise too_large(label)
    try:
        values = list(_json_values(text.getvalue()))
    except ValueError as error:
        raise InputError(f"{label}, line {getattr(error, 'lineno', 1)}: {_json_message(error)}") from None
    yield from _rows(values, "", recognise, is_all=True)
    _note_pages(values, label, notify)


def event_rows(lines: Iterator[str]) -> Iterator[Row]:
    """A row for each server-sent event, as curl saves a streamed response."""
    name = "message"
    for number, line in enumerate(lines, 1):
        field, _, text = line.rstrip("\r\n").partition(":")
        if field == "data":
            data = parsed(text.removeprefix(" "))
            error = "it is not valid JSON." if isinstance(data, str) and data.startswith('{"') else None
            values = {EVENT: name, **(data if isinstance(data, dict) else {"data": data})}
            yield Row(f"line {number}", {} if error else values, error)
        name = text.strip() if field == "event" else name if field else "message"


def _note_pages(values: list[Any], label: str, notify: Notify) -> None:
    if values and isinstance(values[-1], dict) and pick(values[-1], _NEXT_PAGE):
        notify(f"{label} is one page of a listing that has more. Save every page, or answers may be missed.")


def _json_values(text: str) -> Iterator[Any]:
    position = 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, position = _JSON.raw_decode(text, position)
        except RecursionError:
            raise ValueError(f"nested deeper than {DEEPEST} levels, the limit") from None
        yield value


def _json_message(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
    return f"it cannot be read ({error})."


def _rows(values: list[Any], place: str, recognise: Recognise, *, is_all: bool) -> Iterator[Row]:
    found = [record for value in values for record in _records(value, recognise, is_all=is_all and len(values) == 1)]
    for number, record in enumerate(found, 1):
        where = place if place and len(found) == 1 else f"record {number}"
        if not isinstance(record, dict):
            shown = "a list" if _too_deep(record) else json.dumps(record)[:40]
            yield Row(where, {}, f"it is {shown}, not an object with an answer and chunks.")
        elif _too_deep(record):
            yield Row(where, {}, f"it is nested deeper than {DEEPEST} levels, the limit.")
        else:
            yield Row(where, record)


def _too_deep(value: Any, depth: int = 0) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(depth == DEEPEST or (isinstance(one, dict | list) and _too_deep(one, depth + 1)) for one in inner)


def _records(value: Any, recognise: Recognise, *, is_all: bool = False) -> list[Any]:
    """The records of a JSON value: itself, or those that it holds under any names."""
    if isinstance(value, list):
        if not _too_deep(value) and is_one_record(value):
            return [{"messages": value}]
        return [record for one in value for record in ([one] if _too_deep(one) else _records(one, recognise))]
    if not isinstance(value, dict) or _too_deep(value):
        return [value]
    if recognise(value) > 1 and any(isinstance(value[name], str) for name in usual(value, "answer")[:1]):
        return [value]
    found = list(_within(value, recognise, {}, ""))
    keyed = [one for one in found if one.key]
    if len(keyed) < len(found) or (len(keyed) == 1 and not is_one_record(keyed[0].record)):
        found = [one for one in found if not one.key]  # the others are a summary, or a part of this record
    if len({one.path for one in found}) > 1:
        return [({"id": key} if key else {"group": path}) | record for path, record, key in found]
    return [one.record for one in found] or (_like_records(value, recognise) if is_all else []) or [value]


class _Found(NamedTuple):
    path: str  # of its list
    record: dict[str, Any]
    key: str = ""  # if it is in no list


def _within(value: Record, recognise: Recognise, given: dict[str, Any], path: str) -> Iterator[_Found]:
    """The records within an object. They inherit the question, chunks and reference that are `given` around them."""
    if (table := _table(value, recognise)) or _is_whole(value, recognise):
        yield from (_Found(path, one) for one in ([] if table and is_one_record(value) else table))
        return
    if recognise(value):
        given = given | {name: value[name] for role in _INHERITED for name in usual(value, role)}
    answers = usual(value, "answer") if recognise(value) > 1 else []

    def is_record(one: Any) -> bool:
        if not isinstance(one, dict) or (not answers and is_one_record(one)):
            return isinstance(one, dict)
        fields = Row("", one).spread(recognise.chosen).values
        names = [name for name in usual(fields, "answer") if not given or (rank(name, "answer") or ()) < (1,)]
        said = map(fields.get, (*names, *recognise.chosen.of("answer")))
        return any(isinstance(one, str | list | dict) for one in said) and recognise([*fields, *given]) > 1

    for name in answers or value:
        inner, at = value[name], f"{path}.{name}".lstrip(".")
        if name in given or (given and _NO_ANSWERS.search(plain(name))):
            continue
        if isinstance(inner, list) and any(map(is_record, inner[:_LOOKED_AT])):
            yield from (_Found(at, {**given, **one}) for one in records(_records(inner, recognise)))
        elif isinstance(inner, dict) and not _table(inner, recognise) and is_record(inner):
            yield _Found(at, given | inner, name)
        elif isinstance(inner, dict | list):
            for place, one in enumerate(records(inner)):
                yield from _within(one, recognise, given, at if one is inner else f"{at}[{place}]")


def _is_whole(value: Record, recognise: Recognise) -> bool:
    """Whether an object is itself a record: another tool's, or one with a text where the answer is wanted."""
    return is_one_record(value) or bool(role_of(value) or text_in(follow(value, recognise.chosen.answer or "answer")))


def _table(value: Record, recognise: Recognise) -> list[dict[str, Any]]:
    """The records of columns that stand side by side, in any of pandas' ways."""
    columns = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(map(str, value["columns"]), listed(row), strict=False)) for row in value["data"]]
    if len(columns) > 1 and all(isinstance(one, list) and len(one) == len(columns[0]) for one in columns):
        has_texts = any(isinstance(cell, str) for column in columns for cell in column[:1])
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)] if has_texts else []
    if len(columns) > 1 and all(isinstance(one, dict) and one.keys() == columns[0].keys() for one in columns):
        return [{name: one[key] for name, one in value.items()} for key in columns[0]] if recognise(value) > 1 else []
    return []


def _like_records(value: Any, recognise: Recognise) -> list[Any]:
    """The records of a file whose names say little, if most of it is one list of like records."""
    is_beside_prose = False
    while isinstance(value, dict) and value and not usual(value, "question") and not _is_whole(value, recognise):
        is_beside_prose |= any(isinstance(one, str) and one.count(" ") > 2 for one in value.values())
        value = max(value.values(), key=lambda one: len(str(one)))
    is_list = isinstance(value, list) and all(isinstance(one, dict) and one.keys() & value[0].keys() for one in value)
    return value if is_list and value and (not is_beside_prose or usual(value[0], "answer")) else []
