"""The rule for a worded value that belongs to another record or field than the one that the claim speaks of."""

from collections.abc import Iterator

from grounding.judging.checks.binding import bind
from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, finding
from grounding.reading.claims.denial import polarity
from grounding.reading.evidence.facts import claim_fact, source_fact
from grounding.reading.evidence.passage import Passage, Value
from grounding.report import Cause, Kind, Status

_CANDIDATES = 24
_SURE = 0.6


def check_cell_values(check: Check) -> Iterator[Observation]:
    """A finding for "Alice's city is Paris" where Paris is Bob's, or "the handler is Dev" where Dev is the assessor."""
    claim, statement = check.claim, check.claim.statement
    closest = check.scope.cells.closest(statement.content, _CANDIDATES) if check.sources.cells else []
    fields = [p for p, _ in closest if p.cell and p.cell.value is Value.TEXT and not p.cell.subject]
    said, done = [field for field in fields if not statement.topic.isdisjoint(field.sequence)], set[Passage]()
    for field in (field for field in said if field.topic and field.topic <= statement.topic):
        words = [word for word in statement.content if word.keys[0] in field.topic]
        start, end = words[0].start, words[-1].end
        others = [one for one in fields if _could_replace(one, field, check)]
        others = [one for one in others if one.topic and one.topic.isdisjoint(statement.topic)]
        if others and polarity(statement, start, end):
            same = [one for one in fields if not one.topic.isdisjoint(field.topic)]
            facts = {source_fact(one, (0, len(one.text))): one for one in (*same, *others)}
            binding = bind(claim_fact(claim, (start, end)), facts)
            if (own := facts[best := binding.ranked[0][0]]) in others and binding.sureness([best]) >= _SURE:
                if own not in done:
                    done.add(own)
                    kind = Kind.NAME if statement.text[start].isupper() else Kind.WORD
                    found = finding(kind, claim, start, end, Cause.ELSEWHERE, Status.CONTRADICTED)
                    yield Observation(own, against(found, own, 0, len(own.text)))


def _could_replace(other: Passage, field: Passage, check: Check) -> bool:
    """Whether the claim names `other` in place of `field`: its row in the same column, or its field in the record."""
    assert other.cell and field.cell
    said, ours, theirs = check.claim.statement.keys_said, field.cell, other.cell
    if field.topic <= ours.record.naming:
        return False
    if ours.record is theirs.record:
        are_names = field.text.istitle() and other.text.istitle()
        return are_names and ours.property_keys.isdisjoint(said) and not theirs.property_keys.isdisjoint(said)
    named = (theirs.record.naming - ours.record.naming) & said, (ours.record.naming - theirs.record.naming) & said
    return (ours.property, ours.path) == (theirs.property, theirs.path) and bool(named[0]) and not named[1]
