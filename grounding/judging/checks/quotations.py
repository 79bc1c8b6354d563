"""The rule for quoted words that no source has in that order."""

import re
from collections.abc import Iterator, Sequence

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.findings import doubt
from grounding.reading.evidence.index import Scope
from grounding.reading.text.words import Word
from grounding.report import Cause, Kind

_QUOTATION = re.compile(
    r'(?<![\w])"([^"]{3,600})"|“([^“”]{3,600})”|„([^„“]{3,600})“|«([^«»]{3,600})»|「([^「」]{2,300})」'
)
_ELLIPSIS = re.compile(r"\.\.\.|…|\[[^\]]*\]")


def check_quotations(check: Check) -> Iterator[Observation]:
    claim, scope, question = check.claim, check.scope, check.question
    statement = claim.statement
    if statement.text.isascii() and '"' not in statement.text:
        return
    for match in _QUOTATION.finditer(statement.text):
        start, end = match.span(match.lastindex or 0)
        gaps = [gap.span() for gap in _ELLIPSIS.finditer(statement.text, start, end)]
        edges = zip([start, *(last for _, last in gaps)], [*(first for first, _ in gaps), end], strict=True)
        parts = [[word for word in statement.words if first <= word.start < last] for first, last in edges]
        if any(
            len(part) > 1 and _spelled(part) not in _spelled(question.words) and not _quoted(part, scope)
            for part in parts
        ):
            yield Observation(finding=doubt(Kind.QUOTE, claim, start, end, Cause.ABSENT))


def _spelled(words: Sequence[Word]) -> str:
    return "".join(word.folded for word in words)


def _quoted(words: list[Word], scope: Scope) -> bool:
    wanted = _spelled(words)
    for passage, _ in scope.closest(words[-8:], 4):
        heard, earlier = _spelled(passage.words), passage.previous
        while earlier and len(heard) < len(wanted) + len(passage.text):  # a quotation may span sentences
            heard, earlier = _spelled(earlier.words) + heard, earlier.previous
        if wanted in heard:
            return True
    return False
