"""The fallback for a language that has no file. Every word counts, none denies, and only digits are numbers."""

import Stemmer

from grounding.reading.languages.language import Language

# Negations of such languages. A short text with one is not English, though "is" or "in" may make it look so.
NEGATIONS = {"niet": "nl", "geen": "nl", "nooit": "nl", "inte": "sv", "ikke": "da", "tidak": "id", "bukan": "id"}


def neutral(code: str) -> Language:
    try:
        Stemmer.Stemmer(code)  # it knows its algorithms by their ISO codes too
    except KeyError:
        return Language(code=code)
    return Language(code=code, stemmer=code)
