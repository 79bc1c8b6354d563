"""All the chunks of one answer, read into passages and indexed."""

from __future__ import annotations

import datetime as dt
import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter, itemgetter

from grounding.reading.claims.inheritance import Piece, inherit
from grounding.reading.evidence import graph
from grounding.reading.evidence.exact import Spellings
from grounding.reading.evidence.index import Index, Scope, Vocabularies
from grounding.reading.evidence.passage import Cell, Passage, Value, read_prose
from grounding.reading.evidence.records import read_label, read_record
from grounding.reading.evidence.tables import read_tables
from grounding.reading.languages.language import Language
from grounding.reading.lazy import lazy
from grounding.reading.quantities.captions import PLAIN, Measure, read_caption
from grounding.reading.quantities.quantity import Quantity
from grounding.reading.quantities.reading import read_quantities
from grounding.reading.text.fields import Field
from grounding.reading.text.html_text import read_html
from grounding.reading.text.json_text import read_json
from grounding.reading.text.sentences import LONGEST_SENTENCE
from grounding.reading.text.words import Word, blank
from grounding.report import Chunk, Evidence

_NUMBERING = re.compile(r"(?i)\s*(?:source|passage|document|chunk) ?\d{1,4} ?:")
_FOOTNOTE = re.compile(r"\[(?<![\w\]]\[)\d{1,3}\](?:\[\d{1,3}\])*")
_CAPTION_AHEAD = 300  # characters at the start of a chunk, or after a table, in which a caption is looked for
_SHORT_CHUNK = 25  # distinct words; a shorter one is no copy for being part of another
_LONGEST_COPY = 3  # times the shorter one
_COPY = 0.8  # chunks that share this much of their vocabulary are one source


def read_passages(chunk: Chunk, number: int, language: Language) -> list[Passage]:
    """The passages of a chunk. Its title is one too, with an empty range since it is not in the text."""
    passages = list(_read_text(chunk.text, chunk.title or "", number, language))
    title = None
    if chunk.title and passages:
        title = Passage(chunk.title[:LONGEST_SENTENCE], language, Evidence(number, 0, 0), ())
        for passage in passages:
            passage.heading = title.keys
    pieces = (Piece(one.place.start, one.place.end, one, one.cell is not None) for one in passages)
    inherit(chunk.text, sorted(pieces, key=itemgetter(0)), title)
    return [*passages, title] if title else passages


def _read_text(text: str, title: str, chunk: int, language: Language) -> Iterator[Passage]:
    if triples := graph.rdf_triples(text):
        yield from graph.read_triples(triples, chunk, language)
        return
    numbering = _NUMBERING.match(text)  # its digit would back a wrong number
    taken = [numbering.span()] if numbering else []
    for start, end, records in read_json(text):
        taken.append((start, end))
        yield from _read_records(records, chunk, language, named_by_first=False)
    text, positions = read_html(blank(text, taken))
    taken, done = [match.span() for match in _FOOTNOTE.finditer(text)], 0
    caption = read_caption(f"{title}\n{text[:_CAPTION_AHEAD]}", language) if title or "\n" in text else PLAIN
    for table in read_tables(text):
        taken.append((table.start, table.end))
        corner = table.records[0][0].name if table.records and table.records[0] else ""
        around = (
            corner,
            text[done : table.start],
            title,
            text[table.end : table.end + _CAPTION_AHEAD].strip().partition("\n")[0],
        )
        own = next((found for part in around if (found := read_caption(part, language)) != PLAIN), PLAIN)
        records = table.records
        if not isinstance(positions, range):
            records = [[field.moved(positions) for field in fields] for fields in records]
        yield from _read_records(records, chunk, language, named_by_first=bool(table.header), caption=own)
        done = table.end
    for passage in read_prose(blank(text, taken), chunk, language, positions):
        passage.caption = caption
        yield passage


def _read_records(
    records: list[list[Field]], chunk: int, language: Language, *, named_by_first: bool, caption: Measure = PLAIN
) -> Iterator[Passage]:
    if triples := graph.table_triples(records):
        yield from graph.read_triples(triples, chunk, language)
    else:
        for fields in records:
            yield from read_record(fields, chunk, language, named_by_first=named_by_first, caption=caption)


