"""The figures that a working may start from, each with a cost for how far it lies from the claim."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grounding.judging.checks.binding import OUTRANKS, Hints, bind
from grounding.judging.checks.check import Check
from grounding.judging.checks.numbers.arithmetic import COUNTED, DAY, DURATION, MOMENTS, PERCENT, UNDATED, Value, total
from grounding.judging.checks.numbers.candidates import hints_for
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.facts import Fact, claim_fact, source_fact, source_facts
from grounding.reading.evidence.passage import Passage, Record
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import CODE, COUNT, HALF, ORDINAL, QUARTER, TIME, YEAR, Quantity, backs
from grounding.reading.quantities.rates import rates_in
from grounding.reading.quantities.units import SYMBOLS, Unit

OWN, NEAR, FAR = 0, 1, 2
_MOMENT_UNITS = {TIME: 60, YEAR: SYMBOLS["year"].factor}
_MOST = 14  # figures
_CLAIMS_AROUND = 8  # on each side
_PASSAGES, _FIELDS = 3, 60
_SCALES = {1e3: "thousand", 1e6: "million", 1e9: "billion"}
_WORKING_WEEK = 5
_FROM = Phrasing(r"\b«measures.changed_from» \W*$", re.IGNORECASE)
_CHANGE = Phrasing(r"\b«measures.changed_from» \W*\d", re.IGNORECASE)
_FACTOR = Phrasing(r"«measures.factors»\b", re.IGNORECASE)
_AVERAGE = Phrasing(r"\b«measures.average»", re.IGNORECASE)


class _Given(NamedTuple):
    cost: int
    statement: Statement
    quantity: Quantity
    passage: Passage | None  # the source's, which may back the answer's
    header: str = ""  # in the answer's table, the names of its row and column

    @property
    def fact(self) -> Fact | None:
        """Where it is taken straight from a source."""
        if self.passage is not self.statement or self.passage is None:
            return None
        return self.passage.remembered(source_facts)[self.passage.quantities.index(self.quantity)]


def unit_size(quantity: Quantity) -> float:
    """The size of its unit in the base unit, which for a moment is the second."""
    return DAY if quantity.days else _MOMENT_UNITS.get(quantity.unit, quantity.unit.factor)


def amount_of(quantity: Quantity) -> float | None:
    """Its value in the base unit, or None if no sum can use it."""
    if quantity.days:
        year, month, day = quantity.days[0]
        try:
            return DAY * dt.date(year or UNDATED, month or 1, day).toordinal() if day else None
        except ValueError:
            return None
    if quantity.unit in (CODE, ORDINAL, QUARTER, HALF) or quantity.label:
        return None
    return quantity.values[0] * unit_size(quantity) + quantity.unit.shift


def around(checks: Sequence[Check], place: int) -> Sequence[Check]:
    """The claims whose figures a working at `place` may use."""
    return checks[max(0, place - _CLAIMS_AROUND) : place + _CLAIMS_AROUND + 1]


class Operands:
    """The operands for one figure of the claim at `place` among the answer's `checks`."""

    def __init__(self, checks: Sequence[Check], place: int, target: Quantity) -> None:
        self.check, self.target = checks[place], target
        self.passages: list[Passage | None] = []  # by the bit of each figure
        self.values: list[Value] = []
        self._given: list[_Given] = []
        given = [*self._from_answer(checks, place), *self._from_sources()]
        seen: set[tuple[float, str]] = set()
        for one in sorted(given, key=self._remoteness):
            quantity, amount = one.quantity, amount_of(one.quantity)
            is_factor = _FACTOR[one.statement.language].match(one.statement.text, quantity.start)
            is_idle = quantity.dimension in MOMENTS and target.dimension not in (*MOMENTS, DURATION, COUNTED)
            if not amount or is_idle or (quantity.loose and not is_factor):
                continue
            if (abs(amount), quantity.dimension) not in seen and len(self.passages) < _MOST:
                seen |= {(abs(amount), quantity.dimension), *((abs(value), COUNTED) for value in quantity.values[:1])}
                self._given.append(one)
                self.values += self._read(one, amount)
        self._outranked = list(self._outranked_figures())

    def _remoteness(self, one: _Given) -> tuple[int, int]:
        """A sort key, nearest first. Of two spellings of a figure, the one with a unit comes first."""
        return one.cost, abs(one.quantity.start - self.target.start) if one.cost == OWN else one.quantity.unit is COUNT

    def are_its_own(self, uses: int) -> bool:
        """Whether figures are about what the claim is about, and not only about another row or another plan."""
        return all(uses & closer for bit, closer in self._outranked if uses & bit)

    def _outranked_figures(self) -> Iterator[tuple[int, int]]:
        """Each of the sources' figures with those like it that the claim speaks of far more surely."""
        facts = {1 << bit: fact for bit, one in enumerate(self._given) if (fact := one.fact)}
        ours = claim_fact(self.check.claim, (self.target.lead, self.target.end), self.target)
        scores = dict(bind(ours, facts.values(), Hints(hints_for(self.check).keys, Counter())).ranked)
        for bit, fact in facts.items():
            like = (other for other, two in facts.items() if two.figure.unit == fact.figure.unit)
            if closer := sum(other for other in like if scores[facts[other]] > scores[fact] + OUTRANKS):
                yield bit, closer

    def bits_of(self, fact: Fact) -> int:
        return sum(1 << bit for bit, one in enumerate(self._given) if one.quantity.keys == fact.figure.keys)

    def __len__(self) -> int:
        return len(self._given)

    @property
    def asked(self) -> int:
        return sum(1 << bit for bit, one in enumerate(self._given) if one.statement is self.check.question)

    def _names(self, record: Record) -> bool:
        return bool(record.name_words) and record.name_words <= self.check.claim.statement.keys_said

    def _from_answer(self, checks: Sequence[Check], place: int) -> Iterator[_Given]:
        """The answer's backed figures, the question's, and at a higher cost the sources' figures beside them."""
        question = self.check.question
        yield from (_Given(NEAR, question, quantity, None) for quantity in question.quantities[:_MOST])
        places = range(max(0, place - _CLAIMS_AROUND), min(len(checks), place + _CLAIMS_AROUND + 1))
        for other in sorted(places, key=lambda other: abs(other - place + 0.1)):
            beside = -2 <= other - place <= 1 or checks[other].claim.lead_in is self.check.claim.statement
            cost = OWN if other == place else NEAR if beside else FAR
            for seen in checks[other].observations:
                if seen.quantity and not seen.finding and (seen.passage or (seen.working and "=" in seen.working.sum)):
                    claim = checks[other].claim
                    header = claim.wording_of(seen.quantity) if claim.columns else ""
                    yield _Given(cost, claim.statement, seen.quantity, seen.passage, header)
                    if cost < FAR and seen.passage and not seen.quantity.is_period:
                        yield from _beside(seen.passage, cost + 1)

    def _from_sources(self) -> Iterator[_Given]:
        check = self.check
        words = [*check.claim.statement.content, *check.question.content]
        years = [f"{q.values[0]:g}" for q in check.claim.statement.quantities if q.unit is YEAR]
        closest = check.scope.with_figures.closest(words, _PASSAGES, years)
        for passage, count in closest:
            names_it = passage.cell is not None and self._names(passage.cell.record)
            yield from _beside(passage, FAR if (passage.cell and not names_it) or count < closest[0][1] else NEAR)

    def _read(self, one: _Given, amount: float) -> Iterator[Value]:
        """The readings of a figure: as it is, if bare in the target's unit, and if a rate for the target's period."""
        cost, statement, quantity, passage, header = one
        claim, target, uses = self.check.claim.statement, self.target, 1 << len(self.passages)
        self.passages.append(passage)
        if isinstance(statement, Passage) and statement.cell and target.values and target.values[0] > 0:
            amount = abs(amount) if statement.is_outflow else amount
        shown = _shown(statement, quantity)
        written = abs(quantity.values[0]) if quantity.values else amount
        rates = _rates(one)
        noun = (quantity.counts or (passage.label if passage else "")) if quantity.unit is COUNT else ""
        named = frozenset(w.start for w in claim.content if passage and w.keys[0] in passage.context)
        value = Value(amount, quantity.dimension, written, shown, cost, (), uses, rates, _when(one), None, noun, named)
        readings = [value]
        in_source = isinstance(statement, Passage) and statement.cell and (cost < FAR or claim.topic & statement.keys)
        is_beside = any(other.dimension == target.dimension for other in statement.neighbours(quantity))
        is_bare = quantity.unit is COUNT and (header or in_source or (is_beside and not quantity.counts))
        if is_bare and target.family not in (COUNTED, PERCENT, "date", "time"):
            readings.append(value._replace(amount=amount * target.unit.factor, dimension=target.dimension))
        yield from readings
        periods = {unit for unit in rates_in(claim.text, statement.language) if unit.dimension == DURATION}
        for old in (unit for unit in value.per if unit.dimension == DURATION):
            yield from (_for_period(readings[-1], old, new) for new in periods - {old})
        if target.working_days and quantity.unit == SYMBOLS["week"]:
            yield Value(
                written * _WORKING_WEEK * DAY, DURATION, written, f"{{}} × {_WORKING_WEEK}", cost, (value,), uses
            )
        if quantity.dimension == target.dimension == PERCENT and amount < 100 and cost < FAR:
            yield Value(100 - amount, PERCENT, 100 - amount, "100% − {}", cost + 1, (value,), uses)

    def totals(self) -> Iterator[Value]:
        """The sum of the claim's like figures, of a sentence's and of a column; their mean, if it speaks of one."""
        check, statement = self.check, self.check.claim.statement
        own = [seen.quantity for seen in check.observations if seen.quantity and seen.passage and not seen.finding]
        groups = [[_Given(OWN, statement, quantity, None) for quantity in own]]
        for passage in dict.fromkeys(filter(None, self.passages[: _PASSAGES * 2])):
            fields = check.sources.by_chunk[passage.place.chunk][: _FIELDS * 10] if passage.cell else [passage]
            groups.append([_Given(NEAR, p, q, p) for p in fields if p.label == passage.label for q in p.quantities])
        for group in groups:
            values = []
            for cost, text, quantity, holder, _ in group[:_FIELDS]:
                if quantity.dimension in (self.target.dimension, COUNTED) and not quantity.loose and quantity.values:
                    amount = quantity.values[0] * (self.target.unit if quantity.unit is COUNT else quantity.unit).factor
                    shown, uses = _shown(text, quantity), 1 << len(self.passages)
                    if (holder and holder.cell) or quantity.dimension == self.target.dimension:
                        values.append(Value(amount, self.target.dimension, amount, shown, cost, uses=uses))
                        self.passages.append(holder)
            if len(values) > 1:
                yield total(values, averaged=bool(_AVERAGE[statement.language].search(statement.text)))


