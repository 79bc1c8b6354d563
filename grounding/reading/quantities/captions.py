"""What a caption or header says of the bare figures under it: "in millions of dollars", "Weight (kg)"."""

import re
from functools import lru_cache
from typing import NamedTuple

from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import COUNT, YEAR, Quantity
from grounding.reading.quantities.rates import divisor_at
from grounding.reading.quantities.reading import allow_rates, rescale, with_plain_spaces
from grounding.reading.quantities.units import (
    CURRENCY_PREFIX,
    PHYSICAL,
    SCALE_LETTERS,
    SYMBOLS,
    Unit,
    scale_names,
    unit_at,
    unit_names,
)
from grounding.reading.text.words import split_words

_ASIDE = Phrasing(r"(?:[(\[,]|\b«measures.stated_in» )([^()\[\]]{1,30})[)\]]?[\s*]*$")
_KEY_ENDING = re.compile(r"_(?:([a-z]+)_(?:per_)?)?([a-z]+)$")
_SCALE = Phrasing(
    rf"(?:\b«measures.stated_in» |\(|(?-i:{CURRENCY_PREFIX}) ?)(?:(«measures.scales»)s?\b|['’]?(000)s?\b)"
    rf"|(?-i:{CURRENCY_PREFIX}) ?(mm|[kmb])\b(?![-'’]\w)",
    re.IGNORECASE,
)
_IN_BRACKETS = re.compile(r"[\s*_]*[$€£]? ?\([^()]+\)[\s*_%]*")
_UNSCALED = Phrasing(r"%|\b«measures.unscaled»\b", re.IGNORECASE)
_UNSCALED_YEAR = Phrasing(r"%|\b(?:«measures.unscaled»|«measures.periods»)\b", re.IGNORECASE)
_WORD = re.compile(r"[$€£%]|°?[^\W\d_]+")
_COUNTED = re.compile(r"(?<![^\s_])\d+[ _-]?[^\W\d_]+")
_CAPTION_LINE = 80  # characters on each side of a scale, in which its currency is looked for


class Measure(NamedTuple):
    unit: Unit | None = None
    scale: float = 1.0
    per: Unit | None = None


PLAIN = Measure()


def read_caption(text: str, language: Language) -> Measure:
    """The last scale that a text announces, with any currency beside it."""
    found = list(_SCALE[language].finditer(text := with_plain_spaces(text)))
    if not found:
        return PLAIN
    match = found[-1]
    name = (match[1] or match[3] or "").lower().replace("-", " ")
    scale = 1e3 if match[2] else scale_names(language).get(name) or SCALE_LETTERS.get(name, 1)
    line = text[max(0, match.start() - _CAPTION_LINE) : match.start()].rpartition("\n")[2]
    line += text[match.start() : match.end() + _CAPTION_LINE].partition("\n")[0]
    units = (unit_names(language).get(word) for word in re.findall(r"[$€£¥]|[^\W\d_]{3,}", line.lower()))
    return Measure(next((unit for unit in units if unit and unit.dimension.startswith("money")), None), scale)


@lru_cache(maxsize=2048)
def read_header(label: str, language: Language) -> Measure:
    """The unit and scale at the end of a name, as in "Revenue ($m)", or a unit of time anywhere in it."""
    aside = _ASIDE[language].search(label := _with_brackets(with_plain_spaces(label), language))
    unit, scale, per = None, read_caption(label, language).scale, None
    for word in _WORD.finditer(label, *aside.span(1)) if aside else ():
        name, money = word[0].lower(), unit is not None and unit.dimension.startswith("money")
        if factor := scale_names(language).get(name.removesuffix("s")) or (money and SCALE_LETTERS.get(name)):
            scale = factor
        elif unit is None and (found := unit_at(label, word.start(), language)) and not found.is_mostly_a_word:
            divisor = found.unit.dimension in PHYSICAL and divisor_at(label, found.end, language)
            unit, per = found.unit, divisor[0] if divisor else None
        elif unit is None and len(name) == 1:
            unit = unit_names(language).get(name)  # a key is in lower case: "temperature_c"
    words = split_words(_COUNTED.sub("", label))  # "at 28 days" says when, and not in what
    periods = (unit_names(language).get(word) for word in words if word.endswith("s") and len(word) > 3)
    return Measure(unit or next((one for one in periods if one and one.dimension == "duration"), None), scale, per)


def _with_brackets(key: str, language: Language) -> str:
    """A key with its ending as a header would have it: "dose (mg/kg)" for `dose_mg_kg`."""
    if not (ending := _KEY_ENDING.search(key)):
        return key
    top = unit_names(language).get(ending[1] or "")
    if top and top.dimension in PHYSICAL and (ending[2] in unit_names(language) or ending[2] == "s"):
        return f"{key[: ending.start()]} ({ending[1]}/{ending[2]})"
    if key[: ending.start(2)].endswith("_per_"):  # the last word is a rate, and the unit stands before it
        return (
            key[: ending.start(2)].removesuffix("_per_")
            if ending[1] is None
            else f"{key[: ending.start()]} ({ending[1]})"
        )
    return f"{key[: ending.start(2)]} ({ending[2]})"


def read_cell(text: str, quantity: Quantity, labels: tuple[str, ...], caption: Measure, language: Language) -> None:
    """Give a cell's figure the sign of its brackets, and the measure of its column, row or caption."""
    if not quantity.values or quantity.scale != 1:
        return
    if _IN_BRACKETS.fullmatch(text) and quantity.unit is not YEAR and quantity.values[0] > 0:
        quantity.values = tuple(-value for value in quantity.values)
    if quantity.unit is COUNT and text.rstrip(" *_").endswith(")%"):
        quantity.unit = SYMBOLS["%"]
    bare = quantity.unit in (COUNT, YEAR)
    if not bare and quantity.family != "money":
        allow_rates([quantity], " ".join(labels), language)
        return
    unit, scale, per = next((own for label in labels if (own := read_header(label, language)) != PLAIN), PLAIN)
    fits_caption = unit is None or unit.dimension.startswith("money")
    if scale == 1 and fits_caption and caption != PLAIN:
        if not (_UNSCALED_YEAR if quantity.unit is YEAR else _UNSCALED)[language].search(" ".join(labels)):
            unit, scale = unit or caption.unit, caption.scale
    rescale(quantity, scale)
    quantity.scale_implied = scale != 1 or bool(quantity.side)
    if bare and (unit or scale != 1):
        quantity.unit, quantity.per = unit or COUNT, per
        allow_rates([quantity], " ".join(labels), language)


def read_under_caption(quantity: Quantity, caption: Measure) -> None:
    """Give a figure a second reading with the caption's scale, since a flattened table cannot be told from prose."""
    if quantity.scale == 1 and quantity.values and (quantity.unit in (COUNT, YEAR) or quantity.family == "money"):
        quantity.values += tuple(value * caption.scale for value in quantity.values)
