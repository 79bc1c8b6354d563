"""Citations that came beside an answer as ranges of it, and keeping them on their words when it is edited."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from grounding.report import Chunk

_TOKEN = re.compile(r"\w+\s*|\W")


def cited_ranges(chunks: Sequence[Chunk]) -> dict[tuple[int, int], tuple[int, ...]]:
    """The chunks that each range cites, in the order of the answer."""
    found: dict[tuple[int, int], tuple[int, ...]] = {}
    for number, chunk in enumerate(chunks, 1):
        for span in chunk.cited_at:
            found[span] = (*found.get(span, ()), number)
    return dict(sorted(found.items()))


def after_edit(chunks: Sequence[Chunk], before: str, after: str) -> tuple[Chunk, ...]:
    """The chunks with their cited ranges moved to the edited answer. A range keeps those of its words that remain."""
    if before == after or not any(chunk.cited_at for chunk in chunks):
        return tuple(chunks)
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    old_at, new_at = ([0, *accumulate(map(len, tokens))] for tokens in (old, new))
    changes = SequenceMatcher(None, old, new).get_opcodes()

    def moved(start: int, end: int) -> list[tuple[int, int]]:
        ends = []
        for kind, first, last, new_first, new_last in changes:
            low, high, shift = max(start, old_at[first]), min(end, old_at[last]), new_at[new_first] - old_at[first]
            if low < high and kind == "equal":
                ends += [low + shift, high + shift]
            elif low < high and last - first == new_last - new_first == 1:  # one word for another
                ends += [new_at[new_first], new_at[new_last]]
        return [(ends[0], ends[-1])] if ends else []

    return tuple(replace(c, cited_at=tuple(one for span in c.cited_at for one in moved(*span))) for c in chunks)
