"""Cutting an answer into claims."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from grounding.reading.claims import exemptions, framing
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.exemptions import Disclaimers, exemption, has_content
from grounding.reading.claims.inheritance import Piece, inherit
from grounding.reading.claims.json_answers import json_values, unescaped
from grounding.reading.claims.markup import fences_around_prose, reasoning_in, without_markup
from grounding.reading.claims.outline import parents
from grounding.reading.claims.statement import Statement
from grounding.reading.claims.talk import Talk, is_surely_fact, kind_of_talk, talk_cuts
from grounding.reading.quantities.captions import read_caption, read_cell
from grounding.reading.quantities.quantity import COUNT
from grounding.reading.text.blocks import Block, Shape, is_bold, read_blocks, read_cells
from grounding.reading.text.cited_ranges import cited_ranges
from grounding.reading.text.fields import Field, in_words
from grounding.reading.text.markers import Marker, read_markers
from grounding.reading.text.sentences import LONGEST_SENTENCE, Range, read_lines, read_sentences, trim
from grounding.reading.text.words import blank
from grounding.report import Chunk

_MARKER_GAP = re.compile(r"[ \t,;]*(?:and )?")
# A citation beside the answer may cover a few words only, so it cuts a sentence only where a clause ends.
_JOINT = re.compile(r"([,;，；]|(?= (?:and|but|while|whereas) ))")
_AFTER_MARKER = re.compile(r"[*_]*[ ]?[.,;:!?。，；！？)\"”]*[*_]*")
_HEADING_MARKS = re.compile(r"(?:#+ +|\*\*(?=\d))(?:\d+[.)] )?")
_BOLD_WORD = re.compile(r"\*\*(?:\d+[.)] )?(?:\w+ )?\w+(?:\.\*\*|\*\*\.)")  # a run-in heading, with any article
_LABEL = re.compile(r"(\*\*|__)[^*_\n]{1,60}?(?::\1|\1 ?[:–—]|\1 -(?= ))")
_LONGEST_LABEL = 5  # words


def read_claims(
    answer: str, chunks: Sequence[Chunk], question: Statement, disclaimers: Iterable[str] = ()
) -> list[ClaimText]:
    """The answer's claims, in order. It is read in the language of `question`, which may be empty."""
    claims = sorted(_Cutter(answer, chunks, question, Disclaimers(disclaimers)).claims(), key=lambda one: one.start)
    inherit(
        answer, (Piece(one.start, one.end, one.statement, "|" in one.text[:1] or bool(one.columns)) for one in claims)
    )
    return claims


