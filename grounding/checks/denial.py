"""What denies, and how far a denial reaches. Every check that asks this asks here."""

import re

from grounding.claims.statement import Statement
from grounding.languages.patterns import Phrasing
from grounding.text.words import Word

_IDIOM = Phrasing(r"\W*«syntax.no_denial»", re.IGNORECASE)
_NEW_STATEMENT = Phrasing(
    r";|\b«syntax.contrasts»\b|(?:,|\b«syntax.and_words»)(?= «syntax.statement_starts»\b)", re.IGNORECASE
)
_CONCEDES = Phrasing(r"\W*«syntax.concedes»\b", re.IGNORECASE)
_LIST_GOES_ON = Phrasing(r"[^,]{0,30}(?:,| «syntax.or_words» )")
_LIST_JOINER = Phrasing(r",|\b«syntax.and_words»\b")
_DENIES_BEHIND = Phrasing("«syntax.denies_behind»", re.IGNORECASE)
_ASSERTS = Phrasing(r"\b«syntax.asserts»\b", re.IGNORECASE)


def denials(statement: Statement) -> list[Word]:
    """The negations of a text, without those that begin an idiom or a limit, such as "not only"."""
    idiom = _IDIOM[statement.language]
    negations = (word for word in statement.words if word.negates) if statement.may_negate else ()
    return [word for word in negations if not idiom.match(statement.text, word.end)]


def is_denied(statement: Statement, start: int, end: int) -> bool:
    """A denial reaches over a whole list: "has no wifi, parking or takeout", "wifi and parking are not offered"."""
    text, language = statement.text, statement.language
    first, last = _reach(statement, start, end)
    lacking = (word for word in statement.words if word.folded in language.lacking)
    ahead = [word.start for word in (*denials(statement), *lacking) if first <= word.start < start]
    behind_others = _DENIES_BEHIND[language].finditer(text, first, start)
    if ahead and not any(match.start() <= max(ahead) < match.end() for match in behind_others):
        return True
    behind, asserts = _DENIES_BEHIND[language].search(text, end, last), _ASSERTS[language]
    if behind is None or asserts.search(text, end, behind.start()):
        return False
    return not asserts.search(text, first, start) or not _LIST_JOINER[language].search(text, end, behind.start())


def _reach(statement: Statement, start: int, end: int) -> tuple[int, int]:
    """The stretch around a range in which no new statement begins."""
    text, language = statement.text, statement.language
    breaks = [match.span() for match in _NEW_STATEMENT[language].finditer(text)]
    if _CONCEDES[language].match(text) and (comma := text.find(", ")) > 0:
        if not _LIST_GOES_ON[language].match(text, comma + 2):
            breaks.append((comma, comma + 1))
    return (
        max((last for _, last in breaks if last <= start), default=0),
        min((first for first, _ in breaks if first >= end), default=len(text)),
    )
