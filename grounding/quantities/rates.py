"""What a figure is counted per: "twice a day", "$10/month", "per person"."""

import re
from typing import NamedTuple

from grounding.quantities.units import UNITS, Unit
from grounding.text.words import fold, read_keys

_ADVERBS = {
    "hour": "hourly stundlich",
    "day": "daily nightly taglich quotidien quotidienne diario diaria 每天 每日",
    "week": "weekly wochentlich hebdomadaire semanal 每周",
    "month": "monthly monatlich mensuel mensuelle mensual 每月",
    "quarter": "quarterly",
    "year": "yearly annual annually jahrlich annuel annuelle anual 每年",
}
_PERIODS = {word: period for period, words in _ADVERBS.items() for word in words.split()}
_SYNONYMS = _PERIODS | {"mo": "month", "annum": "year", "an": "year", "ano": "year", "dia": "day", "night": "day"}
_PER = re.compile(
    r"(?:\b(?:per|each|every|pro|je|par|por|cada)[ -]|(?<=[\w%€£$])/(?=[a-z]))(?P<thing>(?:\d[\d,.]* ?)?[^\W\d]+)"
    r"|\b(?:an?|al|am|im)[ -](?P<period>hour|day|night|week|month|quarter|year|minute|dia|mes|ano|tag|monat|jahr)\b"
    r"|\b(?P<often>twice|thrice|\w+ times|(?:zwei|drei|vier)mal|\w+ fois|\w+ veces|apiece|each(?=\W*$))\b"
    rf"|(?<![a-z])(?P<adverb>{'|'.join(_PERIODS)})(?![a-z])"
)


class Rate(NamedTuple):
    """`per` is the same for "daily" and "per day", and empty where no rate is given. `keys` are those of its words."""

    per: frozenset[Unit | str]
    keys: frozenset[str]


def read_rate(text: str, language: str) -> Rate:
    matches = list(_PER.finditer(fold(text)))
    names = (_SYNONYMS.get(word, word) for word in (match[match.lastgroup or 0] for match in matches))
    per = frozenset(UNITS.get(name) or name.removesuffix("s") for name in names)
    return Rate(per, frozenset(read_keys(" ".join(match[0] for match in matches), language)))
