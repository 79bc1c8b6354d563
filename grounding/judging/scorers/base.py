"""What a scorer is given (`Scorable`) and what it returns (`Score`)."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from grounding.reading.claims.claim import ClaimText
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.index import Scope
from grounding.reading.evidence.passage import Passage
from grounding.reading.evidence.sources import Sources
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import Word
from grounding.report import Evidence, Finding, Reading, Signal, Working


@dataclass(slots=True, eq=False)
class Scorable:
    """A claim and its passages. Most scorers need only `claim.as_sentence` and the `prose` of each passage."""

    claim: ClaimText
    passages: Scope  # all that it may be judged against; never empty
    chunks: Sequence[int]  # the chunks that hold them
    sources: Sources  # every chunk of the answer, for a passage's neighbours
    # What the checks have found already.
    words: Sequence[Word]  # its content words
    missing: Sequence[Word]  # those that the passages lack
    share: float  # the share of them that is found
    findings: Sequence[Finding]
    relied_on: Sequence[Passage]  # the passages that the findings rest on
    workings: Sequence[Working]  # of its derived figures
    original: Passage | None  # the sentence that it repeats to the letter
    question: Statement
    answer: str

    @property
    def is_foreign(self) -> bool:
        """Whether its chunks are in another language, so that missing words say nothing."""
        return self.sources.is_foreign(self.chunks)


class Score(NamedTuple):
    value: float  # from 0 to 1, higher is better
    spans: tuple[Range, ...] = ()  # ranges of the claim's text that hold it down
    reason: str | None = None  # a sentence for the reviewer, shown when the value is below the threshold
    evidence: tuple[Evidence, ...] = ()  # where the scorer found its own
    nli: Reading | None = None
    signals: tuple[Signal, ...] = ()
    contradicts: bool = False  # whether a model reads the source as saying otherwise
    harmless: Collection[Finding] = ()  # missing words that it has read, and does not blame


class Scorer(Protocol):
    setup: str  # its part of a report's signature
    costly: bool  # whether scoring a claim against each chunk apart is worth avoiding

    def score(self, claims: Sequence[Scorable]) -> Iterable[Score]:
        """A score for each claim, in order. A slow scorer yields each as it has it, so that the page can show it."""
