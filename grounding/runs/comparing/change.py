"""Two runs of the same questions: which answers got better or worse, and whether the change is more than chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from grounding.reading.text.wording import counted
from grounding.runs.comparing.pairing import Pairing
from grounding.runs.thresholds.statistics import ONE_IN_TWENTY
from grounding.runs.totals import Tally

_RESAMPLES = 1000
_FEWEST_ANSWERS = 5  # with fewer there is no telling chance from change, so any fall counts


class Trend(StrEnum):
    DROP = "a real drop"
    GAIN = "a real gain"
    CHANCE = "within chance"
    NONE = "no change"


class Count(NamedTuple):
    """What a comparison takes from a `Tally`. An unverified claim counts as checked, and as a fault."""

    supported: int
    checked: int
    declines: bool = False

    @property
    def faults(self) -> int:
        return self.checked - self.supported

    @property
    def share(self) -> float | None:
        return self.supported / self.checked if self.checked else None


class Pair(NamedTuple):
    """Two paired answers: their positions in the runs, and their counts."""

    before: int
    after: int
    old: Count
    new: Count

    @property
    def moved(self) -> tuple[int, float]:
        """The faults that it lost, and the share of supported claims that it gained."""
        new = self.charged
        return self.old.faults - new.faults, (new.share or 0) - (self.old.share or 0)

    @property
    def gives_up(self) -> bool:
        """Whether the later answer newly declines, or has nothing that is supported."""
        return self.new.declines > self.old.declines or not self.new.supported

    @property
    def charged(self) -> Count:
        """The later count, with the claims that it drops by giving up counted as faults. To say less mends nothing."""
        return self.new._replace(checked=max(self.old.checked, self.new.checked)) if self.gives_up else self.new


@dataclass(frozen=True, slots=True)
class Change:
    """The change between two runs. Shares, and the 95% bootstrap `interval`, are over the earlier run's questions.

    `lost` answers are missing from the later run, and `silent` ones have no claim there though they had before.
    """

    before: float | None
    after: float | None
    interval: tuple[float, float] | None
    worse: list[Pair]
    better: list[Pair]
    paired: int
    lost: int
    silent: int

    @property
    def difference(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before

    @property
    def trend(self) -> Trend:
        """Which way it went. A fall in the share or in answers is a drop; a gain in one needs no loss in the other."""
        difference, net = self.difference or 0, len(self.better) - len(self.worse)
        low, high = self.interval or (difference, difference)
        chance = 1 + ONE_IN_TWENTY * math.sqrt(len(self.better) + len(self.worse)) if self.interval else 0
        if high < 0 or net < -chance:
            return Trend.DROP
        if (low > 0 or net > chance) and min(difference, net) >= 0:
            return Trend.GAIN
        return Trend.CHANCE if difference or self.worse or self.better else Trend.NONE

    @property
    def headline(self) -> str:
        if self.difference is None:
            return "Neither run has a checked claim among these answers, so they cannot be compared."
        paired = counted(self.paired, "paired answer")
        answers = f"{len(self.worse):,} of {paired} got worse and {len(self.better):,} better"
        answers += f"; {self.lost:,} more went missing." if self.lost else "."
        if self.interval is None:
            trend = {Trend.DROP: "a drop", Trend.GAIN: "a gain", Trend.CHANCE: "mixed"}.get(self.trend, self.trend)
            return f"This is {trend}, on too few answers to rule out chance: {answers}"
        by_share = {Trend.DROP: self.interval[1] < 0, Trend.GAIN: self.interval[0] > 0}.get(self.trend, True)
        return f"{'This' if by_share else 'Counted by answers, this'} is {self.trend}: {answers}"

    @property
    def detail(self) -> str:
        if self.difference is None:
            return ""
        moved = f"Supported claims went from {self.before:.1%} to {self.after:.1%}: "
        moved += f"{100 * self.difference:+z.1f} points"
        if self.interval:
            moved += f" (95% interval {100 * self.interval[0]:+z.1f} to {100 * self.interval[1]:+z.1f})"
        kinds = [(self.silent, "empty or refused"), (self.lost, "missing or failed")]
        unanswered = " and ".join(f"{count:,} {kind}" for count, kind in kinds if count)
        return f"{moved}." + (f" Answers now lost ({unanswered}) count as unsupported." if unanswered else "")


def measure_change(pairing: Pairing, earlier: Sequence[Tally], later: Sequence[Tally]) -> Change:
    before, after = ([Count(t.supported, t.checked + t.unverified, t.refuses) for t in run] for run in (earlier, later))
    pairs = [Pair(i, j, before[i], after[j]) for i, j in pairing.rows]
    lost = [(before[i], Count(0, 0)) for i in pairing.only_before if before[i].checked]
    pooled = [_pooled([before[i] for i in old], [after[j] for j in new]) for old, new in pairing.pools]
    # An answer with no claims stands for as many unsupported ones as its partner has, so silence never raises a share.
    counts = np.array(
        sorted(
            (old.supported, old.checked or new.checked, new.supported, new.checked or old.checked)
            for old, new in (*((pair.old, pair.charged) for pair in pairs), *pooled, *lost)
        )
    )
    total = counts.sum(axis=0).tolist()
    spread = None
    if len(counts) >= _FEWEST_ANSWERS:
        kinds, often = np.unique(counts, axis=0, return_counts=True)
        sums = np.random.default_rng(0).multinomial(len(counts), often / len(counts), _RESAMPLES) @ kinds
        changes = sums[:, 2] / np.maximum(sums[:, 3], 1) - sums[:, 0] / np.maximum(sums[:, 1], 1)
        spread = tuple(np.quantile(changes, [0.025, 0.975]).tolist())
    changed = sorted((pair for pair in pairs if any(pair.moved)), key=lambda pair: pair.moved[::-1])
    return Change(
        Count(*total[:2]).share,
        Count(*total[2:]).share,
        spread,
        worse=[pair for pair in changed if min(pair.moved) < 0],
        better=[pair for pair in changed[::-1] if min(pair.moved) >= 0],
        paired=len(pairs),
        lost=len(lost),
        silent=sum(pair.old.checked > 0 == pair.new.checked or pair.new.declines > pair.old.declines for pair in pairs),
    )


def _pooled(old: Sequence[Count], new: Sequence[Count]) -> tuple[Count, Count]:
    """The totals of answers that cannot be paired. Where some are lost or give up, dropped claims are faults."""
    before, after = (Count(sum(one.supported for one in run), sum(one.checked for one in run)) for run in (old, new))
    answered_before, answered = (sum(one.checked > 0 and not one.declines for one in run) for run in (old, new))
    return before, Pair(0, 0, before, after._replace(declines=answered < answered_before)).charged
