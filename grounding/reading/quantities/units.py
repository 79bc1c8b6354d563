"""Units and currencies by their symbols, and how they convert. Each language's file gives their names in words."""

from functools import cache
from typing import NamedTuple

from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import any_of, by_name, listed


class Unit(NamedTuple):
    """A unit. A written value times `factor`, plus `shift`, is the value in the dimension's base unit."""

    dimension: str
    factor: float = 1.0
    shift: float = 0.0
    may_be: frozenset[str] = frozenset()  # other dimensions that its sign or name is used for, as $ is for AUD

    def is_as_large(self, other: "Unit") -> bool:
        return self[:3] == other[:3]


_TABLE: dict[str, dict[float, str]] = {
    "percent": {1: "%|％"},
    "points": {1: "percentage point", 0.01: "bps"},
    "length": {1e-9: "nm", 1e-3: "mm", 1e-2: "cm", 1: "m", 1e3: "km", 0.0254: "inch", 0.3048: "ft", 0.9144: "yd",
               1609.344: "mi"},
    "area": {1: "m²|m2|sqm", 1e6: "km²|km2|sq km", 0.09290304: "ft²|sq ft|sq. ft|sqft", 2589988.11: "sq mi",
             4046.856: "acre", 1e4: "ha"},
    "mass": {1e-6: "mcg|µg|μg|ug", 1e-3: "mg", 1: "g", 1e3: "kg", 1e6: "tonne", 28.349523: "oz", 453.59237: "lb"},
    "volume": {1e-3: "ml", 0.1: "dl", 1: "l", 3.785412: "gal", 0.2365882: "cup", 0.01478676: "tbsp", 0.00492892: "tsp"},
    "duration": {1e-3: "ms", 1: "second|sec", 60: "minute|min", 3600: "hour|h|hr", 86400: "day", 604800: "week",
                 2629800: "month", 31557600: "year|yr", 315576000: "decade", 3155760000: "centuries"},
    "speed": {1: "km/h|kph|kmh", 1.609344: "mph", 3.6: "m/s"},
    "data": {1e3: "kb", 1e6: "mb", 1e9: "gb", 1e12: "tb"},
    "bandwidth": {1e3: "kbps", 1e6: "mbps|mbit/s", 1e9: "gbps|gbit/s"},
    "power": {1: "w", 1e3: "kw", 1e6: "mw", 1e9: "gw"},
    "energy": {1: "wh", 1e3: "kwh", 1e6: "mwh", 1e9: "gwh"},
    "frequency": {1: "hz", 1e3: "khz", 1e6: "mhz", 1e9: "ghz"},
    "degrees": {1: "°|º|deg"},
    "temperature": {1: "°c|ºc|° c|℃|c"},
    "money:USD": {1: "$|us$|usd", 0.01: "¢"},
    "money:EUR": {1: "€|eur"},
    "money:GBP": {1: "£|gbp", 0.01: "pence"},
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
SYMBOLS = {
    symbol: Unit(dimension, factor)
    for dimension, factors in _TABLE.items()
    for symbol, factor in by_name(factors).items()
} | dict.fromkeys(listed("°f|ºf|° f|℉|f"), Unit("temperature", 5 / 9, -160 / 9))
SYMBOLS |= {
    symbol: SYMBOLS[usual]._replace(may_be=frozenset(f"money:{code}" for code in codes.split()))
    for symbol, usual, codes in (
        ("$", "usd", "CAD AUD NZD HKD SGD"), ("¥", "jpy", "CNY"), ("￥", "jpy", "CNY"), ("pound", "lb", "GBP"),
    )
}  # fmt: skip
# Symbols that differ from another by their case alone: bits from bytes, and milli from mega.
CASED = {
    **{f"{prefix}b": Unit("data", SYMBOLS[f"{prefix.lower()}b"].factor / 8) for prefix in "KMGT"},
    **{f"{prefix}Bps": Unit("bandwidth", SYMBOLS[f"{prefix.lower()}bps"].factor * 8) for prefix in "kKMG"},
    "mW": Unit("power", 1e-3),
    "mWh": Unit("energy", 1e-3),
}
HOUR = SYMBOLS["h"]
_MONEY = [symbol for symbol, unit in SYMBOLS.items() if unit.dimension.startswith("money") and unit.factor == 1]
_CODES = [symbol.capitalize() if symbol.startswith("rs") else symbol.upper() for symbol in _MONEY]  # "RS 6" is a car
CURRENCY_PREFIX = rf"\b(?:{any_of(code for code in _CODES if code[0].isalpha())})|[$€£¥￥₹]"
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}


@cache
def unit_names(language: Language) -> dict[str, Unit]:
    return SYMBOLS | {name: SYMBOLS[symbol] for name, symbol in by_name(language.measures.units).items()}


@cache
def scale_names(language: Language) -> dict[str, float]:
    return {name: float(factor) for name, factor in by_name(language.measures.scales).items()}
