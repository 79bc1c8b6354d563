"""What every scorer is."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from grounding.findings.comparison import Comparison
from grounding.report import Evidence, Reading, Signal


class Score(NamedTuple):
    """`value` is 0..1, higher is better. `evidence` is given where the scorer found its own."""

    value: float
    nli: Reading | None = None
    signals: tuple[Signal, ...] = ()
    evidence: tuple[Evidence, ...] = ()


class Scorer(Protocol):
    setup: str  # its part of a report's signature
    costly: bool  # whether scoring a claim against each chunk apart is worth avoiding

    def score(self, comparisons: Sequence[Comparison]) -> list[Score]: ...
