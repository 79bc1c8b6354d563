"""Lines, sentences and clauses as ranges."""

import re
from collections.abc import Iterator

import sentencex

from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing

Range = tuple[int, int]

# Text without sentence ends is cut into pieces of this size, which keeps every later step linear.
LONGEST_SENTENCE = 1000
_WINDOW = 4000

LIST_MARKER = re.compile(
    r"[ \t>]*+(?:(?:[-*+•◦▪‣–]|\(?\d{1,3}[.)]|\(?[a-z]\)|\d{1,3}(?:\.\d{1,2})+\.)[ \t]++(?:\[[ xX]\][ \t]+)?"
    r"|•|\d{1,3}[、．]|\d{1,2}\.(?=[A-Z][a-z]))*+"
)
_LINE = re.compile(r"[^\r\n\u2028\u2029]+")
_RULE = re.compile(r"[-=_*~ ]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MAY_END = re.compile(r"[.!?。！？؟।…][^\w.!?。！？؟।…]*+\w")
_ENCLOSING = re.compile(r"[\"“”„«»‘()\[\]{}*_`「」『』（）\r\n]")
_EDGE_QUOTE = re.compile(r"['’](?:(?<=[.!?].)|(?<!\w.))")
_IN_AN_ADDRESS = re.compile(r"(?://|www\.|@|(?<!\S)`)\S*$")  # or in code
_LONGEST_ADDRESS = 100
_CLOSERS = "\"”’'»)]*_`」』）"
_NO_END = Phrasing(r"\b«syntax.abbreviations»\.$", re.IGNORECASE)
_BEFORE_NUMBER = Phrasing(r"\b«syntax.abbreviations_before_numbers»\.$", re.IGNORECASE)
_MISSED_END = Phrasing("«sentence_ends»")
_CLAUSE_BREAK = Phrasing(r"[;；，、|()—]|,(?!\d)| (?:[-–]+ |«syntax.conjunctions»\b)")


def trim(text: str, start: int, end: int) -> Range:
    piece = text[start:end]
    stripped = piece.lstrip()
    start += len(piece) - len(stripped)
    return start, start + len(stripped.rstrip())


def read_lines(text: str, start: int = 0, end: int | None = None) -> Iterator[Range]:
    """Lines without their list markers. A hard-wrapped line is joined to the one it continues."""
    held: Range | None = None
    for match in _LINE.finditer(text, start, len(text) if end is None else end):
        marker = LIST_MARKER.match(text, match.start(), match.end())
        assert marker is not None
        first, last = trim(text, marker.end(), match.end())
        if first == last or _RULE.fullmatch(text, first, last):
            continue
        if held and not marker[0].strip(" \t>") and _continues(text, held, first):
            held = (held[0], last)
            continue
        if held:
            yield held
        held = (first, last)
    if held:
        yield held


def _continues(text: str, line: Range, following: int) -> bool:
    end = line[1]
    if text.count("\n", end, following) > 1 or text[end - 1] in ".!?:。！？|":
        return False
    if re.match(r"[\w ]{1,30}: ", text[following : following + 32]):
        return False
    last_word = text[max(line[0], end - 8) : end].rsplit(None, 1)[-1]
    open_ended = text[end - 1] in ",-" or last_word in ("the", "a", "an", "of", "in", "to", "and", "by", "is", "for")
    return open_ended or (text[following].islower() and end - line[0] > 20)


def read_sentences(text: str, start: int, end: int, language: Language) -> Iterator[Range]:
    """The sentences of one line."""
    while start < end:
        stop = min(end, start + _WINDOW)
        cuts = _sentence_ends(text[start:stop], language)
        if stop < end:  # the window's last sentence may go on, so it is read again with the next window
            cuts = cuts[:-1] or [_soft_cut(text, start, stop) - start]
        done = start
        for cut in cuts:
            yield from _bounded(text, done, start + cut)
            done = start + cut
        start = done


def _sentence_ends(text: str, language: Language) -> list[int]:
    if not _MAY_END.search(text):
        return [len(text)]
    # sentencex never splits inside quotes or brackets, and one stray mark would join many sentences.
    plain = _ENCLOSING.sub(" ", _EDGE_QUOTE.sub(" ", text)).replace("'", "x").replace("’", "x")
    plain = plain if plain.isascii() else _SURROGATE.sub("x", plain)
    ends = {boundary["end_index"] for boundary in sentencex.get_sentence_boundaries(language.code, plain)}
    ends |= {match.end() for match in _MISSED_END[language].finditer(plain)}
    cuts: list[int] = []
    for end in sorted(ends):
        cut = len(plain[:end].rstrip())
        following = plain[cut : cut + 40].lstrip()[:1]
        tail = plain[max(0, cut - 10) : cut]
        if (
            not following
            or _NO_END[language].search(tail)
            or (following.isdigit() and _BEFORE_NUMBER[language].search(tail))
        ):
            continue
        if tail.endswith(".") and plain[cut].isalnum() and not re.search(r"[a-z]{2}\.$", tail):
            continue
        if text[cut] in "/\\" or (
            plain[cut].isalnum() and _IN_AN_ADDRESS.search(text, max(0, cut - _LONGEST_ADDRESS), cut)
        ):
            continue
        if following.islower() and (text[cut] != " " or text[cut - 1] != "." or re.search(r"\.\w\.$|\.\.$", tail)):
            continue
        while cut < len(text) and text[cut] in _CLOSERS:
            cut += 1
        if cut < len(text) and (not cuts or cut > cuts[-1]):
            cuts.append(cut)
    return [*cuts, len(text)]


def _soft_cut(text: str, start: int, stop: int) -> int:
    for mark in ("; ", ", ", " "):
        if (found := text.rfind(mark, (start + stop) // 2, stop)) > 0:
            return found + len(mark)
    return stop


def _bounded(text: str, start: int, end: int) -> Iterator[Range]:
    while start < end:
        stop = end if end - start <= LONGEST_SENTENCE else _soft_cut(text, start, start + LONGEST_SENTENCE)
        first, last = trim(text, start, stop)
        if first < last:
            yield first, last
        start = stop


def clause_starts(text: str, language: Language) -> list[int]:
    """Where each clause after the first begins; `bisect` on the result numbers the clauses."""
    return [match.start() for match in _CLAUSE_BREAK[language].finditer(text)]