class _Cutter:
    def __init__(self, answer: str, chunks: Sequence[Chunk], question: Statement, disclaimers: Disclaimers) -> None:
        self.answer, self.question, self.language, self.disclaimers = answer, question, question.language, disclaimers
        self.reasoning = reasoning_in(answer)
        self.shown = blank(answer, self.reasoning)
        self.shown = blank(self.shown, fences_around_prose(self.shown))
        self.chunk_count = len(chunks)
        self.values = json_values(self.shown)
        self.markers = read_markers(self.shown, chunks)
        self.marker_starts = [marker.start for marker in self.markers]
        marked = {marker[:2] for marker in self.markers}
        self.cited = {span: cites for span, cites in cited_ranges(chunks).items() if span not in marked}
        unmarked = blank(self.shown, (marker[:2] for marker in self.markers))
        self.plain = without_markup(unescaped(unmarked) if self.values else unmarked)
        self.whole = Statement(self.plain, self.language)

    def claims(self) -> Iterator[ClaimText]:
        yield from (self._skipped(*span, exemptions.REASONING) for span in self.reasoning)
        if self.values:
            yield from (claim for value in self.values for claim in self._value_claims(*value))
            return
        in_sources, blocks = False, list(read_blocks(self.shown))
        hung_from = parents(self.shown, blocks)
        introducing = set(hung_from)
        made: list[list[ClaimText]] = []
        last: ClaimText | None = None
        for place, (block, parent) in enumerate(zip(blocks, hung_from, strict=True)):
            line = self.answer[block.start : block.end]
            title_end = framing.sources_title_end(line, self.language)
            if title_end is not None and self._lists_sources(block, title_end):
                in_sources = True
            elif in_sources:
                in_sources = block.shape is Shape.PROSE and self._lists_sources(block)
            lead_in = made[parent][-1] if parent is not None and made[parent] else None
            if in_sources or framing.is_source_entry(line, self.language):
                made.append([self._skipped(block.start, block.end, exemptions.SOURCE_LIST)])
            elif last and last.reason is None and self._only_markers(block):
                last.markers += self._markers_in(block.start, block.end)
                last.end, last.text = block.end, self.answer[last.start : block.end]
                made.append([])
            else:
                made.append(list(self._block_claims(block, lead_in, place in introducing, place == len(blocks) - 1)))
            for before, claim in pairwise(made[-1]):
                claim.previous = before
            if lead_in and made[-1]:
                lead_in.items += 1
                for claim in made[-1]:
                    claim.lead_in = lead_in.statement
            last = made[-1][-1] if made[-1] else last
        yield from (claim for claim_texts in made for claim in claim_texts)

    def _only_markers(self, block: Block) -> bool:
        return not self.plain[block.start : block.end].strip(" .,;") and bool(self._markers_in(block.start, block.end))

    def _value_claims(self, field: Field, subject: str) -> Iterator[ClaimText]:
        """The claims of one value of a JSON answer, with its key and its record's name as their lead-in."""
        start, end = field.positions[0], field.positions[-1]
        key = Statement(f"{subject} {in_words(field.name)}".strip(), self.language)
        if framing.reports_on_the_answer(in_words(f"{field.path} {field.name}"), self.language):
            yield self._skipped(field.start, field.end, exemptions.SELF_REPORT)
        elif field.value != "null":
            for line in read_lines(self.plain, start, end):
                last = end if not self.plain[line[1] : end].strip() else line[1]  # with the markers that follow
                for claim in self._block_claims(Block(Shape.PROSE, line[0], last)):
                    claim.lead_in = key
                    yield claim

    def _lists_sources(self, block: Block, title_end: int = 0) -> bool:
        """Whether a line under "Sources:" is an entry, as anything but a statement or a row of data is."""
        line = self.answer[block.start + title_end : block.end].strip()
        cited_ahead = bool(re.match(r"\[\^?\d|\(\d", line))
        sentence = line.endswith((".", "!", "?")) and not re.search(r"\(\d{4}\)|, \d{4}\.$|\bpp?\. ?\d|https?:", line)
        states = framing.states_something(line, self.language) or (sentence and len(line.split()) > 3)
        return cited_ahead or not (states or self._gives_a_figure(self.plain[block.start : block.end]))

    def _gives_a_figure(self, line: str) -> bool:
        """Whether a line is a label and a figure, as in "Coal: 80%". A date or a chunk's number is none."""
        value = Statement(line.partition(":")[2].strip(" *_"), self.language)
        return any(
            not (one.lead or one.loose or one.is_period or value.text.startswith(("-", "/"), one.end))
            and not (one.unit is COUNT and one.values[0] <= self.chunk_count)
            for one in value.quantities[:1]
        )

    def _skipped(self, start: int, end: int, reason: str) -> ClaimText:
        return ClaimText(start, end, self.answer[start:end], Statement("", self.language), reason=reason)

    def _markers_in(self, start: int, end: int) -> list[Marker]:
        return self.markers[bisect_left(self.marker_starts, start) : bisect_left(self.marker_starts, end)]

    def _cited_in(self, start: int, end: int) -> dict[Range, tuple[int, ...]]:
        return {
            span: cites
            for span, cites in self.cited.items()
            if self.answer[max(start, span[0]) : min(end, span[1])].strip()
        }

    def _block_claims(
        self, block: Block, lead_in: ClaimText | None = None, introduces: bool = False, is_last: bool = False
    ) -> Iterator[ClaimText]:
        if block.shape is Shape.CODE:
            yield self._skipped(block.start, block.end, exemptions.CODE)
        elif block.shape is Shape.TABLE_HEADER:
            yield self._skipped(block.start, block.end, exemptions.TABLE_HEADER)
        elif block.shape is Shape.TABLE_ROW and block.header and block.end - block.start <= LONGEST_SENTENCE:
            yield self._row(block, block.header, lead_in)
        elif (text := self.plain[block.start : block.end].strip()) or self._only_markers(block):
            heading = block.shape is Shape.HEADING or is_bold(text) or (introduces and _is_label(text))
            heading = heading and not (is_last and self._is_bold_answer(text))
            for start, end in self._sentences(block):
                if self.plain[start:end] in self.disclaimers:
                    yield self._skipped(start, end, exemptions.DISCLAIMER)
                    continue
                runs_in = start == block.start and end < block.end and _BOLD_WORD.fullmatch(self.plain, start, end)
                for claim in (pieces := list(self._cut(start, end))):
                    said, statement = self.plain[claim.start : claim.end], claim.statement
                    heads = heading or bool(runs_in and len(statement.content) == 1 and not statement.may_negate)
                    wary = bool(lead_in or claim.markers or claim.cited or claim.identifiers) or len(pieces) > 1
                    claim.reason = exemption(said, statement, self.question, heading=heads, wary=wary)
                    claim.label_end = label.end() if (label := _LABEL.match(said)) else 0
                    yield claim

    def _is_bold_answer(self, last_line: str) -> bool:
        """Whether a line that heads nothing is bold for emphasis: it follows a question, counts or states something."""
        if not is_bold(last_line) or last_line.rstrip("*_").endswith(":"):
            return False
        return bool(self.question.text) or any(map(str.isdigit, last_line)) or is_surely_fact(last_line, self.language)

    def _row(self, block: Block, header: Range, lead_in: ClaimText | None) -> ClaimText:
        claim = self._claim(block.start, block.end)
        statement = claim.statement
        headers = [self.plain[start:end] for start, end in read_cells(self.plain, *header)]
        cells = read_cells(claim.text, 0, len(claim.text))
        claim.columns = list(zip(cells, headers, strict=False))
        claim.reason = None if has_content(statement) else exemptions.NO_CONTENT
        caption = read_caption(f"{lead_in.text if lead_in else ''}\n({headers[0]}", self.language)
        for (start, end), name in claim.columns[1:]:
            if len(inside := [q for q in statement.quantities if start <= q.start < end]) == 1:
                labels = (name, statement.text[slice(*cells[0])])
                read_cell(statement.text[start:end], inside[0], labels, caption, self.language)
        return claim

    def _sentences(self, block: Block) -> Iterator[Range]:
        """Sentences, each with the markers that follow its full stop."""
        heading = _HEADING_MARKS.match(self.answer, block.start, block.end)
        sentences = list(
            read_sentences(self.plain, heading.end() if heading else block.start, block.end, self.language)
        )
        starts = [block.start, *(start for start, _ in sentences[1:]), block.end]
        return (trim(self.answer, start, end) for start, end in pairwise(starts))

    def _cut(self, start: int, end: int) -> Iterator[ClaimText]:
        """Cut a sentence after each group of markers, unless that leaves a piece with nothing to check."""
        cuts = {start + cut for cut in talk_cuts(self.plain[start:end][: 2 * LONGEST_SENTENCE], self.question)}
        markers = self._markers_in(start, end)
        for marker, following in zip(markers, [*markers[1:], None], strict=False):
            if following is None or not _MARKER_GAP.fullmatch(self.answer, marker.end, following.start):
                tail = _AFTER_MARKER.match(self.answer, marker.end, end)
                cuts.add(tail.end() if tail else marker.end)
        for ((_, last), cites), ((first, _), others) in pairwise(self._cited_in(start, end).items()):
            if cites != others and (joint := _JOINT.match(self.answer, last, max(last, first))):
                cuts.add(last + len(joint[1]))
        edges = [start]
        bounds = [start, *sorted(cut for cut in cuts if start < cut < end), end]
        if len(bounds) > 2:
            full = [self._stands_alone(first, last) for first, last in pairwise(bounds)]
            last_full = max((i for i, stands in enumerate(full) if stands), default=0)
            edges += [bounds[i + 1] for i in range(last_full) if full[i]]
        for first, last in pairwise([*edges, end]):
            yield self._claim(*trim(self.answer, first, last))

    def _stands_alone(self, start: int, end: int) -> bool:
        text = self.plain[start:end]
        if framing.only_points_at_a_marker(text, self.language):
            return False
        return has_content(self._claim(start, end).statement) or kind_of_talk(text, self.language) is Talk.REFUSAL

    def _claim(self, start: int, end: int) -> ClaimText:
        text = self.plain[start:end]
        statement = Statement(blank(text, framing.attributions(text, self.language)), self.language)
        cited = tuple(dict.fromkeys(number for cites in self._cited_in(start, end).values() for number in cites))
        markers = self._markers_in(start, end)
        return ClaimText(
            start, end, self.answer[start:end], statement, markers, answer=self.whole, plain=text, cited=cited
        )


def _is_label(line: str) -> bool:
    """Whether a line is a few words without a full stop, as above a list."""
    return line.count(" ") < _LONGEST_LABEL and line.rstrip("*_")[-1:].isalpha() and ":" not in line
