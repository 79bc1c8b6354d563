"""Finding the quantities of a text: figures with their sign, scale, unit, range and hedge."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing, any_of, by_name, listed
from grounding.reading.quantities.dates import moment_words, read_moments
from grounding.reading.quantities.fiscal import read_fiscal_periods
from grounding.reading.quantities.han_numerals import may_have_han_number
from grounding.reading.quantities.number_words import first_words, read_number_words
from grounding.reading.quantities.quantity import CODE, COUNT, ORDINAL, YEAR, Bound, Quantity
from grounding.reading.quantities.rates import divisor_at, divisors_in
from grounding.reading.quantities.units import (
    CURRENCY_PREFIX,
    PHYSICAL,
    SCALE_LETTERS,
    SYMBOLS,
    WORD_END,
    Written,
    scale_names,
    unit_at,
)
from grounding.reading.text.words import HAN, KANA, blank, content_key, split_words

_GAP = r"[*_]{0,2}[ \n-]?[*_]{0,2}"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_LOWERED = str.maketrans(_RAISED + "−", "0123456789--")
_PHONE = (
    r"(?:(?:\+?1[-. ])?(?:\(\d{3}\) ?\d{3}[-. ]|\d{3}[-.]\d{3}[-.]|\d{3} \d{3} )\d{4}"
    r"|(?<![\w.,:])(?:\+[1-9]\d{0,2}(?: ?\(0?\d{0,4}\))?|\(0\d{1,4}\)|0[1-9])(?:(?:[ -]|\.(?=\d\d))?\d){7,12})"
)
_FIGURE = re.compile(
    rf"(?=[\d.(+½¼¾⅓⅔])(?:(?P<phone>(?<![\d-]){_PHONE}(?![\d-]))"
    rf"|(?P<mantissa>\d(?:\.\d{{1,12}})?)(?:[eE](?=[-+]?\d\d?\b)| *[×x*·] *10(?: *\^ *|(?=[{_RAISED}])))"
    rf"(?P<power>[-+−]?\d\d?\b|[{_RAISED}]{{1,3}})"
    r"|(?P<fraction>(?<![\d/.])(?:(?P<whole>\d{1,3})[ -]?)?"
    r"(?:(?P<glyph>[½¼¾⅓⅔])|(?<!\d)(?P<top>[1-7])[/⁄](?P<bottom>[2348]|16)(?![\d/])))"
    r"|\d{1,3}(?:[ '’]\d{3}(?!\d|-[a-z]{3})){1,6}(?:[.,]\d+)?"  # "5 200-calorie meals" has two
    r"|\d++(?:[.,]\d++)*+|(?<![\w.])\.\d++)"
)
_HAS_FIGURE = re.compile(r"[\d½¼¾⅓⅔]")
_DASH = "[-−‐‑‒–—﹣－]"
_PREFIX = Phrasing(
    rf"(?:(?<![\w%°)])([-−]|(?<![^\s(\[|:=*~≈]){_DASH}|«measures.minus» ))?"
    rf"(?:({CURRENCY_PREFIX}) ?)?((?<=[$€£]){_DASH})?\Z"
)
_MINUS = Phrasing(r"\b«measures.minus» $")
_SCALE = Phrasing(rf"{_GAP}(«measures.scales»){WORD_END}|(mm|[kmbt]){WORD_END}", re.IGNORECASE)
_KIND_OF_DAY = Phrasing(
    rf"(?:{_GAP}(?:(?P<working>«measures.working»)|(?P<calendar>«measures.calendar»)|«measures.kinds_of_day»)\b)+",
    re.IGNORECASE,
)
_HALF_MORE = Phrasing(r" «numerals.and_a_half»\b(?! «numerals.article» | «measures.of» )")
_ORDINAL = Phrasing(r"«measures.ordinal_endings»\b", re.IGNORECASE)
_OR_MORE = Phrasing(r"\+(?!\d)|«measures.or_more»|(«measures.or_less»)")
_RANGE = Phrasing(r" ?[-–—~] ?|«measures.range_words»")
_LAST_IN_LIST = Phrasing(r",? (?:«syntax.and_words»|«syntax.or_words») ")
_NUMBERED = Phrasing(r"\b(?:«measures.periods»|«framing.numbered») $", re.IGNORECASE)  # "week 3"
_BETWEEN = Phrasing(r"«measures.between» $", re.IGNORECASE)
_A_UNIT = Phrasing(r"\b«numerals.article»(?= «numerals.one_of»\b)")
_SIGNS = {"~": Bound.ABOUT, "≈": Bound.ABOUT, ">": Bound.MORE, "≥": Bound.AT_LEAST, "<": Bound.LESS, "≤": Bound.AT_MOST}
_BEFORE_VERSION = re.compile(r"(?:\b[vV]|\b[vV]ersion |\b(?!The |An? |In |At |About |Over |Only )[A-Za-z]*[A-Z]\w* )\Z")
_INSIDE_NAME = re.compile(rf"(?:[^\W\d_{HAN}{KANA}]|[A-Z][-‑]|\w_)\Z")
_COUNTED = re.compile(rf"{_GAP}[个個]?([^\W\d_]{{1,30}})")
_LONGEST_WHOLE_NUMBER = 9  # digits; more are a code, unless they end in 000
_LONGEST_ROUND_NUMBER = 18
_LONGEST_FIGURE = 24  # characters, with separators
_LOOKED_BACK = 22  # characters before a figure, for its hedge
_STEP_OF_UNITS = 60  # minutes in an hour
_SPACE = re.compile(_GAP)
_TIMES = Phrasing(r"[ -]?(?:«measures.times_as_much»|×)(?!\w)")
_AS_MUCH = Phrasing(r" (?:«measures.greater»|«measures.smaller»|as|the|[a-z]+er(?= than|\W*$))\b|(?<!s)\W*$|(?<=fold)")


class _Vocabulary(NamedTuple):
    """A language's words around a figure, ready for use."""

    bounds: dict[str, Bound]
    hedge: re.Pattern[str]
    hedge_ends: tuple[str, ...]  # a quick test before the pattern
    starts: frozenset[str]  # the folded words with which a quantity without digits can begin


