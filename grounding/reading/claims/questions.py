"""What a question tells, and what it only asks. "I ordered 3" is given; "Does it last 10 years?" backs nothing."""

import re

from grounding.reading.claims.statement import Statement
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.text.sentences import Range, read_lines, read_sentences
from grounding.reading.text.words import content_keys

_ASKS = Phrasing(r"\W*(?:\w+, )?«framing.question_starts»\b|.*[?？]\W*$", re.IGNORECASE | re.DOTALL)
_OPEN = Phrasing(r"(?:^|[,;:] )\W*(?:\w+ )?«framing.question_words»\b", re.IGNORECASE)
_DOUBTED = Phrasing(r"\b«framing.doubted»\b", re.IGNORECASE)
# The asker's own case: a first clause, a condition, or something of theirs.
_OWN_CASE = Phrasing(
    r"(?:^\W*|\b«syntax.conditions» )«framing.asker»\b(?:[^,;?]|,\d)*|\b«framing.owned» \S+(?: \S+)?", re.IGNORECASE
)
_RESTATED = 0.6  # of the words that are asked


def only_asked(question: Statement) -> list[Range]:
    """The ranges of a question that ask whether something is so. What an open question takes for granted is given."""
    text, language, found = question.text, question.language, []
    for start, end in (one for line in read_lines(text) for one in read_sentences(text, *line, language)):
        sentence = text[start:end]
        if _DOUBTED[language].search(sentence):
            found.append((start, end))
        elif _ASKS[language].match(sentence) and not _OPEN[language].search(sentence):
            told = (start + edge for own in _OWN_CASE[language].finditer(sentence) for edge in own.span())
            edges = [start, *told, end]
            found += zip(edges[::2], edges[1::2], strict=True)
    return found


def is_only_asked(question: Statement, position: int) -> bool:
    return any(start <= position < end for start, end in question.remembered(only_asked))


def given_keys(question: Statement, claim: Statement) -> frozenset[str]:
    """The keys that a claim may take from the question: not those only asked about, if it just says yes to them."""
    asked = question.remembered(_asked_keys)
    says_yes = len(asked & claim.topic) >= _RESTATED * len(asked) and not claim.may_negate
    return question.topic - asked if says_yes else question.topic


def _asked_keys(question: Statement) -> frozenset[str]:
    return content_keys(word for word in question.content if is_only_asked(question, word.start))
