"""Citation markers: an opening, names of chunks with an optional place in each, and a closing."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grounding.reading.languages import ANY_LANGUAGE
from grounding.reading.text.chunk_names import FILE_ENDING, PAGES, TIME, ChunkNames, read_numbers, split_page
from grounding.reading.text.cited_ranges import cited_ranges
from grounding.reading.text.words import blank
from grounding.report import Chunk

_CLOSINGS = {"[[": "]]", "[^": "]", "[": "]", "【": "】", "［": "］", "(": ")", "（": "）", "{{": "}}", "##": "$$"}
_OF_PROSE = ("(", "（", "{{")  # a bare number or title in these is no citation
_OPENING = re.compile(
    r"(?P<opaque>【[^【】\n]{0,40}†[^【】\n]{0,200}】|\ue200[^\ue200\ue201]{0,400}\ue201"  # a vendor's own ids
    r"|:?contentReference\[oaicite:\d{1,9}\](?:\{index=\d{1,9}\})?|\[Data: [A-Z]\w+ \(\d[^\[\]\n]{1,300}\])"
    r"|(?P<tag><cite\b[^<>]{0,400}(?:(?<=/)>|>[^<>\s]{0,100}</cite>)|</cite>)"
    r"|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}(?:[,˒][⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}){0,9})|" + "|".join(map(re.escape, _CLOSINGS))
)
_WORDS = ANY_LANGUAGE.framing
_SOURCE = f"(?:{_WORDS.source_names}|citations?|cite)"
_LABEL = rf"(?:{_SOURCE}|web|evidence|snippet|excerpt)(?:_id)?[ _:=#.-]{{0,2}}"
_POINTER = rf"(?:{_WORDS.pointers})(?= {_LABEL}\d)"  # "stored in" leads to a citation only before a label
_LEAD = rf"(?:see|also|per|from|cf\.|according to|as (?:\w+ )?in|{_SOURCE}:(?! \d)|{_POINTER}) "
_ITEM = r"(?:table|section|fig(?:ure|\.)?|para(?:graph|\.)?|lines?|chapter|article|clause|point|item|step|§) ?"
_AUTHOR_DATE = r"(?P<author>(?-i:[^\W\da-z_])[\w'’-]+)(?: et al\.?,?|(?: (?:and|&) \w+)?,) (?P<year>[12]\d{3})[a-z]?"
_REFERENCE = re.compile(
    rf"(?i)(?=.)(?:{_LEAD}){{0,3}}(?P<name>{_AUTHOR_DATE}|.*?)"
    rf"(?:[,;:#]? ?(?<![\w.-])(?:{PAGES}|{_ITEM}(?P<item>\d[\d.–-]*)|(?:at |@ ?)?(?<![\d:])(?P<time>{TIME}))){{0,3}}"
    r"(?:,? and | ?[,;，、&] ?|(?<=\d): |$)"
)
_NUMBERS = re.compile(rf"(?i)(?P<label>{_LABEL})?\d{{1,9}}(?: ?[–—-] ?(?:{_LABEL})?\d{{1,9}})?")
_LETTERED = re.compile(r"[CDERS]\d\d?")
_FROM_ZERO = re.compile(r"(?i)ID: ?\d{1,9}(?:, ?(?:ID: ?)?\d{1,9})*")
_PREFIX = re.compile(rf"(?i)(?:(?P<credit>{_SOURCE})(?:_id)?|\w+) ?[:=] ?(?!/)")
_LIKE_AN_ID = re.compile(rf"(?i)(?=.*[a-f])[0-9a-f]{{8}}[0-9a-f-]*|{_SOURCE}[_#-][\w#.:-]+|\S+#\S+|id: ?\S+")
_LIKE_A_FILE = re.compile(rf"(?:\S+|[^a-z].*)(?i:{FILE_ENDING})(?:#[\w=-]+)?")
_STATES_A_FACT = re.compile(rf"[%$€£]|\b\d{{1,3}}[a-z]? [a-z]|\b(?:{_WORDS.finite_verbs})\b")
_LINK = re.compile(r"\(([^()\s]{0,500})\)")
_AROUND_MARKERS = re.compile(rf"(?i)(?=.*\w)(?:(?:{_WORDS.pointers}|{_SOURCE}|and|also|cf)\b[.:]? ?|[,;] ?)*+")
_ASIDE = re.compile(r"[(（]([^()（）\n]{1,600})[)）]")
_ATTRIBUTE = re.compile(r"""([\w-]+)=\\?["']?([^"'\\]*)""")
_ONLY_A_MARK = re.compile(r" ?(?:\(?\[[^\[\]]*\](?:\(\S+\))?\)?|【[^【】]*】|\ue200[^\ue201]*\ue201)")
_INTERVAL = re.compile(r"(?i)\b(?:interval|range|between|within|array|list|vector)(?: of)? $|[∈=] ?$")
_MAY_CITE = re.compile(r"[<\[({#（【［\ue200⁰¹²³⁴⁵⁶⁷⁸⁹]")
_CODE = re.compile(r"`[^`\n]{1,2000}`")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_IDENTIFIER = re.compile(
    r"(?:\w_\w+|[a-z][A-Z]\w*|\b[a-z]|\w\.[a-z]+|\b(?:arr|array|args|argv|grid|matrix|nums|lst|vec|df|buf))$"
)
_BASE_OF_POWER = re.compile(r"(?:\b(?:[a-zA-Z]|[kcmd]m|ft|in|mi|yd|mc)|\b10|[⁻⁺)])$")
_DEFINITION = re.compile(r"^\[\^([\w.-]{1,60})\]: *(.{1,300})", re.MULTILINE)
_LONGEST_MARKER, _LONGEST_CITED = 300, 4000  # characters between its brackets, and between <cite> and </cite>


class Marker(NamedTuple):
    """A citation marker. `cites` is empty for one that names no chunk."""

    start: int
    end: int
    cites: tuple[int, ...]
    invented: bool = False  # it names a file or an id that is known not to be among the chunks


class _Named(NamedTuple):
    """What a marker names: chunks, and numbers that either count the chunks or are their ids."""

    chunks: tuple[int, ...] = ()
    numbers: tuple[int, ...] = ()
    invented: bool = False


def read_markers(text: str, chunks: Sequence[Chunk]) -> list[Marker]:
    """The markers of a text. A citation beside the answer that covers only a link or a marker says what that names."""
    markers = _Reader(text, chunks).markers() if _MAY_CITE.search(text) else []
    for (start, end), cites in cited_ranges(chunks).items():
        if _ONLY_A_MARK.fullmatch(text, start, end) and end <= len(text):
            markers = [*(m for m in markers if m.end <= start or end <= m.start), Marker(start, end, cites)]
    return sorted(markers)


class _Reader:
    def __init__(self, text: str, chunks: Sequence[Chunk]) -> None:
        self.text = blank(text, (match.span() for match in _CODE.finditer(text)))
        self.chunks, self.names = chunks, ChunkNames(chunks)
        self.notes = dict(_DEFINITION.findall(text)) if "[^" in text else {}
        self.index_end = -1  # of the last `grid[0]`

    def markers(self) -> list[Marker]:
        found = list(self._scan())
        are_ids = self._are_ids({number for *_, named in found for number in named.numbers})
        markers = []
        for start, end, (chunks, numbers, invented) in found:
            numbered = [n for number in numbers for n in self.names.find(str(number))] if are_ids else numbers
            markers.append(Marker(start, end, tuple(dict.fromkeys((*chunks, *numbered))), invented))
        return self._with_asides(markers) if markers else []

    def _are_ids(self, numbers: set[int]) -> bool:
        """Whether the numbers are ids: the chunks came labelled, or all are ids and cannot be meant to count them."""
        ids = [chunk.id or "" for chunk in self.chunks]
        are_shared = len(set(ids)) < len(ids) and set(ids) == {str(n + 1) for n in range(len(set(ids)))}
        are_beyond = any(not 1 <= number <= len(ids) for number in numbers)
        are_labels = any(one.startswith("[") for one in ids)
        return are_labels or are_shared or (are_beyond and all(self.names.find(str(number)) for number in numbers))

    def _with_asides(self, markers: list[Marker]) -> list[Marker]:
        """With one marker for a parenthesis that only points at others: "(see [3], also given in [4])"."""
        for aside in _ASIDE.finditer(blank(self.text, (marker[:2] for marker in markers))):
            inside = slice(*(bisect_left(markers, (edge,)) for edge in aside.span()))
            if markers[inside] and _AROUND_MARKERS.fullmatch(" ".join(aside[1].split())):
                cites = tuple(dict.fromkeys(number for marker in markers[inside] for number in marker.cites))
                markers[inside] = [Marker(*aside.span(), cites, any(marker.invented for marker in markers[inside]))]
        return markers

    def _scan(self) -> Iterator[tuple[int, int, _Named]]:
        text, position = self.text, 0
        while opening := _OPENING.search(text, position):
            (start, end), named = opening.span(), None
            if opening["opaque"]:
                named = _Named()
            elif opening["tag"]:
                named = self._tagged(opening)
            elif opening["raised"]:
                before = text[max(0, start - 30) : start]
                if before.strip() and not _BASE_OF_POWER.search(before) and not text[end : end + 1].isalnum():
                    named = _Named(read_numbers(opening[0].translate(_RAISED)))
            elif (closing := text.find(_CLOSINGS[opening[0]], end, end + _LONGEST_MARKER)) > end:
                named, end = self._enclosed(opening[0], start, closing)
            if named:
                yield start, end, named
            position = end if named or opening["raised"] else start + 1

    def _enclosed(self, opening: str, start: int, closing: int) -> tuple[_Named | None, int]:
        """What stands between an opening and its closing names, if it is a marker, and where that ends."""
        text, end = self.text, closing + len(_CLOSINGS[opening])
        body = text[start + len(opening) : closing].strip(" ")
        if "\n" in body or opening[0] in body or ("[" in body and opening in _OF_PROSE):
            return None, end
        if opening == "[^" and body.endswith("^"):  # its number may be repeated: [^1^][1]
            body = body[:-1]
            end += len(body) + 2 if text.startswith(f"[{body}]", end) else 0
        if opening == "##" or (opening == "[" and _FROM_ZERO.fullmatch(body)):
            found = (n for i in read_numbers(body) for n in self.names.find(str(i)) or (i + 1,))
            is_marker = opening == "[" or body.isdecimal()
            return _Named(tuple(n for n in found if n <= len(self.chunks))) if is_marker else None, end
        if opening[0] == "[" and (link := _LINK.match(text, end)):
            return self._linked(body, link[1], text[start - 1 : start] + text[link.end() : link.end() + 1]), link.end()
        named = self._references(body, in_prose=opening in _OF_PROSE)
        if opening == "[^" and not (named and named.numbers) and re.fullmatch(r"[\w.-]+", body):
            note = self.notes.get(body, body)
            return self._references(note, in_prose=False) or _Named(invented=self.names.lack(note)), end
        if text.startswith(":", end) and re.match(f"(?i){_ITEM}", body):
            return None, end  # part of a label: "Ransom (clause 3):"
        is_bare = len(opening) == 1 and named and named.numbers and body[0].isdigit()
        return None if named and is_bare and self._are_figures(start, end, named.numbers) else named, end

    def _linked(self, label: str, address: str, around: str) -> _Named | None:
        """A link is a marker if its label is a number, or if it leads to a chunk and is no part of the sentence."""
        if _NUMBERS.fullmatch(label) or _LETTERED.fullmatch(label):
            return self._references(label, in_prose=False)
        found = tuple(n for n, chunk in enumerate(self.chunks, 1) if chunk.source == address.partition("#")[0])
        is_aside = re.fullmatch(_AUTHOR_DATE, label) or (around == "()" and not _STATES_A_FACT.search(label))
        return _Named(found) if found and is_aside else None

    def _references(self, body: str, *, in_prose: bool) -> _Named | None:
        """What a list of names and places names. None unless each of them is a chunk's, or can only be meant as one."""
        name, page = split_page(body)
        prefix = _PREFIX.match(name)
        is_credited = bool(prefix and prefix["credit"] and not _STATES_A_FACT.search(name))
        is_sure = is_credited or not in_prose
        if found := self._find(name, page, is_sure=is_sure or bool(page)):
            return _Named(found)
        chunks: list[int] = []
        numbers: list[int] = []
        invented = False
        for one in _REFERENCE.finditer(body):
            name, page, numbered = one["name"], one["page"], _NUMBERS.fullmatch(one["name"])
            are_numbers = bool(numbered and (numbered["label"] or numbers or not (in_prose or is_credited)))
            found = self._find(name, page, is_sure=is_sure or bool(page or numbers))
            if not found and one["author"]:
                found = self.names.by_author(one["author"], one["year"])
            elif not name and one["time"]:
                found = self.names.at_time(one["time"], with_seconds=in_prose)
            if found:
                chunks += found
            elif are_numbers or (not in_prose and _LETTERED.fullmatch(name)):
                numbers += read_numbers(name)
            elif is_credited or self._names_nothing(one, in_prose=in_prose):
                invented = invented or bool(name and self.names.lack(_without_prefix(name)))
            else:
                return None
        return _Named(tuple(chunks), tuple(numbers), invented) if body else None

    def _find(self, name: str, page: str | None, *, is_sure: bool) -> tuple[int, ...]:
        """The chunks of that name, after any prefix. One that could be prose is a name only in a sure citation."""
        for one in (name, _without_prefix(name)):
            is_file = re.search(f"(?i){FILE_ENDING}(?:#|$)", one)
            if one and not one.isdecimal() and (is_sure or is_file or _NUMBERS.fullmatch(one)):
                if found := self.names.find(one, page) or (is_file and self.names.find(one.partition("#")[0], page)):
                    return found
        return ()

    def _names_nothing(self, reference: re.Match[str], *, in_prose: bool) -> bool:
        """Whether a reference that finds no chunk is one all the same: a file, an id, or a place without a name."""
        if not (name := reference["name"]):
            is_page = reference["page"] and not reference[0][1].isdigit()  # "(P1)" is a priority
            return bool(is_page or (reference["item"] and self.names.have_item(reference["item"])))
        is_id = _LIKE_AN_ID.fullmatch(name) or _LIKE_AN_ID.fullmatch(_without_prefix(name))
        is_name = is_id or (reference["page"] and not _STATES_A_FACT.search(name))
        return bool(_LIKE_A_FILE.fullmatch(name) and not _STATES_A_FACT.search(name)) or bool(is_name and not in_prose)

    def _are_figures(self, start: int, end: int, numbers: tuple[int, ...]) -> bool:
        """Whether bare numbers in brackets are an index, a year or an interval: `grid[0]`, "et al. [2011]"."""
        before, after = self.text[max(0, start - 30) : start], self.text[end : end + 3]
        is_joined = before[-1:].isascii() and before[-1:].isalnum()
        is_code = re.match(r" \w|\[| ?=|\.[a-z_]" if numbers == (0,) else r" ?=|\.[a-z_]|\[0", after)
        if start == self.index_end or (is_joined and (is_code or _IDENTIFIER.search(before))):
            self.index_end = end
            return True
        is_year = any(1500 <= n <= 2100 and n > len(self.chunks) and not self.names.find(str(n)) for n in numbers)
        return is_year or (len(numbers) > 1 and bool(_INTERVAL.search(before)))

    def _tagged(self, tag: re.Match[str]) -> _Named:
        """The chunks that a `<cite>` names. Vendors count its `index` from 0 or from 1, so that names none."""
        opened = self.text.rfind("<cite", max(0, tag.start() - _LONGEST_CITED), tag.end())
        attributes, _, inside = self.text[opened : tag.end()].removesuffix("</cite>").partition(">")
        given = dict(_ATTRIBUTE.findall(attributes))
        page, _ = given.pop("page", None), given.pop("index", None)
        for name in (*given.values(), inside.strip("[]") if opened == tag.start() else ""):
            chunks, numbers, _ = self._references(name, in_prose=False) or _Named()
            counted = numbers if all(1 <= n <= len(self.chunks) for n in numbers) else ()
            if found := self.names.find(name, page) or chunks or counted:
                return _Named(found)
        return _Named(invented=self.names.lack(tag[0]))


def _without_prefix(name: str) -> str:
    prefix = _PREFIX.match(name)
    return name[prefix.end() :] if prefix else name
