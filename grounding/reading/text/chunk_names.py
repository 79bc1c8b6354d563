"""Finding chunks by what a citation calls them: an id, a title, a file, an author or a time, and a page."""

import re
from collections.abc import Sequence

from grounding.reading.languages import ANY_LANGUAGE
from grounding.reading.lazy import lazy
from grounding.reading.text.words import fold
from grounding.report import Chunk

_PAGE = f"(?:{ANY_LANGUAGE.framing.pages})"
_ONE_PAGE = r"(?:\d{1,6}[a-z]?|\b(?:[a-z]-?\d{1,6}|[ivx]{1,7}))"
PAGES = rf"{_PAGE}[ =]?(?P<page>{_ONE_PAGE}(?: ?[,–—-] ?{_ONE_PAGE}){{0,9}})"
FILE_ENDING = r"\.(?:pdf|docx?|md|txt|html?|csv|xlsx?|pptx?|json|png|jpe?g)"
TIME = r"\d\d?(?::[0-5]\d){1,2}"
_AT_PAGE = re.compile(rf"(?i)(?:[,;:]? |#){PAGES}$")
_FILE = re.compile(rf"(?i)[\w.-]{{1,80}}{FILE_ENDING}\b")
_STAMP = re.compile(rf"(?m)^(?:[^\n\[(]{{0,30}}[\[(])?({TIME})\b")
_VARIES = re.compile(r"[0-9a-f]{8}[0-9a-f-]*|\d+")
_ROMAN = ["x" * n + units for n in range(4) for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")]
_WIDEST_RANGE = 200


class ChunkNames:
    """An answer's chunks by their names. Each search returns the numbers of those that it finds."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self.chunks = chunks

    @lazy
    def _pages(self) -> dict[str, dict[int, set[str]]]:
        pages: dict[str, dict[int, set[str]]] = {}
        for number, chunk in enumerate(self.chunks, 1):
            source, page = split_page(chunk.source or "")
            for name in filter(None, (source, chunk.title, (chunk.id or "").strip("[]"))):
                pages.setdefault(_file_name(name), {})[number] = read_pages(chunk.page or page)
        return pages

    @lazy
    def _stamps(self) -> list[list[str]]:
        return [_STAMP.findall(chunk.text) for chunk in self.chunks]

    def find(self, name: str, page: str | None = None) -> tuple[int, ...]:
        """The chunks with this id, title or file. Of those, the ones on the page, if any is."""
        named = self._pages.get(_file_name(name), {})
        return tuple([number for number, pages in named.items() if page and pages & read_pages(page)] or named)

    def by_author(self, author: str, year: str) -> tuple[int, ...]:
        """The chunks whose title, source, id or date has both."""
        about = (fold(f"{chunk.title} {chunk.source} {chunk.id} {chunk.date_label}") for chunk in self.chunks)
        word = re.compile(rf"(?<![a-z]){re.escape(fold(author))}(?![a-z])")
        return tuple(number for number, text in enumerate(about, 1) if year in text and word.search(text))

    def at_time(self, time: str, *, with_seconds: bool) -> tuple[int, ...]:
        """The transcripts whose lines span a time. A timetable's lines begin with times too, but have no seconds."""
        spans = ([_seconds(one) for one in own if not with_seconds or one.count(":") == 2] for own in self._stamps)
        return tuple(number for number, own in enumerate(spans, 1) if own and min(own) <= _seconds(time) <= max(own))

    def have_item(self, number: str) -> bool:
        """Whether a line of a chunk is numbered so."""
        line = re.compile(rf"(?m)^[#*( ]*{re.escape(number)}(?:[.)]| (?=[A-Z]))(?!\d)")
        return any(line.search(chunk.text) for chunk in self.chunks)

    def lack(self, name: str) -> bool:
        """Whether a file or id is surely none of theirs: all have such a name, and no text mentions it."""
        if file := _FILE.search(name):
            are_named = all(chunk.source or _FILE.search(f"{chunk.title} {chunk.id}") for chunk in self.chunks)
            are_named &= not _stem(name[: file.end()]).endswith(tuple(filter(None, map(_stem, self._pages))))
            name = file[0]
        else:
            are_named = not name.isdigit() and all(
                _VARIES.sub("0", c.id or "") == _VARIES.sub("0", name) for c in self.chunks
            )
        return bool(self.chunks) and are_named and not any(name.casefold() in c.text.casefold() for c in self.chunks)


def split_page(written: str) -> tuple[str, str | None]:
    """A name, and the pages that follow it."""
    at_page = _AT_PAGE.search(written)
    return (written[: at_page.start()], at_page[1]) if at_page else (written, None)


def read_pages(written: int | str | None) -> set[str]:
    """Each of the pages that a text such as "pp. 12-14", "112–13" or "iv, A-3" names."""
    pages: set[str] = set()
    for part in re.findall(r"\w+(?:-\w+)?", re.sub(r" ?(?:[–—-]|\bto\b) ?", "-", str(written or "").lower())):
        first, _, last = re.sub(rf"^{_PAGE}(?=\d)", "", part).partition("-")
        if re.fullmatch(r"\d{1,9} \d{0,9}", f"{first} {last}"):
            pages.update(map(str, read_numbers(f"{first}-{first[: -len(last)]}{last}" if last else first)))
        elif first in _ROMAN and last in _ROMAN[1:]:
            pages.update(_ROMAN[_ROMAN.index(first) : _ROMAN.index(last) + 1])
        elif not re.fullmatch(f"{_PAGE}|and", part):
            pages.add(part)
    return pages


def read_numbers(group: str) -> tuple[int, ...]:
    """Each of the numbers that a text such as "1, 3-5" names."""
    found: list[int] = []
    for low, high in re.findall(r"(\d+)(?: ?[–—-]\D*(\d+))?", group):
        first, last = int(low), int(high or low)
        found += range(first, last + 1) if 0 <= last - first <= _WIDEST_RANGE else (first, last)
    return tuple(dict.fromkeys(found))


def _seconds(time: str) -> int:
    return sum(int(part) * size for part, size in zip(reversed(time.split(":")), (1, 60, 3600), strict=False))


def _stem(name: str) -> str:
    """A file's name without its ending or punctuation, so that "Safety report" is "safety-report.pdf"."""
    return "".join(filter(str.isalnum, re.sub(f"{FILE_ENDING}.*", "", fold(name))))


def _file_name(path: str) -> str:
    return fold(re.split(r"[/\\]", path.strip().rstrip("/"))[-1])
