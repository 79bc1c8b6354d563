"""Writing a value as one line of JSON."""

import json
import re
from typing import Any

from grounding.files.inert import inert
from grounding.files.nested import as_data

_NOT_ONE_LINE = re.compile("[\u2028\u2029\ud800-\udfff]")


def as_json(value: Any) -> str:
    """Strict JSON on one line, whatever a file's other columns held."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except (ValueError, TypeError):  # NaN, or a key that is no text
        return as_json(json.loads(json.dumps(as_data(value), default=str), parse_constant=lambda _: None))
    return inert(_NOT_ONE_LINE.sub(lambda match: _escaped(match[0]), text), _escaped)


def _escaped(char: str) -> str:
    return f"\\u{ord(char):04x}"
