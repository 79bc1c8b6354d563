"""A fact: a value with what it is said of. Claims and sources, prose and tables, are all read into these."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from operator import attrgetter

from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.parallel_lists import Pairing, pairings
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing, listed
from grounding.reading.lazy import Memo, lazy
from grounding.reading.quantities.quantity import Quantity
from grounding.reading.quantities.rates import rates_in
from grounding.reading.quantities.reading import allow_rates
from grounding.reading.quantities.units import Unit
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import everyday, stems

Condition = tuple[str, str]  # a figure's family, and its value
_DERIVED = Phrasing(r"\b(?:«measures.compares»|«measures.adjusts»|«measures.totals»|«measures.remainders»)\b|=", re.I)
_NEXT_WORD = re.compile(r"[ *]*([^\W\d]+)")
_LONGEST_WORD, _ROOT = 24, 4  # letters
_REACH = 14  # words on each side
_MOST_FIGURES = 6  # on each side; in a longer run no word tells one from another


@dataclass(eq=False)
class Fact:
    """What a range of a statement says. Words are held as their keys."""

    statement: Statement
    start: int
    end: int
    value: Quantity | None  # None where the range is words, such as "free" or a cell's "yes"
    attribute: Mapping[str, float]  # its column, or the words of its clause, each with how near it is
    thing: frozenset[str]  # its row, or the words of its sentence that are not another like figure's
    conditions: frozenset[Condition]  # the figures that say when or for which it holds: 2024, "up to 2 kg"
    around: frozenset[str]  # the rest of its sentence or record
    context: frozenset[str]  # what it inherits: a title, headings, a lead-in, a question, a pronoun's sentence
    is_cell: bool = False
    label: frozenset[str] = frozenset()  # the names of its row and column, or those in its own words
    wording: str = ""  # its clause, with the names of a cell's row and column
    is_paired: bool = False  # its place in a list says which thing it is of

    @property
    def figure(self) -> Quantity:
        """Its value, where it is known to have one."""
        assert self.value is not None
        return self.value

    @property
    def passage(self) -> Passage:
        """Its statement, where that is known to be a source's."""
        assert isinstance(self.statement, Passage)
        return self.statement

    @property
    def text(self) -> str:
        return self.statement.text[self.start : self.end]

    @lazy
    def neighbours(self) -> set[tuple[int, str]]:
        """The words just before and after it, of any kind, since "from" and "to" tell two figures apart."""
        text = self.statement.text
        before, after = text[max(0, self.start - _LONGEST_WORD) : self.start], text[self.end : self.end + _LONGEST_WORD]
        words = _NEXT_WORD.match(before[::-1]), _NEXT_WORD.match(after)
        return {(side, word[1].lower()) for side, word in enumerate(words) if word}

    @lazy
    def about(self) -> frozenset[str]:
        return self.own | self.context

    @lazy
    def whole(self) -> frozenset[str]:
        return self.said | self.context

    @lazy
    def telling(self) -> frozenset[str]:
        """What tells it from the figures beside it: its clause or its row and column, its headings and its dates."""
        dates = (key for family, key in self.conditions if family == "date")
        return self.label.union(self.attribute, dates, *map(keys_of, self.statement.above))

    @lazy
    def names(self) -> frozenset[str]:
        return self.statement.remembered(_names)

    @lazy
    def root_of(self) -> dict[str, str]:
        """Each of its own words as it is shared by other forms and by synonyms."""
        return {key: _roots(self.statement.language).get(key, key)[:_ROOT] for key in self.own}

    @lazy
    def roots(self) -> frozenset[str]:
        return frozenset(_roots(self.statement.language).get(key, key)[:_ROOT] for key in self.about)

    @lazy
    def value_keys(self) -> tuple[str, ...]:
        return tuple(self.figure.keys)

    @lazy
    def other_values(self) -> set[tuple[str, ...]]:
        """Those of the other figures of its sentence or row."""
        cell = self.statement.cell if isinstance(self.statement, Passage) else None
        row: Sequence[Statement] = cell.record.fields[:_REACH] if cell else [self.statement]
        return {keys for one in row for q, keys in one.remembered(_first_values) if q is not self.value}

    @lazy
    def nearby_rates(self) -> frozenset[Unit]:
        return rates_in(self.wording, self.statement.language)

    @lazy
    def own(self) -> frozenset[str]:
        """The words of its attribute and its thing."""
        return self.thing.union(self.attribute)

    @lazy
    def said(self) -> frozenset[str]:
        return self.own | self.around

    @lazy
    def noun(self) -> str | None:
        """What its figure counts."""
        return self.value.counts if self.value else None

    @lazy
    def rates(self) -> frozenset[Unit]:
        """What its figure is given per."""
        return self.statement.rates(self.value) if self.value else frozenset()

    @property
    def is_derived(self) -> bool:
        """Whether its clause has a word such as "total" or "more", which tells of a sum."""
        return bool(self.value and _DERIVED[self.statement.language].search(self.wording))


