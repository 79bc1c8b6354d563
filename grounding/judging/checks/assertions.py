"""What a claim or a passage asserts, once it is read with its lead-in, its question or the name of its field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grounding.judging.checks.check import Check
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.exemptions import YES_OR_NO
from grounding.reading.claims.framing import asks_yes_or_no, is_yes, states_something
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.facts import Fact, claim_fact, source_fact
from grounding.reading.evidence.passage import Cell, Passage, Value
from grounding.reading.languages import ENGLISH
from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.lazy import lazy
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import Word, content_keys, stems

# Words of a field's name that a sentence need not repeat: "takes_reservations" is about reservations.
_LIGHT = frozenset(stems("take accept allow available enabled good support flag status need".split(), ENGLISH))
_REPLY = Phrasing(r"\W*(?:\w+:\W*)?(?:(«syntax.yes»)|«syntax.no»)[*_]*(?:[,.!;:]| ?[–—]| - |$)", re.IGNORECASE)
_LAST_QUESTION = re.compile(r"(?:[^.!?。]|\.(?=\S))*+[?？]\s*$")
_LONGEST_QUESTION = 300  # characters
_LONGEST_PHRASE = 6  # content words
_FIELDS_READ = 60  # of a record


@dataclass(eq=False)
class Assertion:
    """A sentence, or with an `answer` the question or field name that is answered by a yes, a no or a null."""

    statement: Statement
    origin: ClaimText | Passage  # what it is read from
    answer: Value | None = None
    marked: Range | None = None  # the range of its origin to show, where that has other words than `statement`
    unless: frozenset[str] = frozenset()  # the keys of a claim that it says nothing about

    @property
    def passage(self) -> Passage:
        """Its origin, where that is known to be a source's."""
        assert isinstance(self.origin, Passage)
        return self.origin

    @lazy
    def cell(self) -> Cell | None:
        return self.origin.cell if isinstance(self.origin, Passage) else None

    @lazy
    def asked(self) -> list[Word]:
        """The words that a text must have to speak of the same question or field."""
        words = self.statement.words
        if not (cell := self.cell):
            return [word for word in self.statement.content if len(word.folded) > 1 or not word.folded.isascii()]
        # A first word may only group fields, as "user" does in user_active and user_verified.
        names = {other.cell.property for other in cell.record.fields[:_FIELDS_READ] if other.cell} - {cell.property}
        groups = {name.lower().partition(" ")[0] for name in names if " " in name} | {*cell.path.lower().split()}
        words = words[len(words) > 1 and words[0].folded in groups :]
        is_phrasal = words and not words[-1].content  # "take out"
        return words if is_phrasal else [w for w in words if w.content and w.keys[0] not in _LIGHT] or words

    def fact(self, span: Range) -> Fact:
        """The fact of a range without its negations. A later clause does not say what it is of."""
        statement, origin = self.statement, self.origin
        if isinstance(statement, Passage):
            fact = source_fact(statement, span)
        elif isinstance(origin, Passage):
            return source_fact(origin, (0, len(origin.text)))
        else:
            fact = claim_fact(origin if statement is origin.statement else ClaimText(0, 0, "", statement), span)
        negations = {word.keys[0] for word in statement.words if word.negates}
        fact.attribute = {key: near for key, near in fact.attribute.items() if key not in negations}
        if not fact.is_cell:
            fact.thing &= content_keys(word for word in statement.words if word.start < span[0])
        return fact


def source_assertions(passage: Passage) -> list[Assertion]:
    """Ask through `passage.remembered`. A lead-in asserts nothing alone, but with each of its items."""
    text, language, cell = passage.text, passage.language, passage.cell
    if cell and cell.value is not Value.TEXT:
        own = Assertion(Statement(cell.property, language), passage, cell.value, (0, len(text)))
        if not (cell.path and cell.value is Value.TRUE):
            return [own]
        # A true field makes its group true, as "street" does "parking", unless the claim is about one of its fields.
        group = (one.cell for one in cell.record.fields[:_FIELDS_READ] if one.cell and one.cell.path == cell.path)
        fields = frozenset().union(*(one.property_keys for one in group))
        return [own, replace(own, statement=Statement(cell.path.rpartition(" ")[2], language), unless=fields)]
    if cell:
        return [] if cell.subject else [Assertion(passage, passage)]
    below = [one for one in passage.below if isinstance(one, Passage) and not one.cell]
    if text.rstrip("*_ ").endswith(("?", "？")):
        answer = _reply(below[0].text, language) if below and asks_yes_or_no(text, language) else None
        return [Assertion(passage, below[0], answer, (0, len(below[0].text)))] if answer else []
    if items := [item for item in below if _completed(item.above[-1], item)]:
        return [one for item in items for one in item.remembered(source_assertions)]
    if passage.above and (whole := _completed(passage.above[-1], passage)):
        sentence = Passage(whole, language, passage.place, ())
        sentence.above = passage.above[:-1]
        return [Assertion(sentence, passage, marked=(0, len(text)))]
    return [] if text.rstrip("*_ ").endswith(":") else [Assertion(passage, passage)]


def claim_assertions(check: Check) -> Iterator[Assertion]:
    claim, statement = check.claim, check.claim.statement
    text, language = statement.text, statement.language
    if claim.reason == YES_OR_NO:
        if (asked := claim.lead_in or _yes_or_no_question(check.question)) and not asked.quantities:
            yield Assertion(asked, claim, Value.TRUE if is_yes(text, language) else Value.FALSE, statement.words[0][:2])
        return
    for (start, end), header in claim.columns[1:]:
        if answer := _reply(text[start:end], language):
            asked = Statement(f"{text[slice(*claim.columns[0][0])]} {header}", language)
            yield Assertion(asked, claim, answer, (start, end))
    if claim.lead_in and not (claim.columns or claim.label_end) and (whole := _completed(claim.lead_in, statement)):
        yield Assertion(Statement(whole, language), claim, marked=(0, len(text)))
    else:
        yield Assertion(statement, claim)


def _reply(text: str, language: Language) -> Value | None:
    """The yes or no that a text begins with."""
    match = _REPLY[language].match(text)
    return (Value.TRUE if match[1] else Value.FALSE) if match else None


def _completed(lead_in: Statement, item: Statement) -> str | None:
    """The sentence that an item makes with its lead-in, or with a heading such as "Not covered"."""
    opening = lead_in.text.strip(" *_#")
    leads = opening.endswith((":", "：")) or (lead_in.may_negate and opening[-1:].isalpha())
    is_phrase = leads and len(item.content) <= _LONGEST_PHRASE and not states_something(item.text, item.language)
    return f"{opening.rstrip(':：*_')} {item.text}" if is_phrase and len(lead_in.content) <= _LONGEST_PHRASE else None


def _yes_or_no_question(question: Statement) -> Statement | None:
    last = _LAST_QUESTION.search(question.text[-_LONGEST_QUESTION:])
    if last and question.text.count("?") <= 1 and asks_yes_or_no(last[0], question.language):
        return Statement(last[0], question.language)
    return None
