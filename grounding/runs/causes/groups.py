"""Failure rates of groups of answers, and which of them are higher than chance explains."""

import math
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from grounding.runs.thresholds.statistics import FEWEST, Interval, interval

_BY_CHANCE = 0.05  # that any group of a run is singled out where none really differs


class Group(NamedTuple):
    name: str
    rows: list[int]
    failures: int
    others: float  # the failure rate of all other answers
    chance: float  # of so many failures or more, if it were like them; 1 for a group too small to tell
    stands_out: bool = False

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def rate(self) -> float:
        return self.failures / self.size

    @property
    def interval(self) -> Interval:
        return interval(self.failures, self.size)


def rate_groups(
    ways: Mapping[str, Mapping[str, Sequence[int]]], failed: Set[int], scored: Set[int]
) -> dict[str, list[Group]]:
    """The groups of each way to divide the answers, worst first. So are the ways, of those that say anything.

    A group stands out by Fisher's exact test against the rest, with Bonferroni's correction for all that were tested.
    """
    rated = {}
    for way, groups in ways.items():
        members = {name: [row for row in rows if row in scored] for name, rows in groups.items()}
        rated[way] = [_group(name, rows, failed, len(scored)) for name, rows in members.items() if rows]
    tested = sum(FEWEST <= group.size < len(scored) for groups in rated.values() for group in groups)
    found = {
        way: sorted((one._replace(stands_out=one.chance * max(1, tested) < _BY_CHANCE) for one in groups), key=_order)
        for way, groups in rated.items()
        if len(groups) > 1 and any(one.size > 1 for one in groups)
    }
    return dict(sorted(found.items(), key=lambda item: min(one.chance for one in item[1])))


def _order(group: Group) -> tuple[float, ...]:
    return group.chance if group.stands_out else 1, group.size < FEWEST, -group.interval[0], -group.size


def _group(name: str, rows: list[int], failed: Set[int], total: int) -> Group:
    failures, size = sum(row in failed for row in rows), len(rows)
    others = (len(failed) - failures) / max(1, total - size)
    is_tested = FEWEST <= size < total and failures / size > others
    return Group(name, rows, failures, others, _at_least(failures, size, len(failed), total) if is_tested else 1.0)


def _at_least(hits: int, size: int, failures: int, total: int) -> float:
    """The chance that `size` answers drawn at random hold at least `hits` of the failures."""
    ways = (
        _log_choose(failures, count) + _log_choose(total - failures, size - count)
        for count in range(hits, min(size, failures) + 1)
    )
    return sum(math.exp(one - _log_choose(total, size)) for one in ways)


def _log_choose(total: int, some: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(some + 1) - math.lgamma(total - some + 1)