def source_facts(passage: Passage) -> Mapping[int, Fact]:
    """The fact of each figure of a passage, by its place. Ask through `passage.remembered`, so that it is read once."""
    for line in passage.above:
        allow_rates(passage.quantities, line.text, passage.language)
    figures = passage.quantities
    return Memo(lambda at: source_fact(passage, (figures[at].lead, figures[at].end), figures[at]), len(figures))


def source_fact(passage: Passage, span: Range, value: Quantity | None = None) -> Fact:
    above = [*passage.above, *([passage.previous] if passage.previous and passage.leans_on_previous else [])]
    if not (cell := passage.cell):
        return _in_sentence(passage, span, value, above)
    row = "" if passage.text == cell.record.name else cell.record.name
    fact = _in_cell(passage, span, value, row, cell.property, [*above, _label(cell.path, passage.language)])
    kinds = (one.cell.property for one in cell.record.fields[:1] if one.cell and one.text == cell.record.name)
    fact.around = fact.around.union(cell.record.traits, *(keys_of(_label(kind, passage.language)) for kind in kinds))
    fact.conditions |= {("date", key) for key in cell.record.traits if key.startswith("#")} - _conditions(
        passage.quantities
    )
    return fact


def claim_fact(claim: ClaimText, span: Range, value: Quantity | None = None) -> Fact:
    statement = claim.statement
    above = [*statement.above, *filter(None, [claim.lead_in])]
    for (start, end), header in claim.columns:
        if start <= span[0] < end:
            row = statement.text[slice(*claim.columns[0][0])] if start > claim.columns[0][0][0] else ""
            return _in_cell(statement, span, value, row, header, above)
    return _in_sentence(statement, span, value, above)


def _in_sentence(statement: Statement, span: Range, value: Quantity | None, above: Sequence[Statement]) -> Fact:
    for pairing in statement.remembered(pairings) if value else ():
        for place, figure in enumerate(pairing.figures):
            if figure is value:
                return _paired(statement, pairing, place, above)
    return _in_prose(statement, span, value, above)


def _paired(statement: Statement, pairing: Pairing, place: int, above: Sequence[Statement]) -> Fact:
    """What is said of a whole list, as said of one figure and of the thing at its place in the other list."""
    first, value = pairing.figures[0], pairing.figures[place]
    whole = _in_prose(statement, (first.lead, pairing.figures[-1].end), first, above)
    things = [_label(text, statement.language) for text in pairing.things]
    own, every = keys_of(things[place]), frozenset().union(*map(keys_of, things))
    listed = _conditions([*pairing.figures, *(figure for thing in things for figure in thing.quantities)])
    return replace(
        whole,
        start=value.lead,
        end=value.end,
        value=value,
        attribute={key: near for key, near in whole.attribute.items() if key not in every} | dict.fromkeys(own, 1.0),
        thing=whole.thing - every,
        conditions=whole.conditions - listed | _conditions(things[place].quantities),
        around=whole.around - every,
        context=whole.context - every,
        label=whole.label - every | own,
        is_paired=True,
    )


def _in_cell(
    statement: Statement, span: Range, value: Quantity | None, row: str, column: str, above: Sequence[Statement]
) -> Fact:
    names = _label(row, statement.language), _label(column, statement.language)
    fact = _in_prose(statement, span, value, above)
    fact.label = keys_of(names[0]) | keys_of(names[1])
    fact.is_cell, fact.wording = True, f"{row}, {column}, {fact.wording}"
    fact.thing, fact.attribute = keys_of(names[0]), {**fact.attribute, **dict.fromkeys(keys_of(names[1]), 1.0)}
    own = (q for q in statement.quantities if statement.clause(q.start) == statement.clause(span[0]))
    fact.conditions = (fact.conditions & _conditions(own)) | _conditions(q for name in names for q in name.quantities)
    fact.conditions |= _inherited(above, fact.conditions)
    return fact


