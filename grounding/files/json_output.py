"""Writing a value as one line of JSON."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from grounding.files.inert import inert

_NOT_ONE_LINE = re.compile("[\u2028\u2029\ud800-\udfff]")


def as_json(value: Any) -> str:
    """Strict JSON on one line, whatever a file's other columns held."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except (ValueError, TypeError):
        text = json.dumps(_strict(value), ensure_ascii=False, default=str)
    return inert(_NOT_ONE_LINE.sub(lambda match: _escaped(match[0]), text), _escaped)


def _escaped(char: str) -> str:
    return f"\\u{ord(char):04x}"


def _strict(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
