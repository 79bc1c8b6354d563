"""Words as they are compared: folded, stemmed, and marked as content, filler or negation."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import Stemmer

from grounding.text import lexicon

HAN = "\u3400-\u9fff\uf900-\ufaff\u3005"
KANA = "\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff"
_UNSPACED = f"{HAN}{KANA}\u0e00-\u0e7f"
_INVISIBLE = "\u00ad\u200b-\u200d\u2060\ufeff"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0980-\u0dff"
_LETTER = rf"[^\W_{_UNSPACED}]"
_WORD = re.compile(
    rf"({_LETTER}++(?:[{_MARKS}{_INVISIBLE}]++{_LETTER}*+)*+(?:(?<=[nN\u00ad])['’][tT]\b)?)"
    rf"|[{_UNSPACED}][{_UNSPACED}\u00ad]*"
)
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:(?<=n)'t\b)?")
_DROPPED = re.compile(f"[\u0300-\u036f{_INVISIBLE}]")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_BRITISH = re.compile(r"is(?<=\w{5})(?=(?:e[ds]?|ing|ations?)\b)|ou(?<=\w{5})(?=r(?:s|ed|ites?|able)?\b)")
_JOINER = re.compile(r"[-‐‑](?:[ \t]*\r?\n[ \t]*)?")
_STEMMERS = {"en": "english", "de": "german", "fr": "french", "es": "spanish"}
_FILLER = {
    language: words | lexicon.NEGATIONS[language] | (lexicon.DISCOURSE if language == "en" else frozenset())
    for language, words in lexicon.GRAMMAR.items()
}
_local = threading.local()  # a PyStemmer instance must not be shared between threads


class Word(NamedTuple):
    """A word is found in a text that has any of its `keys`; the first is its own stem."""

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


def stems(folded: list[str], language: str) -> list[str]:
    stemmer = getattr(_local, language, None)
    if stemmer is None:
        stemmer = Stemmer.Stemmer(_STEMMERS[language], 0)
        setattr(_local, language, stemmer)
    if language == "en" and folded:
        spelled = _BRITISH.sub(lambda m: "iz" if m[0] == "is" else "o", "\n".join(folded)).split("\n")
        folded = list(map(lexicon.BASE_FORMS.get, spelled, spelled))
    result: list[str] = stemmer.stemWords(folded)
    return result


def detect_language(answer: str, others: Iterable[str] = ()) -> str:
    """The language whose grammar words are commonest; `others` decide where the answer is too short to."""
    votes = dict.fromkeys(lexicon.GRAMMAR, 0)

    def count(text: str) -> None:
        found = _ASCII_WORD.findall(fold(text))
        for language, grammar in lexicon.GRAMMAR.items():
            votes[language] += sum(map(grammar.__contains__, found))

    count(answer[:1000])
    first, second = sorted(votes.values(), reverse=True)[:2]
    if first - second < 2:
        for text in others:
            count(text[:300])
    return max(votes, key=votes.__getitem__)


def read_words(text: str, language: str, offset: int = 0) -> list[Word]:
    """Every word of `text` with its range. In Chinese, Japanese and Thai each character is a word."""
    matches = list(_WORD.finditer(text))
    folded = [fold(match[0]) for match in matches]
    filler, negations = _FILLER[language], lexicon.NEGATIONS[language]
    words: list[Word] = []
    for match, plain, stem in zip(matches, folded, stems(folded, language), strict=True):
        start, end = match.span()
        if match.lastindex is None:
            words += _characters(match[0], start + offset)
            continue
        negates = plain in negations or plain.endswith("n't")
        content = not negates and (plain not in filler or (match[0].isupper() and plain in ("us", "it", "who")))
        word = Word(start + offset, end + offset, plain, (stem,), content, negates)
        if words and text[start - 1] in "-‐‑\n \t" and _JOINER.fullmatch(text, words[-1].end - offset, start):
            joined = stems([words[-1].folded + plain], language)[0]  # "Wi-Fi" is also "wifi"
            words[-1] = words[-1]._replace(keys=(*words[-1].keys, joined))
            word = word._replace(keys=(stem, joined))
        words.append(word)
    return words


def _characters(run: str, offset: int) -> list[Word]:
    """A character is found where it stands beside the same neighbour, so chance hits are few."""
    places = [(offset + i, char) for i, char in enumerate(run) if char != "\u00ad"]
    content = [
        char not in lexicon.CJK_GRAMMAR and char not in lexicon.CJK_NEGATIONS and not "\u3041" <= char <= "\u309f"
        for _, char in places
    ]
    words = []
    for i, (start, char) in enumerate(places):
        before = (places[i - 1][1] + char,) if i and content[i - 1] else ()
        after = (char + places[i + 1][1],) if i + 1 < len(places) and content[i + 1] else ()
        keys = (*after, *before) if content[i] else ()
        words.append(Word(start, start + 1, char, keys or (char,), content[i], char in lexicon.CJK_NEGATIONS))
    return words


def read_keys(text: str, language: str) -> list[str]:
    """What a source text offers to be matched: its stems in order, then its joined and paired forms."""
    plain = fold(text)
    if plain.isascii():
        found = _ASCII_WORD.findall(plain)
    else:
        found = [word for word in _WORD.findall(plain) if word]
    if "-" in plain or "‐" in plain:
        for joiner in _JOINER.finditer(plain):
            left = plain[max(0, joiner.start() - 30) : joiner.start()].rsplit(None, 1)
            right = _WORD.match(plain, joiner.end())
            if left and right and left[-1][-1].isalpha():
                found.append(left[-1].rpartition("-")[2].lstrip("(\"'") + right[0])
    keys = stems(found, language)
    if not plain.isascii() and _HAS_UNSPACED.search(plain):
        for match in _WORD.finditer(plain):
            if match.lastindex is None:
                keys += [*match[0], *map("".join, pairwise(match[0]))]
    return keys


def content_keys(words: Iterable[Word]) -> frozenset[str]:
    return frozenset(word.keys[0] for word in words if word.content)


def blank(text: str, ranges: Iterable[tuple[int, int]]) -> str:
    """`text` with spaces over the ranges, so that every other character keeps its position."""
    pieces, done = [], 0
    for start, end in sorted(ranges):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], " " * (end - start)]
            done = end
    return "".join([*pieces, text[done:]])
