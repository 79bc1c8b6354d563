"""What a threshold costs, and which one serves a goal. The positive class is "not grounded"."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounding.errors import InputError
from grounding.evaluation.examples import Example

FEWEST = 10  # labels of each kind, below which figures mean little
FOLDS = 5
_Z = 1.959964


class Outcome(NamedTuple):
    caught: int
    bad: int
    false_alarms: int
    good: int

    @property
    def precision(self) -> float:
        return self.caught / max(1, self.caught + self.false_alarms)

    @property
    def recall(self) -> float:
        return self.caught / max(1, self.bad)

    @property
    def false_alarm_rate(self) -> float:
        return self.false_alarms / max(1, self.good)

    @property
    def f1(self) -> float:
        return 2 * self.caught / max(1, self.caught + self.false_alarms + self.bad)

    def sentence(self, threshold: float, unit: str) -> str:
        alarms = f"{self.false_alarms:,} false alarm{'s' * (self.false_alarms != 1)}"
        return (
            f"At {threshold:g} you catch {self.caught:,} of {self.bad:,} bad {unit}{'s' * (self.bad != 1)} "
            f"and raise {alarms} in {self.good:,} good one{'s' * (self.good != 1)}."
        )


@dataclass(frozen=True, slots=True)
class Goal:
    """Catch at least a share of the errors, or weigh a miss as so many false alarms; with neither, the best balance."""

    catch: float | None = None
    miss_cost: float | None = None

    def __post_init__(self) -> None:
        if self.catch is not None and self.miss_cost is not None:
            raise InputError("Give one goal: a share to catch, or the cost of a miss.")
        if self.catch is not None and not 0 < self.catch <= 1:
            raise InputError(f"The share to catch must be above 0 and at most 1, not {self.catch}.")
        if self.miss_cost is not None and not 0 < self.miss_cost < math.inf:
            raise InputError(f"The cost of a miss must be above 0, not {self.miss_cost}.")

    def loss(self, outcome: Outcome) -> tuple[float, float]:
        if self.catch is not None:
            return max(0.0, self.catch - outcome.recall - 1e-9), outcome.false_alarms
        if self.miss_cost is not None:
            return 0, self.miss_cost * (outcome.bad - outcome.caught) + outcome.false_alarms
        return 0, round(outcome.false_alarm_rate - outcome.recall, 9)


class Suggestion(NamedTuple):
    """`held_out` counts each example at a threshold chosen without it, which is what to expect on new data."""

    threshold: float
    outcome: Outcome
    held_out: Outcome
    enough_labels: bool
    goal_met: bool


class Curve:
    """Outcomes of one set of examples at any threshold."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.bad: NDArray[np.float64] = np.sort([example.limit for example in examples if example.bad])
        self.good: NDArray[np.float64] = np.sort([example.limit for example in examples if not example.bad])

    def at(self, threshold: float) -> Outcome:
        return Outcome(
            int(self.bad.searchsorted(threshold)), len(self.bad), int(self.good.searchsorted(threshold)), len(self.good)
        )

    @property
    def auroc(self) -> float | None:
        """The chance that a bad example is flagged before a good one as the threshold rises."""
        if not len(self.bad) or not len(self.good):
            return None
        below = self.bad.searchsorted(self.good, "left") + self.bad.searchsorted(self.good, "right")
        return float(below.sum() / 2 / len(self.bad) / len(self.good))

    def best(self, goal: Goal, among: Sequence[float]) -> float:
        """Of equally good thresholds the middle one, which is furthest from being wrong."""
        losses = [goal.loss(self.at(threshold)) for threshold in among]
        least = min(losses)
        tied = [threshold for threshold, loss in zip(among, losses, strict=True) if loss == least]
        return tied[len(tied) // 2]

    def suggest(self, goal: Goal, among: Sequence[float]) -> Suggestion:
        folds = assign_folds([example.group for example in self.examples])
        parts = []
        for fold in sorted(set(folds)):
            train, test = (
                Curve([e for e, f in zip(self.examples, folds, strict=True) if (f == fold) == held])
                for held in (False, True)
            )
            parts.append(test.at(train.best(goal, among)))
        threshold = self.best(goal, among)
        outcome = self.at(threshold)
        held_out = Outcome(*(sum(part[i] for part in parts) for i in range(4)))
        enough = min(outcome.bad, outcome.good) >= FEWEST and len(parts) > 1
        return Suggestion(threshold, outcome, held_out, enough, goal.loss(outcome)[0] == 0)


def assign_folds(groups: Sequence[str]) -> list[int]:
    """A fold for each item, the same for a whole group, and independent of the order of the file."""
    ordered = sorted(set(groups), key=lambda group: hashlib.sha256(group.encode("utf-8", "replace")).digest())
    fold = {group: i % FOLDS for i, group in enumerate(ordered)}
    return [fold[group] for group in groups]


def interval(hits: int, total: int) -> tuple[float, float]:
    """The 95% Wilson interval of a share."""
    if not total:
        return 0.0, 1.0
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    spread = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    return max(0.0, centre - spread), min(1.0, centre + spread)


def expectation(suggestion: Suggestion, unit: str) -> str:
    """The cross-validated figures in words, or why there are none worth giving."""
    held = suggestion.held_out
    if not suggestion.enough_labels:
        return (
            f"Too few labels to tell: {held.bad} bad and {held.good} good. Label at least {FEWEST} of each, "
            "over several answers."
        )
    caught, alarms = interval(held.caught, held.bad), interval(held.false_alarms, held.good)
    unmet = "" if suggestion.goal_met else "No threshold reaches that goal; this one comes closest. "
    return (
        f"{unmet}On new data, expect to catch {held.recall:.0%} of bad {unit}s ({caught[0]:.0%} to {caught[1]:.0%}) "
        f"and flag {held.false_alarm_rate:.0%} of good ones ({alarms[0]:.0%} to {alarms[1]:.0%})."
    )