@cache
def _vocabulary(language: Language) -> _Vocabulary:
    words = language.measures
    hedges = (words.about, words.more_than, words.at_least, words.less_than, words.at_most)
    kinds = (Bound.ABOUT, Bound.MORE, Bound.AT_LEAST, Bound.LESS, Bound.AT_MOST)
    bounds = _SIGNS | by_name(dict(zip(kinds, hedges, strict=True)))
    return _Vocabulary(
        bounds,
        re.compile(rf"(?<![a-z])({any_of(bounds)})(?: an?)? ?[*_]{{0,2}}\Z", re.IGNORECASE),
        (" a", " an", *{name.split()[-1] for name in bounds}),
        first_words(language) | moment_words(language) | language.numerals.one_of,
    )


def may_have_quantities(text: str, language: Language, spelled: frozenset[str]) -> bool:
    """Whether the text may have a quantity: quick, and never wrongly false. `spelled` holds its folded words."""
    wordless = not "".join(spelled).isalpha()
    return wordless or not _vocabulary(language).starts.isdisjoint(spelled) or may_have_han_number(text)


def read_quantities(text: str, language: Language, spelled: frozenset[str] | None = None) -> list[Quantity]:
    """The quantities of `text`, in order."""
    spelled = frozenset(split_words(text)) if spelled is None else spelled
    if not may_have_quantities(text, language, spelled):
        return []
    text = with_plain_spaces(text)
    moments = [*read_moments(text, language, spelled), *read_fiscal_periods(text, language)]
    rest = blank(text, ((moment.start, moment.end) for moment in moments)) if moments else text
    found: list[Quantity] = []
    for quantity in sorted([*_figures(rest, language), *_spelled(rest, language, spelled)], key=lambda q: q.figure):
        if found and _goes_on(text, found[-1], quantity, language):
            hours = found.pop()
            quantity.values = (quantity.values[0] + hours.amounts[0] / quantity.unit.factor,)
            quantity.start, quantity.figure = hours.start, (hours.figure[0], quantity.figure[1])
        if not found or quantity.figure[0] >= found[-1].end:
            found.append(quantity)
    for low, high in pairwise(found):
        if _RANGE[language].fullmatch(text, low.end, high.start):
            _share_in_range(text, low, high, language)
    _share_in_lists(text, found, language)
    for quantity in found:
        _read_surroundings(rest, quantity, language)
    allow_rates(found, text, language)
    for moment in moments:
        moment.lead, moment.figure = moment.start, (moment.start, moment.end)
    return sorted(moments + found, key=lambda quantity: quantity.start)


