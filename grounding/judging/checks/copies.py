"""Finding the source sentence that a claim copies, exactly or but for its digits."""

import re
from collections.abc import Iterator
from itertools import islice

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, doubt
from grounding.reading.evidence.passage import Passage
from grounding.reading.languages.patterns import any_of
from grounding.reading.quantities.quantity import backs
from grounding.reading.quantities.units import CASED
from grounding.report import Kind

_DIGITS = re.compile(r"\d+")
_CASED = re.compile(rf"\d ?({any_of(CASED)})\b")  # "Mb" is no copy of "MB"
_LENGTHS_APART = 40  # characters, for markers and emphasis
_WORDLESS_TRIED = 4


def original_of(check: Check) -> Passage | None:
    """The sentence that the claim repeats to the letter, unless a lead-in or a link could change its sense."""
    claim = check.claim
    twins = _twins(check) if claim.lead_in is None and claim.text.count("/") == claim.plain.count("/") else ()
    copies = (passage for passage in twins if _wording(passage.text) == _wording(claim.plain))
    return next((p for p in copies if _CASED.findall(p.text) == _CASED.findall(claim.plain)), None)


def same_but_for_digits(check: Check) -> Passage | None:
    twins = _twins(check)
    is_copy = any(_wording(passage.text) == _wording(check.claim.plain) for passage in twins)
    return twins[0] if twins and not is_copy else None


def _twins(check: Check) -> list[Passage]:
    """The sentences that equal the claim when digits are ignored."""
    claim = check.claim
    if len(check.absent) > 1 or claim.columns:
        return []
    whole = [passage for passage, count in check.ranking if count >= len(claim.statement.topic) - 1]
    whole += (seen.passage for seen in check.observations if seen.passage)  # the ranking holds only a few
    close = whole if claim.statement.content else islice(check.scope, _WORDLESS_TRIED)
    alike = [p for p in close if not p.cell and abs(len(p.text) - len(claim.plain)) <= _LENGTHS_APART]
    form = _DIGITS.sub("0", _wording(claim.plain)) if alike else ""
    return [passage for passage in alike if _DIGITS.sub("0", _wording(passage.text)) == form]


def _wording(text: str) -> str:
    return " ".join(text.replace("*", "").lower().split()).rstrip(" .")


def check_digits(check: Check) -> Iterator[Observation]:
    """A doubt on the first digits in which a copy differs, if other rules let them pass, as with a step's number."""
    claim = check.claim
    if check.aside or not _DIGITS.search(claim.plain) or check.faults or not (passage := same_but_for_digits(check)):
        return
    for ours, theirs in zip(_DIGITS.finditer(claim.plain), _DIGITS.finditer(passage.text), strict=False):
        if ours[0] == theirs[0]:
            continue
        seen = next(
            (s for s in check.observations if s.quantity and s.quantity.start <= ours.start() < s.quantity.end), None
        )
        given = next((q for q in passage.quantities if q.start <= theirs.start() < q.end), None)
        if seen and seen.quantity and given:
            in_another_chunk = seen.passage and seen.passage.place.chunk != passage.place.chunk
            if in_another_chunk or backs(given, seen.quantity):
                continue
            kind, own, other = Kind.NUMBER, (seen.quantity.start, seen.quantity.end), (given.start, given.end)
        else:
            kind, own, other = Kind.WORD, ours.span(), theirs.span()
        yield Observation(passage, against(doubt(kind, claim, *own), passage, *other))
        return
