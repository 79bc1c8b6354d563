"""Which line of an answer introduces which: a lead-in and its list, an item and those nested in it."""

from collections.abc import Sequence

from grounding.reading.text.blocks import Block, Shape
from grounding.reading.text.sentences import LIST_MARKER

_LONGEST_MARKER = 40  # characters before an item's text


def parents(text: str, blocks: Sequence[Block]) -> list[int | None]:
    """For each list item and table row, the place in `blocks` of the line that it hangs from."""
    found: list[int | None] = []
    open_lines: list[tuple[int, int]] = []  # depth and place, outermost first
    for place, block in enumerate(blocks):
        depth = _depth(text, block)
        while open_lines and open_lines[-1][0] >= depth:
            open_lines.pop()
        found.append(open_lines[-1][1] if open_lines and block.shape is not Shape.TABLE_HEADER else None)
        open_lines.append((depth, place))
    return found


def _depth(text: str, block: Block) -> int:
    if block.shape in (Shape.TABLE_HEADER, Shape.TABLE_ROW):
        return 1
    ahead = text[max(0, block.start - _LONGEST_MARKER) : block.start].rpartition("\n")[2]
    if not ahead.strip(" \t>") or not LIST_MARKER.fullmatch(ahead):
        return 0
    numbered = ahead.lstrip()[:1].isdigit()  # bullets are often left unindented under a numbered item
    return 2 * len(ahead[: -len(ahead.lstrip())].expandtabs(4)) + (1 if numbered else 2)
