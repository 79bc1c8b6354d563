"""What a sentence or a cell stands under: headings, a lead-in, an outer list item, or the question that it answers."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from grounding.reading.claims.statement import Statement
from grounding.reading.text.sentences import LIST_MARKER

# How deep a line lies. It stands under the nearest earlier lines that are less deep. Headings are at 1 to 6.
_LABEL, _LEAD_IN, _PARAGRAPH, _ITEM = 7, 8, 9, 10
_LONGEST_LABEL = 6  # words
_MOST_BELOW = 12
_LOOKED_BACK = 40  # characters, for a list's marker
_LINE_END = re.compile(r"[ \t\r*_]*(?:\n|\Z)")
_STATES_A_FIGURE = re.compile(r"\S+ \S+ .*?(?<!\w)\d")  # as "Zone 2." does not
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")


class Piece(NamedTuple):
    """A statement and its range in a text."""

    start: int
    end: int
    statement: Statement
    is_cell: bool = False


def inherit(text: str, pieces: Iterable[Piece], title: Statement | None = None) -> None:
    """Set what is `above` and `below` each statement of a text. `pieces` are in order."""
    stack: list[tuple[int, Statement]] = [(0, title)] if title else []
    done, depth, lines_under = -1, _PARAGRAPH, 0
    for start, end, statement, is_cell in pieces:
        gap, said = text[max(0, done) : start], statement.text.rstrip(" *_")
        if done < 0 or "\n" in gap:
            is_led = any(level == _LEAD_IN for level, _ in stack)
            is_apart = lines_under > 0 and bool(_BLANK_LINE.search(gap))
            depth = _ITEM if is_cell else _depth(text, start, end, said, done < 0, is_led and not is_apart)
            has_ended = depth == _PARAGRAPH and lines_under > 0  # a lead-in has one paragraph, or a list
            while stack and stack[-1][0] >= (_LEAD_IN if has_ended else depth):
                stack.pop()
            lines_under += 1
        statement.above = tuple(one for _, one in stack)
        if stack and len(stack[-1][1].below) < _MOST_BELOW:
            stack[-1][1].below += (statement,)
        if not is_cell and said.endswith((":", "：", "?", "？")) and depth == _PARAGRAPH:
            stack, lines_under = [*(one for one in stack if one[0] < _LEAD_IN), (_LEAD_IN, statement)], 0
            statement.above = tuple(one for _, one in stack[:-1])
            lines_under += not _LINE_END.match(text, end)
        elif not is_cell and depth != _PARAGRAPH and not (stack and stack[-1][0] == depth):
            stack.append((depth, statement))
            depth = depth if depth >= _ITEM else _PARAGRAPH
        done = end


def _depth(text: str, start: int, end: int, said: str, is_first: bool, is_led: bool) -> int:
    ahead = text[max(0, start - _LOOKED_BACK) : start].rpartition("\n")[2]
    if hashes := re.match(r"#{1,6}(?= )", ahead.lstrip() + said):
        return len(hashes[0])
    if ahead.strip(" \t>") and LIST_MARKER.fullmatch(ahead):
        indent = len(ahead[: -len(ahead.lstrip())].expandtabs(4))
        return _ITEM + 2 * indent + (not ahead.lstrip()[:1].isdigit())  # bullets may be left unindented under a number
    is_short, is_line = said.count(" ") < _LONGEST_LABEL, bool(_LINE_END.match(text, end))
    if is_line and (said[-1:].isalnum() or said.endswith(")")):
        return _ITEM if is_led else _LABEL if is_short and ": " not in said else _PARAGRAPH
    is_run_in = is_first and is_short and not is_line and said.endswith(".")
    return _LABEL if is_run_in and not _STATES_A_FIGURE.match(said) else _PARAGRAPH
