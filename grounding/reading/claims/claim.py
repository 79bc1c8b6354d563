"""A claim before it is judged."""

from dataclasses import dataclass, field

from grounding.reading.claims.framing import states_something
from grounding.reading.claims.statement import Statement
from grounding.reading.lazy import lazy
from grounding.reading.quantities.quantity import Quantity
from grounding.reading.text.identifiers import Form, Identifier, read_identifiers
from grounding.reading.text.markers import Marker
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import blank

_LONGEST_PHRASE = 6  # content words


@dataclass(eq=False)
class ClaimText:
    """A claim before it is judged. `statement` is its text with markers and attributions blanked out."""

    start: int
    end: int
    text: str
    statement: Statement
    markers: list[Marker] = field(default_factory=list)
    reason: str | None = None
    columns: list[tuple[Range, str]] = field(default_factory=list)  # a table row's cells and their headers
    label_end: int = 0  # of a bold label at its start
    lead_in: Statement | None = None  # what introduces its list or table, or its key in JSON
    items: int = 0  # the list items or table rows that it introduces
    answer: Statement | None = None  # the whole of it
    previous: "ClaimText | None" = None  # the one before it in its paragraph or list item
    plain: str = ""  # its text with only markers and markup blanked out
    cited: tuple[int, ...] = ()  # the chunks that citations beside the answer name for it

    @lazy
    def identifiers(self) -> list[Identifier]:
        """Its identifiers, with those in links' targets. What reads as a figure, such as Q3, is none."""
        text = blank(self.text, [(m.start - self.start, m.end - self.start) for m in self.markers])
        return [one for one in read_identifiers(text) if self._is_identifier(one)]

    def _is_identifier(self, one: Identifier) -> bool:
        if self.statement.text[one.start : one.end] != one.text:
            return self.text.endswith(("](", 'href="', "href='"), 0, one.start)
        figures = self.statement.quantities if one.form is Form.CODE else ()
        return not any(q.start <= one.start + 1 < q.end + 1 and one.end <= q.end + 2 for q in figures)

    @lazy
    def opening(self) -> str:
        """The words of its lead-in, if it is a phrase that ends their sentence."""
        lead_in = self.lead_in
        if lead_in is None or self.columns or self.label_end or not lead_in.text.rstrip(" *_").endswith(":"):
            return ""
        is_phrase = len(self.statement.content) <= _LONGEST_PHRASE and not states_something(
            self.plain, lead_in.language
        )
        return lead_in.text.strip(" *_#:") if is_phrase and len(lead_in.content) <= _LONGEST_PHRASE else ""

    @property
    def is_denied_ahead(self) -> bool:
        """Whether its lead-in has a denial, so that its own words do not say what it claims."""
        return self.lead_in is not None and self.lead_in.may_negate and bool(self.opening)

    @property
    def cites(self) -> tuple[int, ...]:
        if not self.markers:
            return self.cited
        return tuple(dict.fromkeys([*(n for marker in self.markers for n in marker.cites), *self.cited]))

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

    def wording_of(self, quantity: Quantity) -> str:
        """The text that qualifies a quantity: its clause, and in a table its row's and column's names."""
        headers = [header for (start, end), header in self.columns[1:] if start <= quantity.start < end]
        row = [self.statement.text[slice(*self.columns[0][0])]] if headers else []
        return ", ".join([*row, *headers, self.statement.wording_of(quantity)])
