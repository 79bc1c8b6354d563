"""A claim that is a source's sentence but for its digits, whatever they are digits of."""

import re
from collections.abc import Iterator

from grounding.checks.findings import against, doubt
from grounding.checks.inquiry import Inquiry, Observation
from grounding.quantities.quantity import backs
from grounding.report import Kind

_DIGITS = re.compile(r"\d+")


def check_digits(inquiry: Inquiry) -> Iterator[Observation]:
    """It asks for a look at any difference that the other checks let pass, such as the number of a step."""
    assertion, passage = inquiry.assertion, inquiry.same_but_for_digits
    if passage is None or inquiry.aside or inquiry.faults:
        return
    for ours, theirs in zip(_DIGITS.finditer(assertion.plain), _DIGITS.finditer(passage.text), strict=False):
        if ours[0] == theirs[0]:
            continue
        seen = next(
            (s for s in inquiry.observations if s.quantity and s.quantity.start <= ours.start() < s.quantity.end), None
        )
        given = next((q for q in passage.quantities if q.start <= theirs.start() < q.end), None)
        if seen and seen.quantity and given:
            in_another_chunk = seen.passage and seen.passage.place.chunk != passage.place.chunk
            if in_another_chunk or backs(given, seen.quantity):
                continue
            kind, own, other = Kind.NUMBER, (seen.quantity.start, seen.quantity.end), (given.start, given.end)
        else:
            kind, own, other = Kind.WORD, ours.span(), theirs.span()
        yield Observation(passage, against(doubt(kind, assertion, *own), passage, *other))
        return
