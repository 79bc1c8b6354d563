"""Markdown tables, CSV and `key: value` lines inside a chunk, read with positions."""

import re
from collections.abc import Iterator
from itertools import groupby
from statistics import median
from typing import NamedTuple

from grounding.reading.text.blocks import read_cells
from grounding.reading.text.fields import Field
from grounding.reading.text.sentences import Range, trim

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_RULE = re.compile(r"[\s|:+-]*$")
_PAIR = re.compile(r"[ \t]*(?:[-*] )?\**([^\W\d][\w /()$%€£-]{0,39}?)\**: ?\**(?<=[ *])[ \t]*(\S.*?)\s*$")
_NEXT_PAIR = re.compile(r"(?:[;,]| \|) (?=[^\W\d][\w ]{0,30}: )")
_CSV_CELL = {d: re.compile(rf' *"((?:[^"]|"")*+)" *(?:{d}|$)|([^{d}]*)(?:{d}|$)') for d in ",;\t"}


class Table(NamedTuple):
    start: int
    end: int
    records: list[list[Field]]
    header: list[Range]  # its cells; none for `key: value` lines


def read_tables(text: str) -> Iterator[Table]:
    """Runs of lines that hold records, in order."""
    if "\n" not in text and text.count(": ") < 3:
        return
    lines = [trim(text, *match.span()) for match in _LINE.finditer(text)]
    for filled, group in groupby(lines, key=lambda line: line[0] < line[1]):
        if filled:
            yield from _paragraph(text, list(group))


def _paragraph(text: str, lines: list[Range]) -> Iterator[Table]:
    for title_lines in (0, 1):
        if table := _csv(text, lines[title_lines:]):
            yield table
            return
    for barred, group in groupby(lines, key=lambda line: "|" in text[line[0] : line[1]]):
        run = list(group)
        rows = [read_cells(text, *line) for line in run if not _RULE.match(text, *line)] if barred else []
        if len(rows) > 1 and len(rows[0]) > 1 and (len(rows) < len(run) or len(set(map(len, rows))) == 1):
            yield _table(text, run, rows)
        else:
            yield from _pairs(text, run)


def _table(text: str, lines: list[Range], rows: list[list[Range]]) -> Table:
    names = [text[start:end].strip("*_ ") for start, end in rows[0]]
    records = [
        [Field.written(names[i] if i < len(names) else "", text, cell) for i, cell in enumerate(row)]
        for row in rows[1:]
    ]
    return Table(lines[0][0], lines[-1][1], records, rows[0])


def _csv(text: str, lines: list[Range]) -> Table | None:
    if len(lines) < 2:
        return None
    header = text[lines[0][0] : lines[0][1]]
    delimiter = max("\t;,", key=header.count)
    names = header.split(delimiter)
    if len(names) < 2 or header[-1] in ".!?:," or any(len(name.split()) > 4 or ": " in name for name in names):
        return None
    if (", " in header and len(lines) < 3) or (delimiter == "," and re.search(r"\d,\d{3}\b", header)):
        return None
    rows = []
    for start, end in lines:
        matches = list(_CSV_CELL[delimiter].finditer(text, start, end))
        if text[end - 1] != delimiter:
            matches.pop()  # the empty match at the end of the line
        rows.append([trim(text, *match.span(match.lastindex or 0)) for match in matches])
        if len(rows[-1]) != len(rows[0]) and (delimiter != "\t" or not 1 < len(rows[-1]) < len(rows[0])):
            return None
    return _table(text, lines, rows)


def _pairs(text: str, lines: list[Range]) -> Iterator[Table]:
    parsed = [(line, _line_pairs(text, *line)) for line in lines]
    for paired, group in groupby(parsed, key=lambda item: bool(item[1])):
        run = list(group)
        fields = [field for _, found in run for field in found]
        # Speakers in a transcript look like keys, but what they say is long or punctuated.
        spoken = sum(field.value[-1] in ".!?" for field in fields) * 2 > len(fields)
        if paired and len(fields) > 1 and not spoken and median(field.value.count(" ") for field in fields) < 4:
            records: list[dict[str, Field]] = [{}]
            for field in fields:
                if field.name in records[-1]:
                    records.append({})
                records[-1][field.name] = field
            yield Table(run[0][0][0], run[-1][0][1], [list(r.values()) for r in records], [])


def _line_pairs(text: str, start: int, end: int) -> list[Field]:
    if end - start > 2000 or ":" not in text[start : start + 48]:
        return []
    breaks = [match.span() for match in _NEXT_PAIR.finditer(text, start, end)]
    edges = zip([start, *(last for _, last in breaks)], [*(first for first, _ in breaks), end], strict=True)
    matches = [_PAIR.match(text, first, last) for first, last in edges]
    fields = [Field.written(m[1], text, m.span(2), m.start(1)) for m in matches if m and m[1].count(" ") < 4]
    return fields if len(fields) == len(matches) else []
