"""Where each claim stands in its answer's Markdown: in a list, a heading, a quotation or a table."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grounding.reading.claims.json_answers import json_values
from grounding.reading.claims.markup import reasoning_in
from grounding.reading.text.blocks import Shape, read_blocks
from grounding.reading.text.words import blank
from grounding.report import Claim
from grounding.views.html.markdown import Formatted

_ONLY_RULES = re.compile(r"[\s|:*_=~>-]*")
_LINE_START = re.compile(r"(?P<quote>(?:[ \t]*> (?!\d))*)(?P<indent>[ \t]*)(?P<bullet>.*)", re.DOTALL)
_JSON_MARKS = re.compile(r"""```\w*|[\s{}\[\],"']+""")
_LONGEST_BULLET = 4
_DEEPEST = 12  # spaces


class Place(NamedTuple):
    shape: Shape = Shape.PROSE
    apart: bool = False  # whether a blank line comes before it
    quoted: bool = False
    indent: int = 0
    bullet: str | None = None  # empty for a later claim of the same item
    before: str = ""  # text since the last claim that belongs to none

    @property
    def in_table(self) -> bool:
        return self.shape in (Shape.TABLE_HEADER, Shape.TABLE_ROW)


class Layout:
    """An answer's formatted `text`, the `places` of its claims, and the `rest` after the last claim."""

    def __init__(self, answer: str, claims: Sequence[Claim]) -> None:
        shown = blank(answer, reasoning_in(answer))
        self._is_json = bool(json_values(shown))
        self._blocks = [] if self._is_json else list(read_blocks(shown))
        self.text = Formatted(answer, self._blocks)
        self.places = list(self._places(answer, claims))
        self.rest = self._left_over(answer[max((claim.end for claim in claims), default=0) :])
        self.is_plain = self.text.is_plain and not self._is_json and all(p.shape is Shape.PROSE for p in self.places)

    def _left_over(self, text: str) -> str:
        """What is worth showing of the text between two claims. In a JSON answer, that is the keys."""
        if self._is_json:
            return _JSON_MARKS.sub(" ", text).replace(" :", ":").strip()
        return "" if _ONLY_RULES.fullmatch(text) else text.strip()

    def _places(self, answer: str, claims: Sequence[Claim]) -> Iterator[Place]:
        blocks = {block.start: block for block in self._blocks}
        done, place = 0, Place()
        for claim in claims:
            gap, block = answer[done : claim.start], blocks.get(claim.start)
            shape = block.shape if block and (claim.end >= block.end or block.shape is Shape.HEADING) else Shape.PROSE
            lines, newline, ahead = gap.rpartition("\n")
            start = _LINE_START.fullmatch(ahead)
            if self._is_json or not start or (done and not newline):
                place = Place(shape, False, place.quoted, place.indent, place.bullet and "", self._left_over(gap))
            else:
                bullet, before = start["bullet"].strip(), self._left_over(lines)
                if len(bullet) > _LONGEST_BULLET:
                    bullet, before = "", f"{before}\n{bullet}".strip()
                indent = min(len(start["indent"].expandtabs(4)), _DEEPEST)
                bullet = "•" if bullet in ("-", "*", "+") else bullet
                place = Place(shape, "\n" in lines, bool(start["quote"]), indent, bullet or None, before)
            done = max(done, claim.end)
            yield place
