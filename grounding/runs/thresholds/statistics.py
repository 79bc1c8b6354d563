"""What a threshold costs, and which one serves a goal. The positive class is "not grounded"."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounding.errors import InputError
from grounding.reading.text.wording import counted
from grounding.runs.scored_file import Mask
from grounding.runs.thresholds.examples import Example

FEWEST = 10  # labels of each kind, below which figures mean little
FOLDS = 5
ONE_IN_TWENTY = 1.645  # standard deviations that chance exceeds this often, in one direction
_Z = 1.959964
_DRAWS = 2000
_UNSEEN = 0.5  # examples of each label that a stratum is taken to hold beyond those seen, as in Jeffreys' prior

Interval = tuple[float, float]
Floats = NDArray[np.float64]


class Confusion(NamedTuple):
    """Counts of examples, each as many times as its weight."""

    caught: float
    bad: float
    false_alarms: float
    good: float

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
        """What a threshold does, in words that need no glossary."""
        caught, bad, alarms, good = map(round, self)
        if not bad:
            return f"At {threshold:g}, it wrongly flags {alarms:,} of {counted(good, unit)}. None is known to be bad."
        return (
            f"At {threshold:g}, it catches {caught:,} of {counted(bad, unit)} that no source backs "
            f"({self.recall:.0%}), and wrongly flags {alarms:,} of the other {good:,} ({self.false_alarm_rate:.0%})."
        )


@dataclass(frozen=True, slots=True)
class Goal:
    """What a threshold is chosen for: a share of errors to catch, a cost of a miss, or else the best balance."""

    catch: float | None = None
    miss_cost: float | None = None

    def __post_init__(self) -> None:
        if self.catch is not None and self.miss_cost is not None:
            raise InputError("Give one goal: a share to catch, or the cost of a miss.")
        if self.catch is not None and not 0 < self.catch <= 1:
            raise InputError(f"The share to catch must be above 0 and at most 1, not {self.catch}.")
        if self.miss_cost is not None and not 0 < self.miss_cost < math.inf:
            raise InputError(f"The cost of a miss must be above 0, not {self.miss_cost}.")

    def __str__(self) -> str:
        if self.catch is not None:
            return f"to catch at least {self.catch:.0%} of the errors"
        if self.miss_cost is not None:
            return f"the lowest cost, where a missed error costs {self.miss_cost:g} false alarms"
        return "the best balance of errors caught and false alarms"

    def loss(self, outcome: Confusion) -> tuple[float, float]:
        if self.catch is not None:
            return max(0.0, self.catch - outcome.recall - 1e-9), outcome.false_alarms
        if self.miss_cost is not None:
            return 0, self.miss_cost * (outcome.bad - outcome.caught) + outcome.false_alarms
        return 0, round(outcome.false_alarm_rate - outcome.recall, 9)


class Suggestion(NamedTuple):
    """A threshold for a goal. `held_out` counts each example at one chosen without it, as to expect on new data."""

    threshold: float
    outcome: Confusion
    held_out: Confusion
    enough_labels: bool
    goal_met: bool
    intervals: tuple[Interval, Interval]  # of the share caught, and of the share of false alarms


class Curve:
    """Outcomes of one set of examples at any threshold."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.limits: Floats = np.array([example.limit for example in examples])
        self.weights: Floats = np.array([example.weight for example in examples])
        self.is_bad: Mask = np.array([example.bad for example in examples], dtype=np.bool_)
        self.rows = np.array([example.row for example in examples], dtype=np.int64)
        order = np.argsort(self.limits, kind="stable")
        kinds = order[self.is_bad[order]], order[~self.is_bad[order]]
        self.bad, self.good = (self.limits[kind] for kind in kinds)
        self._bad_below, self._good_below = (np.cumsum([0, *self.weights[kind].tolist()]) for kind in kinds)

    def at(self, threshold: float) -> Confusion:
        bad, good = self._bad_below, self._good_below
        counts = bad[self.bad.searchsorted(threshold)], bad[-1], good[self.good.searchsorted(threshold)], good[-1]
        return Confusion(*(count.item() for count in counts))

    @property
    def has_enough(self) -> bool:
        return min(len(self.bad), len(self.good)) >= FEWEST

    @property
    def auroc(self) -> float | None:
        """The chance that a bad example is flagged before a good one as the threshold rises."""
        if not len(self.bad) or not len(self.good):
            return None
        bad, good = self._bad_below, self._good_below
        below = bad[self.bad.searchsorted(self.good, "left")] + bad[self.bad.searchsorted(self.good, "right")]
        return float(below @ np.diff(good) / 2 / bad[-1] / good[-1])

    @property
    def beats_chance(self) -> bool:
        """Whether it passes a one-sided Mann-Whitney test at 5% as drawn, and is above chance as weighted too."""
        plain, bad, good = Curve([e._replace(weight=1) for e in self.examples]).auroc, len(self.bad), len(self.good)
        if plain is None or (self.auroc or 0) <= 0.5:
            return False
        ties, total = np.unique(self.limits, return_counts=True)[1].astype(float), bad + good
        variance = (total + 1 - (ties**3 - ties).sum() / total / (total - 1)) / (12 * bad * good)
        return plain - 0.5 > ONE_IN_TWENTY * math.sqrt(max(0, variance))

    def best(self, goal: Goal, among: Sequence[float]) -> float:
        """The best threshold for the goal. Of equally good ones the middle, which is furthest from being wrong."""
        losses = [goal.loss(self.at(threshold)) for threshold in among]
        least = min(losses)
        tied = [threshold for threshold, loss in zip(among, losses, strict=True) if loss == least]
        return tied[len(tied) // 2]

    def suggest(self, goal: Goal, among: Sequence[float]) -> Suggestion:
        folds = np.array(assign_folds([example.group for example in self.examples]))
        flagged = np.zeros(len(folds), dtype=bool)
        for fold in set(folds.tolist()):
            others = Curve([example for example, f in zip(self.examples, folds, strict=True) if f != fold])
            flagged |= (folds == fold) & (self.limits < others.best(goal, among))
        threshold, bad = self.best(goal, among), self.is_bad
        held_out = Confusion(*(self.weights[some].sum().item() for some in (bad & flagged, bad, ~bad & flagged, ~bad)))
        outcome, enough = self.at(threshold), self.has_enough and len(set(folds.tolist())) > 1
        intervals = self._intervals(flagged)
        if (self.weights != 1).any():  # a short sample's folds choose far apart, so cover the chosen threshold too
            both = zip(intervals, self.intervals_at(threshold), strict=True)
            caught, alarms = ((min(*one, *other), max(*one, *other)) for one, other in both)
            intervals = caught, alarms
        return Suggestion(threshold, outcome, held_out, enough, goal.loss(outcome)[0] == 0, intervals)

    def intervals_at(self, threshold: float) -> tuple[Interval, Interval]:
        return self._intervals(self.limits < threshold)

    def _intervals(self, flagged: Mask) -> tuple[Interval, Interval]:
        kinds = self.is_bad, ~self.is_bad
        if (self.weights == 1).all():
            caught, alarms = (interval(flagged[kind].sum(), kind.sum()) for kind in kinds)
        else:
            drawn = _plausible_weights(self.is_bad, self.weights)
            caught, alarms = (
                _covering(weights @ flagged / weights.sum(axis=1), flagged[kind], self.weights[kind])
                for weights, kind in zip(drawn, kinds, strict=True)
            )
        return caught, alarms


def _plausible_weights(labels: Mask, weights: Floats) -> tuple[Floats, Floats]:
    """A Bayesian bootstrap within each stratum: how much each example may stand for with a true and a false label.

    Each has a little of the label that it lacks, or a large stratum in which no error was drawn would seem clean.
    """
    _, strata, sizes = np.unique(weights, return_inverse=True, return_counts=True)
    shapes = np.stack([labels, ~labels]) + _UNSEEN / sizes[strata]
    drawn = np.random.default_rng(0).gamma(shapes, size=(_DRAWS, *shapes.shape))
    totals = drawn.sum(axis=1) @ (strata[:, None] == np.arange(len(sizes)))
    drawn *= (weights * sizes[strata] / totals[:, strata])[:, None]
    return drawn[:, 0], drawn[:, 1]


def _covering(shares: Floats, hits: Mask, weights: Floats) -> Interval:
    """The middle 95% of these shares, and the share that was seen."""
    seen = [np.average(hits, weights=weights)] if len(hits) else []
    ends = [*np.quantile(shares, [0.025, 0.975]), *seen]
    return float(min(ends)), float(max(ends))


def share_interval(hits: Mask, weights: Floats) -> Interval:
    if (weights == 1).all():
        return interval(hits.sum(), len(hits))
    return _covering(_plausible_weights(hits, weights)[0].sum(axis=1) / weights.sum(), hits, weights)


def assign_folds(groups: Sequence[str]) -> list[int]:
    """A fold for each item, the same for a whole group, and independent of the order of the file."""
    ordered = sorted(set(groups), key=lambda group: hashlib.sha256(group.encode("utf-8", "replace")).digest())
    fold = {group: i % FOLDS for i, group in enumerate(ordered)}
    return [fold[group] for group in groups]


def interval(hits: float, total: float) -> Interval:
    """The 95% Wilson interval of a share."""
    if not total:
        return 0.0, 1.0
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    spread = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    return max(0.0, float(centre - spread)), min(1.0, float(centre + spread))
