"""Citation markers in the styles that RAG frameworks and model vendors write."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grounding.reading.languages import ANY_LANGUAGE
from grounding.reading.lazy import lazy
from grounding.reading.text.cited_ranges import cited_ranges
from grounding.reading.text.words import blank, fold
from grounding.report import Chunk

_NAME = f"(?:{ANY_LANGUAGE.framing.source_names})"
_PAGE = f"(?:{ANY_LANGUAGE.framing.pages})"
_ITEM = rf"(?:(?:{_NAME}|citation|cite|web)[ _:#.-]{{0,2}}|(?<=[\[ ,])(?-i:[CDERS])(?=\d\d?[\],]))?\d{{1,9}}"
_GROUP = rf"{_ITEM}(?: ?(?:[,;，、&–—-]|,? and) ?{_ITEM}){{0,60}}"
_LOCATOR = rf"(?:[,;:] ?(?:{_PAGE}|table|section|fig(?:ure|\.)?|para(?:graph|\.)?|lines?|§) ?[\d.–-]{{1,12}})?"
_ENDING = r"\.(?:pdf|docx?|md|txt|html?|csv|xlsx?|pptx?|json|png|jpe?g)"
_FILE = rf"[^\s()\[\],:][^()\[\],:\n]{{0,80}}{_ENDING}"
_FILE_NAME = re.compile(rf"(?i)[\w.-]{{1,80}}{_ENDING}\b")
_DIGITS = re.compile(r"\d+")
_ONE_PAGE = r"(?:\d{1,6}[a-z]?|\b(?:[a-z]-?\d{1,6}|[ivx]{1,7}))"
_PAGES = rf"{_ONE_PAGE}(?: ?[,–—-] ?{_ONE_PAGE}){{0,9}}"
_ON_PAGE = rf"(?:(?:[,;:]? |#|: ?){_PAGE}[ =]?(?P<page>{_PAGES})|#[\w=-]{{1,60}})?"
_MARKER = re.compile(
    r"(?P<vendor>【[^【】\n]{0,40}†[^【】\n]{0,200}】|\ue200[^\ue200\ue201]{0,400}\ue201"
    rf"|:?contentReference\[oaicite:\d{{1,9}}\](?:\{{index=\d{{1,9}}\}})?"
    rf"|[(\[](?:see )?{_PAGE} ?\d[\d–, -]{{0,12}}[)\]])"
    r"|<cite\b(?P<attributes>[^<>]{0,400})(?:(?<=/)>|>(?P<inside>[^<>\s]{0,100})</cite>)|(?P<closing></cite>)"
    r"|\[(?P<from_zero>ID: ?\d{1,9}(?:, ?(?:ID: ?)?\d{1,9}){0,60})\]"
    r"|\[\^(?P<bing>\d{1,9})\^\](?:\[(?P=bing)\])?"
    rf"|\[?\[\^?(?P<linked>{_ITEM})\]\]?\([^()\s]{{0,500}}\)"
    rf"|\[\[(?P<double>{_GROUP})\]\]"
    rf"|[\[【［]\^? ?(?P<plain>{_GROUP}){_LOCATOR} ?[\]】］]"
    rf"|[(（](?:(?:see|per|from|cf\.|as (?:stated|mentioned) in|according to|source:) )?(?=[^\d])(?P<prose>{_GROUP})"
    rf"{_LOCATOR}[)）]"
    r"|\[\^(?P<note>[\w.-]{1,60})\]"
    rf"|[(\[](?:(?:source:|see) )?(?P<file>{_FILE}){_ON_PAGE}[)\]](?!\()"
    rf"|\((?P<credited>{_NAME}: [^()\n]{{1,200}})\)|\[(?P<named>[^\[\]\n]{{1,200}})\](?!\()"
    r"|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}(?:[,˒][⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}){0,9})",
    re.IGNORECASE,
)
_CREDIT = re.compile(rf"(?i)(?:{_NAME}|citation|cite|id)(?:_id)? ?[:=] ?")
_AT_PAGE = re.compile(rf"(?i)(?:[,;:]? |#){_PAGE}[ =]?({_PAGES})$")
_LIKE_AN_ID = re.compile(rf"(?i)[0-9a-f]{{8}}[0-9a-f-]{{0,56}}|{_NAME}[_#-][\w#.:-]+|\S+#\S+")
_ATTRIBUTE = re.compile(r"""([\w-]+)=\\?["']?([^"'\\]*)""")
_ONLY_A_MARK = re.compile(r" ?(?:\(?\[[^\[\]]*\](?:\(\S+\))?\)?|【[^【】]*】|\ue200[^\ue201]*\ue201)")
_INTERVAL = re.compile(r"(?i)\b(?:interval|range|between|within|array|list|vector)(?: of)? $|[∈=] ?$")
_MAY_CITE = re.compile(r"[<\[(（【［\ue200⁰¹²³⁴⁵⁶⁷⁸⁹]")
_CODE = re.compile(r"`[^`\n]{1,2000}`")
_NUMBERS = re.compile(r"(\d+)(?: ?[–—-] ?(\d+))?")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_IDENTIFIER = re.compile(
    r"(?:\w_\w+|[a-z][A-Z]\w*|\b[a-z]|\w\.[a-z]+|\b(?:arr|array|args|argv|grid|matrix|nums|lst|vec|df|buf))$"
)
_BASE_OF_POWER = re.compile(r"(?:\b(?:[a-zA-Z]|[kcmd]m|ft|in|mi|yd|mc)|\b10|[⁻⁺)])$")
_DEFINITION = re.compile(r"^\[\^([\w.-]{1,60})\]: *(.{1,300})", re.MULTILINE)
_ROMAN = ["x" * n + units for n in range(4) for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")]
_WIDEST_RANGE = 200
_LONGEST_CITED = 4000  # characters between <cite> and </cite>


class Marker(NamedTuple):
    """A citation marker. `cites` is empty for a vendor's marker that names no chunk."""

    start: int
    end: int
    cites: tuple[int, ...]
    invented: bool = False  # it names a file or an id that is known not to be among the chunks


def read_markers(text: str, chunks: Sequence[Chunk]) -> list[Marker]:
    """The markers of a text. A citation beside the answer that covers only a link or a marker says what that names."""
    markers = _written_markers(text, chunks)
    for (start, end), cites in cited_ranges(chunks).items():
        if _ONLY_A_MARK.fullmatch(text, start, end) and end <= len(text):
            markers = [*(m for m in markers if m.end <= start or end <= m.start), Marker(start, end, cites)]
    return sorted(markers)


def _written_markers(text: str, chunks: Sequence[Chunk]) -> list[Marker]:
    if not _MAY_CITE.search(text):
        return []
    prose = blank(text, (match.span() for match in _CODE.finditer(text)))
    if not (matches := list(_MARKER.finditer(prose))):
        return []
    notes, names = dict(_DEFINITION.findall(text)), _Names(chunks)
    markers: list[Marker] = []
    numbered, index_end = [], -1
    for match in matches:
        start, end = match.span()
        before = prose[max(0, start - 30) : start]
        numbers = match["bing"] or match["linked"] or match["double"] or match["plain"] or match["prose"]
        cites: tuple[int, ...] | None = ()
        if match["raised"]:
            if not before.strip() or _BASE_OF_POWER.search(before) or prose[end : end + 1].isalnum():
                continue
            cites = _numbers(match["raised"].translate(_RAISED))
        elif numbers and not (numbers[0].isalpha() and (cites := names.find(numbers))):
            cites = _numbers(numbers)
            bare = match["plain"] and match[0][1].isdigit()
            if bare and (start == index_end or _is_index(before, prose[end : end + 3], cites)):
                index_end = end
                continue
            if bare and not names.find(numbers) and any(1500 <= n <= 2100 and n > len(chunks) for n in cites):
                continue  # a year, as in "et al. [2011]"
            if bare and len(cites) > 1 and _INTERVAL.search(before):
                continue
            numbered.append(len(markers))
        elif match["from_zero"]:
            cites = tuple(
                n for i in _numbers(match["from_zero"]) for n in names.find(str(i)) or (i + 1,) if n <= len(chunks)
            )
        elif match["closing"] or match["attributes"] is not None:
            opening = prose[prose.rfind("<cite", max(0, start - _LONGEST_CITED), start) : start].partition(">")[0]
            cites = _tagged(opening if match["closing"] else match["attributes"], match["inside"] or "", names)
        elif name := match["file"] or notes.get(match["note"], match["note"]):
            cites = names.find(name, match["page"])
        elif name := match["named"] or match["credited"]:
            cites = names.credited(name)
        if cites is not None:
            written = notes.get(match["note"]) or match[0]
            markers.append(Marker(start, end, cites, not cites and not match["vendor"] and names.lack(written)))
    # Numbers count the chunks, unless chunks came labelled, or that leaves one without a chunk and all are ids.
    cited = {number for place in numbered for number in markers[place].cites}
    are_labels = bool(cited) and any((chunk.id or "").startswith("[") for chunk in chunks)
    are_beyond = any(not 1 <= number <= len(chunks) for number in cited)
    if are_labels or (are_beyond and all(names.find(str(number)) for number in cited)):
        for place in numbered:
            found = (chunk for number in markers[place].cites for chunk in names.find(str(number)))
            markers[place] = markers[place]._replace(cites=tuple(found))
    return markers


class _Names:
    """The chunks by their ids, titles and files."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self.chunks = chunks

    @lazy
    def _places(self) -> dict[str, list[tuple[int, set[str]]]]:
        places: dict[str, list[tuple[int, set[str]]]] = {}
        for number, chunk in enumerate(self.chunks, 1):
            at_page = _AT_PAGE.search(chunk.source or "")
            source = chunk.source[: at_page.start()] if chunk.source and at_page else chunk.source
            for name in {_file_name(name) for name in (source, chunk.title, (chunk.id or "").strip("[]")) if name}:
                places.setdefault(name, []).append((number, read_pages(chunk.page or (at_page and at_page[1]))))
        return places

    def find(self, name: str, page: str | None = None) -> tuple[int, ...]:
        places = self._places.get(_file_name(name), [])
        on_page = [number for number, pages in places if pages & read_pages(page)]
        return tuple(on_page or [number for number, _ in places])

    def lack(self, marker: str) -> bool:
        """Whether a marker's file or id is surely none of theirs: all have such a name, and no text mentions it."""
        if file := _FILE_NAME.search(marker):
            name, are_named = file[0], all(c.source or _FILE_NAME.search(f"{c.title} {c.id}") for c in self.chunks)
            is_known = _stem(marker[: file.end()]).endswith(tuple(filter(None, map(_stem, self._places))))
        else:
            name, is_known = marker.strip("[]()^"), False
            are_named = all(_DIGITS.sub("0", c.id or "") == _DIGITS.sub("0", name) for c in self.chunks)
        is_mentioned = any(name.casefold() in chunk.text.casefold() for chunk in self.chunks)
        return bool(self.chunks) and are_named and not is_known and not is_mentioned

    def credited(self, written: str) -> tuple[int, ...] | None:
        """The chunks that brackets name. None if what they hold is no citation at all."""
        credit, at_page = _CREDIT.match(written), _AT_PAGE.search(written)
        name = written[credit.end() if credit else 0 : at_page.start() if at_page else None]
        found = self.find(name, at_page[1] if at_page else None)
        parts = [self.find(part) for part in re.split("[,;]", name)]
        if found or all(parts):
            return found or tuple(dict.fromkeys(number for part in parts for number in part))
        return () if credit or at_page or _LIKE_AN_ID.fullmatch(name) else None


def read_pages(written: int | str | None) -> set[str]:
    """Each of the pages that a text such as "pp. 12-14", "112–13" or "iv, A-3" names."""
    pages: set[str] = set()
    for part in re.findall(r"\w+(?:-\w+)?", re.sub(r" ?(?:[–—-]|\bto\b) ?", "-", str(written or "").lower())):
        first, _, last = re.sub(rf"^{_PAGE}(?=\d)", "", part).partition("-")
        if re.fullmatch(r"\d{1,9} \d{0,9}", f"{first} {last}"):
            pages.update(map(str, _numbers(f"{first}-{first[: -len(last)]}{last}" if last else first)))
        elif first in _ROMAN and last in _ROMAN[1:]:
            pages.update(_ROMAN[_ROMAN.index(first) : _ROMAN.index(last) + 1])
        elif not re.fullmatch(f"{_PAGE}|and", part):
            pages.add(part)
    return pages


def _tagged(attributes: str, inside: str, names: _Names) -> tuple[int, ...]:
    """The chunks that a `<cite>` names. Vendors count its `index` from 0 or from 1, so that names none."""
    given = dict(_ATTRIBUTE.findall(attributes))
    page = given.pop("page", "")
    given.pop("index", None)
    for name in (*given.values(), inside.strip("[]")):
        if found := names.find(name, page):
            return found
        if re.fullmatch(_GROUP, name, re.IGNORECASE) and all(1 <= n <= len(names.chunks) for n in _numbers(name)):
            return _numbers(name)
    return ()


def _numbers(group: str) -> tuple[int, ...]:
    found: list[int] = []
    for low, high in _NUMBERS.findall(group):
        first, last = int(low), int(high or low)
        found += range(first, last + 1) if 0 <= last - first <= _WIDEST_RANGE else (first, last)
    return tuple(dict.fromkeys(found))


def _is_index(before: str, after: str, cites: tuple[int, ...]) -> bool:
    """Whether brackets are an index, as in `grid[0]`, and not a citation, as in `in winter[1].`"""
    if not (before[-1:].isascii() and before[-1:].isalnum()):
        return False
    if cites == (0,) and re.match(r" \w|\[", after):
        return True
    return bool(_IDENTIFIER.search(before) or re.match(r" ?=|\.[a-z_]|\[0", after))


def _stem(name: str) -> str:
    """A file's name without its ending or punctuation, so that "Safety report" is "safety-report.pdf"."""
    return "".join(filter(str.isalnum, re.sub(f"{_ENDING}.*", "", fold(name))))


def _file_name(path: str) -> str:
    return fold(re.split(r"[/\\]", path.strip().rstrip("/"))[-1])
