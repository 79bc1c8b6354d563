"""Units and currencies, and how they convert. `units.tsv` has the physical ones; languages add names."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import any_of, by_name, listed
from grounding.reading.text.words import HAN, KANA


class Unit(NamedTuple):
    """A unit. A written value times `factor`, plus `shift`, is the value in the dimension's base unit."""

    dimension: str
    factor: float = 1.0
    shift: float = 0.0
    may_be: frozenset[str] = frozenset()  # other dimensions that its sign or name is used for, as $ is for AUD

    def is_as_large(self, other: "Unit") -> bool:
        return self[:3] == other[:3]

    def per(self, other: "Unit") -> "Unit":
        """This unit divided by another."""
        dimension = f"{self.dimension}/{other.dimension}"
        dimension, factor = _QUOTIENTS.get(dimension, (dimension, 1))
        return Unit(dimension, factor * self.factor / other.factor)


_QUOTIENTS = {"length/duration": ("speed", 3.6), "data/duration": ("bandwidth", 8)}  # in km/h and bit/s
_TABLE: dict[str, dict[float, str]] = {
    "percent": {1: "%|％"},
    "points": {1: "percentage point", 0.01: "bps"},
    "duration": {1e-6: "µs|μs", 1e-3: "ms", 1: "second|sec", 60: "minute|min", 3600: "hour|h|hr", 86400: "day",
                 604800: "week", 2629800: "month", 31557600: "year|yr", 315576000: "decade", 3155760000: "centuries"},
    "activity": {1: "iu"},
    "degrees": {1: "°|º|deg"},
    "money:USD": {1: "$|us$|usd", 0.01: "¢"},
    "money:EUR": {1: "€|eur"},
    "money:GBP": {1: "£|gbp", 0.01: "pence|p"},
    "money:JPY": {1: "¥|￥|jpy"},
    "money:CNY": {1: "cny|rmb"},
    "money:INR": {1: "₹|inr|rs|rs."},
    "money:CHF": {1: "chf"},
    "money:CAD": {1: "cad|c$|ca$"},
    "money:AUD": {1: "aud|a$|au$"},
    "money:NZD": {1: "nzd|nz$"},
    "money:HKD": {1: "hkd|hk$"},
    "money:SGD": {1: "sgd|s$"},
    "money:MXN": {1: "mxn|mx$"},
    "money:BRL": {1: "brl|r$"},
    **{f"money:{code.upper()}": {1: code} for code in
       "aed ars clp czk dkk egp huf idr ils kes krw myr ngn nok pkr pln sar sek thb twd uah vnd zar".split()},
}  # fmt: skip
_ONLY_IN_THEIR_CASE = ("A", "N", "J", "V", "Pa", "Ah", "mA", "Nm")
# After a figure these are units only if no noun follows ("2 bar stools"), and the others never ("4 bars").
_ALSO_WORDS = frozenset("A N J bar stone atm amp hp knot newton pascal kelvin".split())
_MOSTLY_WORDS = frozenset("bars stones atms bit bits calorie calories point points".split())


def _read_table() -> tuple[dict[str, Unit], dict[str, Unit]]:
    """The physical units by their names in lower case, and those that a symbol names only in its own case."""
    folded: dict[str, Unit] = {}
    cased: dict[str, Unit] = {}
    for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()[1:]:
        dimension, factor, shift, symbols, names = line.split("\t")
        unit = Unit(dimension, float(factor), float(shift))
        for name in (*listed(symbols), *listed(names)):
            if name in _ONLY_IN_THEIR_CASE or (folded.setdefault(name.lower(), unit) != unit and not name.islower()):
                cased[name] = unit
    return folded, cased


SYMBOLS, CASED = _read_table()
PHYSICAL = frozenset(unit.dimension for unit in SYMBOLS.values()) - {"temperature"} | {"activity"}  # may be divided
SYMBOLS |= {
    symbol: Unit(dimension, factor)
    for dimension, factors in _TABLE.items()
    for symbol, factor in by_name(factors).items()
}
SYMBOLS |= {
    symbol: SYMBOLS[usual]._replace(may_be=frozenset(f"money:{code}" for code in codes.split()))
    for symbol, usual, codes in (
        ("$", "usd", "CAD AUD NZD HKD SGD"), ("¥", "jpy", "CNY"), ("￥", "jpy", "CNY"), ("pound", "lb", "GBP"),
    )
}  # fmt: skip
CASED["c"] = SYMBOLS["¢"]._replace(may_be=SYMBOLS["$"].may_be | {"money:EUR", "temperature", "volume"})
HOUR, SECOND = SYMBOLS["h"], SYMBOLS["second"]
WORD_END = rf"(?:(?<=[{HAN}{KANA}%％$€£°])|(?![^\W{HAN}{KANA}_]|['’]\w))"
_LETTERS = "mglLWhFCVANJ"  # other single letters after a figure are too often something else
_MONEY = [symbol for symbol, unit in SYMBOLS.items() if unit.dimension.startswith("money") and unit.factor == 1]
_CODES = [symbol.capitalize() if symbol.startswith("rs") else symbol.upper() for symbol in _MONEY]  # "RS 6" is a car
CURRENCY_PREFIX = rf"\b(?:{any_of(code for code in _CODES if code[0].isalpha())})|[$€£¥￥₹]"
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}


@cache
def unit_names(language: Language) -> dict[str, Unit]:
    return SYMBOLS | {name: SYMBOLS[symbol] for name, symbol in by_name(language.measures.units).items()}


class Written(NamedTuple):
    """A unit in a text. It may be an ordinary word instead (`is_also_a_word`), or be that as a rule."""

    unit: Unit
    end: int
    is_also_a_word: bool = False
    is_mostly_a_word: bool = False


@lru_cache(maxsize=512)
def _beginning_with(initial: str, language: Language) -> re.Pattern[str]:
    names = (name for name in (*unit_names(language), *CASED) if name[0].lower() == initial)
    return re.compile(rf"(?:{any_of(names)}){WORD_END}", re.IGNORECASE)


def unit_at(text: str, start: int, language: Language) -> Written | None:
    """The longest name of a unit that begins at `start`."""
    if not (match := _beginning_with(text[start : start + 1].lower(), language).match(text, start)):
        return None
    name, lower = match[0], match[0].lower().replace("-", " ")
    unit = CASED.get(name) or unit_names(language).get(lower)
    letters = _LETTERS + "pc" * text[start - 1 : start].isdigit()  # pence and cents
    if unit is None or (len(name) == 1 and name.isascii() and name.isalpha() and name not in letters):
        return None
    is_a_name = name != lower and lower in _ALSO_WORDS  # "Newton", "ATM"
    return Written(unit, match.end(), name in _ALSO_WORDS, is_a_name or lower in _MOSTLY_WORDS)


@cache
def scale_names(language: Language) -> dict[str, float]:
    return {name: float(factor) for name, factor in by_name(language.measures.scales).items()}
