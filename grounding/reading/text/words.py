"""Words as they are compared: folded, stemmed, and marked as content, filler or negation."""

import re
import threading
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import Stemmer

from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import listed
from grounding.reading.lazy import Memo

HAN = "\u3400-\u9fff\uf900-\ufaff\u3005"
KANA = "\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff"
_UNSPACED = f"{HAN}{KANA}\u0e00-\u0e7f"
_INVISIBLE = "\u00ad\u200b-\u200d\u2060\ufeff"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0980-\u0dff"
_LETTER = rf"[^\W_{_UNSPACED}]"
_WORD = re.compile(
    rf"({_LETTER}++(?:[{_MARKS}{_INVISIBLE}]++{_LETTER}*+)*+(?:(?<=[nN])['’][tT]\b)?)"
    rf"|[{_UNSPACED}]+"
)
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:(?<=n)'t\b)?")
_LETTERS = re.compile(r"[^\W\d_]+")
_SEPARATORS = bytes(byte if chr(byte).isalnum() else 32 for byte in range(256))
_TYPOGRAPHY = str.maketrans("’‘“”–—…\u00a0", "''\"\"    ")
_DROPPED = re.compile(f"[\u0300-\u036f{_INVISIBLE}]")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_JOINER = re.compile(r"[-‐‑](?:[ \t]*\r?\n[ \t]*)?| -\r?\n")
_STEMS_KEPT = 20_000


class Word(NamedTuple):
    """A word with its range. It is found in a text that has any of its `keys`, of which the first is its stem."""

    start: int
    end: int
    folded: str
    keys: tuple[str, ...]
    content: bool
    negates: bool


def fold(text: str) -> str:
    """Lower case without accents, ligatures or invisible characters."""
    if text.isascii():
        return text.lower()
    plain = _DROPPED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain).replace("’", "'")


class _Kinds(NamedTuple):
    """A language's words that are not content."""

    filler: frozenset[str]
    particles: frozenset[str]
    filler_characters: frozenset[str]
    negating_characters: frozenset[str]
    acronyms: tuple[str, ...]  # as they are written


@cache
def word_kinds(language: Language) -> _Kinds:
    syntax = language.syntax
    particles, filler, negating = (
        frozenset(listed(names)) for names in (syntax.particles, syntax.filler_characters, syntax.negating_characters)
    )
    return _Kinds(
        language.grammar | language.negations | language.discourse,
        particles,
        filler,
        negating,
        tuple(map(str.upper, language.acronyms)),
    )


@cache
def _stemmer(language: Language) -> Callable[[str], str]:
    if language.stemmer is None:
        return str
    stemmer, lock = Stemmer.Stemmer(language.stemmer, 0), threading.Lock()  # it serves one thread at a time

    def stem(word: str) -> str:
        with lock:
            return str(stemmer.stemWord(language.base_form(word)))

    return Memo(stem, _STEMS_KEPT).__getitem__


def stems(folded: list[str], language: Language) -> list[str]:
    return list(map(_stemmer(language), folded))


@cache
def everyday(language: Language) -> frozenset[str]:
    """The keys of the words that a writer adds freely."""
    return frozenset(stems(list(language.everyday), language))


def split_words(text: str) -> list[str]:
    """The folded words of `text`, without their positions, which makes it many times quicker than `read_words`."""
    plain = text.lower() if text.isascii() else fold(text.translate(_TYPOGRAPHY))
    if not plain.isascii():
        return [word for word in _WORD.findall(plain) if word]
    return _ASCII_WORD.findall(plain) if "n't" in plain else plain.encode().translate(_SEPARATORS).decode().split()


def read_words(text: str, language: Language) -> list[Word]:
    """Every word of `text` with its range. In Chinese, Japanese and Thai each character is a word."""
    plain, describe, new = text.isascii(), _describer(language), tuple.__new__
    if plain:
        words = [new(Word, match.span() + describe(match[0])) for match in _ASCII_WORD.finditer(text.lower())]
    else:
        words = []
        for match in _WORD.finditer(text):
            if match.lastindex is None:
                words += _characters(match[0], match.start(), word_kinds(language))
            else:
                words.append(new(Word, match.span() + describe(fold(match[0]))))
    if any(map(text.__contains__, word_kinds(language).acronyms)):
        is_name = [word.folded in language.acronyms and text[word.start : word.end].isupper() for word in words]
        words = [word._replace(content=True) if name else word for word, name in zip(words, is_name, strict=True)]
    if "-" in text or not plain:
        _join_hyphenated(text, words, language)
    return words


