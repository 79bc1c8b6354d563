"""The share of a claim's content words that its sources have."""

from collections.abc import Sequence

from grounding.judging.scorers.base import Scorable, Score


class OverlapScorer:
    setup = "model:none"
    costly = False

    def score(self, items: Sequence[Scorable]) -> list[Score]:
        return [Score(item.share) for item in items]
