"""What a check is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from grounding.claims.assertion import Assertion
from grounding.claims.statement import Statement
from grounding.evidence.index import Scope
from grounding.evidence.library import Library
from grounding.evidence.passage import Passage
from grounding.quantities.quantity import Quantity, backs
from grounding.report import Finding
from grounding.text.sentences import Range
from grounding.text.words import Word


class Observation(NamedTuple):
    """One thing that a check saw in a claim."""

    passage: Passage | None = None  # what it rests on, which becomes evidence
    finding: Finding | None = None  # what is wrong, if anything
    settles: Range | None = None  # a range of the claim that it has dealt with, which later checks leave alone
    quantity: Quantity | None = None  # the claim's figure that it is about
    ambiguous: str | None = None  # a mention that could mean several things


@dataclass(slots=True, eq=False)
class Inquiry:
    """One claim against some passages of a library, with what the checks have seen so far."""

    assertion: Assertion
    question: Statement
    library: Library
    scope: Scope
    words: list[Word] = field(init=False)  # the content words that count
    missing: list[Word] = field(init=False)  # those that no passage has and no check has settled
    observations: list[Observation] = field(default_factory=list)

    def __post_init__(self) -> None:
        """A word taken from the question counts only where a source has it."""
        self.words, asked = self.assertion.statement.content, self.question.topic
        self.missing = self.scope.lacking(self.words)
        if asked and (excused := {w for w in self.missing if w.keys[0] in asked}) and not self._repeats_the_question():
            self.words = [word for word in self.words if word not in excused]
            self.missing = [word for word in self.missing if word not in excused]

    def _repeats_the_question(self) -> bool:
        """The question alone supports nothing."""
        statement, question = self.assertion.statement, self.question
        return statement.topic <= question.topic and all(
            any(backs(old, new) for old in question.quantities) for new in statement.quantities
        )

    def add(self, observation: Observation) -> None:
        self.observations.append(observation)
        if span := observation.settles:
            self.missing = [word for word in self.missing if not span[0] <= word.start < span[1]]

    @property
    def share(self) -> float:
        """The share of content words found. A claim that is only numbers is scored by them."""
        if self.words:
            return 1 - len(self.missing) / len(self.words)
        figures = [seen for seen in self.observations if seen.quantity and not seen.quantity.loose]
        return sum(bool(seen.passage and not seen.finding) for seen in figures) / len(figures) if figures else 0.0

    @property
    def findings(self) -> list[Finding]:
        return [seen.finding for seen in self.observations if seen.finding]

    @property
    def faults(self) -> list[Finding]:
        """The findings that fail the claim whatever its score."""
        return [seen.finding for seen in self.observations if seen.finding and seen.finding.fails]

    @property
    def relied_on(self) -> list[Passage]:
        return [seen.passage for seen in self.observations if seen.passage]

    def evidence(self) -> list[Passage]:
        """The passages that the checks rest on, and the fewest others that supply the claim's words."""
        return self.scope.cover(self.words, self.relied_on)


Check = Callable[[Inquiry], Iterable[Observation]]
