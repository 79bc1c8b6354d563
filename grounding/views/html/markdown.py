"""Any range of a Markdown text as HTML, so that a highlight keeps its place.

No tag, link or image of the text reaches the page. A link's target stays in sight, since it is checked too.
"""

from collections.abc import Iterable
from functools import reduce

from markupsafe import Markup, escape

from grounding.reading.text.blocks import Block
from grounding.reading.text.markdown import BREAK, BULLET, HIDDEN, block_styles
from grounding.reading.text.marks import Marks
from grounding.views.html.macros import parts

_WRITTEN_AS = {HIDDEN: "", BREAK: "\n", BULLET: "•"}


class Formatted:
    """A text with the Markdown styles of its blocks. Without blocks, it is shown as it is written."""

    def __init__(self, text: str, blocks: Iterable[Block] = ()) -> None:
        self.text = text
        styles = [style for block in blocks for style in block_styles(text, block)]
        self.is_plain = not styles
        self._styles = Marks(len(text), styles)

    def html(self, start: int, end: int) -> Markup:
        if self.is_plain:
            return escape(self.text[start:end])
        return Markup().join(self._piece(*segment) for segment in self._styles.within(start, end))

    def _piece(self, start: int, end: int, styles: list[str]) -> str:
        for style in _WRITTEN_AS.keys() & styles:
            return _WRITTEN_AS[style]
        return reduce(parts.styled, dict.fromkeys(styles), self.text[start:end])
