"""All the chunks of one answer, read into passages and indexed."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from operator import add

from grounding.report import Chunk, Evidence
from grounding.sources import graph
from grounding.sources.index import Index, as_set, leaders, members, ranked
from grounding.sources.json_records import read_json
from grounding.sources.passage import Passage, Value, read_prose
from grounding.sources.records import Field, read_label, read_record
from grounding.sources.tables import read_tables
from grounding.text.lazy import lazy
from grounding.text.quantities import may_have_quantities
from grounding.text.words import Word, blank, split_words

_NUMBERING = re.compile(r"(?i)\s*(?:source|passage|document|chunk) ?\d{1,4} ?:")
_FOOTNOTE = re.compile(r"\[(?<![\w\]]\[)\d{1,3}\](?:\[\d{1,3}\])*")
_MOST_EVIDENCE = 8
_COPY = 0.8  # chunks that share this much of their vocabulary are one source


def read_passages(text: str, chunk: int, language: str) -> Iterator[Passage]:
    if triples := graph.rdf_triples(text):
        yield from graph.read_triples(triples, chunk, language)
        return
    numbering = _NUMBERING.match(text)  # its digit would back a wrong number
    taken = [numbering.span()] if numbering else []
    for start, end, records in read_json(text):
        taken.append((start, end))
        yield from _read_records(records, chunk, language, named_by_first=False)
    text = blank(text, taken)
    taken = [match.span() for match in _FOOTNOTE.finditer(text)]
    for table in read_tables(text):
        taken.append((table.start, table.end))
        yield from _read_records(table.records, chunk, language, named_by_first=table.has_header)
    yield from read_prose(blank(text, taken), chunk, language)


def _read_records(records: list[list[Field]], chunk: int, language: str, *, named_by_first: bool) -> Iterator[Passage]:
    if triples := graph.table_triples(records):
        yield from graph.read_triples(triples, chunk, language)
    else:
        for fields in records:
            yield from read_record(fields, chunk, language, named_by_first=named_by_first)


class Library:
    """Passages are kept shortest first, then by text, so that ties never depend on the order of the chunks."""

    def __init__(self, chunks: Sequence[Chunk], language: str, as_of: dt.date | None = None) -> None:
        self.chunks, self.language = chunks, language
        known = [n for n, chunk in enumerate(chunks, 1) if not (as_of and chunk.date and chunk.date > as_of)]
        self.numbers = sorted(known, key=lambda number: chunks[number - 1].text)
        self.by_chunk = {n: list(read_passages(chunks[n - 1].text, n, language)) for n in self.numbers}
        self.passages = sorted((p for n in self.numbers for p in self.by_chunk[n]), key=lambda p: len(p.keys))
        self.index = Index([passage.keys for passage in self.passages])
        self._places: dict[int, list[int]] = {number: [] for number in self.numbers}
        for place, passage in enumerate(self.passages):
            self._places[passage.place.chunk].append(place)
        self._having: dict[tuple[str, ...], int] = {}
        self._copies: dict[tuple[int, int], bool] = {}
        self._scopes: dict[tuple[int, ...], Scope] = {}
        self.everything = Scope(self, (1 << len(self.passages)) - 1)

    def scope(self, numbers: Iterable[int]) -> Scope:
        """The part of the library in these chunks."""
        known = tuple(number for number in numbers if number in self._places)
        if known not in self._scopes:
            self._scopes[known] = Scope(
                self, as_set(sorted(p for number in known for p in self._places[number])), known
            )
        return self._scopes[known]

    @lazy
    def figures(self) -> Index:
        """Passages by the values that they state. This reads every quantity, so it is a last resort."""
        return Index([{key for q in passage.quantities for key in q.keys} for passage in self.passages])

    @lazy
    def with_figures(self) -> int:
        """The passages that may state a quantity."""
        return as_set([i for i, p in enumerate(self.passages) if may_have_quantities(p.text, self.language, p.spelled)])

    @lazy
    def negating(self) -> int:
        return as_set([place for place, passage in enumerate(self.passages) if not passage.fact and passage.may_negate])

    @lazy
    def facts(self) -> int:
        return as_set([place for place, passage in enumerate(self.passages) if passage.fact])

    @lazy
    def field_triggers(self) -> frozenset[str]:
        """The keys by which a claim can speak of a true, false or null field, or of one record among several."""
        facts = [passage.fact for passage in self.passages if passage.fact]
        names = {fact.record.naming for fact in facts if fact.record.naming}
        flags = [fact for fact in facts if fact.value is not Value.TEXT]
        groups = (read_label(path, self.language)[1] for path in {fact.path for fact in flags})
        return frozenset().union(*(fact.property_keys for fact in flags), *groups, *(names if len(names) > 1 else ()))

    @lazy
    def label_words(self) -> frozenset[str]:
        """The words of every field's name."""
        labels = {(passage.fact.path, passage.fact.property) for passage in self.passages if passage.fact}
        return frozenset(word for label in labels for word in split_words(" ".join(label)))

    @lazy
    def has_graph(self) -> bool:
        return any(passage.fact and passage.fact.subject for passage in self.passages)

    @lazy
    def vocabularies(self) -> dict[int, frozenset[str]]:
        return {n: frozenset().union(*(passage.keys for passage in self.by_chunk[n])) for n in self.numbers}

    @lazy
    def _chunk_index(self) -> Index:
        return Index(list(self.vocabularies.values()))

    @lazy
    def _compounds(self) -> Index:
        return Index([set(map("".join, pairwise(passage.sequence))) for passage in self.passages])

    def having(self, word: Word) -> int:
        """The passages that have the word, also written apart: "take out" has "takeout"."""
        found = self._having.get(word.keys)
        if found is None:
            found = self.index.having(word.keys)
            if not found and word.keys[0] in self.pairs and len(word.keys[0]) > 3:
                found = self._compounds.having(word.keys[:1])
            self._having[word.keys] = found
        return found

    @lazy
    def beginnings(self) -> frozenset[str]:
        """The first five letters of every key."""
        return frozenset(key[:5] for key in self.index.keys())  # noqa: SIM118

    @lazy
    def pairs(self) -> frozenset[str]:
        """Every two neighbouring keys, run together."""
        keys = list(chain.from_iterable(passage.sequence for passage in self.passages))
        return frozenset(map(add, keys, keys[1:]))

    def closest_chunks(self, words: Sequence[Word], most: int) -> list[int]:
        if len(self.numbers) <= most:
            return self.numbers
        sets = [self._chunk_index.having(word.keys) for word in words]
        return [self.numbers[place] for place, _ in islice(ranked(sets, (1 << len(self.numbers)) - 1), most)]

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
        return shared >= _COPY * (len(large) if len(small) < 25 else len(small)) and len(large) <= 3 * len(small)

    def text_at(self, place: Evidence) -> str:
        return self.chunks[place.chunk - 1].text[place.start : place.end]


