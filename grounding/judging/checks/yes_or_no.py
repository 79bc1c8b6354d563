"""The rule for a bare "Yes" or "No", as the answer to the question or to its key in JSON."""

import re
from collections.abc import Iterator

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import against, finding
from grounding.judging.checks.terms import Contrast, read_terms
from grounding.reading.claims.denial import is_conditional, is_denied, polarity
from grounding.reading.claims.exemptions import YES_OR_NO
from grounding.reading.claims.framing import asks_yes_or_no, is_yes
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.passage import Passage, Value
from grounding.report import Cause, Kind, Status

_LAST_SENTENCE = re.compile(r"(?:[^.!?。]|\.(?=\S))*+[?？]\s*$")
_LONGEST_QUESTION = 300
_CANDIDATES = 6


def check_yes_or_no(check: Check) -> Iterator[Observation]:
    """Evidence for or against it, but only where every passage with all the question's words plainly agrees."""
    claim, language = check.claim, check.sources.language
    if claim.reason != YES_OR_NO:
        return
    asked = claim.lead_in or _yes_or_no_question(check.question)
    if asked is None or asked.may_negate or asked.quantities or not asked.content:
        return
    sides = {t.group: t.side for t in read_terms(asked) if t.contrast is Contrast.OPPOSITE}
    termed = {t.start for t in read_terms(asked) if t.contrast is Contrast.OPPOSITE}
    words = [word for word in asked.content if word.start not in termed]
    closest = check.scope.closest(words, _CANDIDATES, at_least=len({word.keys[0] for word in words}))
    readings = {passage: _affirms(passage, {word.keys[0] for word in words}, sides) for passage, _ in closest}
    if len(set(readings.values())) != 1 or None in readings.values():
        return
    passage, affirms = next(iter(readings.items()))
    if affirms == is_yes(claim.statement.text, language):
        yield Observation(passage)
    else:
        first = claim.statement.words[0]
        found = finding(Kind.NEGATION, claim, first.start, first.end, Cause.OPPOSITE, Status.CONTRADICTED)
        yield Observation(passage, against(found, passage, 0, len(passage.text.rstrip("."))))


def _yes_or_no_question(question: Statement) -> Statement | None:
    last = _LAST_SENTENCE.search(question.text[-_LONGEST_QUESTION:])
    if last and question.text.count("?") <= 1 and asks_yes_or_no(last[0], question.language):
        return Statement(last[0], question.language)
    return None


def _affirms(passage: Passage, keys: set[str], sides: dict[str, int]) -> bool | None:
    """Whether the passage answers yes, or None if unclear. `sides` are those of the question's words with opposites."""
    if passage.cell:
        return {Value.TRUE: True, Value.FALSE: False}.get(passage.cell.value) if len(sides) < 2 else None
    words = [word for word in passage.words if word.keys[0] in keys]
    if not words or is_conditional(passage, words[0].start) or len({passage.clause(w.start) for w in words}) > 1:
        return None
    terms = [term for term in read_terms(passage) if term.group in sides]
    if sides:
        affirmed = polarity(passage, terms[0].start, terms[0].end) if len(terms) == len(sides) == 1 else None
        return None if affirmed is None else affirmed == (terms[0].side == sides[terms[0].group])
    if any(is_denied(passage, word.start, word.end) for word in words):
        return False
    return True if all(polarity(passage, word.start, word.end) for word in passage.words) else None
