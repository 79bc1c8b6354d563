"""The languages, one to a file. docs/development.md says how to add one."""

from dataclasses import replace
from functools import cache
from importlib import import_module

from grounding.reading.languages.language import Framing, Language, Measures, Syntax
from grounding.reading.languages.neutral import neutral

# A tie in detection goes to the earlier.
_FILES = (
    "english",
    "german",
    "french",
    "spanish",
    "portuguese",
    "chinese",
    "japanese",
)
LANGUAGES: dict[str, Language] = {
    language.code: language for language in (import_module(f"{__name__}.{name}").LANGUAGE for name in _FILES)
}


def _reading(own: Language, others: list[Language]) -> Language:
    """`own` with the phrases of `others`. A source may be in any language, so it knows the units and months of all."""
    every = Measures.pooled([language.measures for language in LANGUAGES.values()])
    nouns = {name: getattr(every, name) for name in ("units", "scales", "months", "short_months")}
    return replace(
        own,
        syntax=Syntax.pooled([language.syntax for language in others]),
        framing=Framing.pooled([language.framing for language in others]),
        measures=replace(Measures.pooled([language.measures for language in others]), **nouns),
    )


@cache
def language_for(code: str) -> Language:
    """The language with that ISO code, ready to read a text."""
    own = LANGUAGES.get(code) or neutral(code)
    return _reading(own, [language for language in LANGUAGES.values() if language is own or language.everywhere])


def reads_negations(language: Language) -> bool:
    """Whether the language's own file names any negations."""
    own = LANGUAGES.get(language.code)
    return bool(own and (own.negations or own.syntax.negating_characters))


ENGLISH = language_for("en")
ANY_LANGUAGE = _reading(LANGUAGES["en"], list(LANGUAGES.values()))  # for a marker, a header, or too short a text
