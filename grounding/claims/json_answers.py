"""An answer that is one JSON value, which is read by its values."""

import re

from grounding.text.fields import Field
from grounding.text.json_text import read_json

_ALONE = re.compile(r"\s*(?:(?P<lead>[^\n{\[`]{0,120}:)\s*)?(?:```(?:json5?)?\s*)?(?=[\[{])", re.IGNORECASE)
_ESCAPE = re.compile(r'\\(?:u([0-9a-fA-F]{4})|(["\\/nrt]))')
_FILLER = "\u2060"  # no word ends at it


def json_values(answer: str, start: int = 0) -> list[Field]:
    """The values, if the answer is JSON from `start` to its end, in a fence or not. A line may introduce it."""
    ahead = _ALONE.match(answer, start)
    if ahead is None or (ahead["lead"] and "json" not in ahead["lead"].lower()):
        return []
    for first, last, records in read_json(" " * start + answer[start:]):
        if first == ahead.end() and answer[last:].strip() in ("", "```"):
            return sorted((field for fields in records for field in fields), key=lambda field: field.start)
        break
    return []


def unescaped(answer: str) -> str:
    """JSON's escapes as the characters that they stand for, with every other character in its place."""

    def shown(match: re.Match[str]) -> str:
        if match[1]:
            char = chr(int(match[1], 16))
            return char.ljust(len(match[0]), _FILLER if char.isalpha() else " ")
        return {"n": " \n", "r": "  ", "t": "  ", "/": _FILLER + "/"}.get(match[2], f" {match[2]}")

    return _ESCAPE.sub(shown, answer)
