"""An answer's markers after its chunks have been removed or moved, so that each still names the same text."""

import re
from collections.abc import Sequence

from grounding.reading.text.markers import Marker, read_markers
from grounding.repair.edits import Edit, EditKind, edit_at
from grounding.report import Chunk

_NUMBERS = re.compile(r"\d+(?:(?: ?(?:[,;，、&–—-]|,? and) ?)\d+)*")


def renumber(answer: str, chunks: Sequence[Chunk], order: Sequence[int]) -> list[Edit]:
    """Edits that renumber the markers. `order` has the old numbers of the chunks that stay; markers of others go."""
    kept, new = [chunks[number - 1] for number in order], {old: place for place, old in enumerate(order, 1)}
    unedited = {marker.start: marker.cites for marker in read_markers(answer, kept)}
    edits: list[Edit] = []
    for marker in read_markers(answer, chunks):
        wanted = tuple(new.get(n, n) for n in marker.cites if n in new or not 1 <= n <= len(chunks))
        if set(unedited.get(marker.start, ())) == set(wanted):
            continue
        start, written = marker.start, _rewritten(answer, marker, wanted, kept) if wanted else ""
        if not written and answer[start - 1 : start] == " " and answer[marker.end : marker.end + 1] in " .,;:!?\n":
            start -= 1
        edits.append(edit_at(EditKind.MARKER, answer, start, marker.end, written))
    return edits


def _rewritten(answer: str, marker: Marker, wanted: tuple[int, ...], chunks: Sequence[Chunk]) -> str:
    """A marker for `wanted`: in its own style if that reads back as it should, and else as plain `[n]`."""
    old = answer[marker.start : marker.end]
    for first in (1, 0):  # some styles count from 0
        styled = _NUMBERS.sub(", ".join(str(number - 1 + first) for number in wanted), old, count=1)
        if [one.cites for one in read_markers(f"It is {styled}", chunks)] == [wanted]:
            return styled
    return "".join(f"[{number}]" for number in wanted)