class Sources:
    """One answer's chunks as indexed passages. They are sorted by text, so ties never depend on their order."""

    def __init__(
        self,
        chunks: Sequence[Chunk],
        language: Language,
        as_of: dt.date | None = None,
        foreign: Mapping[int, Language] | None = None,
    ) -> None:
        """`foreign` holds the languages of the chunks that are not in the answer's."""
        self.as_of, self.foreign = as_of, foreign or {}
        self.chunks, self.language = chunks, language
        known = [n for n, chunk in enumerate(chunks, 1) if not (as_of and chunk.date and chunk.date > as_of)]
        self.numbers = sorted(known, key=lambda number: (chunks[number - 1].text, chunks[number - 1].title or ""))
        self.by_chunk = {n: read_passages(chunks[n - 1], n, self.foreign.get(n, language)) for n in self.numbers}
        self.index = Index(passage for passages in self.by_chunk.values() for passage in passages)
        self.everything = self.index.everything
        self._copies: dict[tuple[int, int], bool] = {}
        self._scopes: dict[tuple[int, ...], Scope] = {}

    def scope(self, numbers: tuple[int, ...]) -> Scope:
        """The passages of these chunks."""
        if numbers not in self._scopes:
            self._scopes[numbers] = self.index.in_chunks(numbers)
        return self._scopes[numbers]

    def is_foreign(self, numbers: Iterable[int]) -> bool:
        return bool(self.foreign) and all(n in self.foreign for n in numbers if self.by_chunk.get(n))

    @lazy
    def cells(self) -> list[Cell]:
        return [passage.cell for passages in self.by_chunk.values() for passage in passages if passage.cell]

    @lazy
    def field_triggers(self) -> frozenset[str]:
        """The keys by which a claim can speak of a true, false or null field, or of one record among several."""
        names = {cell.record.naming for cell in self.cells if cell.record.naming}
        flags = [cell for cell in self.cells if cell.value is not Value.TEXT]
        groups = (read_label(path, self.language)[1] for path in {cell.path for cell in flags})
        return frozenset().union(*(cell.property_keys for cell in flags), *groups, *(names if len(names) > 1 else ()))

    @lazy
    def label_quantities(self) -> dict[int, list[Quantity]]:
        """By chunk, the figures in the names of fields, such as a column's year."""
        labels = {(p.place.chunk, f"{p.cell.path} {p.label}") for p in self.everything.cells if p.cell}
        found: dict[int, list[Quantity]] = {}
        for chunk, label in sorted(labels):
            found.setdefault(chunk, []).extend(read_quantities(label.replace("_", " "), self.language))
        return found

    @lazy
    def spellings(self) -> Spellings:
        """The identifiers of the chunks, with each one's own address and id."""
        parts = {n: attrgetter("text", "title", "source", "id")(self.chunks[n - 1]) for n in self.numbers}
        return Spellings({n: html.unescape("\n".join(filter(None, texts))) for n, texts in parts.items()})

    @lazy
    def has_graph(self) -> bool:
        return any(cell.subject for cell in self.cells)

    @lazy
    def vocabularies(self) -> dict[int, frozenset[str]]:
        return {n: frozenset().union(*(passage.keys for passage in self.by_chunk[n])) for n in self.numbers}

    @lazy
    def _by_vocabulary(self) -> Vocabularies:
        return Vocabularies(self.vocabularies)

    def closest_chunks(self, words: Sequence[Word], most: int) -> list[int]:
        return self.numbers if len(self.numbers) <= most else self._by_vocabulary.closest(words, most)

    def origins(self, numbers: Sequence[int]) -> dict[int, int]:
        """For each chunk, the lowest number among `numbers` of its copies and the other pages of its file."""
        origin = {number: number for number in numbers}
        for i, first in enumerate(numbers):
            for second in numbers[i + 1 :]:
                if (first, second) not in self._copies:
                    self._copies[first, second] = self._same_origin(first, second)
                if self._copies[first, second]:
                    kept, merged = sorted((origin[first], origin[second]))
                    origin = {number: kept if group == merged else group for number, group in origin.items()}
        return origin

    def _same_origin(self, first: int, second: int) -> bool:
        a, b = self.chunks[first - 1], self.chunks[second - 1]
        if (name := a.source or a.title) and name == (b.source or b.title):
            return True
        small, large = sorted((self.vocabularies[first], self.vocabularies[second]), key=len)
        shared = len(small & large)
        needed = _COPY * len(large if len(small) < _SHORT_CHUNK else small)
        return shared >= needed and len(large) <= _LONGEST_COPY * len(small)

    def text_at(self, place: Evidence) -> str:
        return self.chunks[place.chunk - 1].text[place.start : place.end]
