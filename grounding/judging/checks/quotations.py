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
_INTRODUCED_BLOCK = re.compile(r":[\s*]*(?:\n *>.*)+\Z")  # a block quotation with no lead-in is mostly a note
_LONGEST_BLOCK = 600  # characters
_ELLIPSIS = re.compile(r"\.\.\.|…|\[[^\]]*\]")


def check_quotations(check: Check) -> Iterator[Observation]:
    claim, scope, question = check.claim, check.scope, check.question
    statement = claim.statement
    spans = [match.span(match.lastindex or 0) for match in _QUOTATION.finditer(statement.text)]
    ahead = claim.answer.text[max(0, claim.start - _LONGEST_BLOCK) : claim.start] if claim.answer else ""
    if not spans and statement.words and _INTRODUCED_BLOCK.search(ahead):
        spans = [(statement.words[0].start, statement.words[-1].end)]
    for start, end in spans:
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
