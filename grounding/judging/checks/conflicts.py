"""Chunks that disagree about a claim, and claims that only an older chunk backs."""

from collections.abc import Mapping, Sequence

from grounding.judging.checks.check import Check
from grounding.report import Cause, Chunk, Conflict

_SAME_TOPIC = 0.6


def find_conflicts(by_chunk: Mapping[int, Check], chunks: Sequence[Chunk]) -> tuple[tuple[Conflict, ...], bool]:
    """The conflicts, where one chunk backs the claim and another has another value, and whether it is outdated."""
    if len(by_chunk) < 2 or not any(one.faults for one in by_chunk.values()):
        return (), False
    agreeing = {n: one for n, one in by_chunk.items() if one.share >= _SAME_TOPIC and not one.faults}
    if not agreeing:
        return (), False
    best = max(agreeing, key=lambda number: agreeing[number].share)
    dates = [chunks[number - 1].date for number in agreeing]
    conflicts = []
    for number, other in by_chunk.items():
        date = chunks[number - 1].date
        newer = date is not None and all(old is not None and old < date for old in dates)
        for fault in other.faults if other.share >= _SAME_TOPIC else ():
            if (
                fault.expected
                and fault.source
                and fault.cause is not Cause.UNKNOWN
                and _same_thing(agreeing[best], other)
            ):
                conflicts.append(Conflict(fault.text, best, fault.expected, fault.source, newer))
    return tuple(conflicts), any(conflict.newer for conflict in conflicts)


def _same_thing(agreeing: Check, other: Check) -> bool:
    """Whether two chunks speak of the same thing: the basic plan's price does not conflict with the premium plan's."""
    topic = agreeing.claim.statement.topic
    our_best, their_best = agreeing.evidence()[:1], other.evidence()[:1]
    ours, theirs = (frozenset().union(*(p.context for p in best)) for best in (our_best, their_best))
    unsaid = (topic & ours) - theirs
    own = frozenset().union(*(passage.topic for passage in their_best)) - ours
    named_otherwise = any(passage.cell for passage in their_best) or bool(own)
    dated_otherwise = (
        any(seen.finding and seen.quantity and seen.quantity.family == "date" for seen in other.observations)
        and len(other.faults) > 1
    )
    return not (unsaid and named_otherwise) and not dated_otherwise
