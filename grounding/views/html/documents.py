"""A chunk as its reader would see it: prose, tables and fields, from Markdown, HTML, CSV or JSON."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from grounding.reading.evidence.tables import read_tables
from grounding.reading.text.blocks import read_blocks
from grounding.reading.text.fields import Field
from grounding.reading.text.html_text import read_html
from grounding.reading.text.json_text import read_json
from grounding.views.html.markdown import Formatted

_PARAGRAPH = re.compile(r"[^\S\n]*+\S.*(?:\n[^\S\n]*+\S.*)*+")
_OPENING_FENCE = re.compile(r"```\w*\s*\Z")
_LINE_END = re.compile(r"(?:\s*```)?[ \t\r]*(?:\n|\Z)")
_EMPTY_VALUE = re.compile(r"""["']([^"'\n]{1,80})["'] ?: ?(\[\s*\]|\{\s*\})""")


class Passage(NamedTuple):
    """A range of some text that is shown, and where each character of that text lies in the chunk."""

    shown: Formatted
    positions: Sequence[int]
    start: int
    end: int
    is_html: bool = False


class Grid(NamedTuple):
    rows: list[list[Passage]]  # the header first


class Fields(NamedTuple):
    """JSON values by their path, each with the empty fields before it and its name. `empty` ones follow the last."""

    groups: list[tuple[str, list[tuple[list[tuple[str, str]], str, Passage]]]]
    empty: list[tuple[str, str]]


Part = Passage | Grid | Fields


def as_written(text: str) -> Passage:
    return Passage(Formatted(text), range(len(text) + 1), 0, len(text))


@lru_cache(maxsize=128)
def lay_out(text: str) -> tuple[Part, ...]:
    """The paragraphs, tables and fields of a chunk, or nothing if it holds no markup."""
    parts: list[Part] = []
    done = 0
    for start, end, records in read_json(text):
        if records and (ending := _LINE_END.match(text, end)):  # JSON within a line stays in it
            fence = _OPENING_FENCE.search(text, max(done, start - 40), start)
            parts += [*_document(text, done, fence.start() if fence else start), _fields(text, start, end, records)]
            done = ending.end()
    parts += _document(text, done, len(text))
    is_plain = all(isinstance(p, Passage) and p.shown.is_plain and p.shown.text == text for p in parts)
    return () if is_plain else tuple(parts)


def _document(chunk: str, start: int, end: int) -> Iterator[Part]:
    text, places = read_html(chunk[start:end])
    is_html = not isinstance(places, range)
    positions = [start + place for place in places] if is_html else range(start, end + 1)
    shown, done = Passage(Formatted(text, read_blocks(text)), positions, 0, len(text), is_html), 0
    for table in read_tables(text):
        if table.header:
            yield from _paragraphs(shown, done, table.start)
            rows = (table.header, *([(field.start, field.end) for field in record] for record in table.records))
            yield Grid([[shown._replace(start=first, end=last) for first, last in row] for row in rows])
            done = table.end
    yield from _paragraphs(shown, done, len(text))


def _paragraphs(within: Passage, start: int, end: int) -> Iterator[Passage]:
    for match in _PARAGRAPH.finditer(within.shown.text, start, end):
        yield within._replace(start=match.start(), end=match.end())


def _fields(text: str, start: int, end: int, records: list[list[Field]]) -> Fields:
    placed = sorted((field.start, number, field) for number, fields in enumerate(records) for field in fields)
    groups, done = [], start
    for (_, path), group in groupby(placed, key=lambda item: (item[1], item[2].path)):
        rows = []
        for *_, field in group:
            value, places = read_html(field.value)
            positions = field.positions if value is field.value else [field.positions[place] for place in places]
            shown = Passage(Formatted(value), positions, 0, len(value))
            rows.append((_EMPTY_VALUE.findall(text, done, field.start), field.name, shown))
            done = field.end
        groups.append((path, rows))
    return Fields(groups, _EMPTY_VALUE.findall(text, done, end))
