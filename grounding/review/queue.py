"""The claims that a filter leaves, worst answer first, and the way through them."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from grounding.review.scored_file import Mask, Numbers, ScoredFile


@dataclass(frozen=True, slots=True)
class Queue:
    """`rows` are answers, and `places` their claims in the run's arrays, both in the order of review."""

    rows: Numbers
    places: Numbers

    def first_open(self, done: Collection[int], after: int | None = None) -> int | None:
        """The next claim not yet done, going round to the start if need be."""
        start = 0 if after is None else int((np.flatnonzero(self.places == after).tolist() or [-1])[0]) + 1
        ahead = np.roll(self.places, -start)
        left = ahead[~np.isin(ahead, list(done))]
        return int(left[0]) if len(left) else None

    def beside(self, place: int, step: int) -> int:
        """The claim `step` further on. A claim outside the queue leads back to its start."""
        found = np.flatnonzero(self.places == place)
        return (
            int(self.places[(found[0] + step) % len(self.places) if len(found) else 0]) if len(self.places) else place
        )


def make_queue(run: ScoredFile, answers: Mask, claims: Mask | None) -> Queue:
    """Without a filter on claims, answers with nothing to check are listed too."""
    if claims is not None:
        answers = answers & (np.bincount(run.rows[claims], minlength=len(answers)) > 0)
    rows = run.worst_first[answers[run.worst_first]]
    order = run.claims_worst_first
    kept = answers[run.rows[order]] & (True if claims is None else claims[order])
    return Queue(rows, order[kept])
