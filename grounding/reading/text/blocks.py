"""The Markdown structure of an answer: prose lines, headings, table rows and code."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from grounding.reading.text.sentences import Range, read_lines, trim

# Only block rules run. Indented code is off, since assistants indent prose freely.
_MARKDOWN = MarkdownIt("zero").enable(["fence", "heading", "table", "list", "blockquote", "hr"]).disable("inline")
_HAS_STRUCTURE = re.compile(r"```|~~~|#[ \t]|\|")
_LINE_END = re.compile(r"\r\n?|\n")
_BAR = re.compile(r"(?<!\\)\|")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_\n]{1,120}\1:?")


class Shape(Enum):
    PROSE = auto()
    HEADING = auto()
    TABLE_HEADER = auto()
    TABLE_ROW = auto()
    CODE = auto()


class Block(NamedTuple):
    """A Markdown block's kind and range. `header` is the header row of the table that a row belongs to."""

    shape: Shape
    start: int
    end: int
    header: Range | None = None


def read_blocks(text: str) -> Iterator[Block]:
    done = 0
    for block, resume in _structure(text):
        yield from _prose(text, done, block.start)
        yield block
        done = resume
    yield from _prose(text, done, len(text))


def read_cells(text: str, start: int, end: int) -> list[Range]:
    """The cells of a Markdown table row."""
    start, end = trim(text, start, end)
    bars = [match.start() for match in _BAR.finditer(text, start, end)]
    edges = ([] if bars and bars[0] == start else [start - 1]) + bars + ([] if bars and bars[-1] == end - 1 else [end])
    return [trim(text, left + 1, right) for left, right in pairwise(edges)]


def is_bold(line: str) -> bool:
    """Whether a line is all bold and has no full stop, so that it serves as a heading."""
    return bool(_BOLD_LINE.fullmatch(line)) and line[-3] not in ".!"


def _prose(text: str, start: int, end: int) -> Iterator[Block]:
    for first, last in read_lines(text, start, end):
        if is_bold(text[first:last]):
            yield Block(Shape.HEADING, first, last)
        elif any(map(str.isalnum, text[first:last])):
            yield Block(Shape.PROSE, first, last)


def _structure(text: str) -> Iterator[tuple[Block, int]]:
    """Each block that is not prose, and the position at which prose may resume."""
    if not _HAS_STRUCTURE.search(text):
        return
    starts = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text), len(text)]
    header = None
    for token in _MARKDOWN.parse(text):
        if token.map is None or token.type not in ("fence", "heading_open", "table_open", "tr_open"):
            continue
        line = token.map[0]
        start, end = trim(text, starts[line], starts[token.map[1]])
        if token.type == "fence":
            yield Block(Shape.CODE, start, end), end
        elif token.type == "heading_open":
            yield Block(Shape.HEADING, start, end), end
        elif token.type == "table_open":
            header = None
        elif header is None:
            header = (start, end)
            yield Block(Shape.TABLE_HEADER, start, end), starts[line + 2]
        else:
            yield Block(Shape.TABLE_ROW if "|" in text[start:end] else Shape.PROSE, start, end, header), end
