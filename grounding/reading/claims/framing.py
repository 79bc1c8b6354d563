"""What an assistant says around its facts: pleasantries, refusals, lead-ins and attributions.

The wording is in each language's file, as named rules. This is where and how it is looked for. English lists no
pleasantries or refusals: `talk.py` asks a classifier.
"""

import re
from functools import cache, lru_cache

from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing, listed
from grounding.reading.text.sentences import Range
from grounding.reading.text.words import stems

_WORD_START = r"(?<![^\W\u2e80-\uffff])"  # in a script without spaces, any character
_ATTRIBUTION = Phrasing(rf"{_WORD_START}«framing.attributions»")
_REFUSAL = Phrasing(rf"{_WORD_START}«framing.refusals»")
_OPENER = Phrasing(r"\W{0,4}«framing.openers»")
_PLEASANTRY = Phrasing(r"\W*(?:«framing.greetings»(?: there)?\W*)*(?:$|«framing.courtesies»)")
_OFFER = Phrasing(r"\b«framing.offers»\b|[?？][\s*_]*$")
_ANNOUNCES = Phrasing(r"\W*(?:\w+[,!] )?«framing.announcements»")
_POINTS_AHEAD = Phrasing(r"\b«framing.points_ahead»")
_POINTER = Phrasing(r"\W*«framing.pointers»\W*")
_READER = Phrasing(r"\b«framing.reader»\b")
_FINITE_VERB = Phrasing(r"\b«framing.finite_verbs»\b")
_QUESTION = Phrasing(r"\W*«framing.question_words»\b")
_SOURCES_TITLE = Phrasing(r"[#*_\s]*«framing.source_titles»[*_\s]*(?:[:：]|$)")
_SOURCE_ENTRY = Phrasing(
    r"\[\^[\w.-]+\]:|\[\d+\]: |(?:\[\d+\]|\(\d+\)|\W*«framing.source_names» ?\d+[\]*]*:)[* ].{0,200}"
    r"(?:https?://\S+|\.(?:pdf|docx?|md|txt|html?)\b.{0,20}|\b«framing.pages» ?\d+\W*)$",
    re.IGNORECASE,
)
_YES_OR_NO = Phrasing(r"\W*(?:(«syntax.yes»)|«syntax.no»)(?:,? «framing.echoes»)?\W*")
_OPEN_QUESTION = Phrasing(r"\b(?:«framing.question_words»|«syntax.or_words»)\b")
_FIRST_PERSON = Phrasing(r"\W*(?:\w+,? ){0,3}«framing.asker»\b")
_SELF_REPORT = Phrasing(r"\b(?:«framing.source_titles»|«framing.self_reports»)\b")


@lru_cache(maxsize=4)
def _plain(text: str) -> str:
    """The text in lower case, as the rules are written, with positions kept. Ignoring case is three times as slow."""
    return text.replace("İ", "i").lower().replace("’", "'")


def attributions(text: str, language: Language) -> list[Range]:
    """Phrases such as "according to passage 2", whose words no source needs to have."""
    plain = _plain(text)
    opener = _OPENER[language].match(plain)
    return [match.span() for match in (opener, *_ATTRIBUTION[language].finditer(plain)) if match]


def is_listed_courtesy(text: str, language: Language) -> bool:
    return bool(_PLEASANTRY[language].match(_plain(text)))


def is_offer(text: str, language: Language) -> bool:
    """Whether it says what the writer could do next: "I can also list the fees", "Want the fees too?"."""
    return bool(_OFFER[language].search(_plain(text)))


def is_listed_refusal(text: str, language: Language) -> bool:
    return bool(_REFUSAL[language].search(_plain(text)))


def announces(text: str, language: Language) -> bool:
    """Whether a sentence is about the answer and not about the world: "Here are the steps"."""
    return bool(_ANNOUNCES[language].match(_plain(text)))


def points_ahead(text: str, language: Language) -> bool:
    return bool(_POINTS_AHEAD[language].search(_plain(text)))


def only_points_at_a_marker(text: str, language: Language) -> bool:
    """Whether the text only leads to a marker: "As described in [1]"."""
    return bool(_POINTER[language].fullmatch(_plain(text)))


def addresses_the_reader(text: str, language: Language) -> bool:
    return bool(_READER[language].search(_plain(text)))


def states_something(text: str, language: Language) -> bool:
    """Whether the text is a statement and not a title: it has a verb and is no question."""
    return bool(_FINITE_VERB[language].search(_plain(text))) and not _QUESTION[language].match(_plain(text))


def sources_title_end(line: str, language: Language) -> int | None:
    """The end of "Sources:" if the line starts with it."""
    match = _SOURCES_TITLE[language].match(_plain(line))
    return match.end() if match else None


def is_source_entry(line: str, language: Language) -> bool:
    return bool(_SOURCE_ENTRY[language].match(line))


def is_yes(text: str, language: Language) -> bool | None:
    """True for a bare "Yes" or "Yes, you can", False for a bare "No", and None for anything else."""
    match = _YES_OR_NO[language].fullmatch(_plain(text))
    return bool(match[1]) if match else None


def asks_yes_or_no(question: str, language: Language) -> bool:
    return not _OPEN_QUESTION[language].search(_plain(question))


def speaks_for_itself(text: str, language: Language) -> bool:
    return bool(_FIRST_PERSON[language].match(_plain(text)))


def reports_on_the_answer(key: str, language: Language) -> bool:
    """Whether a JSON answer's key, such as "confidence" or "sources", holds no fact about the world."""
    return bool(_SELF_REPORT[language].search(_plain(key)))


@cache
def list_nouns(language: Language) -> frozenset[str]:
    """The keys of the nouns with which an answer counts its own parts: "three ways", "a short summary"."""
    return frozenset(stems(listed(language.framing.list_nouns), language))
