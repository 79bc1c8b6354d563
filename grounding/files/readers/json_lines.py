"""Rows from JSON and JSON Lines."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from grounding.errors import InputError
from grounding.files.nested import DEEPEST, get
from grounding.files.opening import LARGEST_WHOLE, too_large
from grounding.files.row import Recognise, Row
from grounding.files.shapes import is_one_record

_WRAPPERS = ("results", "data", "rows", "records", "items", "examples", "samples", "goldens", "test_cases", "outputs")
_JSON = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s,\ufeff\x1a]*")


def json_rows(head: list[str], rest: Iterator[str], label: str, recognise: Recognise) -> Iterator[Row]:
    filled = [line.strip() for line in head if line.strip()]
    opens_a_document = bool(filled) and (filled[0] in ("{", "[") or filled[0].endswith(("[", "{", ",")))
    whole_lines = sum(line.startswith("{") and line.rstrip().endswith("}") for line in head)
    if not opens_a_document or (filled[0][0] != "[" and whole_lines > max(1, len(filled) / 2)):
        for number, line in enumerate(chain(head, rest), 1):
            try:
                values = list(_json_values(line))
            except ValueError as error:
                yield Row(f"line {number}", {}, _json_message(error))
            else:
                yield from _records(values, f"line {number}", recognise, is_all=len(filled) == 1)
        return
    text = io.StringIO(newline="")
    for line in chain(head, rest):
        if text.write(line) and text.tell() > LARGEST_WHOLE:
            raise too_large(label)
    try:
        values = list(_json_values(text.getvalue()))
    except ValueError as error:
        raise InputError(f"{label}, line {getattr(error, 'lineno', 1)}: {_json_message(error)}") from None
    yield from _records(values, "", recognise, is_all=True)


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


def _records(values: list[Any], place: str, recognise: Recognise, *, is_all: bool) -> Iterator[Row]:
    records = [record for value in values for record in _unwrap(value, recognise)]
    if is_all and len(records) == 1 and not _too_deep(records[0]) and not is_one_record(records[0]):
        records = _like_records(records[0], recognise) or records
    for number, record in enumerate(records, 1):
        where = place if place and len(records) == 1 else f"record {number}"
        if not isinstance(record, dict):
            shown = "a list" if _too_deep(record) else json.dumps(record)[:40]
            yield Row(where, {}, f"it is {shown}, not an object with an answer and chunks.")
        elif _too_deep(record):
            yield Row(where, {}, f"it is nested deeper than {DEEPEST} levels, the limit.")
        else:
            yield Row(where, record)


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST + 1):
        level = [item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)]
        level = list(chain.from_iterable(level))
        if not level:
            return False
    return True


def _is_whole(value: Any) -> bool:
    return not _too_deep(value) and is_one_record(value)


def _unwrap(value: Any, recognise: Recognise, depth: int = 0) -> list[Any]:
    """The records of a JSON value: a list, an object around a list, columns side by side, or one record."""
    is_plain = isinstance(value, dict) and isinstance(value.get("answer"), str)
    if not is_plain and _is_whole(value) and not get(value, "results.results"):
        return [{"messages": value} if isinstance(value, list) else value]
    if isinstance(value, list):
        return [{"messages": one} if isinstance(one, list) and _is_whole(one) else one for one in value]
    if not isinstance(value, dict) or not value or depth > 3:
        return [value]
    columns, named = list(value.values()), recognise(list(value))
    if all(isinstance(column, list) for column in columns) and len(set(map(len, columns))) == 1 and len(columns) > 1:
        if not set(value) >= {"columns", "data"}:
            return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if all(isinstance(column, dict) for column in columns):
        if (
            min(named, len(columns)) > 1
            and columns[0]
            and all(column.keys() == columns[0].keys() for column in columns)
        ):
            return [{name: column[key] for name, column in value.items()} for key in columns[0]]  # pandas' default
        if not named and "init_parameters" not in value and all(recognise(list(one)) > 1 for one in columns):
            return [{"id": key} | record for key, record in value.items()]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in value["data"]]
    for name, inner in value.items() if named < 2 else ():
        wraps = name in _WRAPPERS
        if wraps and isinstance(inner, dict) and (records := _unwrap(inner, recognise, depth + 1)) != [inner]:
            return records
        if isinstance(inner, list) and inner and isinstance(inner[0], dict):
            if recognise(list(inner[0])) > 1 or (wraps and not recognise([n for n in value if n != name])):
                return inner
    return [value]


def _like_records(value: Any, recognise: Recognise) -> list[Any]:
    """The records of a file that is only a list of like records, under any name. Empty for any other."""
    for _ in range(DEEPEST):
        if not isinstance(value, dict) or recognise(list(value)):
            break
        rest = [inner for inner in value.values() if isinstance(inner, dict | list) or " " in str(inner)]
        value = rest[0] if len(rest) == 1 else None
    is_list = isinstance(value, list) and len(value) > 1
    return value if is_list and all(isinstance(one, dict) and one.keys() == value[0].keys() for one in value) else []
