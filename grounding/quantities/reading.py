"""Finding the quantities of a text: figures with their sign, scale, unit, range and hedge."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

from grounding.quantities import units
from grounding.quantities.dates import MOMENT_WORDS, read_moments
from grounding.quantities.number_words import FIRST_WORDS, may_have_han_number, read_number_words
from grounding.quantities.quantity import CODE, COUNT, ORDINAL, YEAR, Bound, Quantity
from grounding.quantities.units import Unit
from grounding.text.words import HAN, KANA, blank, content_key, split_words


def _any_of(names: Iterable[str]) -> str:
    return "|".join(re.escape(name).replace(r"\ ", "[ -]") for name in sorted(names, key=len, reverse=True))


_END = rf"(?:(?<=[{HAN}{KANA}%％$€£°])|(?![^\W{HAN}{KANA}_]|['’]\w))"
_GAP = r"[*_]{0,2}[ \u00a0\u202f\n-]?[*_]{0,2}"
_FIGURE = re.compile(
    r"(?=[\d.(½¼¾⅓⅔])(?:(?P<phone>(?<![\d-])(?:\(\d{3}\) ?|(?:1-)?\d{3}[-.])\d{3}[-.]\d{4}(?![\d-]))"
    r"|(?P<fraction>(?<![\d/.])(?:(?P<whole>\d{1,3})[ -]?)?"
    r"(?:(?P<glyph>[½¼¾⅓⅔])|(?<!\d)(?P<top>[1-7])[/⁄](?P<bottom>[2348]|16)(?![\d/])))"
    r"|\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3}(?!\d|-[a-z]{3})){1,6}(?:[.,]\d+)?"  # "5 200-calorie meals" has two
    r"|\d++(?:[.,]\d++)*+|(?<![\w.])\.\d++)"
)
_HAS_FIGURE = re.compile(r"[\d½¼¾⅓⅔]")
_PREFIX = re.compile(rf"(?:(?<![\w%°)])([-−]|minus |negative ))?(?:({units.CURRENCY_PREFIX}) ?)?((?<=[$€£])[-−])?\Z")
_SCALE = re.compile(rf"{_GAP}({_any_of(units.SCALES)}){_END}|(mm|[kmbt]){_END}", re.IGNORECASE)
_UNIT = re.compile(rf"{_GAP}({_any_of(units.UNITS)}){_END}", re.IGNORECASE)
_ORDINAL = re.compile(r"(?:st|nd|rd|th|ème|er|re|e|ª)\b", re.IGNORECASE)
_HEDGES = {
    Bound.ABOUT: "about around approximately approx. roughly nearly almost circa ca. some estimated ~ ≈ close_to etwa "
    "rund ungefähr knapp fast environ près_de presque aproximadamente unos casi cerca_de alrededor_de 约 大约 約 近",
    Bound.MORE: "more_than greater_than higher_than longer_than older_than > mehr_als plus_de más_de 超过",
    Bound.AT_LEAST: "over above exceeding exceeds exceeded upwards_of at_least no_less_than no_fewer_than minimum_of ≥ "
    "über mindestens au_moins al_menos 至少",
    Bound.LESS: "less_than fewer_than lower_than shorter_than younger_than < weniger_als moins_de menos_de 不到",
    Bound.AT_MOST: "under below up_to at_most no_more_than not_more_than maximum_of ≤ unter höchstens bis_zu 最多",
}
_BOUNDS = {name.replace("_", " "): bound for bound, names in _HEDGES.items() for name in names.split()}
_HEDGE = re.compile(rf"(?<![a-z])({_any_of(_BOUNDS)})(?: an?)? ?[*_]{{0,2}}\Z", re.IGNORECASE)
_HEDGE_ENDS = (" a", " an", *{name.split()[-1] for name in _BOUNDS})
_OR_MORE = re.compile(r"\+(?!\d)|(?: or (?:more|older|higher|over)|-plus|以上)|( or (?:less|fewer|under|younger)|以下)")
_RANGE = re.compile(r" ?[-–—~] ?| (?:to|and|or|through|bis|und|à|et|a|y) |[至到]|-to-|- to ")
_BEFORE_VERSION = re.compile(r"(?:\b[vV]|\b[vV]ersion |\b(?!The |An? |In |At |About |Over |Only )[A-Za-z]*[A-Z]\w* )\Z")
_INSIDE_NAME = re.compile(rf"(?:[^\W\d_{HAN}{KANA}]|[A-Z][-‑]|\w_)\Z")
_ONE_OF = ("hour", "day", "week", "month", "year", "decade", "minute", "mile", "cup", "inch", "pound")
_A_UNIT = re.compile(rf"\b[aA]n?(?= (?:{'|'.join(_ONE_OF)})\b)")
_NUMBER_WORDS = {language: words | MOMENT_WORDS | set(_ONE_OF) for language, words in FIRST_WORDS.items()}
_COUNTED = re.compile(rf"{_GAP}[个個]?([^\W\d_]{{1,30}})")
_LONGEST_FIGURE = 18


def may_have_quantities(text: str, language: str, spelled: frozenset[str]) -> bool:
    """A quick test that is never wrongly false. `spelled` holds the text's folded words."""
    return not (spelled.isdisjoint(_NUMBER_WORDS[language]) and "".join(spelled).isalpha()) or may_have_han_number(text)