def with_plain_spaces(text: str) -> str:
    return text if text.isascii() else text.replace("\u00a0", " ").replace("\u202f", " ").replace("\u2009", " ")


def allow_rates(quantities: list[Quantity], text: str, language: Language) -> None:
    """Let each physical quantity be meant per any unit that `text` names one of: "10 g of salt in each litre"."""
    physical = [one for one in quantities if one.unit.dimension in PHYSICAL and not one.per]
    divisors = dict.fromkeys(divisors_in(text, language)) if physical else ()
    for quantity in physical:
        quantity.may_mean += tuple(quantity.unit.per(unit) for unit in divisors if unit != quantity.unit)


def _goes_on(text: str, first: Quantity, second: Quantity, language: Language) -> bool:
    """Whether two quantities are one duration, as in "1 hour 30 minutes"."""
    return (
        first.dimension == second.dimension == "duration"
        and second.amounts[0] < first.unit.factor <= _STEP_OF_UNITS * second.unit.factor
        and text[first.end : second.start].strip() in ("", *listed(language.syntax.and_words))
        and not _BETWEEN[language].search(text[max(0, first.start - _LOOKED_BACK) : first.start])
    )


def _figures(text: str, language: Language) -> Iterator[Quantity]:
    if not _HAS_FIGURE.search(text):
        return
    for match in _FIGURE.finditer(text):
        start, end = match.span()
        written, before = match[0], text[max(0, start - 24) : start]
        prefix = _PREFIX[language].search(text, max(0, start - 13), start)
        assert prefix is not None
        if _INSIDE_NAME.search(before[-2:]) and not prefix[2] and not re.search(r"\b[vV]$|\dx$|\d[ T]T?$", before):
            continue  # "A17" and "COVID-19" are words
        values, step = ((), 1) if match["phone"] else _values(match, language)
        if not values:
            is_dialled = match["phone"] or written.isdigit()
            label = re.sub(r"\(0\)|\D", "", written).lstrip("0") if is_dialled else written
            yield Quantity(start, end, CODE, label=label, figure=(start, end))
            continue
        if prefix[1] or prefix[3]:
            values = tuple(-value for value in values)
        unit = SYMBOLS[prefix[2].lower()] if prefix[2] else COUNT
        quantity = Quantity(prefix.start(), end, unit, values, step, figure=(start, end))
        if before[-2:] in ("$(", "€(", "£(") and text[end : end + 1] == ")":  # an accountant's minus
            quantity.start, quantity.end, quantity.unit = start - 2, end + 1, SYMBOLS[before[-2]]
            quantity.values = tuple(-value for value in values)
        if unit is COUNT and (suffix := _ORDINAL[language].match(text, end)):
            quantity.unit, quantity.end = ORDINAL, suffix.end()
        else:
            _read_suffix(text, quantity, language)
        if quantity.unit is COUNT and quantity.end == end:
            if len(written) == 4 and written.isdigit() and 1000 <= values[0] <= 2100:
                quantity.unit = YEAR
                if decade := re.compile(r"['’]?s\b").match(text, end):
                    quantity.end, quantity.step = decade.end(), 100 if written.endswith("00") else 10
            elif re.match(r"(?!x\b|s\b)[A-Za-z]", text[end : end + 2]):
                continue  # "3D" and "5G" are words too
            elif "." in written and _BEFORE_VERSION.search(before):
                quantity.label = written.removesuffix(".0")
        yield quantity


