"""Dates and times of day."""

import datetime as dt
import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from grounding.reading.languages import ANY_LANGUAGE
from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing, any_of, by_name, listed
from grounding.reading.quantities.quantity import DATE, TIME, Day, Quantity, weekday_of
from grounding.reading.text.words import find_words, fold, split_words

_DAY = r"([0-3]?\d)(?: ?«measures.day_endings»|\.)?"
_DAY_BEFORE = Phrasing(rf"(?<![\w.,:$])(?:{_DAY} ?(?:[-–]|«measures.until») ?)?{_DAY}(?: «measures.of» |[ -])$")
_DAY_AFTER = Phrasing(
    r"\.? (?:the )?([0-3]?\d)«measures.day_endings»?"
    r"(?:(?: ?[-–] ?| «measures.until» (?=\d+[a-z]*(?:[,.;)]|$| «grammar»\b)))([0-3]?\d)«measures.day_endings»?)?\b"
    r"(?![.,:]\d{1,3}\b|%| ?[ap]\.?m\b)"
)
_YEAR_AFTER = Phrasing(r"\.?(?: ?, ?| «measures.of» |[ -])((?:1\d|2[01])\d\d)\b(?![.,]\d)")
_NUMERIC = re.compile(
    r"(?=\d)(?<![\d./-])(?:(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d\d?)([-/.])(\d\d?)\6(\d{4}|(?<=/)\d\d))(?![\d/]|[.-]\d)"
    r"|(?:(\d{4}) ?年 ?)?(\d\d?) ?月(?: ?(\d\d?) ?[日号])?"
)
_MERIDIEM = r"(?: ?([ap])\.?m\b(?:(?<=\.m)\.)?)"
_CLOCK = Phrasing(
    rf"(?=\d)(?<![\d:.,$])(?:(\d\d?)(?:[:.]([0-5]\d))?(?::[0-5]\d)?{_MERIDIEM}"
    r"|(\d\d?):([0-5]?\d)(?::[0-5]\d)?(?![\d:])(?: «measures.o_clock_24»)?"
    r"|(\d\d?)(?:[.:]([0-5]\d))? ?(?:«measures.o_clock_24»|«measures.o_clock»)|(\d\d?)h([0-5]\d)\b)",
    re.IGNORECASE,
)
_OF_24_HOURS = Phrasing("«measures.o_clock_24»$", re.IGNORECASE)
_HOUR_BEFORE = Phrasing(r"(?<![\w:.,$])(\d\d?)(?= ?(?:[-–—]|«measures.until») ?$)")
_UNTIL = Phrasing(r" ?(?:[-–—]|«measures.until») ?")
_MAY_BE_DATE = re.compile(r"[-/.]\d\d?[-/.]\d|月")
_MAY_BE_TIME = Phrasing(r"[0-9](?i::|h\d| ?(?:[ap]\.?m|«measures.o_clock»|«measures.o_clock_24»))")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(r"\b(Mon|Tues?|Wed(?:nes)?|Thu(?:rs?)?|Fri|Sat(?:ur)?|Sun)(?:day|\.)?,? (?:the )?$")
# Hours ahead of UTC in winter and in summer. People write "EST" all year, so it is read as "ET" is.
_ZONES = by_name({
    (0, 0): "UTC|GMT|Z", (1, 1): "BST", (1, 2): "CET", (2, 2): "CEST", (2, 3): "EET", (5.5, 5.5): "IST",
    (8, 8): "SGT|HKT", (9, 9): "JST|KST", (10, 11): "AEST|AET", (11, 11): "AEDT", (12, 13): "NZST",
    (-5, -4): "ET|EST|Eastern", (-6, -5): "CT|CST|Central Time", (-7, -6): "MT|MST|Mountain Time",
    (-8, -7): "PT|PST|Pacific", (-4, -4): "EDT", (-5, -5): "CDT", (-6, -6): "MDT", (-7, -7): "PDT",
})  # fmt: skip
_ZONE = re.compile(rf" ?\(?({any_of(_ZONES)})(?:(?:(?<=UTC)|(?<=GMT)) ?([-+−]\d\d?)(?::?([0-5]\d))?)?\b")
_NOON = 12 * 60
_CENTURY_TURNS = 50  # a year written with two digits is in this century if below it


@cache
def _months(language: Language) -> dict[str, int]:
    return by_name(language.measures.months) | by_name(language.measures.short_months)


@cache
def moment_words(language: Language) -> frozenset[str]:
    """The folded words that name a month or a time of day."""
    return frozenset(map(fold, (*_months(language), *by_name(language.measures.times))))


