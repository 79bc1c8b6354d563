"""A person's verdict on a range of an answer, and which claims it applies to."""

import datetime as dt
import hashlib
import json
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from grounding.files.cases import Case
from grounding.report import Claim


@dataclass(frozen=True, slots=True)
class Verdict:
    start: int
    end: int
    backed: bool
    reviewer: str = ""
    note: str = ""
    signature: str = ""
    at: str = field(default_factory=lambda: dt.datetime.now(dt.UTC).isoformat(timespec="microseconds"))
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


def text_key(case: Case) -> str:
    """What verdicts are tied to: the text of the answer and its chunks, never an id or a row."""
    return hashlib.sha256(json.dumps([case.answer, *(chunk.text for chunk in case.chunks)]).encode()).hexdigest()


def current(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Each reviewer's latest verdict on each range, oldest first."""
    ordered = sorted(verdicts, key=lambda verdict: (verdict.at, verdict.id))
    latest = {(verdict.reviewer, verdict.start, verdict.end): verdict for verdict in ordered}
    return [verdict for verdict in ordered if latest[verdict.reviewer, verdict.start, verdict.end] is verdict]


def verdicts_on(claim: Claim, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """One verdict for each reviewer who has judged the claim, even if claims were cut differently then.

    Each letter of the claim takes the reviewer's latest verdict that covers it. The claim is not backed if any letter
    is not, and backed if nearly all are.
    """
    letters = {claim.start + i for i, char in enumerate(claim.text) if char.isalpha()} or set(
        range(claim.start, claim.end)
    )
    found = []
    for reviewer in dict.fromkeys(verdict.reviewer for verdict in verdicts):
        left, applying = set(letters), []
        for verdict in reversed(current(v for v in verdicts if v.reviewer == reviewer)):
            if covered := {place for place in left if verdict.start <= place < verdict.end}:
                left -= covered
                applying.append(verdict)
        against = [verdict for verdict in applying if not verdict.backed]
        if against or (applying and len(left) <= 0.1 * len(letters)):
            found.append((against or applying)[0])
    return found