def _rates(one: _Given) -> frozenset[Unit]:
    """What a figure is given per: as said after it, by the source that backs it, or in its clause or header."""
    _, statement, quantity, passage, header = one
    backing = (q for q in passage.quantities if backs(q, quantity, loosely=False)) if passage else ()
    said = (statement.rates(quantity), *(passage.rates(q) for q in backing if passage))
    if rates := next(filter(None, said), None):
        return rates
    return (
        frozenset()
        if quantity.family == DURATION
        else rates_in(header or statement.wording_of(quantity), statement.language)
    )


def _shown(statement: Statement, quantity: Quantity) -> str:
    """The figure as written, with any scale that its caption gives it. "Twice" is 2."""
    if quantity.loose:
        return f"{quantity.values[0]:.3g}"
    written = " ".join(statement.text[quantity.start : quantity.end].replace("*", "").split())
    return f"{written} {_SCALES.get(quantity.scale, '')}".strip() if quantity.scale_implied else written


def _beside(passage: Passage, cost: int) -> Iterator[_Given]:
    """The figures of a sentence, or of a record."""
    for one in dict.fromkeys([passage, *(passage.cell.record.fields[:_MOST] if passage.cell else ())]):
        yield from (_Given(cost, one, quantity, one) for quantity in one.quantities[:_MOST])