def read_quantities(text: str, language: str, spelled: frozenset[str] | None = None) -> list[Quantity]:
    """The quantities of `text`, in order."""
    spelled = frozenset(split_words(text)) if spelled is None else spelled
    if not may_have_quantities(text, language, spelled):
        return []
    moments = read_moments(text, language, spelled)
    rest = blank(text, ((moment.start, moment.end) for moment in moments)) if moments else text
    found: list[Quantity] = []
    for quantity in sorted([*_figures(rest, language), *_spelled(rest, language, spelled)], key=lambda q: q.figure):
        if not found or quantity.figure[0] >= found[-1].end:
            found.append(quantity)
    for low, high in pairwise(found):
        if _RANGE.fullmatch(text, low.end, high.start):
            _share_in_range(text, low, high)
    for quantity in found:
        _read_surroundings(rest, quantity, language)
    for moment in moments:
        moment.lead, moment.figure = moment.start, (moment.start, moment.end)
    return sorted(moments + found, key=lambda quantity: quantity.start)


def unit_in_label(label: str) -> tuple[Unit | None, float]:
    """The unit and scale that a column header gives its bare numbers, as in "Revenue ($m)" or "weight_kg"."""
    aside = re.search(r"(?:[(\[,]|\bin |_(?=[a-z]+$))([^()\[\]]{1,30})[)\]]?\s*$", label)
    unit, scale = None, 1.0
    for name in re.findall(r"[$€£%]|°?[^\W\d_]+", aside[1].lower() if aside else ""):
        money = unit is not None and unit.dimension.startswith("money")
        if factor := units.SCALES.get(name.removesuffix("s")) or (money and units.SCALE_LETTERS.get(name)):
            scale = factor
        elif unit is None:
            unit = units.UNITS.get(name)
    return unit, scale


def _figures(text: str, language: str) -> Iterator[Quantity]:
    if not _HAS_FIGURE.search(text):
        return
    for match in _FIGURE.finditer(text):
        start, end = match.span()
        written, before = match[0], text[max(0, start - 24) : start]
        prefix = _PREFIX.search(text, max(0, start - 13), start)
        assert prefix is not None
        if _INSIDE_NAME.search(before[-2:]) and not prefix[2] and not re.search(r"\b[vV]$|\dx$|\d[ T]T?$", before):
            continue  # "A17" and "COVID-19" are words
        values, step = _values(match, language)
        if match["phone"] or not values:
            label = re.sub(r"\D", "", written)[-10:] if match["phone"] else written
            yield Quantity(start, end, CODE, label=label, figure=(start, end))
            continue
        if prefix[1] or prefix[3]:
            values = tuple(-value for value in values)
        unit = units.UNITS[prefix[2].lower()] if prefix[2] else COUNT
        quantity = Quantity(prefix.start(), end, unit, values, step, figure=(start, end))
        if unit is COUNT and (suffix := _ORDINAL.match(text, end)):
            quantity.unit, quantity.end = ORDINAL, suffix.end()
        else:
            _read_suffix(text, quantity)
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


def _values(match: re.Match[str], language: str) -> tuple[tuple[float, ...], float]:
    """Each value that the figure can mean, likeliest first, and the size of its last digit."""
    if match["fraction"]:
        part = unicodedata.numeric(match["glyph"]) if match["glyph"] else int(match["top"]) / int(match["bottom"])
        return (int(match["whole"] or 0) + part,), 0.01
    written = re.sub(r"[^\d.,]", "", match[0])
    if len(written) > _LONGEST_FIGURE + 6 or (written.isdigit() and len(written) > _LONGEST_FIGURE - 9):
        return (
            ((float(written),), 1) if written.isdigit() and written.endswith("000") and len(written) < 19 else ((), 1)
        )
    if written.isdigit():
        return (float(written),), 1
    readings = []
    for point, comma in (".,", ",.") if language == "en" else (",.", ".,"):
        whole, _, decimals = written.partition(point)
        if (decimals.isdigit() or not decimals) and re.fullmatch(
            rf"\d*|[1-9]\d?\d?(?:\{comma}\d\d\d?)*\{comma}\d{{3}}", whole
        ):
            readings.append((float(f"{whole.replace(comma, '')}.{decimals}0"), 10.0 ** -len(decimals)))
    if not readings:
        return (), 1
    # Outside English the text may quote an English source, or the other way round: 1.250 keeps both readings.
    return tuple(value for value, _ in readings[: 1 if language == "en" else 2]), readings[0][1]


