"""The rule for a language whose negations cannot be read, where only a copy surely agrees with its source."""

import re
from collections.abc import Iterator

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.copies import original_of
from grounding.judging.checks.findings import doubt
from grounding.reading.languages import reads_negations
from grounding.reading.text.words import KANA
from grounding.report import Cause, Kind

_KANA = re.compile(f"[{KANA}]")  # Japanese is read in any text, but for its negations


def check_unread_negations(check: Check) -> Iterator[Observation]:
    """A doubt on the words that the closest passage lacks, or on all where it is the passage that has more."""
    statement = check.claim.statement
    is_read = reads_negations(check.sources.language) and (statement.text.isascii() or not _KANA.search(statement.text))
    if not is_read and (words := statement.content) and check.scope and not original_of(check):
        own = [word for word in words if not any(word.keys[0] in p.keys for p in check.closest[:1])] or words
        yield Observation(finding=doubt(Kind.NEGATION, check.claim, own[0].start, own[-1].end, Cause.UNREAD))
