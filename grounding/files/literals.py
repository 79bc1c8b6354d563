"""Lists that Python or numpy printed into a cell, read by a tokenizer. Nothing is evaluated."""

import re
from typing import Any

from grounding.errors import InputError

_TOKEN = re.compile(
    r"""[\s,]*+(?:[ubr]?(?P<string>'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")|(?P<keyword>\w++)=|(?P<call>[A-Za-z_][\w.]*+)\("""
    r"|(?P<cut>\.\.\.)|(?P<bare>[-+\w.]++|<[^<>]{0,200}>)|(?P<open>[\[({])|(?P<close>[\])}])|(?P<colon>:))",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|(.))", re.DOTALL)
_SIMPLE = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"', "/": "/"}
_WORDS = {"None": None, "nan": None, "null": None, "True": True, "true": True, "False": False, "false": False}
DEEPEST = 64  # levels of nesting


def read_literal(text: str) -> Any:
    """The value that `text` prints. Strings side by side stay apart, as numpy means them. Raises ValueError."""
    value, end = _value(text, 0, 0)
    if text[end:].strip():
        raise ValueError(f"unexpected text at character {end}")
    return value


def _token(text: str, position: int) -> re.Match[str]:
    token = _TOKEN.match(text, position)
    if token is None:
        raise ValueError(f"it breaks off at character {position}")
    return token


def _value(text: str, position: int, depth: int) -> tuple[Any, int]:
    token = _token(text, position)
    if depth > DEEPEST:
        raise InputError(f"a cell is nested deeper than {DEEPEST} levels, the limit.")
    if token["cut"]:
        raise InputError("the list of chunks was shortened with '...' when it was saved. Export it as JSON or Parquet.")
    if token["string"]:
        return _ESCAPE.sub(_unescaped, token["string"][1:-1]), token.end()
    if bare := token["bare"]:
        if re.fullmatch(r"-?\d{1,18}", bare):
            return int(bare), token.end()
        if bare not in _WORDS and bare[0].isalpha() and depth < 2:
            raise ValueError(f"{bare[:20]!r} is not quoted")
        return _WORDS.get(bare, bare), token.end()
    if not token["open"] and not token["call"]:
        raise ValueError(f"unexpected text at character {position}")
    items: list[Any] = []
    named: dict[str, Any] = {}
    position = token.end()
    while not (following := _token(text, position))["close"]:
        if following["keyword"] or (following["colon"] and items):
            name = following["keyword"] or str(items.pop())
            named[name], position = _value(text, following.end(), depth + 2)
        else:
            item, position = _value(text, position, depth + 1)
            items.append(item)
    if token["call"] and len(items) == 1 and (not named or "dtype" in named):
        return items[0], following.end()  # np.str_('...') and array([...], dtype=object)
    if token["call"] in ("datetime.date", "datetime.datetime"):
        return "-".join(map(str, items[:3])), following.end()
    if named and (token["call"] or "").endswith("Message"):  # LangChain's, whose class says who spoke
        named.setdefault("type", token["call"].removesuffix("Message").lower())
    return (named if named or token["open"] == "{" else items), following.end()


def _unescaped(match: re.Match[str]) -> str:
    digits = match[1] or match[2] or match[3]
    return chr(int(digits, 16)) if digits else _SIMPLE.get(match[4], match[0])
