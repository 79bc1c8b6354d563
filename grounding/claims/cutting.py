"""Cutting an answer into claims, and saying why some need no check."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from grounding.claims import framing
from grounding.claims.assertion import Assertion
from grounding.claims.statement import Statement
from grounding.languages.language import Language
from grounding.quantities.quantity import COUNT, ORDINAL, YEAR, Quantity
from grounding.report import Chunk
from grounding.text.blocks import Block, Shape, read_blocks, read_cells
from grounding.text.markers import Marker, read_markers
from grounding.text.sentences import LONGEST_SENTENCE, Range, read_sentences, trim
from grounding.text.words import blank, content_keys, read_words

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
LARGEST_TALLY = 12  # a writer counts no more things than this unaided


def read_claims(answer: str, chunks: Sequence[Chunk], language: Language, question: str = "") -> list[Assertion]:
    return list(_Cutter(answer, chunks, language, question).claims())


class _Cutter:
    def __init__(self, answer: str, chunks: Sequence[Chunk], language: Language, question: str) -> None:
        self.answer, self.language = answer, language
        self.list_nouns = framing.list_nouns(language)
        self.asked = content_keys(read_words(question, language))
        self.markers = read_markers(answer, chunks)
        self.marker_starts = [marker.start for marker in self.markers]
        self.plain = blank(answer, [*(m[:2] for m in self.markers), *(m.span() for m in _MARKUP.finditer(answer))])

    def claims(self) -> Iterator[Assertion]:
        in_sources = False
        held: Assertion | None = None
        for block in read_blocks(self.answer):
            line = self.answer[block.start : block.end]
            title_end = framing.sources_title_end(line, self.language)
            if title_end is not None and self._lists_sources(block.start + title_end, block.end):
                in_sources = True
            elif in_sources:
                in_sources = block.shape is Shape.PROSE and self._lists_sources(block.start, block.end)
            if in_sources or framing.is_source_entry(line):
                assertions = [self._skipped(block, SOURCE_LIST)]
            elif held and held.reason is None and not self.plain[block.start : block.end].strip(" .,;"):
                held.markers += self._markers_in(block.start, block.end)  # markers on a line of their own
                held.end, held.text = block.end, self.answer[held.start : block.end]
                continue
            else:
                assertions = list(self._block_claims(block))
            for assertion in assertions:
                if held:
                    yield held
                held = assertion
        if held:
            yield held

    def _lists_sources(self, start: int, end: int) -> bool:
        """Under "Sources:", anything but a statement is an entry."""
        line = self.answer[start:end].strip()
        cited_ahead = bool(re.match(r"\[\^?\d|\(\d", line))
        sentence = line.endswith((".", "!", "?")) and not re.search(r"\(\d{4}\)|, \d{4}\.$|\bpp?\. ?\d|https?:", line)
        return cited_ahead or not (
            framing.states_something(line, self.language) or (sentence and len(line.split()) > 3)
        )

    def _skipped(self, block: Block, reason: str) -> Assertion:
        return Assertion(
            block.start, block.end, self.answer[block.start : block.end], Statement("", self.language), reason=reason
        )

    def _markers_in(self, start: int, end: int) -> list[Marker]:
        return self.markers[bisect_left(self.marker_starts, start) : bisect_left(self.marker_starts, end)]

    def _block_claims(self, block: Block) -> Iterator[Assertion]:
        if block.shape is Shape.CODE:
            yield self._skipped(block, CODE)
        elif block.shape is Shape.TABLE_HEADER:
            yield self._skipped(block, TABLE_HEADER)
        elif block.shape is Shape.TABLE_ROW and block.header and block.end - block.start <= LONGEST_SENTENCE:
            assertion = self._assertion(block.start, block.end)
            headers = [self.plain[start:end] for start, end in read_cells(self.plain, *block.header)]
            cells = read_cells(self.answer[block.start : block.end], 0, block.end - block.start)
            assertion.columns = list(zip(cells, headers, strict=False))
            assertion.reason = None if _has_content(assertion.statement) else NO_CONTENT
            yield assertion
        else:
            for start, end in self._sentences(block):
                for assertion in self._cut(start, end):
                    assertion.reason = self._reason(assertion, block.shape is Shape.HEADING)
                    yield assertion

    def _sentences(self, block: Block) -> Iterator[Range]:
        """Sentences, each with the markers that follow its full stop."""
        heading = re.compile(r"#+ +(?:\d+[.)] )?").match(self.answer, block.start, block.end)
        sentences = list(
            read_sentences(self.plain, heading.end() if heading else block.start, block.end, self.language)
        )
        starts = [block.start, *(start for start, _ in sentences[1:]), block.end]
        return (trim(self.answer, start, end) for start, end in pairwise(starts))

    def _cut(self, start: int, end: int) -> Iterator[Assertion]:
        """Cut a sentence after each group of markers, unless that leaves a piece with nothing to check."""
        cuts = {
            start + cut for cut in framing.framing_cuts(self.plain[start:end][: 2 * LONGEST_SENTENCE], self.language)
        }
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
            yield self._assertion(*trim(self.answer, first, last))

    def _stands_alone(self, start: int, end: int) -> bool:
        text = self.plain[start:end]
        if framing.only_points_at_a_marker(text, self.language):
            return False
        return _has_content(self._assertion(start, end).statement) or framing.is_refusal(text, self.language)

    def _assertion(self, start: int, end: int) -> Assertion:
        text = self.plain[start:end]
        statement = Statement(blank(text, framing.attributions(text, self.language)), self.language)
        return Assertion(start, end, self.answer[start:end], statement, self._markers_in(start, end))

    def _reason(self, assertion: Assertion, heading: bool) -> str | None:
        text, statement = self.plain[assertion.start : assertion.end], assertion.statement
        ending = text.rstrip(' *_"”')[-1:]
        figures = [quantity for quantity in statement.quantities if self._is_fact(statement.text, quantity, heading)]
        if framing.is_refusal(text, self.language):
            return REFUSAL
        if framing.is_pleasantry(text, self.language) and not figures:
            return PLEASANTRY
        if heading:
            return None if figures or (framing.states_something(text, self.language) and ending != "?") else HEADING
        announces = framing.announces(statement.text, self.language)
        if (ending in (":", "：") or announces) and not figures:
            own = statement.topic - self.list_nouns - self.asked
            _, colon, rest = statement.text.partition(": ")
            about_itself = ending in (":", "：") or len(own) <= 2 or not self.list_nouns.isdisjoint(statement.topic)
            if (
                announces
                and about_itself
                and not (colon and rest.strip(" *_"))
                and not re.search(r", (?:which|who)\b", text)
            ):
                return LEAD_IN
            label = not framing.states_something(text, self.language) and len(own) <= 3
            if ending in (":", "：") and (
                len(own) <= 1 or label or framing.points_ahead(statement.text, self.language)
            ):
                return LEAD_IN
        if ending in ("?", "？") and framing.addresses_the_reader(text, self.language) and not figures:
            return QUESTION
        return None if _has_content(statement) else NO_CONTENT

    def _is_fact(self, text: str, quantity: Quantity, heading: bool) -> bool:
        """Whether a figure in a heading or lead-in says something, unlike "3 ways" or "Report 2024"."""
        if quantity.loose or quantity.counts in self.list_nouns or quantity.unit is ORDINAL:
            return False
        if not heading and quantity.unit is COUNT and text[quantity.end : quantity.end + 3].strip().istitle():
            return False  # part of a name
        if heading and (quantity.unit is YEAR or quantity.days):
            return False
        return not (
            quantity.unit is COUNT and quantity.values[0] <= LARGEST_TALLY and (heading or quantity.counts is None)
        )


def _has_content(statement: Statement) -> bool:
    return bool(statement.content) or any(not quantity.loose for quantity in statement.quantities)