def _values(match: re.Match[str], language: Language) -> tuple[tuple[float, ...], float]:
    """Each value that the figure can mean, likeliest first, and the size of its last digit."""
    if match["mantissa"]:
        power = match["power"].translate(_LOWERED)
        exponent = int(power) if re.fullmatch(r"[-+]?\d+", power) else 0
        return (float(f"{match['mantissa']}e{exponent}"),), 10.0 ** (exponent - len(match["mantissa"][2:]))
    if match["fraction"]:
        part = unicodedata.numeric(match["glyph"]) if match["glyph"] else int(match["top"]) / int(match["bottom"])
        return (int(match["whole"] or 0) + part,), 0.01
    written = re.sub(r"[^\d.,]", "", match[0])
    if len(written) > _LONGEST_FIGURE or (written.isdigit() and len(written) > _LONGEST_WHOLE_NUMBER):
        return (
            ((float(written),), 1)
            if written.isdigit() and written.endswith("000") and len(written) <= _LONGEST_ROUND_NUMBER
            else ((), 1)
        )
    if written.isdigit():
        return (float(written),), 1
    readings = []
    for point, comma in (",.", ".,") if language.decimal_comma else (".,", ",."):
        whole, _, decimals = written.partition(point)
        if (decimals.isdigit() or not decimals) and re.fullmatch(
            rf"\d*|[1-9]\d?\d?(?:\{comma}\d\d\d?)*\{comma}\d{{3}}", whole
        ):
            readings.append((float(f"{whole.replace(comma, '')}.{decimals}0"), 10.0 ** -len(decimals)))
    if not readings:
        return (), 1
    return tuple(value for value, _ in readings[: 2 if language.decimal_comma else 1]), readings[0][1]


def _spelled(text: str, language: Language, spelled: frozenset[str]) -> Iterator[Quantity]:
    for word in read_number_words(text, language, spelled):
        unit = ORDINAL if word.ordinal else COUNT
        quantity = Quantity(word.start, word.end, unit, (word.value,), word.scale, figure=(word.start, word.end))
        if sign := _MINUS[language].search(text[max(0, word.start - 10) : word.start]):
            quantity.start, quantity.values = word.start - len(sign[0]), (-word.value,)
        if not word.ordinal and (not word.loose or text[word.start : word.end].lower() in language.numerals.doubtful):
            _read_suffix(text, quantity, language)
        idiom = text[word.start : quantity.end].lower() in listed(language.numerals.idioms)
        quantity.loose = word.loose and (quantity.end == word.end or idiom)
        yield quantity
    if not spelled.isdisjoint(language.numerals.one_of):
        for match in _A_UNIT[language].finditer(text):
            quantity = Quantity(*match.span(), COUNT, (1,), figure=match.span(), loose=True)
            _read_suffix(text, quantity, language)
            yield quantity


def _read_suffix(text: str, quantity: Quantity, language: Language) -> None:
    if quantity.end == len(text):
        return
    _read_half(text, quantity, language)
    if scale := _SCALE[language].match(text, quantity.end):
        letter = scale[2]
        if not letter or quantity.family == "money" or letter in ("k", "K", "M", "B"):
            rescale(
                quantity, SCALE_LETTERS[letter.lower()] if letter else scale_names(language).get(_name(scale[1]), 1)
            )
            quantity.end = scale.end()
    if found := _unit_after(text, quantity.end, language):
        unit = found.unit
        if found.is_mostly_a_word or (found.is_also_a_word and _is_a_word(text, quantity.end, found.end, language)):
            quantity.may_mean = (unit,) if quantity.unit is COUNT else ()
        elif quantity.unit is COUNT or (quantity.family == "money" and unit.dimension.startswith("money")):
            is_vaguer = quantity.unit.dimension in unit.may_be  # "AUD 40 dollars"
            quantity.unit, quantity.end = quantity.unit if is_vaguer else unit, found.end
            _read_half(text, quantity, language)
            if unit.dimension in PHYSICAL and (divisor := divisor_at(text, quantity.end, language)):
                quantity.per, quantity.end = divisor
    elif quantity.unit is COUNT and (kind := _KIND_OF_DAY[language].match(text, quantity.end)):
        if (found := _unit_after(text, kind.end(), language)) and found.unit.dimension == "duration":
            quantity.unit, quantity.end = found.unit, found.end
            quantity.working_days = True if kind["working"] else False if kind["calendar"] else None


def _unit_after(text: str, end: int, language: Language) -> Written | None:
    space = _SPACE.match(text, end)
    return unit_at(text, space.end() if space else end, language)


