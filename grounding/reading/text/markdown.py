"""Markdown as styles over ranges of the text, so that every character keeps its position."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from grounding.reading.text.blocks import Block, Shape, read_blocks, read_cells
from grounding.reading.text.words import blank

Styled = tuple[int, int, str]

HIDDEN, BREAK, BULLET = "hidden", "break", "bullet"
_EMPHASIS = MarkdownIt("zero").enable(["emphasis", "strikethrough"])
_MAY_STYLE = re.compile(r"[*_`~\\]|\]\(|<br")
# Each of these is literal text to the rules of emphasis. So are the stars of 2*3*4, and the dashes of __init__.
_LITERAL = re.compile(
    r"\\(?P<escaped>[*_`$|#~])|(?<!`)(?P<ticks>`{1,3})(?!`)(?P<code>.{1,2000}?)(?<!`)(?P=ticks)(?!`)"
    r"|(?P<label>\[[^\[\]\n]{1,300}\])(?P<target>\([^()\s]{1,500}\))|(?P<br><br ?/?>)"
    r"|(?<=[A-Za-z0-9])\*{1,2}(?=[A-Za-z0-9])|\b__[a-z]+__\b",
    re.DOTALL,
)
_FENCE = re.compile(r"(?P<fence>```+|~~~+)(?:[\w+-]*[ \t]*\r?\n)?(?P<code>.*?)(?:\s{0,40}(?P=fence))?", re.DOTALL)
_HEADING_MARKS = re.compile(r"#+[ \t]+")
_BULLETS = re.compile(r"^[ \t]*([-*+])[ \t]", re.MULTILINE)
_LONGEST_STYLED = 20_000  # characters of one line, beyond which its stars are shown as written


def without_markdown(text: str) -> str:
    """The words that a reader sees, with spaces for bullets, rules, bars, emphasis and links' targets."""
    blocks = list(read_blocks(text))
    edges = [0]
    for shape, start, end, _ in blocks:
        cells = read_cells(text, start, end) if shape in (Shape.TABLE_HEADER, Shape.TABLE_ROW) else [(start, end)]
        edges += (edge for cell in cells for edge in cell)
    between = zip(edges[::2], [*edges[1::2], len(text)], strict=True)
    marks = (one[:2] for block in blocks for one in block_styles(text, block) if one[2] in (HIDDEN, BREAK, "target"))
    shown = blank(text, [*between, *marks])
    return "".join(old if old == "\n" else new for old, new in zip(text, shown, strict=True))


def block_styles(text: str, block: Block) -> Iterator[Styled]:
    shape, start, end, _ = block
    if shape is Shape.CODE:
        fenced = _FENCE.fullmatch(text, start, end)
        first, last = fenced.span("code") if fenced else (start, end)
        yield from ((start, first, HIDDEN), (first, last, "fenced"), (last, end, HIDDEN))
    elif shape in (Shape.TABLE_HEADER, Shape.TABLE_ROW):
        for cell in read_cells(text, start, end):
            yield from _inline(text, *cell)
    else:
        if marks := _HEADING_MARKS.match(text, start, end):
            yield from ((*marks.span(), HIDDEN), (marks.end(), end, "strong"))
        line = text.rfind("\n", max(0, start - 40), start) + 1
        if bullet := _BULLETS.match(text, max(line, start - 40), start):
            yield *bullet.span(1), BULLET
        yield from _inline(text, start, end)


def _inline(text: str, start: int, end: int) -> Iterator[Styled]:
    if end - start <= _LONGEST_STYLED and _MAY_STYLE.search(text, start, end):
        yield from ((start + first, start + last, style) for first, last, style in _line_styles(text[start:end]))


def _line_styles(line: str) -> Iterator[Styled]:
    literal = []
    for match in _LITERAL.finditer(line):
        start, end = match.span()
        literal.append(match.span("target") if match["target"] else (start, end))
        if match["escaped"]:
            yield start, start + 1, HIDDEN
        elif match["code"]:
            first, last = match.span("code")
            yield from ((start, first, HIDDEN), (first, last, "code"), (last, end, HIDDEN))
        elif match["target"]:
            last = match.end("label") - 1
            yield last + 1, end, "target"
            if not match["label"].strip("[^]").isdecimal():  # a citation keeps its brackets
                yield from ((start, start + 1, HIDDEN), (start + 1, last, "link"), (last, last + 1, HIDDEN))
        elif match["br"]:
            yield from ((start, start + 1, BREAK), (start + 1, end, HIDDEN))
    masked = "".join(shown if shown == char else "." for char, shown in zip(line, blank(line, literal), strict=True))
    yield from _emphasis(masked)


def _emphasis(line: str) -> Iterator[Styled]:
    """The emphasis of a line. Only its rules run, so the tokens spell out the line and their lengths give positions."""
    tokens: list[Token] = _EMPHASIS.inline.parse(line, _EMPHASIS, {}, [])
    if "".join(token.markup if token.nesting else token.content for token in tokens) != line:
        return
    at, opened = 0, []
    for token in tokens:
        start, at = at, at + len(token.markup if token.nesting else token.content)
        if token.nesting:
            yield start, at, HIDDEN
        if token.nesting > 0:
            opened.append(at)
        elif token.nesting < 0:
            yield opened.pop(), start, token.tag