def _for_period(value: Value, old: Unit, new: Unit) -> Value:
    """A rate converted to another period. A year has 12 months, 52 weeks and 365 days."""
    times = round(max(old.factor, new.factor) / min(old.factor, new.factor))
    factor, sign = (times, "×") if new.factor > old.factor else (1 / times, "/")
    return value._replace(
        amount=value.amount * factor, written=value.written * factor, formula=f"{{}} {sign} {times}", parts=(value,),
        per=value.per - {old} | {new},
    )  # fmt: skip


def _when(one: _Given) -> tuple[float, ...]:
    """The year and quarter that a figure is given for. One that a change goes from is before all others."""
    statement, quantity = one.statement, one.quantity
    if _FROM[statement.language].search(statement.text, max(0, quantity.lead - 20), quantity.lead):
        return (0,)
    if one.passage and one.passage.cell:
        keys = " ".join(key for _, key in source_fact(one.passage, (0, len(one.passage.text))).conditions)
    else:
        periods = (q for q in statement.quantities if q.is_period and q is not quantity)
        clause = statement.clause(quantity.start)
        keys = " ".join({key for q in periods if statement.clause(q.start) == clause for key in q.keys})
    years, quarters = (set(re.findall(pattern, keys)) for pattern in (r"#(\d{4})\b", r"#q(\d)"))
    if len(years) > 1 or len(quarters) > 1:
        return ()
    return tuple(map(float, (*years, *quarters))) or (
        (1,) if _CHANGE[statement.language].search(statement.text) else ()
    )