@dataclass(frozen=True, slots=True)
class Scope:
    """The passages that a claim is judged against."""

    library: Library
    passages: int
    chunks: tuple[int, ...] = ()  # empty for the whole library

    def __iter__(self) -> Iterator[Passage]:
        return (self.library.passages[place] for place in members(self.passages))

    def only(self, passages: int) -> Scope:
        return Scope(self.library, self.passages & passages, self.chunks)

    def has(self, word: Word) -> bool:
        return bool(self.library.having(word) & self.passages)

    def has_key(self, key: str) -> bool:
        return bool(self.library.index.having((key,)) & self.passages)

    def closest(
        self, words: Iterable[Word], most: int, keys: Iterable[str] = (), at_least: int = 1
    ) -> list[tuple[Passage, int]]:
        """The passages with most of the words and keys, each with how many it has."""
        library = self.library
        sets = [
            *{word.keys[0]: library.having(word) for word in words}.values(),
            *(library.index.having((key,)) for key in keys),
        ]
        found = islice(ranked(sets, self.passages), most) if self.passages else ()
        return [(library.passages[place], count) for place, count in found if count >= at_least]

    def cover(self, words: Sequence[Word], needed: Sequence[Passage] = ()) -> list[Passage]:
        """Few passages that between them have every word that the scope has, starting from `needed`."""
        library, chosen = self.library, list(dict.fromkeys(needed))
        sets = {word.keys[0]: library.having(word) & self.passages for word in words}
        covered = {word.keys[0] for word in words for passage in chosen if not passage.keys.isdisjoint(word.keys)}
        left = [passages for key, passages in sets.items() if passages and key not in covered]
        while left and len(chosen) < _MOST_EVIDENCE:
            # Among passages that add as much, the one closest to the whole claim is the better evidence.
            place = next(members(leaders(sets.values(), leaders(left, self.passages))))
            if library.passages[place] not in chosen:
                chosen.append(library.passages[place])
            left = [passages for passages in left if not passages >> place & 1]
        return chosen
