"""Chunks that disagree about a claim, and claims that only an older chunk backs."""

from collections.abc import Mapping, Sequence

from grounding.judging.checks.check import Check, Observation
from grounding.report import Cause, Chunk, Conflict

_SAME_TOPIC = 0.6  # of the claim's words
_AS_WELL = 1.0  # in log-odds, within which two facts fit a claim alike


def find_conflicts(by_chunk: Mapping[int, Check], chunks: Sequence[Chunk]) -> tuple[tuple[Conflict, ...], bool]:
    """The conflicts, where one chunk backs the claim and another has another value, and whether it is outdated."""
    if len(by_chunk) < 2 or not any(one.faults for one in by_chunk.values()):
        return (), False
    on_topic = {number: one for number, one in by_chunk.items() if one.share >= _SAME_TOPIC}
    if not (agreeing := {number: one for number, one in on_topic.items() if not one.faults}):
        return (), False
    best = max(agreeing, key=lambda number: agreeing[number].share)
    dates, conflicts = [chunks[number - 1].date for number in agreeing], []
    for number, other in on_topic.items():
        date = chunks[number - 1].date
        newer = date is not None and all(old is not None and old < date for old in dates)
        for seen in other.observations:
            fault = seen.finding
            if fault and fault.fails and fault.expected and fault.source and fault.cause is not Cause.UNKNOWN:
                if _fits_as_well(seen, agreeing[best], other):
                    conflicts.append(Conflict(fault.text, best, fault.expected, fault.source, newer))
    return tuple(conflicts), any(conflict.newer for conflict in conflicts)


def _fits_as_well(seen: Observation, agreeing: Check, other: Check) -> bool:
    """Whether the other chunk speaks of the same thing. The basic plan's price is not the premium plan's."""
    backed = next((one for one in agreeing.observations if one.fact and one.quantity is seen.quantity), None)
    if not (seen.fact and seen.binding and backed and backed.fact and backed.binding):
        return other.share >= agreeing.share
    return seen.binding.score([seen.fact]) >= backed.binding.score([backed.fact]) - _AS_WELL
