"""A claim's figure, the sources' figures that may be meant by it, and whether one of them gives it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from grounding.judging.checks.check import Check
from grounding.judging.checks.places import neighbours
from grounding.reading.claims.denial import follows_a_denial
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.lazy import lazy
from grounding.reading.quantities.quantity import COUNT, TIME, Bound, Quantity, backs, days_of
from grounding.reading.quantities.rates import rates_differ, rates_in
from grounding.reading.quantities.units import Unit
from grounding.reading.text.words import split_words

_CANDIDATES = 8  # passages
_MOST_IN_PASSAGE = 24  # figures; more are a run, in which no word tells one from another
_MOST_IN_CLAIM = 12  # figures whose words are kept apart from this one's
_LABEL_WORDS = 4  # in a lead-in that says what its items are about
NOUN_WEIGHT = 3  # to count the same noun is as good a sign as this many shared words
OWN_SUBJECT = 3  # content words with which a sentence is about something of its own
_LIMIT = Phrasing(r"\b«measures.limits»\b", re.IGNORECASE)
_DOWNWARD = Phrasing(r"\b«measures.downward»", re.IGNORECASE)


class Mention:
    """A source's quantity, with the claim's keys in its clause (`close`) and its sentence (`wide`)."""

    def __init__(self, passage: Passage, quantity: Quantity, figure: "Figure") -> None:
        self.passage, self.quantity = passage, quantity
        self._near, self._topic, self._noun = figure.near, figure.topic, figure.quantity.counts

    @lazy
    def close(self) -> frozenset[str]:
        return self._near & self.passage.beside(self.quantity)

    @lazy
    def wide(self) -> frozenset[str]:
        return self._topic & self.passage.context | self.close

    @lazy
    def same_noun(self) -> bool:
        noun = self._noun
        return noun is not None and (
            noun == self.quantity.counts or (self.passage.cell is not None and noun in self.close)
        )

    @property
    def fit(self) -> int:
        return len(self.close) + len(self.wide) + NOUN_WEIGHT * self.same_noun


class Figure:
    """A claim's quantity, with the keys of its clause (`near`) and of all that it may be about (`topic`)."""

    def __init__(self, check: Check, quantity: Quantity) -> None:
        claim, question = self.claim, self.question = check.claim, check.question
        self._ranking = check.ranking
        self.quantity, self.scope, self.sources = quantity, check.scope, check.sources
        # A bare "90" answers the question, so the question says what it counts.
        self.about = claim.statement if claim.statement.content else question
        own = {word.keys[0] for word in claim.statement.content if word.start == quantity.start}  # "June" is both
        self.near = (claim.beside(quantity) or self.about.topic) - own
        # Words beside another figure of the same kind say what that one is for.
        others = (
            claim.beside(q)
            for q in claim.statement.quantities[:_MOST_IN_CLAIM]
            if q.family == quantity.family and not q.loose
        )
        self.topic = self.about.topic.difference(own, *others) | self.near
        if (lead_in := claim.lead_in) and len(lead_in.topic) <= _LABEL_WORDS and not claim.columns:
            self.topic |= {word.keys[0] for word in lead_in.content if self.scope.has(word)}
            self.near = self.near or self.topic
        self.in_long_run = len(claim.statement.quantities) > _MOST_IN_PASSAGE and not claim.columns

    @property
    def most_shared(self) -> int:
        """How many of the figure's topic words the closest passage has."""
        own = self.about is self.claim.statement
        return next((count for _, count in (self._ranking if own else self.scope.closest(self.about.content, 1))), 0)

    @lazy
    def numbered(self) -> list[str]:
        """The other figures of its clause that are part of a name, as in "Tier 2"."""
        statement = self.claim.statement
        clause = statement.clause(self.quantity.start)
        ends = {word.end for word in statement.content if statement.clause(word.start) == clause}
        others = (q for q in statement.quantities[:_MOST_IN_CLAIM] if q.unit is COUNT and q is not self.quantity)
        return [statement.text[q.start : q.end] for q in others if q.start - 1 in ends]

    def mentions(self, thorough: bool) -> Iterator[Mention]:
        """The comparable quantities of the closest passages, and of the closest that have this figure."""
        quantity, words, scope = self.quantity, self.about.content, self.scope
        if lead_in := self.claim.lead_in:
            words = [*words, *(word for word in lead_in.content if word.keys[0] in self.topic)]
        written = split_words(self.claim.statement.text[slice(*quantity.figure)])[:1]
        same = scope.with_value(*quantity.keys) if thorough and not quantity.loose else scope.with_key(*written)
        years = sorted(key[1:] for key in self.near if key.startswith("#"))
        years += self.numbered if self.sources.cells else ()
        closest = same.closest(words, _CANDIDATES, years)
        passages = [passage for passage, _ in closest]
        if not thorough and not closest:
            return
        if not thorough and not (years or self.claim.lead_in) and not any(passage.cell for passage in passages):
            # Only a sentence about as close as the best one with the claim's digits could outrank it.
            close = [p for p, count in self._ranking if count >= closest[0][1] - 1 and not p.cell]
            yield from self._mentions_in([p for p, count in closest if count >= closest[0][1] - 1] + close)
            return
        stating = scope.with_figures
        least = 1 if thorough or closest[0][0].cell else max(1, closest[0][1] - 1)
        if not thorough:  # a field is outranked only by a field, and a sentence by a sentence
            kinds = {passage.cell is None for passage in passages}
            stating = stating if len(kinds) > 1 else stating.prose if True in kinds else stating.cells
        passages += [passage for passage, _ in stating.closest(words, _CANDIDATES, years, least)]
        passages += islice(same if words else stating, _CANDIDATES if thorough else 0)
        yield from self._mentions_in(passages)

    def _mentions_in(self, passages: list[Passage]) -> Iterator[Mention]:
        quantity, family = self.quantity, self.quantity.family
        # A bare 127 under "price" may be the claim's $127, and then so may any other price.
        columns = {
            p.cell.property for p in passages if p.cell and any(q.values == quantity.values for q in p.quantities[:1])
        }
        for passage in dict.fromkeys(passages):
            for other in self._comparable(passage):
                if (
                    other.family == family
                    or (other.unit is COUNT and passage.cell and passage.cell.property in columns)
                    or other.scale_implied
                    or other.values == quantity.values
                    or backs(other, quantity)
                ):
                    yield Mention(passage, other, self)

    def _comparable(self, passage: Passage) -> list[Quantity]:
        """The passage's quantities to compare. Late in a long run, only one with this figure's value counts."""
        if len(passage.quantities) <= _MOST_IN_PASSAGE:
            return passage.quantities
        first, rest = passage.quantities[:_MOST_IN_PASSAGE], passage.quantities[_MOST_IN_PASSAGE:]
        equal = islice((other for other in rest if other.values == self.quantity.values), 1)
        return [*(other for other in first if not self.in_long_run or backs(other, self.quantity)), *equal]

    def agrees(self, mention: Mention) -> bool:
        """Whether it is the same figure, for the same period. A fall or a payment needs no minus."""
        quantity, other, passage = self._as_bounded_in(mention), mention.quantity, mention.passage
        if not backs(other, quantity):
            negative = bool(other.values and quantity.values) and other.values[0] < 0 < quantity.values[0]
            if not negative or not (passage.is_outflow or self.is_downward):
                return False
            if not backs(replace(other, values=tuple(map(abs, other.values))), quantity):
                return False
        return not self._rates_anywhere or not self._other_rate(mention)

    def _as_bounded_in(self, mention: Mention) -> Quantity:
        """The figure without its bound, where the source sets a limit in other words or a denial turns one round."""
        quantity, other, passage = self.quantity, mention.quantity, mention.passage
        if not quantity.direction or other.family != quantity.family:
            return quantity
        turned = follows_a_denial(self.claim.statement, quantity.lead) != follows_a_denial(passage, other.lead)
        is_limit = other.bound is Bound.EXACT and self.is_limit(mention)
        both_deny = other.bound is Bound.EXACT and passage.may_negate and self.claim.statement.may_negate
        return replace(quantity, bound=Bound.EXACT) if turned or is_limit or both_deny else quantity

    def is_limit(self, mention: Mention) -> bool:
        passage, other = mention.passage, mention.quantity
        return bool(other.direction or _LIMIT[passage.language].search(passage.wording_of(other)))

    @lazy
    def is_downward(self) -> bool:
        """Whether a word beside it, such as "loss", stands for a minus."""
        return bool(_DOWNWARD[self.sources.language].search(self.claim.wording_of(self.quantity)))

    @lazy
    def _rates_anywhere(self) -> frozenset[Unit]:
        if self.quantity.is_period or self.quantity.unit is TIME:
            return frozenset()
        return self.claim.rates

    def _other_rate(self, mention: Mention) -> bool:
        passage = mention.passage
        ours, theirs = self.claim.statement.rates(self.quantity), passage.rates(mention.quantity)
        if not (ours and theirs):  # then all that each says of rates must differ
            statement = self.claim.statement
            taken = (
                statement.rates(other) for other in statement.quantities[:_MOST_IN_CLAIM] if other is not self.quantity
            )
            spare = ours | self._rates_anywhere.difference(*taken)
            ours, theirs = spare if ours or theirs else ours, rates_in(passage.text, passage.language)
        return rates_differ(ours, theirs)

    def in_its_place(self, mention: Mention) -> bool:
        """Whether the claim's figure and the source's stand between the same words."""
        ours, theirs = self.quantity, mention.quantity
        own = neighbours(self.claim.statement, ours.lead, ours.end)
        given = neighbours(mention.passage, theirs.lead, theirs.end)
        return any(own) and all(a is None or a == b for a, b in zip(own, given, strict=True))

    def is_backed_by(self, mention: Mention) -> bool:
        quantity, other, cell = self.quantity, mention.quantity, mention.passage.cell
        if cell and quantity.family in ("money", "percent") and other.unit is COUNT and mention.passage.content:
            if mention.passage.text == cell.record.name:  # "Room 9" is no price
                return False
        if (year := next((day[0] for day in quantity.days), None)) and not any(day[0] for day in days_of(other)):
            return bool(self.scope.with_value(f"#{year}"))
        limit = replace(quantity, bound=Bound.EXACT) if quantity.bound in (Bound.MORE, Bound.LESS) else quantity
        if not backs(other, limit, loosely=False):  # a bound is true of many figures, so it must be this one
            rounded = quantity.bound in (Bound.EXACT, Bound.ABOUT) or mention.passage.cell is not None
            if not rounded and (other.unit is COUNT) != (quantity.unit is COUNT):
                return False
            known = len(self.topic) if not self.sources.foreign else 0
            return mention.same_noun or len(mention.wide) >= min(1 if rounded else 2, known)
        if other.unit is COUNT and quantity.family not in ("count", "date", "time") and not mention.wide and self.topic:
            return bool(self.sources.foreign) or mention.passage.cell is not None  # a bare figure may be anything
        return not self._counts_something_else(mention)

    def _counts_something_else(self, mention: Mention) -> bool:
        """Whether the source knows the claim's subject, but gives this figure in a sentence about another."""
        noun, other, passage = self.quantity.counts, mention.quantity, mention.passage
        if self.quantity.unit is COUNT and noun and other.counts and not mention.same_noun:
            return (
                bool(self.scope.with_key(noun))
                and other.counts not in self.topic
                and not mention.close
                and len(mention.wide) < OWN_SUBJECT
            )
        if (
            passage.cell
            or self.quantity.loose
            or not self.topic.isdisjoint(passage.context)
            or len(passage.topic) < OWN_SUBJECT
        ):
            return False
        return self.most_shared >= max(2, len(self.about.topic))