def _in_prose(statement: Statement, span: Range, value: Quantity | None, above: Sequence[Statement]) -> Fact:
    (start, end), words = span, statement.remembered(_words)
    clause, figures = statement.clause(start), _figures_around(statement, span, value)
    taken = {statement.clause(q.start) for q in figures if value and _is_rival(q, value, statement)} - {clause}
    attribute: dict[str, float] = {}
    before, after = [one for one in words if one[0] < start][::-1], [one for one in words if one[0] >= end]
    for side in (before, after):
        for rank, (_, key, own) in enumerate(side[:_REACH], 1):
            if own == clause:
                attribute[key] = max(attribute.get(key, 0), 2 / (1 + rank))
    thing = frozenset(key for _, key, own in (*before, *after) if own != clause and own not in taken)
    beside = _own_period(statement, end, figures) or [q for q in figures if statement.clause(q.start) not in taken]
    conditions = _conditions(beside)
    context = frozenset().union(*map(keys_of, above))
    conditions |= _inherited(above, conditions)
    label = statement.remembered(_names) & thing.union(attribute)
    wording = Statement.wording_of(statement, value) if value else ""
    around = keys_of(statement) if value else frozenset(key for _, key, _ in (*before, *after))
    return Fact(statement, start, end, value, attribute, thing, conditions, around, context, False, label, wording)


def _figures_around(statement: Statement, span: Range, value: Quantity | None) -> list[Quantity]:
    figures, other_end = statement.quantities, value and statement.other_end(value)
    place = bisect_left(figures, span[0], key=attrgetter("start"))
    near = figures[max(0, place - _MOST_FIGURES) : place + _MOST_FIGURES + 1]
    return [q for q in near if (q.days or not q.loose) and q is not value and q is not other_end]


def _own_period(statement: Statement, end: int, figures: list[Quantity]) -> list[Quantity]:
    """Of several periods in a clause, the one right after the figure that ends here: "$3 in 2022 to $4 in 2023"."""
    periods = [one for one in figures if one.is_period and statement.clause(one.start) == statement.clause(end - 1)]
    return [one for one in periods if 0 < one.start - end <= len(" for ") and len(periods) > 1]


def _is_rival(one: Quantity, value: Quantity, statement: Statement) -> bool:
    """Whether a figure's clause is about that figure. The first clause, or a date, may be about the others too."""
    is_alike = one.family == value.family and (one.counts == value.counts or not (one.counts and value.counts))
    return is_alike or (not one.is_period and statement.clause(one.start) > 0)


def _conditions(figures: Iterable[Quantity]) -> frozenset[Condition]:
    return frozenset((one.family, key) for one in figures if not one.loose or one.days for key in _value_keys(one))


def _value_keys(figure: Quantity) -> list[str]:
    """A bound has a key of its own, so that "up to 2 kg" is not "2 to 10 kg"."""
    keys = [*figure.keys, *(f"#d{day}" for *_, day in figure.days if day)] if figure.days else figure.keys[-1:]
    return [*keys, f"{keys[0]}{figure.direction:+}"] if figure.direction else keys


def _inherited(above: Sequence[Statement], own: frozenset[Condition]) -> frozenset[Condition]:
    families = {family for family, _ in own}
    return frozenset(one for line in above for one in line.remembered(_own_conditions) if one[0] not in families)


def _own_conditions(statement: Statement) -> frozenset[Condition]:
    """Those that a line hands down. A whole sentence's figures are its own, but for its dates."""
    is_sentence = statement.text.rstrip("*_ ").endswith((".", "!"))
    return _conditions(one for one in statement.quantities[:_MOST_FIGURES] if one.is_period or not is_sentence)


@lru_cache(maxsize=4096)
def _label(name: str, language: Language) -> Statement:
    return Statement(name, language)


@cache
def _roots(language: Language) -> dict[str, str]:
    groups = (stems(listed(group), language) for group in language.contrasts.synonyms)
    return {key: keys[0] for keys in groups for key in keys}


def _first_values(statement: Statement) -> list[tuple[Quantity, tuple[str, ...]]]:
    return [(one, tuple(one.keys)) for one in statement.quantities[: 4 * _MOST_FIGURES] if not one.loose]


def _names(statement: Statement) -> frozenset[str]:
    capitalised = [word for word in statement.words if statement.text[word.start].isupper()]
    common = everyday(statement.language)
    return frozenset(w.keys[0] for w in capitalised if w.keys[0] not in common or w is not statement.words[0])


def keys_of(statement: Statement) -> frozenset[str]:
    """The keys of the words that can say what a figure is for."""
    return statement.remembered(_keys)


def _keys(statement: Statement) -> frozenset[str]:
    return frozenset(key for _, key, _ in statement.remembered(_words))


def _words(statement: Statement) -> list[tuple[int, str, int]]:
    """The position, key and clause of each word that is no grammar and no figure. The A of "Plan A" is one."""
    text, grammar = statement.text, statement.language.grammar
    figures = {place for q in statement.quantities if not q.loose for place in range(q.lead, q.end)}
    return [
        (word.start, word.keys[0], statement.clause(word.start))
        for word in statement.words
        if word.start not in figures
        if word.content
        or word.folded not in grammar
        or text[word.start - 1 : word.start] == "-"
        or (text[word.start : word.end] in ("A", "B", "D") and word.start > 1)
    ]
