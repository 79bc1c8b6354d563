"""Citation markers in the styles that RAG frameworks and model vendors write."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grounding.languages import ANY_LANGUAGE
from grounding.report import Chunk
from grounding.text.words import blank, fold

_NAME = f"(?:{ANY_LANGUAGE.framing.source_names})"
_ITEM = rf"(?:{_NAME}[ _:#.-]{{0,2}})?\d{{1,9}}"
_GROUP = rf"{_ITEM}(?: ?(?:[,;，、&–—-]|,? and) ?{_ITEM}){{0,60}}"
_LOCATOR = r"(?:[,;:] ?(?:pp?\.?|pages?|table|section|fig(?:ure|\.)?|para(?:graph|\.)?|lines?|§) ?[\d.–-]{1,12})?"
_FILE = r"[^\s()\[\],:][^()\[\],:\n]{0,80}\.(?:pdf|docx?|md|txt|html?|csv|xlsx?|pptx?|json)"
_MARKER = re.compile(
    r"(?P<vendor>【[^【】\n]{0,40}†[^【】\n]{0,200}】|\ue200[^\ue200\ue201]{0,400}\ue201"
    r"|:?contentReference\[oaicite:\d{1,9}\](?:\{index=\d{1,9}\})?)"
    r"|\[\^(?P<bing>\d{1,9})\^\](?:\[(?P=bing)\])?"
    rf"|\[?\[\^?(?P<linked>{_ITEM})\]\]?\([^()\s]{{0,500}}\)"
    rf"|\[\[(?P<double>{_GROUP})\]\]"
    rf"|[\[【［]\^? ?(?P<plain>{_GROUP}){_LOCATOR} ?[\]】］]"
    rf"|[(（](?:(?:see|per|from|cf\.|as (?:stated|mentioned) in|according to|source:) )?(?=[^\d])(?P<prose>{_GROUP})"
    rf"{_LOCATOR}[)）]"
    r"|\[\^(?P<note>[\w.-]{1,60})\]"
    rf"|[(\[](?:(?:source:|see) )?(?P<file>{_FILE})(?:,? (?:pp?\.?"
    rf"|pages?) ?(?P<page>\d{{1,6}})[\d–-]{{0,8}})?[)\]](?!\()"
    r"|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}(?:[,˒][⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}){0,9})",
    re.IGNORECASE,
)
_MAY_CITE = re.compile(r"[\[(（【［\ue200⁰¹²³⁴⁵⁶⁷⁸⁹]")
_CODE = re.compile(r"`[^`\n]{1,2000}`")
_NUMBERS = re.compile(r"(\d+)(?: ?[–—-] ?(\d+))?")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_IDENTIFIER = re.compile(
    r"(?:\w_\w+|[a-z][A-Z]\w*|\b[a-z]|\w\.[a-z]+|\b(?:arr|array|args|argv|grid|matrix|nums|lst|vec|df|buf))$"
)
_BASE_OF_POWER = re.compile(r"(?:\b(?:[a-zA-Z]|[kcmd]m|ft|in|mi|yd|mc)|\b10|[⁻⁺)])$")
_DEFINITION = re.compile(r"^\[\^([\w.-]{1,60})\]: *(.{1,300})", re.MULTILINE)
_WIDEST_RANGE = 200


class Marker(NamedTuple):
    """`cites` is empty for a vendor's marker that names no chunk."""

    start: int
    end: int
    cites: tuple[int, ...]


def read_markers(text: str, chunks: Sequence[Chunk]) -> list[Marker]:
    if not _MAY_CITE.search(text):
        return []
    prose = blank(text, (match.span() for match in _CODE.finditer(text)))
    notes = dict(_DEFINITION.findall(text))
    files = _files(chunks)
    markers: list[Marker] = []
    index_end = -1
    for match in _MARKER.finditer(prose):
        start, end = match.span()
        before = prose[max(0, start - 30) : start]
        numbers = match["bing"] or match["linked"] or match["double"] or match["plain"] or match["prose"]
        cites: tuple[int, ...] = ()
        if match["raised"]:
            if not before.strip() or _BASE_OF_POWER.search(before) or prose[end : end + 1].isalnum():
                continue
            cites = _numbers(match["raised"].translate(_RAISED))
        elif numbers:
            cites = _numbers(numbers)
            bare = match["plain"] and match[0][1].isdigit()
            if bare and (start == index_end or _is_index(before, prose[end : end + 3], cites)):
                index_end = end
                continue
            if bare and any(1500 <= number <= 2100 and number > len(chunks) for number in cites):
                continue  # a year, as in "et al. [2011]"
        elif name := match["file"] or notes.get(match["note"], match["note"]):
            cites = _named(files, name, match["page"])
        markers.append(Marker(start, end, cites))
    return markers


def _numbers(group: str) -> tuple[int, ...]:
    found: list[int] = []
    for low, high in _NUMBERS.findall(group):
        first, last = int(low), int(high or low)
        found += range(first, last + 1) if 0 <= last - first <= _WIDEST_RANGE else (first, last)
    return tuple(dict.fromkeys(found))


def _is_index(before: str, after: str, cites: tuple[int, ...]) -> bool:
    """`grid[0]` is code; `in winter[1].` is a citation."""
    if not (before[-1:].isascii() and before[-1:].isalnum()):
        return False
    if cites == (0,) and re.match(r" \w|\[", after):
        return True
    return bool(_IDENTIFIER.search(before) or re.match(r" ?=|\.[a-z_]|\[0", after))


def _files(chunks: Sequence[Chunk]) -> dict[str, list[tuple[int, int | None]]]:
    files: dict[str, list[tuple[int, int | None]]] = {}
    for number, chunk in enumerate(chunks, 1):
        for name in {_file_name(name) for name in (chunk.source, chunk.title) if name}:
            files.setdefault(name, []).append((number, chunk.page))
    return files


def _file_name(path: str) -> str:
    return fold(re.split(r"[/\\]", path.strip())[-1])


def _named(files: dict[str, list[tuple[int, int | None]]], name: str, page: str | None) -> tuple[int, ...]:
    places = files.get(_file_name(name), [])
    on_page = [number for number, chunk_page in places if page and chunk_page == int(page)]
    return tuple(on_page or [number for number, _ in places])
