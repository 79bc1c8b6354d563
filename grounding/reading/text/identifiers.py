"""Things that are right only when exact: links, addresses, codes, flags and the names of parameters."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

_DOMAINS = "com|org|net|io|gov|edu|co|dev|app|ai|info|cloud|eu|uk|de|fr|es|pt|br|ca|au|nz|ch|nl|jp|cn|internal"
_IN_LINK = r"""(?:[^\s<>()\[\]"'`|*\\\u2e80-\uffef]|<[\w-]+>|\([\w-]+\))"""
_IDENTIFIER = re.compile(
    r"(?P<address>(?<![\w.+-])[\w.+-]{1,64}+@[a-zA-Z0-9-]++(?:\.[a-zA-Z0-9-]++)++)"
    rf"|(?P<link>\b(?:https?://|www\.){_IN_LINK}++"
    rf"|(?<![\w.@/-])(?:[a-z0-9-]{{1,63}}+\.){{1,6}}(?:{_DOMAINS})(?![\w(-]|\.\w)(?:/{_IN_LINK}*+)?"
    rf"|(?<![^\s`(\"'.])(?<!\w\.)/(?=[a-z][\w.-]++(?:/|`)){_IN_LINK}++)"
    r"|(?P<flag>(?<![^\s`(\"'\[*])--[a-z][a-z0-9]*+(?:[-_][a-z0-9]++)*+)"
    r"|(?P<name>(?<![A-Za-z0-9])(?<![A-Za-z0-9]_)[A-Za-z][A-Za-z0-9]*+(?:_[A-Za-z0-9]++)++)"
    r"|(?P<code>(?<![A-Za-z0-9])(?:(?:[A-Z]{1,8}-){0,3}(?:[A-Z]{1,8}[-‑]|[A-Za-z]{1,12})|\d{1,12}[A-Za-z]{1,12})\d"
    r"[A-Za-z0-9]*+(?:-(?=[A-Z]*\d|[A-Z]{1,3}\b)[A-Z0-9]++\b)*+(?!\.\d))"
)
_MAY_HAVE_ONE = re.compile(r"[-@_/`.\d](?:(?<=[@_/`])|(?<=--)|(?<=[A-Za-z]\d)|(?<=[A-Z][-‑]\d)|(?<=\.)[a-z][a-z])")
_CODE_SPAN = re.compile(r"`([^`\n]{1,2000})`")
_IN_CODE_SPAN = re.compile(r"(?<![\w./-])[A-Za-z]\w*+(?:[.-][A-Za-z]\w*+)*+")
_COMPOUND = re.compile(r"[_.-]|[a-z][A-Z]")
_PLACEHOLDER = re.compile(
    r"(?i)<[^<>]*>|\{[^{}]*\}|^[:$]|(?<![a-z])(?:your|my|you$|xxx+|placeholder|localhost|foo|bar$)|\.\.\.|…|127\.0\.0\.1"
)
_TOKEN = re.compile(r"-{0,2}\w++(?:[-‑.]\w++)*+(?: (?=(\d\w*+)))?")
_SEPARATORS = str.maketrans("", "", "-‑_ ")


class Form(Enum):
    ADDRESS = auto()  # of an email
    LINK = auto()  # or a path
    FLAG = auto()
    NAME = auto()  # of a parameter, function or file
    CODE = auto()  # letters and digits, as in a part number


class Identifier(NamedTuple):
    start: int
    end: int
    text: str
    form: Form

    @property
    def spelling(self) -> str:
        """The form that is compared: no case, no scheme, and no separators within a name."""
        lower = self.text.lower()
        if self.form is Form.LINK:
            return re.sub(r"^(?:https?://)?(?:www\.)?", "", re.split("[?#]", lower)[0]).rstrip("/")
        return lower if self.form in (Form.ADDRESS, Form.FLAG) else lower.translate(_SEPARATORS)

    @property
    def shape(self) -> str:
        """A pattern shared by identifiers that could stand in each other's place."""
        if self.form is Form.CODE:
            return re.sub(r"\d+", "9", re.sub("[a-z]+", "a", self.spelling))
        return "path" if self.text.startswith("/") else self.form.name


def read_identifiers(text: str) -> list[Identifier]:
    if not _MAY_HAVE_ONE.search(text):
        return []
    found = []
    for match in _IDENTIFIER.finditer(text):
        written = match[0].rstrip(".,;:!?_")
        found.append(
            Identifier(match.start(), match.start() + len(written), written, Form[(match.lastgroup or "").upper()])
        )
    starts = [one.start for one in found]
    for span in _CODE_SPAN.finditer(text):
        within = found[bisect_left(starts, span.start()) : bisect_left(starts, span.end())]
        exact = [(one.start, one.end) for one in within if one.form is not Form.NAME]
        for match in _IN_CODE_SPAN.finditer(text, *span.span(1)):
            is_whole = text[span.start(1) : span.end(1)].removesuffix("()") == match[0]
            if (is_whole or is_compound(match[0])) and not any(a < match.end() and match.start() < b for a, b in exact):
                found.append(Identifier(*match.span(), match[0], Form.NAME))
    outermost: list[Identifier] = []
    for one in sorted(found, key=lambda one: (one.start, -one.end)):
        if not outermost or one.start >= outermost[-1].end:
            outermost.append(one)
    return outermost


def is_compound(name: str) -> bool:
    """Whether a name has several parts, as `page_token` and `pageToken` do. `page` is also a word."""
    return bool(_COMPOUND.search(name))


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.search(text))


def spellings(text: str) -> Iterator[str]:
    """Every way in which a text offers a name, flag or code: whole, or a part between its dots or hyphens."""
    for match in _TOKEN.finditer(text.lower()):
        token = match[0].rstrip().strip("_")
        yield from (token, (token + (match[1] or "")).translate(_SEPARATORS), token.translate(_SEPARATORS))
        if not token.isalnum():
            parts = token.translate(_SEPARATORS).split(".")
            yield from (*parts, *map(".".join, pairwise(parts)), *re.split("[-‑.]", token))


def same_link(given: str, stated: str) -> bool:
    """Whether two links' spellings match. A placeholder fits any one part."""
    theirs, ours = given.split("/"), stated.split("/")
    if len(theirs) != len(ours) or bool(theirs[0]) != bool(ours[0]):
        return False
    return all(a == b or is_placeholder(a) or is_placeholder(b) for a, b in zip(ours, theirs, strict=True))
