"""A language's words as regular expressions and lookup tables."""

import re
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import TypeVar

from grounding.reading.languages.language import Language, Names

T = TypeVar("T")

_NEVER = "(?!)"


class Phrasing(dict[Language, re.Pattern[str]]):
    """A regular expression in which «syntax.pronouns» stands for that field of a language. Index it by the language."""

    def __init__(self, template: str, flags: int = 0) -> None:
        self._template, self._flags = template, flags

    def __missing__(self, language: Language) -> re.Pattern[str]:
        def filled(match: re.Match[str]) -> str:
            value = attrgetter(match[1])(language)
            if isinstance(value, Mapping):
                value = any_of(by_name(value))
            elif isinstance(value, frozenset):
                value = any_of(value)
            elif isinstance(value, tuple):
                value = "|".join(rule.pattern for rule in value)
            return f"(?:{value or _NEVER})"

        pattern = self[language] = re.compile(re.sub(r"«([\w.]+)»", filled, self._template), self._flags)
        return pattern


def listed(names: Names) -> list[str]:
    return names.split("|") if names else []


def by_name(table: Mapping[T, Names]) -> dict[str, T]:
    return {name: key for key, names in table.items() for name in listed(names)}


def any_of(names: Iterable[str]) -> str:
    """A pattern for the names, longest first. A space in one may also be a hyphen."""
    ordered = sorted(sorted(names), key=len, reverse=True)
    return "|".join(re.escape(name).replace(r"\ ", "[ -]") for name in ordered) or _NEVER
