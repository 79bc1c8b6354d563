"""Which words are negations and how far each reaches. All rules share this."""

import re
from typing import NamedTuple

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
_EITHER_WAY = Phrasing(r"\b«grammar» «syntax.or_words» $", re.IGNORECASE)  # "whether or not", "with or without"
_ASIDE = re.compile(r", [^,]{1,40}, ")
_ONLY_WORDS = re.compile(r"-|(?:[^\W\d]|[\s*])*")
_HALVES = "ne", "n"  # of a French negation, whose other half denies
_LONGEST_OR = 16  # characters
_NEGATION_REACH = 9  # words
_SHORT_VERB = 6  # letters; "apply" and "supply" are no adverbs
_ASSERTS = Phrasing(r"\b«syntax.asserts»\b", re.IGNORECASE)


def denials(statement: Statement) -> list[Word]:
    """The negations of a text, without those that begin an idiom or a limit, such as "not only"."""
    text, idiom, either_way = statement.text, _IDIOM[statement.language], _EITHER_WAY[statement.language]
    return [
        word
        for word in (statement.remembered(_turning) if statement.may_negate else ())
        if word.negates and not idiom.match(text, word.end)
        if not either_way.search(text, max(0, word.start - _LONGEST_OR), word.start)
    ]


def _turning(statement: Statement) -> list[Word]:
    """The words that may deny another: negations, and such words as "fails" or "lacks"."""
    implied = statement.language.implied_negations | statement.language.lacking
    return [word for word in statement.words if (word.negates or word.folded in implied) and word.folded not in _HALVES]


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
    behind_others = (match for match in _DENIES_BEHIND[language].finditer(text, first) if match.end() <= start)
    if ahead and not any(match.start() <= max(ahead) < match.end() for match in behind_others):
        return True
    behind, asserts = _DENIES_BEHIND[language].search(text, end, last), _ASSERTS[language]
    if behind is None or asserts.search(text, end, behind.start()):
        return False
    return not asserts.search(text, first, start) or not _LIST_JOINER[language].search(text, end, behind.start())


def directly_denied(statement: Statement) -> dict[int, tuple[Word, Word]]:
    """By position, each word that a negation bears on, after that negation: "will not be paid", "non-refundable"."""
    text, language, found = statement.text, statement.language, {}
    words, negations = statement.words if may_deny(statement) else [], set(denials(statement))
    for place, negation in enumerate(words):
        if negation.folded in language.lacking or negation in negations:
            start = aside.end() if (aside := _ASIDE.match(text, negation.end)) else negation.end
            following = (w for w in words[place + 1 : place + _NEGATION_REACH] if w.start >= start)
            word = next((w for w in following if w.folded not in language.grammar and not _is_adverb(w)), None)
            if word and not word.negates and _ONLY_WORDS.fullmatch(text, start, word.start):
                found[word.start] = negation, word
            elif negation is words[-1] and place and words[place - 1].content and negation.folded in language.negations:
                found[words[place - 1].start] = negation, words[place - 1]  # German may put it last
    return found


def denied_keys(statement: Statement) -> set[str]:
    return {word.keys[0] for _, word in statement.remembered(directly_denied).values()}


def _is_adverb(word: Word) -> bool:
    return word.folded.endswith("ly") and len(word.folded) > _SHORT_VERB


def may_deny(statement: Statement) -> bool:
    language, spelled = statement.language, statement.spelled
    return statement.may_negate or not (
        spelled.isdisjoint(language.implied_negations) and spelled.isdisjoint(language.lacking)
    )


class Stance(NamedTuple):
    """How a text stands to a range of it."""

    affirms: bool | None  # None where that is unclear
    later: frozenset[str] = frozenset()  # the negations after it in its clause, which may bear on it too


def stance(statement: Statement, start: int, end: int, *, is_degree: bool = False) -> Stance:
    """With `is_degree`, the "all" of "not all" is denied, though that leaves the words after it unclear."""
    if not statement.remembered(may_deny):
        return Stance(True)
    (first, last), clause = _reach(statement, start, end), statement.clause(start)
    turning = [
        word
        for word in statement.remembered(_turning)
        if first <= word.start < last and not start <= word.start < end
        if (word.negates and word.start < start) or statement.clause(word.start) == clause
    ]
    direct = statement.remembered(directly_denied).get(start, ())
    own = [word for word in turning if word in direct or (is_degree and word.negates and word.end + 1 == start)]
    others = [word for word in turning if word not in own]
    affirms = None if others and others[0].start < start else not own
    later = (w for w in others if w.start > start and (not w.negates or w in statement.remembered(denials)))
    return Stance(affirms, frozenset(word.folded for word in later))


def polarity(statement: Statement, start: int, end: int) -> bool | None:
    """True where a range is plainly affirmed, False where it is plainly denied, and None where that is unclear."""
    affirms, later = stance(statement, start, end)
    return None if later or statement.text.endswith("?") else affirms


def follows_a_denial(statement: Statement, position: int) -> bool:
    """Whether a negation precedes a position in its clause, as in "do not take more than 4"."""
    clause = statement.clause(position)
    negations = (word for word in statement.words if word.negates) if statement.may_negate else ()
    return any(word.start < position and statement.clause(word.start) == clause for word in negations)


def turns_a_limit(one: Statement, other: Statement) -> bool:
    """Whether two texts bound one figure from opposite sides, as "take up to 4" and "do not take more than 4" do."""
    return any(a.values == b.values and a.direction * b.direction < 0 for a in one.quantities for b in other.quantities)


def conditions(statement: Statement, position: int) -> set[str]:
    """The words that put a condition on a position: any in its sentence, or the "that" of "files that are not sent"."""
    found = {word.lower() for word in _CONDITION[statement.language].findall(statement.text)}
    is_relative = _RELATIVE[statement.language].search(statement.text, max(0, position - 30), position)
    return found | {"that"} if is_relative else found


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
