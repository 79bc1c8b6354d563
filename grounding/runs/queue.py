"""The claims that a filter leaves, in the order of review, and the way through them."""

from dataclasses import dataclass

import numpy as np

from grounding.runs.run import Run
from grounding.runs.scored_file import Mask, Numbers


@dataclass(frozen=True, slots=True)
class Queue:
    """The answers (`rows`) and their claims (`places`), both in the order of review.

    `turns` and `done` are of every claim of the file, so that one which is not in the queue still has a next.
    """

    rows: Numbers
    places: Numbers
    turns: Numbers
    done: Mask

    def first_open(self, after: int | None = None) -> int | None:
        """The next claim not yet done, going round to the start if need be."""
        left = self.places[~self.done[self.places]]
        start = 0 if after is None else self.turns[left].searchsorted(self.turns[after], "right")
        return int(left[start % len(left)]) if len(left) else None

    def beside(self, place: int, step: int) -> int | None:
        """The next claim, or with a `step` of -1 the one before."""
        at = self.turns[self.places].searchsorted(self.turns[place], "right" if step > 0 else "left") - (step < 0)
        return int(self.places[at]) if 0 <= at < len(self.places) else None


def worst_first(run: Run, answers: Mask, claims: Mask | None, done: Mask) -> Queue:
    """The queue of the filtered answers, worst first. With no filter on claims, it lists those with none too."""
    if claims is not None:
        answers = answers & (np.bincount(run.rows[claims], minlength=len(answers)) > 0)
    kept = answers[run.rows] & (run.reviewable if claims is None else claims)
    order = run.claims_worst_first
    return Queue(run.worst_first[answers[run.worst_first]], order[kept[order]], run.turns, done)


def in_turn(run: Run, places: Numbers, done: Mask) -> Queue:
    turns = np.full(len(run.rows), -1)
    turns[places] = np.arange(len(places))
    return Queue(np.array(list(dict.fromkeys(run.rows[places].tolist())), dtype=np.int64), places, turns, done)
