"""A stretch of text read once: its words, quantities and clauses."""

from bisect import bisect_right
from functools import cached_property

from grounding.text.quantities import read_quantities
from grounding.text.quantity import YEAR, Quantity
from grounding.text.sentences import clause_starts
from grounding.text.words import Word, content_keys, read_words


class Statement:
    """Positions are relative to `text`. Each part is read on first use: most source sentences need none."""

    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.language = language

    @cached_property
    def words(self) -> list[Word]:
        return read_words(self.text, self.language)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return read_quantities(self.text, self.language)

    @cached_property
    def content(self) -> list[Word]:
        """The content words. Figures, with their units and hedges, are left to the number check."""
        figures = {
            place
            for quantity in self.quantities
            if not quantity.loose or (quantity.values and self.text[quantity.start : quantity.end].lower() == "one")
            for place in range(quantity.lead, quantity.end)
        }
        return [word for word in self.words if word.content and word.start not in figures]

    @cached_property
    def topic(self) -> frozenset[str]:
        return content_keys(self.content)

    @cached_property
    def _clause_starts(self) -> list[int]:
        inside = {place for q in self.quantities for place in range(q.start, q.end + (6 if q.side < 0 else 0))}
        return [start for start in clause_starts(self.text) if start not in inside]

    def clause(self, position: int) -> int:
        return bisect_right(self._clause_starts, position)

    @cached_property
    def _clause_keys(self) -> dict[int, set[str]]:
        keys: dict[int, set[str]] = {}
        for word in self.content:
            keys.setdefault(self.clause(word.start), set()).add(word.keys[0])
        for quantity in self.quantities:
            if quantity.unit is YEAR or quantity.days:
                keys.setdefault(self.clause(quantity.start), set()).update(quantity.keys)
        return keys

    def beside(self, quantity: Quantity) -> frozenset[str]:
        """The keys of the words and dates in a quantity's own clause: what it is a figure for."""
        return frozenset(self._clause_keys.get(self.clause(quantity.start), ())).difference(quantity.keys)

    def clause_words(self, position: int) -> list[Word]:
        clause = self.clause(position)
        return [word for word in self.words if self.clause(word.start) == clause]
