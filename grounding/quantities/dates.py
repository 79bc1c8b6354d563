"""Dates and times of day."""

import datetime as dt
import re
from collections.abc import Iterator

from grounding.quantities.quantity import DATE, TIME, Day, Quantity
from grounding.text.words import find_words, fold, split_words

_MONTH_NAMES = (
    "january jan januar janvier enero",
    "february feb februar février febrero",
    "march mar märz mars marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet julio",
    "august aug août agosto",
    "september sep sept septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez décembre diciembre",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_BARE_MONTHS = {name for name in MONTHS if len(name) > 3} - {"mars", "sept", "julio", "mayo"} | {"may", "mai"}
_DAY = r"([0-3]?\d)(?:st|nd|rd|th|er|\.)?"
_DAY_BEFORE = re.compile(rf"(?<![\w.,:$])(?:{_DAY} ?(?:[-–]|to|and|bis) ?)?{_DAY}(?: of | de |[ -])$")
_DAY_AFTER = re.compile(
    r"\.? (?:the )?([0-3]?\d)(?:st|nd|rd|th)?(?: ?[-–] ?([0-3]?\d)(?:st|nd|rd|th)?)?\b(?![.,:]\d{1,3}\b|%| ?[ap]\.?m\b)"
)
_YEAR_AFTER = re.compile(r"\.?(?: ?, ?| of | de |[ -])((?:1\d|2[01])\d\d)\b(?![.,]\d)")
_NUMERIC = re.compile(
    r"(?=\d)(?<![\d./-])(?:(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d\d?)([-/.])(\d\d?)\6(\d{4}|(?<=/)\d\d))(?![\d/]|[.-]\d)"
    r"|(?:(\d{4}) ?年 ?)?(\d\d?) ?月(?: ?(\d\d?) ?[日号])?"
)
_MERIDIEM = r"(?: ?([ap])\.?m\b(?:(?<=\.m)\.)?)"
_CLOCK = re.compile(
    rf"(?=\d)(?<![\d:.,$])(?:(\d\d?)(?:[:.]([0-5]\d))?(?::[0-5]\d)?{_MERIDIEM}"
    r"|(\d\d?):([0-5]?\d)(?::[0-5]\d)?(?![\d:])(?: Uhr)?"
    r"|(\d\d?)(?:[.:]([0-5]\d))? ?(?:Uhr\b|o['’]clock|点钟?|時(?!間))|(\d\d?)h([0-5]\d)\b)",
    re.IGNORECASE,
)
_HOUR_BEFORE = re.compile(r"(?<![\w:.,$])(\d\d?)(?= ?(?:[-–—]|to|and|until|bis) ?$)")
_NAMED_TIMES = {"noon": 720, "midday": 720, "midnight": 0}
MOMENT_WORDS = frozenset(map(fold, (*MONTHS, *_NAMED_TIMES)))
_MAY_BE_DATE = re.compile(r"[-/.]\d\d?[-/.]\d|月")
_MAY_BE_TIME = re.compile(r"[0-9](?::|h\d| ?(?:[apAP]\.?[mM]|[Uu]hr|[oO]['’]|[点時]))")


def read_moments(text: str, language: str, spelled: frozenset[str]) -> list[Quantity]:
    """`spelled` holds the text's folded words."""
    found: list[Quantity] = []
    for match in find_words(text, spelled & MOMENT_WORDS):
        name = match[0].lower()
        if name in MONTHS:
            found += _written_date(text, match, language)
        elif name in _NAMED_TIMES:
            found.append(Quantity(*match.span(), TIME, (_NAMED_TIMES[name],)))
    if _MAY_BE_DATE.search(text):
        dates = ((match, _numeric_days(match, language)) for match in _NUMERIC.finditer(text))
        found += [Quantity(*match.span(), DATE, days=days) for match, days in dates if days]
    if _MAY_BE_TIME.search(text):
        for match in _CLOCK.finditer(text):
            found += _times(text, match)
    return found


def parse_date(text: str) -> dt.date | None:
    """The one day, month or year that `text` names; None if it names none or could name two."""
    if re.fullmatch(r"[12]\d{3}(-(0[1-9]|1[0-2]))?", text := text.strip()):
        return dt.date(int(text[:4]), int(text[5:] or 1), 1)
    days = {day for moment in read_moments(text, "en", frozenset(split_words(text))) for day in moment.days}
    if len(days) != 1:
        return None
    year, month, day = days.pop()
    try:
        return dt.date(year, month or 1, day or 1) if year else None
    except ValueError:
        return None


def _written_date(text: str, match: re.Match[str], language: str) -> Iterator[Quantity]:
    name, (start, end) = match[0].lower(), match.span()
    if language == "en" and match[0].islower() and name in ("may", "march", "mar", "mars", "mayo"):
        return
    month, window = MONTHS[name], max(0, start - 20)
    numbers: list[int] = []
    if found := _DAY_BEFORE.search(text, window, start):
        start = found.start()
    elif found := _DAY_AFTER.match(text, end):
        end = found.end()
    if found:
        numbers = [int(day) for day in found.groups() if day]
    year = _YEAR_AFTER.match(text, end)
    if numbers or year:
        for day in numbers or [0]:
            parts = (int(year[1]) if year else None, month, day or None)
            yield Quantity(start, year.end() if year else end, DATE, days=(parts,))
    elif name in _BARE_MONTHS and start > 0:
        yield Quantity(start, end, DATE, days=((None, month, None),), loose=True)


def _numeric_days(match: re.Match[str], language: str) -> tuple[Day, ...]:
    readings: list[Day]
    if match[1]:
        readings = [(int(match[1]), int(match[3]), int(match[4]))]
    elif match[5]:
        year = int(match[8])
        year += 0 if year > 99 else 2000 if year < 50 else 1900
        readings = [(year, int(match[7]), int(match[5]))]
        if language == "en" and match[6] != ".":  # day first or month first: either may be meant
            readings.append((year, int(match[5]), int(match[7])))
    else:
        readings = [(int(match[9]) if match[9] else None, int(match[10]), int(match[11]) if match[11] else None)]
    return tuple(dict.fromkeys(day for day in readings if 1 <= (day[1] or 0) <= 12 and (day[2] or 1) <= 31))


def _times(text: str, match: re.Match[str]) -> Iterator[Quantity]:
    written = match[1] or match[4] or match[6] or match[8]
    hour, minute = int(written), int(match[2] or match[5] or match[7] or match[9] or 0)
    if hour > 24:
        return
    if match[3] and hour <= 12:
        values = [hour % 12 * 60 + minute + (720 if match[3] in "pP" else 0)]
    else:
        either_half = 1 <= hour <= 12 and written[0] != "0" and not match[0].endswith("Uhr")
        values = [hour * 60 + minute, *([(hour + 12) % 24 * 60 + minute] if either_half else [])]
    if (first := _HOUR_BEFORE.search(text, max(0, match.start() - 10), match.start())) and int(first[1]) <= 24:
        opening = int(first[1])
        yield Quantity(*first.span(), TIME, (opening * 60, *([(opening + 12) * 60] if opening < 12 else [])))
    yield Quantity(*match.span(), TIME, tuple(values))
