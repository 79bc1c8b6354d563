"""The share of a claim's content words that its sources have."""

from collections.abc import Sequence

from grounding.findings.comparison import Comparison
from grounding.scorers.base import Score


class OverlapScorer:
    setup = "model:none"
    costly = False

    def score(self, comparisons: Sequence[Comparison]) -> list[Score]:
        return [Score(comparison.share) for comparison in comparisons]
