"""The rule for a missing word that a close passage has in other words."""

from collections.abc import Iterator
from itertools import pairwise

from grounding.judging.checks.check import Check, Observation
from grounding.judging.checks.terms import counterparts, read_terms
from grounding.reading.languages.patterns import Phrasing

_THROUGH = Phrasing(r" ?[-–] ?|(?! «syntax.and_words» | «syntax.or_words» )«measures.range_words»")


def check_synonyms(check: Check) -> Iterator[Observation]:
    """Settle the missing words for which it has a synonym, or a range such as "Monday to Friday"."""
    statement, missing = check.claim.statement, {word.start for word in check.missing}
    for term in statement.remembered(read_terms) if missing else ():
        for passage in check.closest if term.start in missing else ():
            others, through = counterparts(term, statement, passage), _THROUGH[passage.language]
            if any(other.side == term.side for other in others) or any(
                first.side < term.side < last.side and through.fullmatch(passage.text, first.end, last.start)
                for first, last in pairwise(others)
            ):
                yield Observation(settles=term[:2])
