"""A stretch of text read once: its words, quantities and clauses."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import Self, TypeVar, cast

from grounding.reading.languages.language import Language
from grounding.reading.lazy import lazy
from grounding.reading.quantities.quantity import Quantity
from grounding.reading.quantities.rates import rates_after
from grounding.reading.quantities.reading import may_have_quantities, read_quantities
from grounding.reading.quantities.units import Unit
from grounding.reading.text.sentences import clause_starts
from grounding.reading.text.words import Word, content_keys, read_words, split_words, word_kinds

T = TypeVar("T")

_RANGE_JOINER = 6  # characters after the low end of a range in which no clause begins


class Statement:
    """A text with its words, quantities and clauses, each read on first use. Positions are relative to `text`."""

    above: tuple["Statement", ...] = ()  # the lines that it stands under, outermost first
    below: tuple["Statement", ...] = ()  # those that stand right under it

    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language

    @lazy
    def spelled(self) -> frozenset[str]:
        """The folded words. Testing these first spares most texts the slower patterns."""
        return frozenset(split_words(self.text))

    @lazy
    def may_negate(self) -> bool:
        text = self.text
        if "n't" in text or not self.spelled.isdisjoint(self.language.negations):
            return True
        return not text.isascii() and (
            "n’t" in text or not word_kinds(self.language).negating_characters.isdisjoint(text)
        )

    @lazy
    def words(self) -> list[Word]:
        return read_words(self.text, self.language)

    @property
    def may_have_quantities(self) -> bool:
        return may_have_quantities(self.text, self.language, self.spelled)

    @lazy
    def quantities(self) -> list[Quantity]:
        return read_quantities(self.text, self.language, self.spelled)

    @lazy
    def content(self) -> list[Word]:
        """The content words. Figures, with their units and hedges, are left to the number check."""
        if not self.quantities:
            return [word for word in self.words if word.content]
        figures = {
            place
            for quantity in self.quantities
            if not quantity.loose or (quantity.values and self.text[quantity.start : quantity.end].lower() == "one")
            for place in range(quantity.lead, quantity.end)
        }
        return [word for word in self.words if word.content and word.start not in figures]

    @lazy
    def topic(self) -> frozenset[str]:
        return content_keys(self.content)

    @lazy
    def keys_said(self) -> frozenset[str]:
        """Every key of every word."""
        return frozenset(key for word in self.words for key in word.keys)

    @lazy
    def _clause_starts(self) -> list[int]:
        if not (starts := clause_starts(self.text, self.language)):
            return starts
        inside = {place for q in self.quantities for place in range(q.start, q.end + _RANGE_JOINER * (q.side < 0))}
        return [start for start in starts if start not in inside]

    def remembered(self, read: Callable[[Self], T]) -> T:
        """What `read` makes of this text, worked out once however many claims or scopes ask."""
        kept = self.__dict__
        if read.__name__ not in kept:
            kept[read.__name__] = read(self)
        return cast(T, kept[read.__name__])

    def clause(self, position: int) -> int:
        return bisect_right(self._clause_starts, position)

    def wording_of(self, quantity: Quantity) -> str:
        """The text that qualifies a quantity: its clause."""
        starts, clause = self._clause_starts, self.clause(quantity.start)
        return self.text[starts[clause - 1] if clause else 0 : starts[clause] if clause < len(starts) else None]

    def rates(self, quantity: Quantity) -> frozenset[Unit]:
        """The units that a quantity is given per, as said right after it: the month of "$10 per user per month"."""
        said = rates_after(self.text, quantity.listed_until or quantity.end, self.language)[0]
        return said.union(filter(None, [quantity.per]))

    def rate_end(self, quantity: Quantity) -> int:
        """Where a quantity ends, with its rates."""
        return rates_after(self.text, quantity.listed_until or quantity.end, self.language)[1]

    def neighbours(self, quantity: Quantity) -> list[Quantity]:
        """The quantities just before and just after this one."""
        place = bisect_left(self.quantities, quantity.start, key=lambda other: other.start)
        return [other for other in self.quantities[max(0, place - 1) : place + 2] if other is not quantity]

    def other_end(self, quantity: Quantity) -> Quantity | None:
        """The other end of the range that this quantity begins or ends."""
        ends = (other for other in self.neighbours(quantity) if other.side * quantity.side < 0)
        return next((other for other in ends if (other.start > quantity.start) == (quantity.side < 0)), None)

    def clause_words(self, position: int) -> list[Word]:
        clause = self.clause(position)
        return [word for word in self.words if self.clause(word.start) == clause]
