"""Which findings are only a rule's guess, and so give way to a scorer that reads meaning."""

from collections.abc import Collection
from dataclasses import replace

from grounding.judging.checks.check import Check
from grounding.reading.evidence.passage import Passage, Value
from grounding.report import Finding, Kind


def guesses_as_doubts(check: Check, kinds: Collection[Kind]) -> list[Finding]:
    """The check's findings, in which a failure of one of these kinds is a doubt unless it is a proof."""
    return [
        replace(found, fails=None, doubts=True)
        if found.fails and found.kind in kinds and not _is_proof(found, seen.passage)
        else found
        for seen in check.observations
        if (found := seen.finding)
    ]


def _is_proof(found: Finding, passage: Passage | None) -> bool:
    """Whether the source gives another value for a figure, a sum has another result, or a field is true or false."""
    if found.kind is Kind.NUMBER:
        return bool(found.expected or found.working)
    return bool(passage and passage.cell and passage.cell.value is not Value.TEXT)
