"""Two runs of the same questions: which answers got better or worse, and whether the change is more than chance."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grounding.batch import Result
from grounding.errors import InputError
from grounding.files.cases import Case
from grounding.report import Status

_RESAMPLES = 1000


class Count(NamedTuple):
    """What a comparison needs of one answer."""

    supported: int
    checked: int

    @property
    def share(self) -> float | None:
        return self.supported / self.checked if self.checked else None


class Pair(NamedTuple):
    """Positions in the two runs. `change` is in the share of claims supported; checking nothing counts as none."""

    before: int
    after: int
    change: float


@dataclass(frozen=True, slots=True)
class Pairing:
    rows: list[tuple[int, int]]
    only_before: list[int]
    only_after: list[int]


@dataclass(frozen=True, slots=True)
class Change:
    """Shares are over the claims of paired answers. `interval` is a 95% bootstrap interval over those answers."""

    before: float | None
    after: float | None
    interval: tuple[float, float] | None
    worse: list[Pair]
    better: list[Pair]
    paired: int

    @property
    def difference(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before

    @property
    def sentence(self) -> str:
        if self.difference is None:
            return "One of the runs has no checked claim among the paired answers, so they cannot be compared."
        moved = f"Supported claims went from {self.before:.1%} to {self.after:.1%}: {100 * self.difference:+.1f} points"
        if self.interval is None:
            return f"{moved}. There are too few pairs for an interval."
        low, high = self.interval
        verdict = (
            "a real drop" if high < 0 else "a real gain" if low > 0 else "no change" if low == high else "within chance"
        )
        return f"{moved} (95% interval {100 * low:+.1f} to {100 * high:+.1f}), which is {verdict}."


def count_of(result: Result) -> Count:
    return Count(result.report.counts[Status.SUPPORTED], len(result.report.checked))


def pair_runs(before: Sequence[Result], after: Sequence[Result]) -> Pairing:
    """By id, then what is left by question. Repeats of a key pair up in order; a row that failed pairs with nothing."""
    left = [{i: case for i, (case, report) in enumerate(run) if report.error is None} for run in (before, after)]
    rows = []
    keys: tuple[Callable[[Case], str | None], ...] = (
        lambda case: case.id if case.has_id else None,
        lambda case: " ".join((case.question or "").casefold().split()) or None,
    )
    for key in keys:
        first, second = (_numbered(cases, key) for cases in left)
        for name in first.keys() & second.keys():
            rows.append((first[name], second[name]))
            del left[0][first[name]], left[1][second[name]]
    if not rows:
        raise InputError(
            "No answer of one file has a partner in the other. They are paired by id, or else by question."
        )
    taken = [set(side) for side in zip(*rows, strict=True)]
    return Pairing(
        sorted(rows),
        *([i for i in range(len(run)) if i not in used] for run, used in zip((before, after), taken, strict=True)),
    )


def _numbered(cases: dict[int, Case], key: Callable[[Case], str | None]) -> dict[tuple[str, int], int]:
    seen: Counter[str] = Counter()
    places = {}
    for place, case in cases.items():
        if (name := key(case)) is not None:
            seen[name] += 1
            places[name, seen[name]] = place
    return places


def measure_change(pairing: Pairing, before: Sequence[Count], after: Sequence[Count]) -> Change:
    pairs = [Pair(i, j, (after[j].share or 0) - (before[i].share or 0)) for i, j in pairing.rows]
    counts = np.array(sorted((*before[i], *after[j]) for i, j in pairing.rows))
    total = counts.sum(axis=0).tolist()
    spread = None
    if len(pairs) >= 5:
        kinds, often = np.unique(counts, axis=0, return_counts=True)
        sums = np.random.default_rng(0).multinomial(len(counts), often / len(counts), _RESAMPLES) @ kinds
        low, high = np.quantile(
            sums[:, 2] / np.maximum(sums[:, 3], 1) - sums[:, 0] / np.maximum(sums[:, 1], 1), [0.025, 0.975]
        )
        spread = float(low), float(high)
    worse = sorted((pair for pair in pairs if pair.change < 0), key=lambda pair: pair.change)
    better = sorted((pair for pair in pairs if pair.change > 0), key=lambda pair: -pair.change)
    return Change(Count(*total[:2]).share, Count(*total[2:]).share, spread, worse, better, len(pairs))
