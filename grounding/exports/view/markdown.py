"""Markdown as styles over ranges of the text, so that any range can be drawn alone and a highlight keeps its place.

No tag, link or image of the text reaches the page. A link's target stays in sight, since it is checked too.
"""

import re
from collections.abc import Iterable, Iterator
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from grounding.exports.marks import Marks
from grounding.text.blocks import Block, Shape, read_cells
from grounding.text.words import blank

Styled = tuple[int, int, str]

_HIDDEN, _BREAK, _BULLET = "hidden", "break", "bullet"
_WRITTEN_AS = {_HIDDEN: "", _BREAK: "\n", _BULLET: "•"}
_TAGS = {"link": 'span class="g-link"', "target": 'span class="g-target"', "fenced": 'code class="g-fenced"'}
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


class Formatted:
    """Without blocks, the text is shown as it is written."""

    def __init__(self, text: str, blocks: Iterable[Block] = ()) -> None:
        self.text = text
        styles = [style for block in blocks for style in _block_styles(text, block)]
        self.is_plain = not styles
        self._styles = Marks(len(text), styles)

    def html(self, start: int, end: int) -> str:
        if self.is_plain:
            return escape(self.text[start:end])
        return "".join(self._piece(*segment) for segment in self._styles.within(start, end))

    def _piece(self, start: int, end: int, styles: list[str]) -> str:
        for style in _WRITTEN_AS.keys() & styles:
            return _WRITTEN_AS[style]
        html = escape(self.text[start:end])
        for style in dict.fromkeys(styles):
            tag = _TAGS.get(style, style)
            html = f"<{tag}>{html}</{tag.partition(' ')[0]}>"
        return html


def _block_styles(text: str, block: Block) -> Iterator[Styled]:
    shape, start, end, _ = block
    if shape is Shape.CODE:
        fenced = _FENCE.fullmatch(text, start, end)
        first, last = fenced.span("code") if fenced else (start, end)
        yield from ((start, first, _HIDDEN), (first, last, "fenced"), (last, end, _HIDDEN))
    elif shape in (Shape.TABLE_HEADER, Shape.TABLE_ROW):
        for cell in read_cells(text, start, end):
            yield from _inline(text, *cell)
    else:
        if marks := _HEADING_MARKS.match(text, start, end):
            yield from ((*marks.span(), _HIDDEN), (marks.end(), end, "strong"))
        line = text.rfind("\n", max(0, start - 40), start) + 1
        if bullet := _BULLETS.match(text, max(line, start - 40), start):
            yield *bullet.span(1), _BULLET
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
            yield start, start + 1, _HIDDEN
        elif match["code"]:
            first, last = match.span("code")
            yield from ((start, first, _HIDDEN), (first, last, "code"), (last, end, _HIDDEN))
        elif match["target"]:
            last = match.end("label") - 1
            yield last + 1, end, "target"
            if not match["label"].strip("[^]").isdecimal():  # a citation keeps its brackets
                yield from ((start, start + 1, _HIDDEN), (start + 1, last, "link"), (last, last + 1, _HIDDEN))
        elif match["br"]:
            yield from ((start, start + 1, _BREAK), (start + 1, end, _HIDDEN))
    masked = "".join(shown if shown == char else "." for char, shown in zip(line, blank(line, literal), strict=True))
    yield from _emphasis(masked)


def _emphasis(line: str) -> Iterator[Styled]:
    """Only these rules run, so the tokens spell out the line and their lengths give the positions."""
    tokens: list[Token] = _EMPHASIS.inline.parse(line, _EMPHASIS, {}, [])
    if "".join(token.markup if token.nesting else token.content for token in tokens) != line:
        return
    at, opened = 0, []
    for token in tokens:
        start, at = at, at + len(token.markup if token.nesting else token.content)
        if token.nesting:
            yield start, at, _HIDDEN
        if token.nesting > 0:
            opened.append(at)
        elif token.nesting < 0:
            yield opened.pop(), start, token.tag
