"""Whether a word of a claim and a word of a source stand in the same place, judged by the words around each."""

from bisect import bisect_left
from collections.abc import Mapping

from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Passage

Place = Mapping[str, float]  # the keys around a range, each with how near it is: 1 for a neighbour

_REACH = 6  # content words and figures on each side
_OTHER_CLAUSE = 0.5
_IN_RECORD = 0.3  # for a fact, a key of its record that names neither the record nor the field
_MANY = 3  # shared keys, which count even where none is a neighbour
_SAME_PLACE = 1.25  # a neighbour and something more


def place_of(statement: Statement, start: int, end: int) -> Place:
    marks, clause = statement.landmarks, statement.clause(start)
    first, last = bisect_left(marks, (start,)), bisect_left(marks, (end,))
    place: dict[str, float] = {}
    if isinstance(statement, Passage) and statement.cell:
        named = statement.cell.property_keys | statement.cell.record.naming
        place = dict.fromkeys(statement.context - statement.topic, _IN_RECORD) | dict.fromkeys(named, 1.0)
    for side in (marks[max(0, first - _REACH) : first][::-1], marks[last : last + _REACH]):
        for rank, (_, key, its_clause) in enumerate(side, 1):
            nearness = (1 if its_clause == clause else _OTHER_CLAUSE) / rank
            if nearness > place.get(key, 0):
                place[key] = nearness
    return place


def similarity(ours: Place, theirs: Place) -> float:
    return sum(min(nearness, theirs[key]) for key, nearness in ours.items() if key in theirs)


def is_same(ours: Place, theirs: Place) -> bool:
    """Whether two places are similar enough to be the same. For a short claim, sharing all its words will do."""
    strength = similarity(ours, theirs)
    shared = len(ours.keys() & theirs.keys())
    return strength >= _SAME_PLACE or (strength >= 1 and (shared == len(ours) or shared >= _MANY))


def neighbours(statement: Statement, start: int, end: int) -> tuple[str | None, str | None]:
    """The keys just before and just after a range, within its clause."""
    marks, clause = statement.landmarks, statement.clause(start)
    first, last = bisect_left(marks, (start,)), bisect_left(marks, (end,))
    before, after = marks[first - 1] if first else None, marks[last] if last < len(marks) else None
    return before[1] if before and before[2] == clause else None, after[1] if after and after[2] == clause else None
