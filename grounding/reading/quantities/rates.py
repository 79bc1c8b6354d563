"""What a figure is counted per: "twice a day", "$10/month", "per person"."""

import re
from functools import cache
from typing import NamedTuple

from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing, by_name
from grounding.reading.quantities.units import PHYSICAL, SECOND, SYMBOLS, Unit, unit_at, unit_names
from grounding.reading.text.words import read_keys

_PER = Phrasing(
    r"(?:\b«measures.per»[ -]|(?<=[\w%€£$])/(?=[a-z]))(?P<thing>(?:\d[\d,.]* ?)?[^\W\d]+)"
    r"|\b«measures.per_period»[ -](?P<period>«measures.periods»)\b"
    r"|\b(?P<often>«measures.how_often»)\b"
    r"|(?<![a-z])(?P<adverb>«measures.period_adverbs»)(?![a-z])",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"[*_]*(?: [^\W\d_]+){0,2}[*_]* ?")
_DIVIDED = Phrasing(r" ?/ ?|[ -]«measures.per»[ -]", re.IGNORECASE)
_ONE = Phrasing(r"/ ?|\b(?:«measures.per»|«measures.per_period»|one|1) ", re.IGNORECASE)
_REACH = 50  # characters
_QUARTER = Unit("duration", 3 * SYMBOLS["month"].factor)


class Rate(NamedTuple):
    """A rate, with the keys of its words. `per` is the same for "daily" and "per day", and empty for no rate."""

    per: frozenset[Unit | str]
    keys: frozenset[str]


@cache
def _units(language: Language) -> dict[str, Unit]:
    periods = by_name(language.measures.periods) | by_name(language.measures.period_adverbs)
    return (
        unit_names(language) | {"s": SECOND} | {name: SYMBOLS.get(period, _QUARTER) for name, period in periods.items()}
    )


def _per(match: re.Match[str], language: Language) -> Unit | str:
    """The unit or thing that a matched rate is per. "Every 12 hours" is a period of its own."""
    name = match[match.lastgroup or 0].lower()
    count, _, rest = name.partition(" ")
    if count.isdecimal() and int(count) and (unit := _units(language).get(rest)):
        return unit._replace(factor=unit.factor * int(count))
    return _units(language).get(name) or name.removesuffix("s")


def read_rate(text: str, language: Language) -> Rate:
    matches = list(_PER[language].finditer(text))
    keys = read_keys(" ".join(match[0] for match in matches), language)
    return Rate(frozenset(_per(match, language) for match in matches), frozenset(keys))


def rates_in(text: str, language: Language, *, adverbs: bool = True) -> frozenset[Unit]:
    """Every unit that something in the text is given per."""
    found = (_per(match, language) for match in _PER[language].finditer(text) if adverbs or not match["adverb"])
    return frozenset(per for per in found if isinstance(per, Unit))


def rates_after(text: str, end: int, language: Language) -> tuple[frozenset[Unit], int]:
    """The rates that follow a position with at most a noun between ("100 requests a minute"), and where they end."""
    found = set()
    while (match := _PER[language].search(text, end, end + _REACH)) and _BETWEEN.fullmatch(text, end, match.start()):
        if match["adverb"] and text[end : match.start()].strip(" *"):
            break  # "billed annually" is not the period of a price
        found.add(_per(match, language))
        end = match.end()
    return frozenset(per for per in found if isinstance(per, Unit)), end


def divisor_at(text: str, end: int, language: Language) -> tuple[Unit, int] | None:
    """The physical unit by which the unit before `end` is divided, as in "mg/kg" and "g per litre", and its end."""
    divided = _DIVIDED[language].match(text, end)
    found = divided and unit_at(text, divided.end(), language)
    return (found.unit, found.end) if found and found.unit.dimension in PHYSICAL else None


def divisors_in(text: str, language: Language) -> list[Unit]:
    """Each unit that the text names one of, so that a figure may be given per that: "in a litre", "each second"."""
    found = (unit_at(text, one.end(), language) for one in _ONE[language].finditer(text))
    return [one.unit for one in found if one]


def rates_differ(ours: frozenset[Unit], theirs: frozenset[Unit]) -> bool:
    """Whether both name a unit of one dimension, and not the same."""
    dimensions = {unit.dimension for unit in ours} & {unit.dimension for unit in theirs}
    return bool(dimensions - {unit.dimension for unit in ours & theirs})