@cache
def _describer(language: Language) -> Callable[[str], tuple[str, tuple[str], bool, bool]]:
    """A function from a folded word to the fields of a `Word` that follow its range."""
    stem, filler = _stemmer(language), word_kinds(language).filler

    def describe(folded: str) -> tuple[str, tuple[str], bool, bool]:
        negates = folded in language.negations or "'" in folded
        return folded, (stem(folded),), not negates and folded not in filler, negates

    return Memo(describe, _STEMS_KEPT).__getitem__


def _join_hyphenated(text: str, words: list[Word], language: Language) -> None:
    """Give hyphenated words their joined key too: "Wi-Fi" is also "wifi"."""
    for joiner in _JOINER.finditer(text):
        i = bisect_left(words, (joiner.end(),))
        if 0 < i < len(words) and (words[i - 1].end, words[i].start) == joiner.span():
            joined = stems([words[i - 1].folded + words[i].folded], language)[0]
            words[i - 1 : i + 1] = [word._replace(keys=(*word.keys, joined)) for word in words[i - 1 : i + 1]]
            if (
                words[i].folded in word_kinds(language).particles and words[i - 1].content
            ):  # it tells "check-in" from "check-out"
                words[i] = words[i]._replace(keys=(joined,), content=True)


def _characters(run: str, offset: int, kinds: _Kinds) -> list[Word]:
    """Each character as a word, keyed with its neighbours so that chance matches are few."""
    places = list(enumerate(run, offset))
    content = [
        char not in kinds.filler_characters
        and char not in kinds.negating_characters
        and not "\u3041" <= char <= "\u309f"
        for _, char in places
    ]
    words = []
    for i, (start, char) in enumerate(places):
        before = (places[i - 1][1] + char,) if i and content[i - 1] else ()
        after = (char + places[i + 1][1],) if i + 1 < len(places) and content[i + 1] else ()
        keys = (*after, *before) if content[i] else ()
        words.append(Word(start, start + 1, char, keys or (char,), content[i], char in kinds.negating_characters))
    return words


def read_keys(text: str, language: Language, words: list[str] | None = None) -> list[str]:
    """The keys that a source text is matched by: its stems in order, then its joined and paired forms."""
    found = split_words(text) if words is None else words
    plain = text.isascii()
    if "-" in text or not plain:
        for joiner in _JOINER.finditer(text):
            start, end = joiner.span()
            if text[start - 1 : start].isalpha() and text[end : end + 1].isalnum():
                parts = split_words(text[max(0, start - 30) : start])[-1:] + split_words(text[end : end + 30])[:1]
                found = [*found, "".join(parts)]
    keys = stems(found, language)
    if not plain and _HAS_UNSPACED.search(text):
        for match in _WORD.finditer(fold(text)):
            if match.lastindex is None:
                keys += [*match[0], *map("".join, pairwise(match[0]))]
    return keys


def find_words(text: str, wanted: Collection[str]) -> list[re.Match[str]]:
    """Where these folded words stand in `text`."""
    if not wanted:
        return []
    if not text.isascii():
        return [match for match in _LETTERS.finditer(text) if fold(match[0]) in wanted]
    lower, found = text.lower(), []
    for word in wanted:
        start = -1
        while (start := lower.find(word, start + 1)) >= 0:
            match = _LETTERS.match(text, start)
            if match and len(match[0]) == len(word) and not lower[start - 1 : start].isalpha():
                found.append(match)
    return sorted(found, key=re.Match.start)


def content_key(word: str, language: Language) -> str | None:
    """The key of one word, or None if it is filler."""
    if word.isascii():
        return None if word.lower() in word_kinds(language).filler else stems([word.lower()], language)[0]
    return next((first.keys[0] for first in read_words(word, language)[:1] if first.content), None)


def content_keys(words: Iterable[Word]) -> frozenset[str]:
    return frozenset(word.keys[0] for word in words if word.content)


def blank(text: str, ranges: Iterable[tuple[int, int]]) -> str:
    """`text` with spaces over the ranges, so that every other character keeps its position."""
    pieces, done = [], 0
    if not (ranges := sorted(ranges)):
        return text
    for start, end in ranges:
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], " " * (end - start)]
            done = end
    return "".join([*pieces, text[done:]])
