"""JSON inside a chunk, read with positions.

The standard parser gives no positions, and chunks hold JSON that it refuses: cut off, or printed by Python.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grounding.evidence.records import Field

_OPENING = re.compile(r"""(?:\[\s{0,40})?\{\s{0,200}["'][^"'\n]{1,80}["'] ?:""")
_TOKEN = re.compile(
    r"""[\s,]*+(?:(?P<string>"(?:[^"\\]++|\\.)*+(?:"|\Z)|'(?:[^'\\]++|\\.)*+(?:'|\Z))(?P<colon>\s*+:)?"""
    r"|(?P<bare>[-+\w.]++)|(?P<open>[\[{])|(?P<close>[\]}]))",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_PATH_WORDS = 120


@dataclass(slots=True)
class _Level:
    is_list: bool
    name: str
    path: str
    fields: list[Field]


def read_json(text: str) -> Iterator[tuple[int, int, list[list[Field]]]]:
    """Each JSON value of `text`: its range and its records. Every object in a list is a record of its own."""
    done = 0 if "{" in text else len(text)
    while opening := _OPENING.search(text, done):
        done, records = _read_value(text, opening.start())
        yield opening.start(), done, [fields for fields in records if fields]


def _read_value(text: str, position: int) -> tuple[int, list[list[Field]]]:
    records: list[list[Field]] = [[]]
    levels = [_Level(False, "", "", records[0])]
    name, name_start = "", None
    while token := _TOKEN.match(text, position):
        position, level = token.end(), levels[-1]
        if level.is_list:
            name = level.name
        if token["colon"]:
            name, name_start = _unescape(token["string"][1:-1]).replace("\u00ad", ""), token.start("string")
            continue
        if token["open"] == "[":
            levels.append(_Level(True, name, level.path, level.fields))
        elif token["open"]:
            if level.is_list:
                records.append([])
            path = f"{level.path} {name}".strip()[-_PATH_WORDS:]
            levels.append(_Level(False, "", path, records[-1] if level.is_list else level.fields))
        elif token["close"]:
            levels.pop()
            if len(levels) == 1:
                break
        else:
            start, written = token.start(token.lastgroup or 0), token["string"] or token["bare"]
            quoted = token["string"] is not None
            value = _unescape(written[1:].removesuffix(written[0])) if quoted else written
            if written == "None":
                value = "null"  # Python's null; said in words, "none" denies
            first = start if name_start is None else name_start
            level.fields.append(Field(name, value, first, start + quoted, position, level.path))
        name_start = None
    return position, records


def _unescape(written: str) -> str:
    """The string that `written` stands for, padded so that every character keeps its position."""

    def padded(match: re.Match[str]) -> str:
        if not match[1]:
            return " " + {"n": "\n", "r": " ", "t": " "}.get(match[2], match[2])
        char = chr(int(match[1], 16))
        if "\ud800" <= char <= "\udfff":
            return " " * 6
        return char + "\u00ad" * 5 if char.isalpha() else " " * 5 + char

    return _ESCAPE.sub(padded, written) if "\\" in written else written
