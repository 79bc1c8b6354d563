"""Cutting an answer into claims, and saying why some need no check."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from grounding.report import Chunk
from grounding.text import framing
from grounding.text.blocks import Block, Shape, read_blocks, read_cells
from grounding.text.markers import Marker, read_markers
from grounding.text.quantity import COUNT, ORDINAL, YEAR, Quantity
from grounding.text.sentences import LONGEST_SENTENCE, Range, read_sentences, trim
from grounding.text.statement import Statement, label_topic
from grounding.text.words import blank, content_keys, read_words, stems

HEADING = "A heading."
LEAD_IN = "A lead-in with no fact of its own."
PLEASANTRY = "A pleasantry."
REFUSAL = "It declines to answer, or says what the sources lack."
SOURCE_LIST = "A list of sources."
CODE = "A block of code, which word checks cannot judge."
TABLE_HEADER = "The header of a table."
QUESTION = "A question to the reader."
NO_CONTENT = "It has no words that can be checked."

_MARKUP = re.compile(r"(?<=\])\([^()\s]{1,500}\)|</?(?:br|b|i|em|strong|sup|sub|p|li|ul|ol|span)\s?/?>|&nbsp;")
_MARKER_GAP = re.compile(r"[ \t,;]*(?:and )?")
_AFTER_MARKER = re.compile(r"[*_]*[ ]?[.,;:!?。，；！？)\"”]*[*_]*")
# Nouns with which an answer counts its own parts: "three ways", "a short summary".
LIST_NOUNS = frozenset(
    stems(
        "step way reason option method type kind point thing tip factor example benefit difference approach category "
        "summary overview answer question list following follows detail key main brief short instruction possible "
        "few common different important main advantage disadvantage aspect passage source word need know".split(),
        "en",
    )
)


@dataclass(slots=True)
class Draft:
    """A claim before it is judged. `statement` is its text with markers and attributions blanked out."""

    start: int
    end: int
    text: str
    statement: Statement
    markers: list[Marker] = field(default_factory=list)
    reason: str | None = None
    columns: list[tuple[Range, str]] = field(default_factory=list)  # a table row's cells and their headers

    @property
    def cites(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(number for marker in self.markers for number in marker.cites))

    @property
    def without_markers(self) -> str:
        pieces, done = [], 0
        for marker in self.markers:
            pieces.append(self.text[done : marker.start - self.start].rstrip())
            done = marker.end - self.start
        return "".join([*pieces, self.text[done:]])

    @property
    def as_sentence(self) -> str:
        """The statement, with a table row's headers beside its cells."""
        text = self.statement.text
        return ", ".join(f"{header}: {text[start:end]}" for (start, end), header in self.columns) or text

    def beside(self, quantity: Quantity) -> frozenset[str]:
        """What a quantity is a figure for: its clause, or in a table its row and column."""
        for (start, end), header in self.columns[1:]:
            if start <= quantity.start < end:
                return label_topic(
                    f"{self.statement.text[slice(*self.columns[0][0])]} {header}", self.statement.language
                )
        return self.statement.beside(quantity)

    def wording_of(self, quantity: Quantity) -> str:
        """The text that qualifies a quantity: its clause, and in a table its row's and column's names."""
        text, clause = self.statement.text, self.statement.wording_of(quantity)
        for (start, end), header in self.columns[1:]:
            if start <= quantity.start < end:
                return f"{text[slice(*self.columns[0][0])]}, {header}, {clause}"
        return clause


def read_claims(answer: str, chunks: Sequence[Chunk], language: str, question: str = "") -> list[Draft]:
    return list(_Cutter(answer, chunks, language, question).claims())