def _is_a_word(text: str, start: int, end: int, language: Language) -> bool:
    """Whether a unit's name that is also a word or a letter is meant as that: "2 bar stools", "seat 12A"."""
    following = _COUNTED.match(text, end)
    return end - start == 1 or bool(following and content_key(following[1], language))


def _read_half(text: str, quantity: Quantity, language: Language) -> None:
    if half := _HALF_MORE[language].match(text, quantity.end):
        quantity.values, quantity.step, quantity.end = (quantity.values[0] + 0.5,), 0.1, half.end()


def _name(written: str) -> str:
    return written.lower().replace("-", " ")


def rescale(quantity: Quantity, factor: float) -> None:
    quantity.values = tuple(value * factor for value in quantity.values)
    quantity.step *= factor
    quantity.scale = factor


def _share_in_range(text: str, low: Quantity, high: Quantity, language: Language) -> None:
    """Give both ends of a range the unit and scale said of one, as in "5-10 mg" and "$2 to 3 million"."""
    if not low.values or not high.values or (low.loose and high.loose):
        return
    joiner = text[low.end : high.start].strip()
    if low.unit is YEAR and high.unit is COUNT and high.end - high.start == 2 and not joiner.isalpha():
        year = low.values[0] // 100 * 100 + high.values[0]
        high.unit, high.values = YEAR, (year + (100 if year < low.values[0] else 0),)
    if joiner in listed(language.syntax.and_words) and not _BETWEEN[language].search(text[: low.start][-_LOOKED_BACK:]):
        return
    low.side, high.side = -1, 1
    if low.unit is YEAR and high.unit not in (COUNT, YEAR) and not joiner.isalpha():
        low.unit = COUNT
    _take_measure(low, high)
    if high.unit is COUNT and low.family == "money":
        high.unit = low.unit


def _take_measure(one: Quantity, later: Quantity) -> None:
    """Give a figure with nothing after it the scale and the unit of a later one."""
    if one.end != one.figure[1]:
        return
    if later.scale > 1 and one.values[0] * later.scale <= later.values[0]:
        rescale(one, later.scale)
    if one.unit is COUNT:
        one.unit, one.loose = (COUNT if later.unit is YEAR else later.unit), False
        one.working_days, one.per, one.may_mean = later.working_days, later.per, later.may_mean


def _share_in_lists(text: str, found: list[Quantity], language: Language) -> None:
    """Give the bare figures of a list the unit and the rate of its last: "£22, £28 and £35 a month"."""
    last = None
    for later, one in pairwise(reversed(found)):
        if _LAST_IN_LIST[language].fullmatch(text, one.end, later.start) and not later.side:
            last = later
        elif text[one.end : later.start] != ", ":
            last = None
        if not last or not last.values or _NUMBERED[language].search(text, max(0, one.start - _LOOKED_BACK), one.start):
            continue
        if one.unit is COUNT and last.start == last.figure[0] and not (one.loose and last.loose):
            _take_measure(one, last)
        if one.unit == last.unit:
            one.listed_until = last.end


def _read_surroundings(text: str, quantity: Quantity, language: Language) -> None:
    quantity.lead, vocabulary = quantity.start, _vocabulary(language)
    ahead = text[max(0, quantity.start - _LOOKED_BACK) : quantity.start].lower().rstrip(" *_")
    if ahead.endswith(vocabulary.hedge_ends) and (
        hedge := vocabulary.hedge.search(text, max(0, quantity.start - _LOOKED_BACK), quantity.start)
    ):
        quantity.lead = hedge.start()
        bound = vocabulary.bounds.get(_name(hedge[1]), Bound.EXACT)
        quantity.bound = bound if quantity.unit is not YEAR or bound is Bound.ABOUT else Bound.EXACT
    elif more := _OR_MORE[language].match(text, quantity.end):
        quantity.bound, quantity.end = Bound.AT_MOST if more[1] else Bound.AT_LEAST, more.end()
    if quantity.unit in (COUNT, ORDINAL, YEAR):
        following = _COUNTED.match(text, quantity.end)
        quantity.counts = content_key(following[1], language) if following else None
        if times := _TIMES[language].match(text, quantity.end):  # "3 times a day" and "2x ports" are counts
            quantity.multiple = True if _AS_MUCH[language].match(text, times.end()) else None
        elif quantity.counts and not quantity.side:
            quantity.multiple = False
