"""One file a language. docs/development.md says how to add one."""

from dataclasses import replace
from functools import cache
from importlib import import_module

from grounding.languages.language import Framing, Language, Measures, Syntax

# A tie in detection goes to the earlier.
_FILES = (
    "english",
    "german",
    "french",
    "spanish",
    "chinese",
    "japanese",
)
LANGUAGES: dict[str, Language] = {
    language.code: language for language in (import_module(f"{__name__}.{name}").LANGUAGE for name in _FILES)
}


@cache
def language_for(code: str, others: frozenset[str] = frozenset()) -> Language:
    """The language with that code, which also reads the phrases and units of `others`."""
    own = LANGUAGES[code]
    pooled = list(LANGUAGES.values())
    return replace(
        own,
        syntax=Syntax.pooled([one.syntax for one in pooled]),
        framing=Framing.pooled([one.framing for one in pooled]),
        measures=Measures.pooled([one.measures for one in pooled]),
    )


ENGLISH = language_for("en")
ANY_LANGUAGE = language_for("en", frozenset(LANGUAGES))  # for what has no language: a marker, a header, a date