class _Cutter:
    def __init__(self, answer: str, chunks: Sequence[Chunk], language: str, question: str) -> None:
        self.answer, self.language = answer, language
        self.asked = content_keys(read_words(question, language))
        self.markers = read_markers(answer, chunks)
        self.marker_starts = [marker.start for marker in self.markers]
        self.plain = blank(answer, [*(m[:2] for m in self.markers), *(m.span() for m in _MARKUP.finditer(answer))])

    def claims(self) -> Iterator[Draft]:
        in_sources = False
        held: Draft | None = None
        for block in read_blocks(self.answer):
            line = self.answer[block.start : block.end]
            title_end = framing.sources_title_end(line)
            if title_end is not None and self._lists_sources(block.start + title_end, block.end):
                in_sources = True
            elif in_sources:
                in_sources = block.shape is Shape.PROSE and self._lists_sources(block.start, block.end)
            if in_sources or framing.is_source_entry(line):
                drafts = [self._skipped(block, SOURCE_LIST)]
            elif held and held.reason is None and not self.plain[block.start : block.end].strip(" .,;"):
                held.markers += self._markers_in(block.start, block.end)  # markers on a line of their own
                held.end, held.text = block.end, self.answer[held.start : block.end]
                continue
            else:
                drafts = list(self._block_claims(block))
            for draft in drafts:
                if held:
                    yield held
                held = draft
        if held:
            yield held

    def _lists_sources(self, start: int, end: int) -> bool:
        """Under "Sources:", anything but a statement is an entry."""
        line = self.answer[start:end].strip()
        cited_ahead = bool(re.match(r"\[\^?\d|\(\d", line))
        sentence = line.endswith((".", "!", "?")) and not re.search(r"\(\d{4}\)|, \d{4}\.$|\bpp?\. ?\d|https?:", line)
        return cited_ahead or not (framing.states_something(line) or (sentence and len(line.split()) > 3))

    def _skipped(self, block: Block, reason: str) -> Draft:
        return Draft(
            block.start, block.end, self.answer[block.start : block.end], Statement("", self.language), reason=reason
        )

    def _markers_in(self, start: int, end: int) -> list[Marker]:
        return self.markers[bisect_left(self.marker_starts, start) : bisect_left(self.marker_starts, end)]

    def _block_claims(self, block: Block) -> Iterator[Draft]:
        if block.shape is Shape.CODE:
            yield self._skipped(block, CODE)
        elif block.shape is Shape.TABLE_HEADER:
            yield self._skipped(block, TABLE_HEADER)
        elif block.shape is Shape.TABLE_ROW and block.header and block.end - block.start <= LONGEST_SENTENCE:
            draft = self._draft(block.start, block.end)
            headers = [self.plain[start:end] for start, end in read_cells(self.plain, *block.header)]
            cells = read_cells(self.answer[block.start : block.end], 0, block.end - block.start)
            draft.columns = list(zip(cells, headers, strict=False))
            draft.reason = None if _has_content(draft.statement) else NO_CONTENT
            yield draft
        else:
            for start, end in self._sentences(block):
                for draft in self._cut(start, end):
                    draft.reason = self._reason(draft, block.shape is Shape.HEADING)
                    yield draft

    def _sentences(self, block: Block) -> Iterator[Range]:
        """Sentences, each with the markers that follow its full stop."""
        heading = re.compile(r"#+ +(?:\d+[.)] )?").match(self.answer, block.start, block.end)
        sentences = list(
            read_sentences(self.plain, heading.end() if heading else block.start, block.end, self.language)
        )
        starts = [block.start, *(start for start, _ in sentences[1:]), block.end]
        return (trim(self.answer, start, end) for start, end in pairwise(starts))

    def _cut(self, start: int, end: int) -> Iterator[Draft]:
        """Cut a sentence after each group of markers, unless that leaves a piece with nothing to check."""
        cuts = {start + cut for cut in framing.framing_cuts(self.plain[start:end][: 2 * LONGEST_SENTENCE])}
        markers = self._markers_in(start, end)
        for marker, following in zip(markers, [*markers[1:], None], strict=False):
            if following is None or not _MARKER_GAP.fullmatch(self.answer, marker.end, following.start):
                tail = _AFTER_MARKER.match(self.answer, marker.end, end)
                cuts.add(tail.end() if tail else marker.end)
        edges = [start]
        bounds = [start, *sorted(cut for cut in cuts if start < cut < end), end]
        if len(bounds) > 2:
            full = [self._stands_alone(first, last) for first, last in pairwise(bounds)]
            last_full = max((i for i, stands in enumerate(full) if stands), default=0)
            edges += [bounds[i + 1] for i in range(last_full) if full[i]]
        for first, last in pairwise([*edges, end]):
            yield self._draft(*trim(self.answer, first, last))

    def _stands_alone(self, start: int, end: int) -> bool:
        text = self.plain[start:end]
        if re.fullmatch(r"(?i)\W*(?:as )?(?:\w+ (?:in|by|to)|sources?|see|per|laut|selon|según)\W*", text):
            return False  # "As described in [1], ..."
        return _has_content(self._draft(start, end).statement) or framing.is_refusal(text)

    def _draft(self, start: int, end: int) -> Draft:
        text = self.plain[start:end]
        statement = Statement(blank(text, framing.attributions(text)), self.language)
        return Draft(start, end, self.answer[start:end], statement, self._markers_in(start, end))

    def _reason(self, draft: Draft, heading: bool) -> str | None:
        text, statement = self.plain[draft.start : draft.end], draft.statement
        ending = text.rstrip(' *_"”')[-1:]
        figures = [quantity for quantity in statement.quantities if self._is_fact(statement.text, quantity, heading)]
        if framing.is_refusal(text):
            return REFUSAL
        if framing.is_pleasantry(text) and not figures:
            return PLEASANTRY
        if heading:
            return None if figures or (framing.states_something(text) and ending != "?") else HEADING
        announces = framing.announces(statement.text)
        if (ending in (":", "：") or announces) and not figures:
            own = statement.topic - LIST_NOUNS - self.asked
            _, colon, rest = statement.text.partition(": ")
            about_itself = ending in (":", "：") or len(own) <= 2 or not LIST_NOUNS.isdisjoint(statement.topic)
            if (
                announces
                and about_itself
                and not (colon and rest.strip(" *_"))
                and not re.search(r", (?:which|who)\b", text)
            ):
                return LEAD_IN
            label = not framing.states_something(text) and len(own) <= 3
            if ending in (":", "：") and (len(own) <= 1 or label or framing.points_ahead(statement.text)):
                return LEAD_IN
        if ending in ("?", "？") and re.search(r"(?i)\b(?:you|your|I)\b", text) and not figures:
            return QUESTION
        return None if _has_content(statement) else NO_CONTENT

    def _is_fact(self, text: str, quantity: Quantity, heading: bool) -> bool:
        """Whether a figure in a heading or lead-in says something, unlike "3 ways" or "Report 2024"."""
        if quantity.loose or quantity.counts in LIST_NOUNS or quantity.unit is ORDINAL:
            return False
        if not heading and quantity.unit is COUNT and text[quantity.end : quantity.end + 3].strip().istitle():
            return False  # part of a name
        if heading and (quantity.unit is YEAR or quantity.days):
            return False
        return not (quantity.unit is COUNT and quantity.values[0] <= 12 and (heading or quantity.counts is None))


def _has_content(statement: Statement) -> bool:
    return bool(statement.content) or any(not quantity.loose for quantity in statement.quantities)
