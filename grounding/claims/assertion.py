"""A claim before it is judged."""

from dataclasses import dataclass, field

from grounding.claims.statement import Statement, label_topic
from grounding.quantities.quantity import Quantity
from grounding.text.markers import Marker
from grounding.text.sentences import Range


@dataclass(slots=True)
class Assertion:
    """A claim before it is judged. `statement` is its text with markers and attributions blanked out."""

    start: int
    end: int
    text: str
    statement: Statement
    markers: list[Marker] = field(default_factory=list)
    reason: str | None = None
    columns: list[tuple[Range, str]] = field(default_factory=list)  # a table row's cells and their headers

    @property
    def cites(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(number for marker in self.markers for number in marker.cites))

    @property
    def without_markers(self) -> str:
        pieces, done = [], 0
        for marker in self.markers:
            pieces.append(self.text[done : marker.start - self.start].rstrip())
            done = marker.end - self.start
        return "".join([*pieces, self.text[done:]])

    @property
    def as_sentence(self) -> str:
        """The statement, with a table row's headers beside its cells."""
        text = self.statement.text
        return ", ".join(f"{header}: {text[start:end]}" for (start, end), header in self.columns) or text

    def beside(self, quantity: Quantity) -> frozenset[str]:
        """What a quantity is a figure for: its clause, or in a table its row and column."""
        if names := self._row_and_column(quantity):
            return label_topic(" ".join(names), self.statement.language)
        return self.statement.beside(quantity)

    def wording_of(self, quantity: Quantity) -> str:
        """The text that qualifies a quantity: its clause, and in a table its row's and column's names."""
        return ", ".join([*self._row_and_column(quantity), self.statement.wording_of(quantity)])

    def _row_and_column(self, quantity: Quantity) -> tuple[str, ...]:
        """Their names, if the quantity is in a table's cell."""
        for (start, end), header in self.columns[1:]:
            if start <= quantity.start < end:
                return self.statement.text[slice(*self.columns[0][0])], header
        return ()
