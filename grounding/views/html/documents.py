"""A chunk as its reader would see it: prose, tables and fields, from Markdown, HTML, CSV or JSON."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import NamedTuple

from grounding.reading.evidence.tables import Table, read_tables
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


Part = str | Passage  # a string is trusted HTML


def as_written(text: str) -> Passage:
    return Passage(Formatted(text), range(len(text) + 1), 0, len(text))


@lru_cache(maxsize=128)
def lay_out(text: str) -> tuple[Part, ...]:
    """Empty for a text that holds no markup."""
    parts: list[Part] = []
    done = 0
    for start, end, records in read_json(text):
        if records and (ending := _LINE_END.match(text, end)):  # JSON within a line stays in it
            fence = _OPENING_FENCE.search(text, max(done, start - 40), start)
            parts += [*_document(text, done, fence.start() if fence else start), *_fields(text, start, end, records)]
            done = ending.end()
    parts += _document(text, done, len(text))
    is_plain = all(
        p.shown.is_plain and p.shown.text == text if isinstance(p, Passage) else "<t" not in p for p in parts
    )
    return () if is_plain else tuple(parts)


def _document(chunk: str, start: int, end: int) -> Iterator[Part]:
    text, places = read_html(chunk[start:end])
    is_html = not isinstance(places, range)
    positions = [start + place for place in places] if is_html else range(start, end + 1)
    shown, done = Passage(Formatted(text, read_blocks(text)), positions, 0, len(text)), 0
    for table in read_tables(text):
        if table.header:
            yield from _paragraphs(shown._replace(start=done, end=table.start), is_html)
            yield from _table(shown, table)
            done = table.end
    yield from _paragraphs(shown._replace(start=done), is_html)


def _paragraphs(within: Passage, is_html: bool) -> Iterator[Part]:
    for match in _PARAGRAPH.finditer(within.shown.text, within.start, within.end):
        yield f'<p class="g-text{" g-flow" * is_html}" dir="auto">'
        yield from (within._replace(start=match.start(), end=match.end()), "</p>")


def _table(shown: Passage, table: Table) -> Iterator[Part]:
    yield '<div class="g-table" tabindex="0"><table class="g-text">'
    for row in (table.header, *([(field.start, field.end) for field in record] for record in table.records)):
        yield "<tr>"
        for start, end in row:
            cell = "th" if row is table.header and start < end else "td"
            yield from (f'<{cell} dir="auto">', shown._replace(start=start, end=end), f"</{cell}>")
        yield "</tr>"
    yield "</table></div>"


def _fields(text: str, start: int, end: int, records: list[list[Field]]) -> Iterator[Part]:
    placed = sorted((field.start, number, field) for number, fields in enumerate(records) for field in fields)
    done = start
    yield '<table class="g-text g-fields">'
    for (_, path), group in groupby(placed, key=lambda item: (item[1], item[2].path)):
        name = None
        yield "<tbody>"
        for *_, field in group:
            yield _empty_fields(text, done, field.start)
            if name is None and path:
                yield f'<tr><th class="g-path" colspan="2">{escape(path)}</th></tr>'
            is_named = field.name and field.name != name
            yield f'<tr><th scope="row">{escape(field.name)}</th>' if is_named else "<tr><td></td>"
            value, places = read_html(field.value)
            positions = field.positions if value is field.value else [field.positions[place] for place in places]
            yield from ('<td dir="auto">', Passage(Formatted(value), positions, 0, len(value)), "</td></tr>")
            name, done = field.name, field.end
        yield "</tbody>"
    yield _empty_fields(text, done, end) + "</table>"


def _empty_fields(text: str, start: int, end: int) -> str:
    """An empty list is no fact, but a reader should see that it is there."""
    found = _EMPTY_VALUE.findall(text, start, end)
    return "".join(
        f'<tr><th scope="row">{escape(name)}</th><td>{empty[0]}{empty[-1]}</td></tr>' for name, empty in found
    )
