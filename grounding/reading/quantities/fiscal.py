"""Fiscal years, quarters and halves: "FY24", "Q3", "3Q25", "the third quarter"."""

import re
from collections.abc import Iterator

from grounding.reading.languages.language import Language
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import HALF, QUARTER, YEAR, Quantity

_MAY_BE_FISCAL = re.compile(r"[QH]\d|\d[QH]|FY")
_CODE = re.compile(
    r"(?<![^\W_])(?<![-.$])(?:(?P<part>Q[1-4]|H[12]|[1-4]Q|[12]H(?=\d))(?=FY|['’]?\d\d\b|\b)|FY ?(?=['’]?\d))"
    r"(?:(?:FY)?['’]?(?P<year>(?:20)?\d\d)\b)?"
)
_SPELLED = Phrasing(
    r"\b(?:(?P<digit>[1-4])«measures.ordinal_endings»|(?P<word>[^\W\d_]+))[ -](?:«measures.fiscal» )?"
    r"(?:(?P<quarter>«measures.quarter»)|«measures.half_year»)\b",
    re.IGNORECASE,
)
_MAY_BE_SPELLED = Phrasing("[ -](?i:«measures.quarter»|«measures.half_year»)")
_CENTURY = 2000


def read_fiscal_periods(text: str, language: Language) -> Iterator[Quantity]:
    for match in _CODE.finditer(text) if _MAY_BE_FISCAL.search(text) else ():
        if part := match["part"]:
            yield Quantity(*match.span("part"), QUARTER if "Q" in part else HALF, (int(part.strip("QH")),))
        if year := match["year"]:
            start = match.end("part") if part else match.start()
            yield Quantity(start, match.end(), YEAR, (_CENTURY + int(year) % 100,))
    for match in _SPELLED[language].finditer(text) if _MAY_BE_SPELLED[language].search(text) else ():
        number = int(match["digit"]) if match["digit"] else language.numerals.ordinals.get(match["word"].lower(), 0)
        if 0 < number <= (4 if match["quarter"] else 2):
            yield Quantity(*match.span(), QUARTER if match["quarter"] else HALF, (number,))
