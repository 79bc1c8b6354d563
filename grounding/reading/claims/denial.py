"""Which words are negations and how far each reaches. All rules share this."""

import re

from grounding.reading.claims.statement import Statement
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.text.words import Word

_IDIOM = Phrasing(r"\W*«syntax.no_denial»", re.IGNORECASE)
_NEW_STATEMENT = Phrasing(
    r";|\b«syntax.contrasts»\b|(?:,|\b«syntax.and_words»)(?= «syntax.statement_starts»\b)", re.IGNORECASE
)
_CONCEDES = Phrasing(r"\W*«syntax.concedes»\b", re.IGNORECASE)
_LIST_GOES_ON = Phrasing(r"[^,]{0,30}(?:,| «syntax.or_words» )")
_LIST_JOINER = Phrasing(r",|\b«syntax.and_words»\b")
_DENIES_BEHIND = Phrasing("«syntax.denies_behind»", re.IGNORECASE)
_CONDITION = Phrasing(r"\b(?:«syntax.conditions»|«syntax.restrictions»)\b", re.IGNORECASE)
_RELATIVE = Phrasing(r"\w «syntax.relatives» (?:«grammar» |«negations» |\w+n['’]t ){0,3}$")
_SHORT_VERB = 6  # letters; "apply" and "supply" are no adverbs
_ASSERTS = Phrasing(r"\b«syntax.asserts»\b", re.IGNORECASE)


def denials(statement: Statement) -> list[Word]:
    """The negations of a text, without those that begin an idiom or a limit, such as "not only"."""
    idiom = _IDIOM[statement.language]
    negations = (word for word in statement.words if word.negates) if statement.may_negate else ()
    return [word for word in negations if not idiom.match(statement.text, word.end)]


def is_denied(statement: Statement, start: int, end: int) -> bool:
    """Whether a range is denied, also in a list: "has no wifi or parking", "wifi and parking are not offered"."""
    text, language = statement.text, statement.language
    if (
        not statement.may_negate
        and statement.spelled.isdisjoint(language.lacking)
        and not _DENIES_BEHIND[language].search(text, end)
    ):
        return False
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


def directly_denied(statement: Statement) -> list[tuple[Word, Word]]:
    """Each negation with the word that it bears on: the next that is not grammar, as in "will not be paid"."""
    return statement.remembered(_directly_denied)


def _directly_denied(statement: Statement) -> list[tuple[Word, Word]]:
    found, words, grammar = [], statement.words, statement.language.grammar
    for negation in denials(statement):
        place = words.index(negation)
        word = next(
            (
                w
                for w in words[place + 1 : place + 4]
                if w.folded not in grammar and not (w.folded.endswith("ly") and len(w.folded) > _SHORT_VERB)
            ),
            None,
        )
        if (
            word
            and not word.negates
            and statement.text[negation.end : word.start].replace("*", "").replace(" ", "a").isalpha()
        ):
            found.append((negation, word))
    return found


def polarity(statement: Statement, start: int, end: int) -> bool | None:
    """True where a range is plainly affirmed, False where it is plainly denied, and None where that is unclear."""
    language = statement.language
    if not statement.may_negate and statement.spelled.isdisjoint(language.implied_negations):
        return None if statement.text.endswith("?") else True
    (first, last), negations = _reach(statement, start, end), denials(statement)
    turning = [
        word
        for word in statement.words
        if first <= word.start < last and not start <= word.start < end
        if word in negations or (word.folded in language.implied_negations and word.start < start)
    ]
    clause = statement.clause(start)
    turning = [w for w in turning if (w.negates and w.start < start) or statement.clause(w.start) == clause]
    if not turning:
        return None if statement.text.endswith("?") else True
    direct = [negation for negation, word in directly_denied(statement) if word.start == start]
    return False if direct == turning else None


def follows_a_denial(statement: Statement, position: int) -> bool:
    """Whether a negation precedes a position in its clause, as in "do not take more than 4"."""
    clause = statement.clause(position)
    negations = (word for word in statement.words if word.negates) if statement.may_negate else ()
    return any(word.start < position and statement.clause(word.start) == clause for word in negations)


def turns_a_limit(one: Statement, other: Statement) -> bool:
    """Whether two texts bound one figure from opposite sides, as "take up to 4" and "do not take more than 4" do."""
    return any(a.values == b.values and a.direction * b.direction < 0 for a in one.quantities for b in other.quantities)


def is_conditional(statement: Statement, position: int) -> bool:
    """Whether a condition bears on a position: one anywhere in the sentence, or a relative clause around it."""
    return bool(_CONDITION[statement.language].search(statement.text)) or is_relative(statement, position)


def is_relative(statement: Statement, position: int) -> bool:
    """Whether a position is in a relative clause. "Uploads that are not completed" selects, and denies nothing."""
    return bool(_RELATIVE[statement.language].search(statement.text, max(0, position - 30), position))


def _reach(statement: Statement, start: int, end: int) -> tuple[int, int]:
    """The stretch around a range in which no new statement begins."""
    text, breaks = statement.text, statement.remembered(_breaks)
    return (
        max((last for _, last in breaks if last <= start), default=0),
        min((first for first, _ in breaks if first >= end), default=len(text)),
    )


def _breaks(statement: Statement) -> list[tuple[int, int]]:
    text, language = statement.text, statement.language
    breaks = [match.span() for match in _NEW_STATEMENT[language].finditer(text)]
    if _CONCEDES[language].match(text) and (comma := text.find(", ")) > 0:
        if not _LIST_GOES_ON[language].match(text, comma + 2):
            breaks.append((comma, comma + 1))
    return breaks