def _spelled(text: str, language: str, spelled: frozenset[str]) -> Iterator[Quantity]:
    for word in read_number_words(text, language, spelled):
        unit = ORDINAL if word.ordinal else COUNT
        quantity = Quantity(word.start, word.end, unit, (word.value,), word.scale, figure=(word.start, word.end))
        if sign := re.search(r"\b(?:minus|negative) $", text[max(0, word.start - 10) : word.start]):
            quantity.start, quantity.values = word.start - len(sign[0]), (-word.value,)
        if not word.ordinal and (not word.loose or text[word.start : word.end].lower() in ("one", "zero")):
            _read_suffix(text, quantity)
        idiom = text[word.start : quantity.end].lower() == "one day"
        quantity.loose = word.loose and (quantity.end == word.end or idiom)
        yield quantity
    if language == "en" and not spelled.isdisjoint(_ONE_OF):
        for match in _A_UNIT.finditer(text):
            quantity = Quantity(*match.span(), COUNT, (1,), figure=match.span(), loose=True)
            _read_suffix(text, quantity)
            yield quantity


def _read_suffix(text: str, quantity: Quantity) -> None:
    if quantity.end == len(text):
        return
    if scale := _SCALE.match(text, quantity.end):
        letter = scale[2]
        if not letter or quantity.family == "money" or letter in ("k", "K", "M", "B"):
            rescale(quantity, units.SCALE_LETTERS[letter.lower()] if letter else units.SCALES.get(_name(scale[1]), 1))
            quantity.end = scale.end()
    if (found := _UNIT.match(text, quantity.end)) and (unit := units.UNITS.get(_name(found[1]))):
        if len(found[1]) == 1 and found[1].isascii() and found[1].isalpha() and found[1] not in "mglLWhFC":
            return
        if quantity.unit is COUNT or (quantity.family == "money" and unit.dimension.startswith("money")):
            quantity.unit, quantity.end = unit, found.end()


def _name(written: str) -> str:
    return written.lower().replace("-", " ")


def rescale(quantity: Quantity, factor: float) -> None:
    quantity.values = tuple(value * factor for value in quantity.values)
    quantity.step *= factor
    quantity.scale = factor


def _share_in_range(text: str, low: Quantity, high: Quantity) -> None:
    """In "5-10 mg" and "$2 to 3 million", what is said of one end holds for both."""
    if not low.values or not high.values or (low.loose and high.loose):
        return
    joiner = text[low.end : high.start].strip()
    if low.unit is YEAR and high.unit is COUNT and high.end - high.start == 2 and not joiner.isalpha():
        year = low.values[0] // 100 * 100 + high.values[0]
        high.unit, high.values = YEAR, (year + (100 if year < low.values[0] else 0),)
    if joiner in ("and", "und", "et", "y") and not re.search(
        r"(?i)(?:between|zwischen|entre) $", text[: low.start][-9:]
    ):
        if low.unit is not COUNT or high.start != high.figure[0]:
            return
    else:
        low.side, high.side = -1, 1
    bare = low.end == low.figure[1]
    if bare and high.scale > 1 and low.values[0] * high.scale <= high.values[0]:
        rescale(low, high.scale)
    if bare and (low.unit is COUNT or (low.unit is YEAR and high.unit is not COUNT and not joiner.isalpha())):
        low.unit, low.loose = (COUNT if high.unit is YEAR else high.unit), False
    elif high.unit is COUNT and low.family == "money":
        high.unit = low.unit


def _read_surroundings(text: str, quantity: Quantity, language: str) -> None:
    quantity.lead = quantity.start
    ahead = text[max(0, quantity.start - 22) : quantity.start].lower().rstrip(" *_")
    if ahead.endswith(_HEDGE_ENDS) and (hedge := _HEDGE.search(text, max(0, quantity.start - 22), quantity.start)):
        quantity.lead = hedge.start()
        bound = _BOUNDS.get(_name(hedge[1]), Bound.EXACT)
        quantity.bound = bound if quantity.unit is not YEAR or bound is Bound.ABOUT else Bound.EXACT
    elif more := _OR_MORE.match(text, quantity.end):
        quantity.bound, quantity.end = Bound.AT_MOST if more[1] else Bound.AT_LEAST, more.end()
    if quantity.unit in (COUNT, ORDINAL, YEAR):
        following = _COUNTED.match(text, quantity.end)
        quantity.counts = content_key(following[1], language) if following else None
