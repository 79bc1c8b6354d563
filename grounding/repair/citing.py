"""Which chunk to cite for a claim, and how the answer writes its citations."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from grounding.reading.claims.framing import is_offer
from grounding.reading.evidence.sources import Sources
from grounding.reading.languages import ANY_LANGUAGE
from grounding.reading.text.markers import Marker, read_markers
from grounding.reading.text.words import read_words
from grounding.repair.edits import Edit, EditKind, edit_at
from grounding.report import Citation, Claim, Report, Status

_CLEAR_LEAD = 0.27
_CLOSING = re.compile(r"[\s.,;:!?。，；！？|]*$")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def may_be_cited(claim: Claim) -> bool:
    """Whether a claim is a supported statement without a marker. An offer of more help states nothing."""
    uncited = claim.status is Status.SUPPORTED and claim.citation is Citation.NONE
    return uncited and bool(claim.backed_by) and not claim.outdated and not is_offer(claim.text, ANY_LANGUAGE)


def chunk_to_cite(claim: Claim, candidates: Sequence[int], sources: Sources) -> int | None:
    """The one chunk that stands out among those that back the claim, if one does.

    Chunks on one topic share their common words, so rare words, word pairs and one close sentence decide.
    """
    if not candidates:
        return None
    rivals = {item.chunk for item in claim.backing} | set(candidates)
    words = read_words(claim.text, sources.language)
    keys = {word.keys[0] for word in words if word.content}
    pairs = {(a.keys[0], b.keys[0]) for a, b in pairwise(words) if a.content or b.content}
    having = Counter(key for number in rivals for key in keys & sources.vocabularies[number])
    weight = {key: 1 / math.sqrt(count) for key, count in having.items()}
    total = sum(weight.values()) or 1

    def closeness(number: int) -> float:
        passages = sources.by_chunk[number]
        overall = sum(weight[key] for key in keys & sources.vocabularies[number])
        sentence = max((sum(weight[key] for key in keys & passage.keys) for passage in passages), default=0)
        paired = len(pairs & {pair for passage in passages for pair in pairwise(passage.sequence)})
        return (overall + sentence / 2) / total + paired / max(1, len(pairs))

    ranking = sorted(((closeness(number), number) for number in rivals), reverse=True)
    clear = len(ranking) == 1 or ranking[0][0] - ranking[1][0] >= _CLEAR_LEAD
    return ranking[0][1] if clear and ranking[0][1] in candidates else None


class Style:
    """How an answer cites: the look of its markers, and whether they come before the full stop or after."""

    def __init__(self, report: Report, markers: Sequence[Marker]) -> None:
        self.answer, self.chunks = report.answer, report.chunks
        self.markers = [marker for marker in markers if marker.cites]
        first = self.markers[0].start if self.markers else None
        self.gap = " " if first is None or self.answer[first - 1 : first] == " " else ""
        self.after_stop = first is not None and self.answer[:first].rstrip(" ")[-1:] in (".", "!", "?", "。")

    def marker(self, number: int, like: Marker | None = None) -> str:
        """A marker for the chunk, in the answer's style where that can name it."""
        own = (written for written in self._written_for(number) if written[0] != "<")
        from_zero = self._styled(number - 1, like)
        forms = (self._styled(number, like), *own, self.chunks[number - 1].id or "", from_zero, f"[{number}]")
        return next((form for form in forms if self._names(form) == (number,)), forms[0])

    def _written_for(self, number: int) -> Iterator[str]:
        return (self.answer[m.start : m.end] for m in self.markers if m.cites == (number,))

    def _names(self, form: str) -> tuple[int, ...]:
        """The chunks that a marker would name beside one of the answer's, which may make numbers stand for ids."""
        first = "".join(self.answer[m.start : m.end] for m in self.markers[:1])
        read = read_markers(f"One {first}, two {form}", self.chunks) if form else []
        return read[-1].cites if read else ()

    def _styled(self, number: int, like: Marker | None) -> str:
        like = like or next(iter(self.markers), None)
        written = self.answer[like.start : like.end] if like else "[1]"
        chunk = self.chunks[number - 1]
        if written[0] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
            return str(number).translate(_RAISED)
        if "](" in written or re.search(r"\w\.[a-z]{2,4}\b", written):  # a link or a file name, the chunk's own
            own = next(self._written_for(number), None)
            page = f", {chunk.page_label.replace('page ', 'p. ')}" if chunk.page else ""
            return own or (f"({chunk.source}{page})" if chunk.source and "](" not in written else f"[{number}]")
        opening = re.match(r"(\D*)\d", written)
        closing = re.search(r"\^?[\]】］)）}$]+$", written.replace("^][", "^]", 1).rstrip("0123456789"))
        if opening is None:
            return f"[^{number}]"
        return f"{opening[1]}{number}{'^]' if '^]' in written else closing[0] if closing else ']'}"

    def cite(self, claim: Claim, number: int) -> Edit:
        closing = _CLOSING.search(claim.text)
        assert closing is not None
        behind = self.after_stop and "|" not in closing[0]
        place = claim.end if behind else claim.start + closing.start()
        gap = self.gap if self.markers or claim.text[: closing.start()][-1:] < "\u2e80" else ""
        return edit_at(EditKind.CITATION, self.answer, place, place, gap + self.marker(number))

    def repoint(self, markers: Sequence[Marker], number: int) -> Edit | None:
        """An edit that replaces a claim's markers with one for `number`, or None unless they stand together."""
        if any(self.answer.startswith("</", m.start) for m in markers):
            return None  # its source is named in the opening tag
        if any(re.search(r"\w{4}", self.answer[a.end : b.start]) for a, b in pairwise(markers)):
            return None
        return edit_at(EditKind.MARKER, self.answer, markers[0].start, markers[-1].end, self.marker(number, markers[0]))
