"""What a figure is counted per: "twice a day", "$10/month", "per person"."""

import re
from typing import NamedTuple

from grounding.languages.language import Language
from grounding.languages.patterns import Phrasing, by_name
from grounding.quantities.units import SYMBOLS, Unit, unit_names
from grounding.text.words import read_keys

_PER = Phrasing(
    r"(?:\b«measures.per»[ -]|(?<=[\w%€£$])/(?=[a-z]))(?P<thing>(?:\d[\d,.]* ?)?[^\W\d]+)"
    r"|\b«measures.per_period»[ -](?P<period>«measures.periods»)\b"
    r"|\b(?P<often>«measures.how_often»)\b"
    r"|(?<![a-z])(?P<adverb>«measures.period_adverbs»)(?![a-z])",
    re.IGNORECASE,
)


class Rate(NamedTuple):
    """`per` is the same for "daily" and "per day", and empty where no rate is given. `keys` are those of its words."""

    per: frozenset[Unit | str]
    keys: frozenset[str]


def read_rate(text: str, language: Language) -> Rate:
    matches = list(_PER[language].finditer(text))
    periods = by_name(language.measures.periods) | by_name(language.measures.period_adverbs)
    names = (periods.get(word, word) for word in (match[match.lastgroup or 0].lower() for match in matches))
    per = frozenset(SYMBOLS.get(name) or unit_names(language).get(name) or name.removesuffix("s") for name in names)
    return Rate(per, frozenset(read_keys(" ".join(match[0] for match in matches), language)))
