"""Reading an answer that is JSON by its values."""

import re

from grounding.reading.text.fields import Field
from grounding.reading.text.json_text import read_json

_ALONE = re.compile(r"\s*(?:(?P<lead>[^\n{\[`]{0,120}:)\s*)?(?:```(?:json5?)?\s*)?(?=[\[{])", re.IGNORECASE)
_ESCAPE = re.compile(r'\\(?:u([0-9a-fA-F]{4})|(["\\/nrt]))')
_NAME = re.compile(r"[A-Z][\w-]*(?: [\w-]+){0,2}")
_FILLER = "\u2060"  # no word ends at it


def json_values(answer: str) -> list[tuple[Field, str]]:
    """Each value with its record's name, if the answer is all JSON, in a fence or not. A line may introduce it."""
    ahead = _ALONE.match(answer)
    if ahead is None or (ahead["lead"] and "json" not in ahead["lead"].lower()):
        return []
    for first, last, records in read_json(answer):
        if first == ahead.end() and answer[last:].strip() in ("", "```"):
            return [(field, _name(fields, field)) for fields in records for field in fields]
        break
    return []


def _name(record: list[Field], field: Field) -> str:
    """The name of a field's record: a first value such as "Pro", which says what the others are about."""
    first = record[0]
    return first.value if field is not first and _NAME.fullmatch(first.value) else ""


def unescaped(answer: str) -> str:
    """The answer with JSON's escapes decoded, and every other character in its place."""

    def shown(match: re.Match[str]) -> str:
        if match[1]:
            char = chr(int(match[1], 16))
            return char.ljust(len(match[0]), _FILLER if char.isalpha() else " ")
        return {"n": " \n", "r": "  ", "t": "  ", "/": _FILLER + "/"}.get(match[2], f" {match[2]}")

    return _ESCAPE.sub(shown, answer)
