"""Constructors of findings, for all rules."""

from dataclasses import replace

from grounding.reading.claims.claim import ClaimText
from grounding.reading.evidence.passage import Passage
from grounding.report import Cause, Finding, Kind, Status


def finding(
    kind: Kind, claim: ClaimText, start: int, end: int, cause: Cause = Cause.ABSENT, fails: Status | None = None
) -> Finding:
    """A finding at a position of the claim's statement."""
    offset = claim.start
    return Finding(kind, offset + start, offset + end, claim.text[start:end], cause=cause, fails=fails)


def doubt(kind: Kind, claim: ClaimText, start: int, end: int, cause: Cause = Cause.DIFFERENT) -> Finding:
    """A finding that is too often harmless to fail its claim, but is worth a look."""
    offset = claim.start
    return Finding(kind, offset + start, offset + end, claim.text[start:end], cause=cause, doubts=True)


def against(found: Finding, passage: Passage, start: int, end: int) -> Finding:
    """`found`, with what the passage says in its place."""
    expected = " ".join(passage.text[start:end].split())
    return replace(found, expected=expected, source=passage.locate(start, end))
