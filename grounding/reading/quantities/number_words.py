"""Numbers written as words."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from grounding.reading.languages.language import Language, Numerals
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.han_numerals import HAN_NUMBER, han_value, may_have_han_number
from grounding.reading.text.words import find_words, fold

_NEXT = re.compile(r"[ -]([^\W\d_]+)")
_HALF_MORE = Phrasing(r" «numerals.and_a_half»\b", re.IGNORECASE)
_HALF_OF = Phrasing("«numerals.half_of»")
_ARTICLE = Phrasing(r"\b«numerals.article»[ -]$")
_ENDS_A_FRACTION = Phrasing(r" «measures.of»\b|\W*$")
_MOST_WORDS = 20  # in one number
_DOZEN = 12


class Spelled(NamedTuple):
    """A number in words. A `loose` one such as "one" or "first" is often no figure. `scale` sets the precision."""

    start: int
    end: int
    value: float
    scale: float = 1.0
    ordinal: bool = False
    loose: bool = False


@cache
def _starters(language: Language) -> frozenset[str]:
    numerals = language.numerals
    return frozenset(
        {*numerals.cardinals, *numerals.multipliers, *numerals.ordinals, *numerals.implied, *numerals.fractions}
    )


@cache
def first_words(language: Language) -> frozenset[str]:
    """The folded words with which a number can begin."""
    return frozenset(map(fold, _starters(language)))


def read_number_words(text: str, language: Language, spelled: frozenset[str]) -> Iterator[Spelled]:
    if may_have_han_number(text):
        for match in HAN_NUMBER.finditer(text):
            yield Spelled(*match.span(), han_value(match[0]), loose=match[0] == "一")
    done = 0
    for match in find_words(text, spelled & first_words(language)):
        if (
            match.start() >= done
            and match[0].lower() in _starters(language)
            and (found := _read(text, match, language))
        ):
            done = found.end
            yield found


def _read(text: str, first: re.Match[str], language: Language) -> Spelled | None:
    numerals, word, (start, end) = language.numerals, first[0].lower(), first.span()
    before = text[max(0, start - 3) : start]
    has_article = bool(_ARTICLE[language].search(text, max(0, start - 4), start))
    if word == numerals.half:
        if scaled := _HALF_OF[language].match(text, end):
            scale = numerals.multipliers.get(scaled[1], 1)
            return Spelled(start, scaled.end(), scale / 2, scale / 10)
        return Spelled(start, end, 0.5, 0.1, loose=True)
    if word in numerals.fractions and has_article and _ENDS_A_FRACTION[language].match(text, end):
        return Spelled(start, end, 1 / numerals.fractions[word], 0.01, loose=True)
    if word in numerals.ordinals:
        return Spelled(start, end, numerals.ordinals[word], ordinal=True, loose=True)
    if word in numerals.implied:
        return Spelled(start, end, numerals.implied[word], loose=True)
    if word in numerals.fractions:
        return None
    if word in numerals.multipliers and (before.rstrip()[-1:].isdigit() or (numerals.article and not has_article)):
        return None  # the scale of a figure, or "several hundred"
    return _cardinal(text, start, end, language)


def _cardinal(text: str, start: int, end: int, language: Language) -> Spelled:
    numerals = language.numerals
    cardinals, multipliers, word = numerals.cardinals, numerals.multipliers, text[start:end].lower()
    total, group, scale = 0.0, cardinals.get(word, multipliers.get(word, 0)), multipliers.get(word, 1)
    last = group
    for _ in range(_MOST_WORDS):
        if half := _HALF_MORE[language].match(text, end):
            group, end, scale, last = group + 0.5, half.end(), 0.1, 0
        following = _NEXT.match(text, end)
        if following and following[1].lower() == numerals.joiner and (last >= 100 or numerals.joins_tens):
            following = _NEXT.match(text, following.end())
            if following and (following[1].lower() not in cardinals or last < 20):
                break
        if not following:
            break
        word = following[1].lower()
        if word in multipliers:
            last = multipliers[word]
            scale = last * min(scale, 1) if last > _DOZEN else 1
            total, group = (total + (group or 1) * last, 0) if last >= 1000 else (total, (group or 1) * last)
        elif numerals.by_twenties and last == 4 and cardinals.get(word) == 20:
            group, last = group - 4 + 80, 80
        elif word in cardinals and _may_follow(last, cardinals[word], numerals):
            last, scale = cardinals[word], 1
            group += last
        elif last >= 20 and numerals.ordinals.get(word, 10) < 10 and text[end] == "-":
            return Spelled(start, following.end(), total + group + numerals.ordinals[word], ordinal=True)
        elif 0 < group < numerals.fractions.get(word, 0) and not total:
            return Spelled(start, following.end(), group / numerals.fractions[word], 0.01)
        elif (
            word == numerals.point
            and (digit := _NEXT.match(text, following.end()))
            and cardinals.get(digit[1], 10) < 10
        ):
            group, scale, last, following = group + cardinals[digit[1]] / 10, 0.1, 0, digit
        else:
            break
        end = following.end()
    return Spelled(start, end, total + group, scale, loose=text[start:end].lower() in numerals.doubtful)


def _may_follow(last: float, value: float, numerals: Numerals) -> bool:
    if last >= 100:
        return value < last
    if numerals.by_twenties and last in (10, 60, 80):
        return value < min(last, 20)
    return last >= 20 and last % 10 == 0 and value < 10
