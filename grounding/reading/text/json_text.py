"""JSON inside a text, read with positions.

The standard parser gives no positions, and chunks hold JSON that it refuses: cut off, or printed by Python.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grounding.reading.text.fields import Field

_OPENING = re.compile(r"""(?:\[\s{0,40})?\{\s{0,200}["'][^"'\n]{1,80}["'] ?:""")
_TOKEN = re.compile(
    r"""[\s,]*+(?:(?P<string>"(?:[^"\\]++|\\.)*+(?:"|\Z)|'(?:[^'\\]++|\\.)*+(?:'|\Z))(?P<colon>\s*+:)?"""
    r"|(?P<bare>[-+\w.]++)|(?P<open>[\[{])|(?P<close>[\]}]))",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u((?i:d[89ab][0-9a-f]{2}(?-i:\\u)d[c-f][0-9a-f]{2}|[0-9a-f]{4}))|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "r": " ", "t": " "}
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
            name, name_start = _unescape(token["string"][1:-1], 0)[0], token.start("string")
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
            if token["string"]:
                value, positions = _unescape(written[1:].removesuffix(written[0]), start + 1)
            else:  # Python's None is null, where the word "none" would deny
                value, positions = "null" if written == "None" else written, range(start, position + 1)
            first = start if name_start is None else name_start
            level.fields.append(Field(name, value, first, position, positions, level.path))
        name_start = None
    return position, records


def _unescape(written: str, start: int) -> tuple[str, Sequence[int]]:
    """The string that `written` stands for, and where each of its characters and its end lie in the text."""
    if "\\" not in written:
        return written, range(start, start + len(written) + 1)
    pieces, done = [], 0
    positions: list[int] = []
    for escape in _ESCAPE.finditer(written):
        char = json.loads(f'"{escape[0]}"') if escape[1] else _CONTROLS.get(escape[2], escape[2])
        pieces += [written[done : escape.start()], char]
        positions += range(start + done, start + escape.start() + 1)
        done = escape.end()
    return "".join([*pieces, written[done:]]), [*positions, *range(start + done, start + len(written) + 1)]