def read_moments(text: str, language: Language, spelled: frozenset[str]) -> list[Quantity]:
    """The dates and times of day in a text. `spelled` holds its folded words."""
    found: list[Quantity] = []
    for match in find_words(text, spelled & moment_words(language)):
        name = match[0].lower()
        if name in _months(language):
            found += _written_date(text, match, language)
        elif (minutes := by_name(language.measures.times).get(name)) is not None:
            found.append(Quantity(*match.span(), TIME, (minutes,)))
    if _MAY_BE_DATE.search(text):
        dates = ((match, _numeric_days(match, language)) for match in _NUMERIC.finditer(text))
        found += [Quantity(*match.span(), DATE, days=days) for match, days in dates if days]
    if _MAY_BE_TIME[language].search(text):
        for match in _clocks(text, language):
            found += _times(text, match, language)
    for place, moment in enumerate(found):
        if moment.unit is DATE:
            if not place or found[place - 1].end != moment.end:  # of "10-12 March", only the first day
                _read_weekday(text, moment)
        elif zone := _ZONE.match(text, moment.end):
            ahead = float((zone[2] or "0").replace("−", "-"))
            moment.zone = tuple(
                hours + ahead + math.copysign(int(zone[3] or 0) / 60, ahead) for hours in _ZONES[zone[1]]
            )
    for first, last in pairwise(found):
        if last.zone and first.unit is TIME and _UNTIL[language].fullmatch(text, first.end, last.start):
            first.zone = last.zone
    return found


def _read_weekday(text: str, date: Quantity) -> None:
    """Give a date the weekday before it. One that the calendar rules out is part of the figure, and at fault."""
    if date.days[0][2] and (named := _WEEKDAY.search(text, max(0, date.start - 16), date.start)):
        date.weekday = _WEEKDAYS.index(named[1][:3].lower())
        if all(weekday_of(day) not in (None, date.weekday) for day in date.days):
            date.start = named.start()


def parse_date(text: str) -> dt.date | None:
    """The one day, month or year that `text` names; None if it names none or could name two."""
    if re.fullmatch(r"[12]\d{3}(-(0[1-9]|1[0-2]))?", text := text.strip()):
        return dt.date(int(text[:4]), int(text[5:] or 1), 1)
    days = {day for moment in read_moments(text, ANY_LANGUAGE, frozenset(split_words(text))) for day in moment.days}
    if len(days) != 1:
        return None
    year, month, day = days.pop()
    try:
        return dt.date(year, month or 1, day or 1) if year else None
    except ValueError:
        return None


def _written_date(text: str, match: re.Match[str], language: Language) -> Iterator[Quantity]:
    name, (start, end) = match[0].lower(), match.span()
    if match[0] in language.not_months:
        return
    month, window = _months(language)[name], max(0, start - 20)
    numbers: list[int] = []
    if found := _DAY_BEFORE[language].search(text, window, start):
        start = found.start()
    elif found := _DAY_AFTER[language].match(text, end):
        end = found.end()
    if found:
        numbers = [int(day) for day in found.groups() if day]
    year = _YEAR_AFTER[language].match(text, end)
    if numbers or year:
        for day in numbers or [0]:
            parts = (int(year[1]) if year else None, month, day or None)
            yield Quantity(start, year.end() if year else end, DATE, days=(parts,))
    elif name in listed(language.measures.months.get(month, "")) and start > 0:
        yield Quantity(start, end, DATE, days=((None, month, None),), loose=True)


def _numeric_days(match: re.Match[str], language: Language) -> tuple[Day, ...]:
    readings: list[Day]
    if match[1]:
        readings = [(int(match[1]), int(match[3]), int(match[4]))]
    elif match[5]:
        year = int(match[8])
        year += 0 if year > 99 else 2000 if year < _CENTURY_TURNS else 1900
        readings = [(year, int(match[7]), int(match[5]))]
        if language.month_first and match[6] != ".":  # day first or month first: either may be meant
            readings.append((year, int(match[5]), int(match[7])))
    else:
        readings = [(int(match[9]) if match[9] else None, int(match[10]), int(match[11]) if match[11] else None)]
    return tuple(dict.fromkeys(day for day in readings if 1 <= (day[1] or 0) <= 12 and (day[2] or 1) <= 31))


def _clocks(text: str, language: Language) -> list[re.Match[str]]:
    """The clock times of a text. Minutes without their zero count only in a range: alone, 3:1 is a score or a verse."""
    matches = list(_CLOCK[language].finditer(text))
    ranges = (pair for pair in pairwise(matches) if _UNTIL[language].fullmatch(text, pair[0].end(), pair[1].start()))
    in_a_range = {match for pair in ranges for match in pair}
    return [match for match in matches if len(match[5] or "") != 1 or match in in_a_range]


def _times(text: str, match: re.Match[str], language: Language) -> Iterator[Quantity]:
    written = match[1] or match[4] or match[6] or match[8]
    hour, minute = int(written), int(match[2] or match[5] or match[7] or match[9] or 0)
    if hour > 24:
        return
    if match[3] and hour <= 12:
        values = [hour % 12 * 60 + minute + (_NOON if match[3] in "pP" else 0)]
    else:
        either_half = 1 <= hour <= 12 and written[0] != "0" and not _OF_24_HOURS[language].search(match[0])
        values = [hour * 60 + minute, *([(hour + 12) % 24 * 60 + minute] if either_half else [])]
    if (first := _HOUR_BEFORE[language].search(text, max(0, match.start() - 10), match.start())) and int(
        first[1]
    ) <= 24:
        opening = int(first[1])
        yield Quantity(*first.span(), TIME, (opening * 60, *([(opening + 12) * 60] if opening < 12 else [])))
    yield Quantity(*match.span(), TIME, tuple(values))
