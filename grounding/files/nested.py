"""Reading nested data that other programs wrote, whatever is missing from it."""

import dataclasses
import datetime as dt
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from typing import Any

from grounding.errors import InputError
from grounding.files.literals import DEEPEST, read_literal
from grounding.report import Chunk

Record = Mapping[str, Any]
_WRAPPED_IN = ("content", "text", "answer", "output", "data")
_STEP = re.compile(r"\[(-?\d{1,9}|\*?)\]|([^.\[\]]+)")
_LOOKS_LIKE_DATA = re.compile(r"""\s*(?:\{\s*["'}]|\[\s*(?:[{"'\]]|[A-Z]\w+\())""")


@lru_cache(maxsize=512)
def _spellings(name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((name, re.sub(r"_([a-z])", lambda match: match[1].upper(), name))))


def get(value: Any, *paths: str) -> Any:
    """What lies at the first of these dotted paths that holds anything. Keys may be in camelCase."""
    for path in paths:
        found = value
        for name in path.split("."):
            is_record = isinstance(found, Mapping)
            found = next((found[key] for key in _spellings(name) if key in found), None) if is_record else None
        if found is not None and found == found and found not in ("", [], {}):
            return found
    return None


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def records(value: Any, *paths: str) -> list[Record]:
    """The objects of a list, which may lie at one of these paths and be JSON in a string."""
    return [item for item in listed(parsed(get(value, *paths) if paths else value)) if isinstance(item, Mapping)]


def text_at(value: Any, *paths: str) -> str:
    return next((found for path in paths if isinstance(found := get(value, path), str)), "")


def text_in(value: Any) -> str:
    """The one text or figure that a value is or wraps, or ""."""
    if isinstance(value, list) and len(found := [one for one in value if one is not None]) == 1:
        return text_in(found[0])  # a path may lead through a list of which one item has it
    if isinstance(value, Mapping):
        return text_in(next((value[key] for key in _WRAPPED_IN if key in value), None))
    return str(value) if isinstance(value, str | int | float) and value == value else ""


def words_of(text: str) -> set[str]:
    """A text's words, roughly: their beginnings, and pairs of characters where a script has no spaces."""
    return {word[:5] for word in re.findall(r"[\u0e00-\uffff]{2}|\d+|\w{3,}", text.lower())}


def whole_number(value: Any) -> int | None:
    """An index or offset as an int, or None. pandas may have written it as 2.0, and protobuf as "2"."""
    return int(float(value)) if re.fullmatch(r"\d{1,9}(?:\.0)?", str(value)) else None


def parsed(value: Any) -> Any:
    """The object or list that a text holds as JSON or as Python prints it, or else the value itself."""
    if isinstance(value, str) and _LOOKS_LIKE_DATA.match(value):
        for read in (json.loads, read_literal):
            with suppress(ValueError, RecursionError):
                return as_data(read(value))
    return value


def as_data(value: Any, depth: int = 0) -> Any:
    """The value with dicts, lists and plain values in the place of a library's objects."""
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int | float | Chunk | dt.date):
        return value
    if depth > DEEPEST:
        raise InputError(f"it is nested deeper than {DEEPEST} levels, the limit.")
    if isinstance(value, Mapping):
        return {str(key): as_data(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(item, depth + 1) for item in value]
    for method in ("model_dump", "to_dict", "tolist"):
        if callable(convert := getattr(value, method, None)) and not isinstance(value, type):
            return as_data(convert(), depth + 1)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: as_data(getattr(value, field.name), depth + 1) for field in dataclasses.fields(value)}
    return value


def follow(value: Any, path: str) -> Any:
    """What a user's path leads to, such as `steps[0].hits[*].text`, or None. A name applies to each item of a list."""
    return _follow(value, _steps(path))


@lru_cache(maxsize=1024)
def _steps(path: str) -> list[tuple[str | None, str | None]]:
    return [(match[1], match[2]) for match in _STEP.finditer(path.removeprefix("$."))]


def _follow(value: Any, steps: list[tuple[str | None, str | None]]) -> Any:
    if not steps:
        return value
    value, (index, name) = parsed(value), steps[0]
    if isinstance(value, Mapping):
        names = [str(step[1] or step[0]) for step in steps]
        for count in range(len(steps), 0, -1):  # a key may itself have dots
            for key in (key for key in _spellings(".".join(names[:count])) if key in value):
                return _follow(value[key], steps[count:])
        value = list(value.values()) if names[0] == "*" else None
    if not isinstance(value, list):
        return None
    if re.fullmatch(r"-?\d{1,9}", place := index or name or ""):
        return _follow(value[int(place)], steps[1:]) if -len(value) <= int(place) < len(value) else None
    found = [_follow(item, steps if name and name != "*" else steps[1:]) for item in value]
    flat = [inner for one in found for inner in (one if isinstance(one, list) else [one])]
    return flat if any(one is not None for one in flat) or not value else None


def text_paths(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each text in nested data, with the path that leads to it and its like."""
    value = parsed(value) if depth < DEEPEST else None
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, Mapping):
        for key, inner in value.items():
            yield from text_paths(inner, f"{path}.{key}" if path else key, depth + 1)
    elif isinstance(value, list):
        for inner in value:
            yield from text_paths(inner, f"{path}[*]", depth + 1)
