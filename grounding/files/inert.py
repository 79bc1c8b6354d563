"""Keeping a user's text from steering a terminal or a CI server that reads our output."""

import re
from collections.abc import Callable

# A control character; the first colon of a line's "::", which GitHub Actions obeys; the second hash of "##[",
# "##vso[" and "##teamcity[", which it, Azure Pipelines and TeamCity obey anywhere in a line.
_ACTIVE = re.compile(r"(?m)(^[^\S\n]*(?=::)|#(?=#\w{0,10}\[)|(?=[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)))(.)")


def _spelled_out(char: str) -> str:
    return f"\\x{ord(char):02x}"


def as_reference(char: str) -> str:
    """A character reference, which HTML and XML read as the same character."""
    return f"&#{ord(char)};"


def inert(text: str, escaped: Callable[[str], str] = _spelled_out) -> str:
    """The text with each character that could start a command in its `escaped` form."""
    return _ACTIVE.sub(lambda match: match[1] + escaped(match[2]), text)
