"""The unit of evidence: one sentence of prose, or one fact of a record, table or graph."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from grounding.reading.claims.statement import Statement
from grounding.reading.languages import ENGLISH
from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.lazy import lazy
from grounding.reading.quantities.captions import PLAIN, read_cell, read_under_caption
from grounding.reading.quantities.quantity import Quantity
from grounding.reading.quantities.rates import rates_in
from grounding.reading.quantities.reading import read_quantities
from grounding.reading.quantities.units import Unit
from grounding.reading.text.sentences import read_lines, read_sentences
from grounding.reading.text.words import content_keys, read_keys, read_words, split_words
from grounding.report import Evidence

_PRONOUN = Phrasing(r"\W*(?:\w+, )?«syntax.pronouns»\b", re.IGNORECASE)
_ROW = 12  # fields


class Value(Enum):
    TEXT = auto()
    TRUE = auto()
    FALSE = auto()
    NULL = auto()


@dataclass(eq=False)
class Record:
    """What facts are about. `naming` has the keys of its name, and `traits` those of its other short values too."""

    name: str = ""
    naming: frozenset[str] = frozenset()
    traits: frozenset[str] = frozenset()
    language: Language = ENGLISH
    fields: list[Passage] = field(default_factory=list)

    @lazy
    def name_words(self) -> frozenset[str]:
        return content_keys(read_words(self.name, self.language)) or self.naming


@dataclass(frozen=True, slots=True)
class Entity:
    """A node of a knowledge graph, by its label and aliases."""

    identity: str
    names: tuple[str, ...]


class Cell(NamedTuple):
    """A field, cell or triple. `property` is its name in words, and `path` the names of the fields around it."""

    record: Record
    property: str
    path: str = ""
    value: Value = Value.TEXT
    property_keys: frozenset[str] = frozenset()
    subject: Entity | None = None
    object: Entity | None = None


class Passage(Statement):
    """A sentence or fact of a chunk. `positions` place its characters and its end there, if it is written there."""

    caption = PLAIN  # the measure that its chunk or table announces
    heading: frozenset[str] = frozenset()  # the keys of its chunk's title

    def __init__(
        self,
        text: str,
        language: Language,
        place: Evidence,
        positions: Sequence[int],
        cell: Cell | None = None,
        label: str = "",
    ) -> None:
        super().__init__(text, language)
        self.place, self.positions, self.cell, self.label = place, positions, cell, label
        worded = cell is None or cell.value is Value.TEXT  # "true" and "null" are not words that back anything
        self._split = split_words(text) if worded else []
        self.sequence = read_keys(text, language, self._split) if worded else []
        self.keys = frozenset(self.sequence)
        self.previous: Passage | None = None

    @lazy
    def spelled(self) -> frozenset[str]:
        return frozenset(self._split)

    @lazy
    def quantities(self) -> list[Quantity]:
        found = read_quantities(self.text, self.language, self.spelled)
        if self.cell and (len(found) == 1 or (len(found) == 2 and found[0].side)):
            first = self.cell.record.fields[:1]  # its header is the table's corner, and its text the row's name
            labels = (self.label, *(cell.text for cell in first if cell is not self))
            for quantity in found:
                read_cell(self.text, quantity, labels, self.caption, self.language)
        elif not self.cell and self.caption.scale != 1:
            for quantity in found:
                read_under_caption(quantity, self.caption)
        return found

    @lazy
    def is_outflow(self) -> bool:
        """Whether all the figures of its row are negative, as a table shows what is paid out."""
        row = (
            [q.values[0] for field in self.cell.record.fields[:_ROW] for q in field.quantities if q.values]
            if self.cell
            else []
        )
        return len(row) > 1 and max(row) < 0

    @lazy
    def leans_on_previous(self) -> bool:
        """Whether it begins with a pronoun, whose meaning lies in the sentence before."""
        return self.previous is not None and self.cell is None and bool(_PRONOUN[self.language].match(self.text))

    @lazy
    def context(self) -> frozenset[str]:
        """The keys of everything that the passage is about."""
        if self.cell:
            return self.keys | self.cell.record.traits
        return self.keys | self.previous.keys if self.previous and self.leans_on_previous else self.keys

    def rates(self, quantity: Quantity) -> frozenset[Unit]:
        """The units that a quantity is given per, which for a cell may be in its header."""
        own = super().rates(quantity)
        return own or rates_in(self.cell.property, self.language, adverbs=False) if self.cell else own

    def wording_of(self, quantity: Quantity) -> str:
        clause = super().wording_of(quantity)
        return f"{self.cell.record.name}, {self.cell.property}, {clause}" if self.cell else clause

    def locate(self, start: int, end: int) -> Evidence:
        if not self.positions:
            return self.place
        return Evidence(self.place.chunk, self.positions[start], self.positions[end])

    @lazy
    def prose(self) -> str:
        """The passage as a model should read it."""
        if self.cell is None:
            return " ".join(self.text.split())
        cell = self.cell
        subject, field = cell.record.name or "It", " ".join([*cell.path.split()[-1:], cell.property]).lower()
        if cell.subject:
            sentence = f"{subject} {cell.property} {self.text}"
        elif cell.value is Value.TEXT:
            owner = f" of {subject}" if cell.record.name and self.text not in subject else ""
            sentence = f"The {field}{owner} is {self.text}"
        elif cell.value is Value.NULL:
            sentence = f"Nothing is known of {field}"
        else:
            sentence = f"{subject} {'has' if cell.value is Value.TRUE else 'does not have'} {field}"
        return " ".join(sentence.split()) + "."


def read_prose(text: str, chunk: int, language: Language, positions: Sequence[int] = ()) -> Iterator[Passage]:
    """The sentences of `text`, which is a whole chunk unless it has `positions` in one."""
    previous, positions = None, positions or range(len(text) + 1)
    for line in read_lines(text):
        for start, end in read_sentences(text, *line, language):
            place = Evidence(chunk, positions[start], positions[end])
            passage = Passage(text[start:end], language, place, positions[start : end + 1])
            if passage.keys:
                passage.previous, previous = previous, passage
                yield passage
