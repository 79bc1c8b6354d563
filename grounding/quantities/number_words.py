"""Numbers written as words, in English, German, French, Spanish and Chinese."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grounding.text.words import find_words, fold


def _counting(words: str, first: int = 0, step: int = 1) -> dict[str, float]:
    return {name: first + step * i for i, names in enumerate(words.split()) for name in names.split("/")}


_GERMAN = _counting("null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn "
                    "sechzehn siebzehn achtzehn neunzehn")  # fmt: skip
_GERMAN_TENS = _counting("zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig", 20, 10)
_GERMAN_UNITS = _counting("ein zwei drei vier fünf sechs sieben acht neun", 1)
_CARDINALS = {
    "en": _counting(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen"
    )
    | _counting("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    "de": _GERMAN
    | _GERMAN_TENS
    | {f"{unit}und{ten}": a + b for unit, a in _GERMAN_UNITS.items() for ten, b in _GERMAN_TENS.items()}
    | {f"{unit}hundert": 100 * a for unit, a in _GERMAN_UNITS.items()}
    | {f"{unit}tausend": 1000 * a for unit, a in _GERMAN_UNITS.items()},
    "fr": _counting("deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize", 2)
    | _counting("vingt/vingts trente quarante cinquante soixante", 20, 10),
    "es": _counting(
        "dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete "
        "dieciocho diecinueve veinte veintiuno veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete "
        "veintiocho veintinueve",
        2,
    )
    | _counting("treinta cuarenta cincuenta sesenta setenta ochenta noventa", 30, 10)
    | _counting("cien/ciento doscientos trescientos cuatrocientos quinientos", 100, 100),
}
_MULTIPLIERS: dict[str, dict[str, float]] = {
    "en": {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12},
    "de": {"hundert": 100, "tausend": 1e3, "million": 1e6, "millionen": 1e6, "milliarde": 1e9, "milliarden": 1e9},
    "fr": {"cent": 100, "cents": 100, "mille": 1e3, "million": 1e6, "millions": 1e6, "milliards": 1e9},
    "es": {"mil": 1e3, "millón": 1e6, "millones": 1e6},
}
_ORDINALS = _counting(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    1,
)
_FRACTIONS = {"half": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4, "fifth": 5, "fifths": 5}
_LOOSE = {"once": 1, "single": 1, "twice": 2, "both": 2, "couple": 2, "pair": 2, "thrice": 3}
_JOINS = {"en": "and", "de": "und", "fr": "et", "es": "y"}
_STARTERS = {language: {*_CARDINALS[language], *_MULTIPLIERS[language]} for language in _CARDINALS}
_STARTERS["en"] |= {*_ORDINALS, *_LOOSE, "half", "quarter"}
FIRST_WORDS = {language: frozenset(map(fold, words)) for language, words in _STARTERS.items()}
_MAY_BE_HAN = re.compile(r"[\d一二两兩三四五六七八九十]")
_NEXT = re.compile(r"[ -]([^\W\d_]+)")
_HALF_MORE = re.compile(r" and a half\b", re.IGNORECASE)
_HAN_DIGITS = _counting("零/〇 一 二/两/兩 三 四 五 六 七 八 九")
_HAN_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 1e4, "亿": 1e8}
_HAN_NUMBER = re.compile(
    r"(?<![\d周期第])[一二两兩三四五六七八九十][零一二两三四五六七八九十百千万亿]{0,15}(?=[个個名人位天年次层家本种元米岁台条张件座])"
)


class Spelled(NamedTuple):
    """`loose` words such as "one" or "first" are often no figure at all. `scale` sets the precision."""

    start: int
    end: int
    value: float
    scale: float = 1.0
    ordinal: bool = False
    loose: bool = False


def may_have_han_number(text: str) -> bool:
    return not text.isascii() and _MAY_BE_HAN.search(text) is not None


def read_number_words(text: str, language: str, spelled: frozenset[str]) -> Iterator[Spelled]:
    if may_have_han_number(text):
        for match in _HAN_NUMBER.finditer(text):
            yield Spelled(*match.span(), _han_value(match[0]), loose=match[0] == "一")
    done = 0
    for match in find_words(text, spelled & FIRST_WORDS[language]):
        if (
            match.start() >= done
            and match[0].lower() in _STARTERS[language]
            and (found := _read(text, match, language))
        ):
            done = found.end
            yield found


def _read(text: str, first: re.Match[str], language: str) -> Spelled | None:
    word, (start, end) = first[0].lower(), first.span()
    before = text[max(0, start - 3) : start].lower()
    if language == "en":
        if (
            word in _FRACTIONS
            and word != "half"
            and re.search(r"\ba $", before)
            and re.match(r" of\b|\W*$", text[end:])
        ):
            return Spelled(start, end, 1 / _FRACTIONS[word], 0.01, loose=True)
        if word == "quarter":
            return None
        if word in _ORDINALS or word in _LOOSE:
            return Spelled(start, end, (_ORDINALS | _LOOSE)[word], ordinal=word in _ORDINALS, loose=True)
        if word == "half":
            scaled = re.compile(r" a (million|billion|dozen)\b| an?(?= (?:hour|mile|day|year|cup))").match(text, end)
            if scaled:
                scale = _MULTIPLIERS["en"].get(scaled[1], 1)
                return Spelled(start, scaled.end(), scale / 2, scale / 10)
            return Spelled(start, end, 0.5, 0.1, loose=True)
    if word in _MULTIPLIERS[language] and (before.rstrip()[-1:].isdigit() or before == "ur "):
        return None  # the scale of a figure, or "pour cent"
    if word in _MULTIPLIERS[language] and language == "en" and not re.search(r"\ba[ -]$", before):
        return None  # "several hundred"
    return _cardinal(text, start, end, language)


def _cardinal(text: str, start: int, end: int, language: str) -> Spelled:
    cardinals, multipliers = _CARDINALS[language], _MULTIPLIERS[language]
    word = text[start:end].lower()
    total, group, scale = 0.0, cardinals.get(word, multipliers.get(word, 0)), multipliers.get(word, 1)
    last = group
    for _ in range(20):
        if half := _HALF_MORE.match(text, end):
            group, end, scale, last = group + 0.5, half.end(), 0.1, 0
        following = _NEXT.match(text, end)
        if following and following[1].lower() == _JOINS[language] and (last >= 100 or language in ("es", "fr")):
            following = _NEXT.match(text, following.end())
            if following and (following[1].lower() not in cardinals or last < 20):
                break
        if not following:
            break
        word = following[1].lower()
        if word in multipliers:
            last = multipliers[word]
            scale = last * min(scale, 1) if last > 12 else 1
            total, group = (total + (group or 1) * last, 0) if last >= 1000 else (total, (group or 1) * last)
        elif language == "fr" and last == 4 and word.startswith("vingt"):
            group, last = group + 76, 80
        elif word in cardinals and _may_follow(last, cardinals[word], language):
            last, scale = cardinals[word], 1
            group += last
        elif language == "en" and word in _ORDINALS and last >= 20 and _ORDINALS[word] < 10 and text[end] == "-":
            return Spelled(start, following.end(), total + group + _ORDINALS[word], ordinal=True)
        elif language == "en" and word in _FRACTIONS and 0 < group < _FRACTIONS[word] and not total:
            return Spelled(start, following.end(), group / _FRACTIONS[word], 0.01)
        elif word == "point" and (digit := _NEXT.match(text, following.end())) and cardinals.get(digit[1], 10) < 10:
            group, scale, last, following = group + cardinals[digit[1]] / 10, 0.1, 0, digit
        else:
            break
        end = following.end()
    return Spelled(start, end, total + group, scale, loose=text[start:end].lower() in ("one", "neuf", "zero", "null"))


def _may_follow(last: float, value: float, language: str) -> bool:
    if last >= 100:
        return value < last
    if language == "fr" and last in (10, 60, 80):
        return value < min(last, 20)
    return last >= 20 and last % 10 == 0 and value < 10


def _han_value(text: str) -> float:
    total = group = digit = 0.0
    for char in text:
        if char in _HAN_DIGITS:
            digit = _HAN_DIGITS[char]
        elif _HAN_POWERS[char] >= 1e4:
            total, group, digit = total + (group + digit) * _HAN_POWERS[char], 0, 0
        else:
            group, digit = group + (digit or 1) * _HAN_POWERS[char], 0
    return total + group + digit
