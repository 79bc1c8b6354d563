"""What a rule is given (`Check`) and what it returns (`Observation`)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grounding.judging.checks.binding import Binding
from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.questions import given_keys
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.facts import Fact
from grounding.reading.evidence.index import Scope
from grounding.reading.evidence.passage import Passage
from grounding.reading.evidence.sources import Sources
from grounding.reading.languages.patterns import listed
from grounding.reading.lazy import lazy
from grounding.reading.quantities.quantity import Quantity, backs
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import Word, everyday, stems
from grounding.report import Cause, Finding, Working

_CLOSEST, _SHORT_CLAIM = 4, 4  # passages, and content words


class Observation(NamedTuple):
    """One thing that a rule saw in a claim."""

    passage: Passage | None = None  # what it rests on, which becomes evidence
    finding: Finding | None = None  # what is wrong, if anything
    settles: Range | None = None  # a range of the claim that it has dealt with, which later rules leave alone
    quantity: Quantity | None = None  # the claim's figure that it is about
    ambiguous: str | None = None  # a mention that could mean several things
    working: Working | None = None  # how the figure follows from others
    binding: Binding | None = None  # the facts that the figure may speak of
    fact: Fact | None = None  # the one that it is taken to

    @property
    def is_derived(self) -> bool:
        """Whether its figure follows from others, or may."""
        return bool(self.working or (self.finding and self.finding.cause is Cause.DERIVED))


@dataclass(eq=False)
class Check:
    """One claim against some of the sources' passages, with what the rules have seen so far."""

    claim: ClaimText
    question: Statement
    sources: Sources
    scope: Scope
    aside: bool = False  # whether only its score and faults are wanted
    alone: int | None = None  # the chunk, where it is tried against one of several
    words: list[Word] = field(init=False)  # the content words that count
    missing: list[Word] = field(init=False)  # those that no passage has and no rule has settled
    absent: list[Word] = field(init=False)  # all that no passage has, whether they count or not
    observations: list[Observation] = field(default_factory=list)

    def __post_init__(self) -> None:
        """Find the missing words. Those from the question, or in a bold label, count only where a source has them."""
        self.words, asked = self.claim.statement.content, given_keys(self.question, self.claim.statement)
        self.missing = self.absent = self.scope.lacking(self.words)
        if asked and (excused := {w for w in self.missing if w.keys[0] in asked}) and not self._repeats_the_question():
            self._leave_out(excused)
        if (label_end := self.claim.label_end) and self.missing:
            label = {word for word in self.missing if word.start < label_end}
            if self.claim.statement.content[-1].start < label_end:  # it alone says what a figure is for
                label = {word for word in label if word.keys[0] in everyday(self.sources.language)}
            self._leave_out(label)

    @property
    def chunks(self) -> Sequence[int]:
        """The numbers of the chunks that hold its passages."""
        cited = [number for number in self.claim.cites if number in self.sources.by_chunk]
        return [self.alone] if self.alone else cited or self.sources.numbers

    def excuse_everyday_words(self) -> None:
        """Stop counting everyday words as missing, where the claim's figures are its point and all hold."""
        figures = [seen for seen in self.observations if seen.quantity and not seen.quantity.loose]
        if not (self.missing and figures):
            return
        language, worked = self.sources.language, any(seen.is_derived for seen in figures)
        backed = all(seen.passage and not seen.finding for seen in figures) and len(self.missing) < len(self.words)
        keys = everyday(language).union(stems(listed(language.measures.reckoning), language) if worked else ())
        if worked or backed:
            self._leave_out({word for word in self.missing if word.keys[0] in keys})

    def _leave_out(self, words: set[Word]) -> None:
        self.words = [word for word in self.words if word not in words]
        self.missing = [word for word in self.missing if word not in words]

    @lazy
    def ranking(self) -> list[tuple[Passage, int]]:
        """The few passages with most of the claim's words and how many, where they have more than a stray one."""
        statement = self.claim.statement
        return self.scope.closest(
            statement.content, _CLOSEST, at_least=1 if len(statement.topic) <= _SHORT_CLAIM else 2
        )

    @lazy
    def closest(self) -> list[Passage]:
        return [passage for passage, _ in self.ranking]

    @lazy
    def closest_spelled(self) -> frozenset[str]:
        return frozenset().union(*[passage.spelled for passage in self.closest])

    def _repeats_the_question(self) -> bool:
        """Whether the claim has only the question's words and figures. The question alone supports nothing."""
        statement, question = self.claim.statement, self.question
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
        if not any(seen.passage or seen.finding or seen.is_derived for seen in figures):
            return 0.0
        return sum(seen.is_derived or not seen.finding for seen in figures) / len(figures)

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

    @property
    def workings(self) -> list[Working]:
        return [seen.working for seen in self.observations if seen.working]

    def evidence(self) -> list[Passage]:
        """The passages that the rules rest on, and the fewest others that supply the claim's words."""
        return self.scope.cover(self.words, self.relied_on)


Rule = Callable[[Check], Iterable[Observation]]
